# Dutch, as far as it turns up in German and English text.

labels:
  DATE_TIME/birth: [geboortedatum]
  PERSONAL_ID: [=BSN]
  PHONE_NUMBER: [telefoon]
  PASSPORT: [paspoort]

words:
  particles: [van, ten, ter]
  before a town: [Den]
  streets: [straat, laan, gracht, plein]
