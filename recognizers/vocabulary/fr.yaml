# French, as far as it turns up in German and English text.

labels:
  DATE_TIME/birth: [naissance, né le, née le, né en, née en]
  PERSONAL_ID: [sécurité sociale]
  PHONE_NUMBER: [téléphone]
  LICENSE_PLATE: [immatriculation, immatriculé]
  PASSPORT: [passeport]

hints:
  PHONE_NUMBER: [portable]
  CH_AHV: [AVS]

words:
  is: [est le]
  on a date: [le]
  salutations: [Madame, Monsieur, Mme]
  for women: [Madame, Mme]
  for men: [Monsieur]
  particles: [de, du, le, la]
  before a town: [La, Le]
  inside a town: [sur, en, le, la]
  streets after the number: [rue, avenue, av, boulevard, bd, chemin, impasse, allée, place, quai,
    route, cours]
  streets before the name: [Rue, Chemin, Avenue]
  particles of streets: [de, des, du, la]
