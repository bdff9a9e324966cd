# Italian, as far as it turns up in German and English text.

labels:
  DATE_TIME/birth: [nascita, nato il, nata il]
  PERSONAL_ID: [codice fiscale]
  PHONE_NUMBER: [telefono, cellulare]
  LICENSE_PLATE: [targa]
  PASSPORT: [passaporto]

words:
  particles: [del, della, di, da]
  numbered flats: [int]
  streets before the name: [Viale, Piazza, Corso]
  particles of streets: [del, della, delle, dei, degli, di]
