# English. `__init__.py` explains the three parts and the signs.

labels:
  PERSON: [first name, frst name, last name, middle name, given name, gvn name, family name,
    maiden name, surname, forename, first nm, frst nm, last nm, given nm, gvn nm, lname,
    contact person]
  PERSON/name: [~-name, ~nm, full name, legal name, real name, ~display name, ~fname, ~cn]
  PERSON/part: [~given, ~family, ~first, ~last, ~sn]
  PERSON/role: [employee, customer, client, patient, member, participant, attendee, recipient,
    sender, applicant, candidate, tenant, holder, account holder, card holder, owner, manager,
    assignee, student, author, contact, cust, emp, guest, passenger, spouse, beneficiary]
  PERSON/group: [reporter, reviewer, watcher, organiser, organizer]
  LOCATION/street: [street, strt, street address, street name, strt nm, ~address, ~addr, ~adr,
    postal address]
  LOCATION/house number: [house number, building number, bldg number, bldg nb, street number]
  LOCATION/postcode: [zip code, post code, postal code, pst cd, zip cd, postal cd, eircode, ~zip]
  LOCATION/town: [city, town, town name, twn nm, locality, place of birth, city of birth,
    birth place, ~=l]
  LOCATION/coordinate: [lat, latitude, lon, lng, longitude, coordinate, GPS, GPS position, geo]
  DATE_TIME/birth: [birth date, birth dt, birth day, birth year, date of birth, DOB, bday, born,
    birth, died, date of death, death date]
  USERNAME: [user name, screen name, nick name, user, login, login name, nick, sAM account name,
    ~account name, ~uid, ~handle, ~alias, twitter, github, skype, instagram, discord]
  PERSONAL_ID: [booking, confirmation, reservation, booking code, reservation code,
    confirmation code, loyalty, badge, client account, customer account, patient account,
    member account, loan account, loan acct, mortgage account, savings account, checking account,
    a/c, record locator, Medicare, Medicaid, sort code, Sky Miles, Mileage Plus, AAdvantage, Aadhaar,
    =NPI, =GMC, =UTR, =SIN, =NRIC, =PPS, =PPSN, =TFN, =Rx, =MRN, =PNR, =PNr, =pnr, =VIN, =NINO, =PAN, CPF,
    IMEI, IMSI, ICCID, MEID, =EID, UDID, IDFA, IDFV, GAID, AAID, serial, =S/N, service tag,
    device ID, device UUID, hardware UUID, advertising ID, Android ID, document number]
  PERSONAL_ID/row: [~id]
  PASSWORD: [password, -passwd, passphrase, passcode, pwd, pw, ~pass, =_PASS, db pass, smtp pass, mail pass,
    ssh pass, admin pass, root pass, become pass, require pass, store pass, key pass, psk,
    pre shared key, wifi key]
  PASSWORD/pin: [PIN, PUK, PIN code, PUK code, door code, access code, unlock code, gate code,
    lockbox code, garage code, keypad code]
  PASSWORD/code: [OTP, TOTP, OTP code, one time code, one time password,
    one time passcode, verification code, login code, sign in code, authentication code,
    authenticator code, security code, 2FA code, MFA code]
  PASSWORD/recovery: [recovery code, recovery key, backup code, scratch code, emergency code,
    setup key, 2FA secret, 2FA seed, TOTP secret, TOTP seed, OTP secret, MFA secret]
  PASSWORD/login: [login, credentials, creds, auth]
  API_KEY: [API key, access key, secret key, private key, account key, client key, auth key,
    license key, subscription key, app key, application key, master key, signing key,
    encryption key, functions key, pre shared key, =_KEY, -token, -secret]
  API_KEY/authorization: [authorization, bearer, =Basic]
  API_KEY/cookie: [session, sess, -sess ID, -session ID, sid, auth, aspxauth, cookies, remember me,
    remember token, remember web, logged in]
  CREDIT_CARD: [card, credit card, debit card, cc number]
  CREDIT_CARD/security code: [CVV, CVC, CVV2, CVC2, CV2, CVV code, CVC code, security code,
    verification value]
  PHONE_NUMBER: [-phone, telephone, cell, mobile, WhatsApp, contact number, MSISDN, landline]
  PHONE_NUMBER/extension: [ext, extension]
  EMAIL_ADDRESS: [email, email address, mail address, mail]
  IBAN_CODE: [IBAN]
  IP_ADDRESS: [IP, IPv4, IPv6, IP address, IP addr]
  MAC_ADDRESS: [MAC address, hardware address, physical address, BSSID]
  LICENSE_PLATE: [plate, car reg, car registration, vehicle reg, vehicle registration, rego, VRM,
    VRN, tag number]
  PASSPORT: [passport, travel document]
  UK_NHS: [NHS]
  US_SSN: [SSN]
  US_ITIN: [ITIN]
  US_DRIVER_LICENSE: [driver license, driver licence, driver's license, driver's licence,
    driving licence, driving license, driving permit]
  DE_TAX_ID: [tax ID, tax identification, TIN]
  DE_TAX_NUMBER: [tax number]
  DE_VAT_ID: [VAT ID, VAT number, VAT reg, VAT registration, VAT identification]
  DE_SOCIAL_SECURITY: [social security number, pension insurance number]
  DE_HEALTH_INSURANCE: [health insurance number]
  DE_ID_CARD: [ID card, identity card]
  amount: [amount, salary, price, total, count, rate, cost, fee, revenue, balance, quantity]
  business: [account, order, invoice, article]
  version: [version, release, build, firmware, section, chapter]
  thing: [product, item, model, brand, make, manufacturer, vehicle, vessel, ship, title, dish, tool,
    library]
  constant: [enum member]
  public: [public key, primary key, foreign key, cache key, idempotency key]

hints:
  DATE_TIME: [date]
  DATE_TIME/birth: [death, deceased, dod]
  PASSWORD: [-secret]
  CREDIT_CARD: [visa, mastercard, amex, maestro, diners, jcb, cc]
  PHONE_NUMBER: [call, sms, my number, his number, her number, reach me, text me, hotline, ph,
    callback]
  EMAIL_ADDRESS: [mailto, contact]
  IBAN_CODE: [account]
  IP_ADDRESS: [host, server, client, ping, ssh, connect, connection, gateway, dns, nameserver, inet,
    login, remote, peer]
  MAC_ADDRESS: [mac, ethernet]
  URL: [website, homepage, domain]
  UUID: [uuid, guid]
  CRYPTO: [wallet, btc, bitcoin, eth, ethereum, crypto]
  LICENSE_PLATE: [reg, registration, car, van, vehicle, drive, parked]
  MEDICAL_LICENSE: [dea, medical license, medical licence, medical certificate]
  UK_NHS: [national health service, health authority]
  US_BANK_NUMBER: [account, acct, bank, checking, savings, routing]
  US_DRIVER_LICENSE: [license, licence, lic, dl, dln, cdl, driver]
  US_ITIN: [tin, taxpayer, tax ID]
  US_PASSPORT: [passport]
  US_SSN: [my social, social security]
  AT_SVNR: [social insurance]
  CH_AHV: [social security]
  version: [update, updated, upgrade, upgraded, downgrade, installed, patch, driver, bump]
  people: [salutation, gender, age, department, salary, employee, customer, job, role]
  things: [price, stock, unit, file, size, version, type, default, description, quantity, qty, value,
    ready, namespace, SKU, EAN, GTIN, ISIN]
  regions: [population, area, GDP, BIP, NUTS]

words:
  # Parts of labels
  number: [number, no, num, "#"]
  identifier: [id, ref, reference]
  endings: [es]
  numbered: [employee, emp, staff, personnel, payroll, badge, customer, cust, patient, member,
    membership, policy, student, subscriber, booking, reservation, confirmation, claim, loyalty,
    frequent flyer, medical record, insurance, user, national, national insurance, applicant, tax,
    taxpayer, identity, identity card, permit, NI, NHS, passport, driver license, driver's license,
    driver's licence, driving licence, worker, hospital, chart, case, visa, resident, tenant, donor,
    client, guest, candidate, learner, pupil, loan, mortgage]
  whose: [billing, shipping, delivery, home, mailing, child, my, your, new, current, user]
  trailing: [line, value, hash, plain, new, old, home, work, prod, dev, test, staging, str, c]
  pair names: [name, key, field, label, system, header, parameter key, parameter name, option name]
  pair values: [value, val, parameter value, option value, current value, default value, string value,
    string, default]
  vague keys: [value, number, id, text]
  numbered parts: [Page, Slide]  # of a document's text
  transcript keys: [word, punctuated_word, text, content, token, display, lexical, w]

  # Between a label and its value
  of: [for, of, to, on, from]
  is: [is, was, are]
  is your: [is your, is the]
  now: [now, still]
  with: [with, as]
  at hand: [please, handy, to hand]
  on the back: [on the back]
  on a date: [on, in]
  last digits: [ending, ends, ending in, ends in, ending with, ends with, last four, last 4,
    last four digits, last 4 digits]

  # Grammar
  and: [and]
  conjunctions: [and, or, to]
  articles: [a, the, this, last, next, every, each, any, no, my, our, your, its]
  pronouns: [you, I, we, he, she, it, they, the, a, this, that, all, me, us]
  small: [a, about, after, also, an, and, any, are, as, at, be, been, but, by, can, cannot, could, do,
    does, for, from, has, have, he, her, here, his, i, if, in, is, it, its, just, least, me, must, my,
    no, not, now, of, on, only, or, our, please, see, she, should, so, that, the, their, them, then,
    there, this, to, too, under, up, us, via, was, we, were, when, which, will, with, would, you,
    your]

  # Names
  salutations: [Mr, Mrs, Ms, Miss, Mx, Mister, Doctor]
  for women: [Mrs, Ms, Miss]
  for men: [Mr, Mister]
  titles: [Mx]
  particles: [al, el, bin]
  months and names: [May, June]
  companies: [Inc, Ltd, LLC, Corp]
  regions: [county, district]
  devices: [phone, laptop, notebook, desktop, pc, computer, workstation, tablet, watch]
  no value: [n/a, na, unknown, total, optional, required, any, all, nobody, unassigned, tbd,
    redacted, hidden, "yes", "no"]
  your: [your, my, the]
  people in paths: [user, users, member, members, customer, customers, patient, patients, employee,
    employees, contact, contacts, profile, profiles, person, persons, author, authors, people,
    staff, u]
  pages of a site: [about, help, legal, home, search, explore, login, settings, features, pricing]

  # Numbers, dates and addresses as they are spoken
  zero: [zero, oh, nought]
  digits: [one, two, three, four, five, six, seven, eight, nine]
  teens: [ten, eleven, twelve, thirteen, fourteen, fifteen, sixteen, seventeen, eighteen, nineteen]
  tens: [twenty, thirty, forty, fifty, sixty, seventy, eighty, ninety]
  ordinals: [first, second, third, fourth, fifth, sixth, seventh, eighth, ninth, twelfth, twentieth,
    thirtieth]
  ordinal endings: [th]
  centuries: [nineteen, nineteen hundred, twenty, two thousand]
  months: [January, February, March, Mar, May, June, July, October, Oct, December, Dec]
  months and verbs: [may, march]
  currencies: [dollar, dollars, Dollar, Dollars]
  units: [days]
  at: [at]
  dot: [dot]
  joints: [underscore, dash, hyphen]
  no mailbox: [me, us, him, her, them, you, it, is, are, one, account, address, mail, email]

  # Addresses
  roads: [Street, Road, Avenue, Lane, Drive, Close, Crescent, Terrace]
  other roads: [Boulevard, Court, Place, Way, Square, Parkway, Highway, Circle, Gardens, Grove, Mews,
    Parade, Trail, Pde, Cres, St, Rd, Ave, Blvd, Ln, Dr, Ct, Pkwy, Hwy, Ter, RD, AVE, BLVD, LN, PKWY,
    HWY, TER]
  roads and other things: [Court, Place, Way, Drive, Close, Circle, Square, Dr, St]
  references: ["No", Suite]
  flats: [Apt, Apartment, Suite, Ste, Unit, Flat, Floor, Room]
  storeys: [Ground, First, Second, Top]
  houses: [House, Court, Building]
  australian states: [NSW, VIC, QLD, TAS, ACT, SA, WA, NT]
  post boxes: [PO Box, P.O. Box, P. O. Box, P O Box, P.O Box]

  # Nationalities, religions and political groups
  groups: [Afghan, Albanian, Algerian, American, Arab, Argentinian, Armenian, Australian, Austrian,
    Bangladeshi, Belarusian, Belgian, Bosnian, Brazilian, British, Bulgarian, Canadian, Chilean,
    Chinese, Colombian, Croatian, Cuban, Czech, Danish, Dutch, Egyptian, English, Eritrean,
    Estonian, Ethiopian, Filipino, Finnish, French, Georgian, German, Ghanaian, Greek, Hispanic,
    Hungarian, Indian, Indonesian, Iranian, Iraqi, Irish, Israeli, Italian, Jamaican, Japanese,
    Kenyan, Korean, Kosovar, Kurdish, Kurd, Latino, Latvian, Lebanese, Lithuanian, Mexican,
    Moroccan, Nigerian, Norwegian, Pakistani, Palestinian, Peruvian, Polish, Portuguese, Romanian,
    Russian, Saudi, Scottish, Serbian, Slovak, Slovenian, Somali, Spanish, Sudanese, Swedish, Swiss,
    Syrian, Taiwanese, Thai, Tunisian, Turkish, Ukrainian, Venezuelan, Vietnamese, Welsh, Anglican,
    Baptist, Christian, Democrat, Republican, Tory, Tories, Labour, Conservative, Liberal, Orthodox]
  groups in any case: [agnostic, alevi, atheist, buddhist, catholic, evangelical, hindu, jew,
    jewish, lutheran, methodist, mormon, muslim, protestant, shia, shiite, sikh, sunni, yazidi,
    anarchist, communist, libertarian, marxist, socialist]
