# Polish, as far as it turns up in German and English text.

labels:
  DATE_TIME/birth: [urodzenia, urodzony, urodzona]
  PERSONAL_ID: [PESEL]
  PHONE_NUMBER: [telefonu]

words:
  numbered flats: [m, lok]
  streets before the name: [ul., Ul., ulica, Ulica, ulicy, Ulicy]
