# Spanish, as far as it turns up in German and English text.

labels:
  DATE_TIME/birth: [nacimiento, nacido el, nacida el]
  PERSONAL_ID: [DNI, =NIE]
  PASSPORT: [pasaporte]

words:
  is: [es]
  before a town: [San]
  streets before the name: [Calle, calle, Avenida, Avda., Plaza, Paseo, C/]
  particles of streets: [las, los]
