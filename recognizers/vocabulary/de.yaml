# German. `__init__.py` explains the three parts and the signs.

labels:
  PERSON: [Vorname, Nachname, Zuname, Rufname, Familienname, Geburtsname, Mädchenname,
    Ansprechpartner, Ansprechperson, Kontaktperson]
  PERSON/name: [~-Name, voller Name, vollständiger Name]
  PERSON/role: [Mitarbeiter, Kunde, Kundin, Patient, Mitglied, Teilnehmer, Empfänger, Absender,
    Bewerber, Mieter, Inhaber, Bearbeiter, Vorgesetzte, Vorgesetzter, Verantwortliche,
    Verantwortlicher, Versicherte, Versicherter, Schüler, Autor, Kontakt, Notfallkontakt, Person]
  PERSON/group: [Anwesend, Entschuldigt, Abwesend, Verantwortlich, Fahrer, Halter, Zeuge]
  LOCATION/street: [Straße, ~Str, ~Adresse, Anschrift, Straße Hausnummer, Straße und Hausnummer,
    Straße u Hausnummer, Straße Haus Nr, Straße und Nr, Straße Nr, Straße Hnr]
  LOCATION/house number: [Haus Nr, Hnr]
  LOCATION/postcode: [PLZ, Postleitzahl]
  LOCATION/town: [~-Ort, ~Stadt, PLZ Ort, PLZ und Ort, Postleitzahl Ort, Postleitzahl und Ort,
    Geburtsort, Wohnort, Heimatort, Wohnsitz]
  LOCATION/coordinate: [Breitengrad, Längengrad, Koordinate]
  DATE_TIME/birth: [Geburtsdatum, Geburtstag, Geburtsjahr, Geb Datum, Geb Dat, geb, geboren,
    Jahrgang, Jg, Jhg, verst, verstorben, gestorben, Sterbedatum, Todestag, Todesdatum]
  DATE_TIME/after birth: [geboren, Geburtstag]  # these may also follow the date
  USERNAME: [Benutzername, Nutzername, Anmeldename, Benutzer, Nutzer, ~Kürzel]
  PERSONAL_ID: [Buchungscode, Buchungsreferenz, Debitor, =AOK, =TK, =DAK, Barmer, =IKK, =KVNR,
    =LANR, Zähler, Reservierung, Mandat, Mandatsreferenz, Vertragskonto, Bedarfsgemeinschaft,
    Police, Polizze, Versicherungsschein, Führerschein, Aufenthaltstitel, Kto, Miles and More,
    =FIN, Geräte ID, Werbe ID]
  PERSONAL_ID/file: [Aktenzeichen, =Az]
  PASSWORD: [Passwort, Passwörter, Kennwort, Kennwörter, Kenncode, Passphrase, WLAN Schlüssel,
    Netzwerkschlüssel]
  PASSWORD/pin: [Geheimzahl, Geheimnummer, Türcode, Zugangscode, Entsperrcode, Alarmcode,
    Tresorcode, Schlüsselbox Code]
  PASSWORD/code: [=TAN, mTAN, SMS TAN, Push TAN, Chip TAN, Photo TAN, Einmalcode,
    Einmalpasswort, Einmalkennwort, Bestätigungscode, Verifizierungscode, Anmeldecode,
    Freischaltcode, Aktivierungscode, Sicherheitscode, Authentifizierungscode, SMS Code]
  PASSWORD/recovery: [Wiederherstellungscode, Wiederherstellungsschlüssel, Notfallcode, Ersatzcode,
    Sicherungscode, Einrichtungsschlüssel, TAN Liste]
  PASSWORD/login: [Zugang, Zugangsdaten, Anmeldedaten]
  API_KEY: [API Schlüssel, Zugangsschlüssel, Zugriffsschlüssel, Lizenzschlüssel]
  CREDIT_CARD: [-Karte]
  CREDIT_CARD/security code: [Prüfziffer, Prüfnummer, Prüfzahl, Prüfcode, Sicherheitscode]
  PHONE_NUMBER: [Telefon, Tel, Fon, -Handy, -Fax, Mobil, Mobilfunk, Mobiltel, Festnetz, Natel,
    -Ruf Nr, Kontakt Nr]
  PHONE_NUMBER/extension: [Durchwahl, Nebenstelle, Klappe, Apparat, =DW]
  EMAIL_ADDRESS: [E Mail Adresse, Mail Adresse]
  IBAN_CODE: [Bankverbindung]
  IP_ADDRESS: [IP Adresse]
  MAC_ADDRESS: [MAC Adresse]
  LICENSE_PLATE: [Kennzeichen, Kennz, Nummernschild, Kontrollschild]
  PASSPORT: [Reisepass, Reisepässe, Pass Nr]
  US_DRIVER_LICENSE: [Führerschein, Fahrerlaubnis]
  DE_TAX_ID: [Steuer ID, Steuer Ident, Identifikations Nr, Steuer Identifikations Nr, Id Nr,
    Steuer Id Nr]
  DE_TAX_NUMBER: [Steuer Nr, St Nr]
  DE_VAT_ID: [USt ID, USt Id Nr, USt Ident, Umsatzsteuer ID, Umsatzsteuer Id Nr, Umsatzsteuer Ident,
    USt Identifikations Nr, Umsatzsteuer Identifikations Nr, Wirtschafts Identifikations Nr, ~UID,
    UID Nr,
    W Id Nr]
  DE_SOCIAL_SECURITY: [Sozialversicherung Nr, Rentenversicherung Nr, Versicherung Nr, SV Nr, RV Nr,
    VSNR]
  DE_HEALTH_INSURANCE: [Versicherten Nr, Krankenversicherten Nr, Krankenversicherung Nr, KV Nr,
    KV ID]
  DE_ID_CARD: [Personalausweis, Ausweis, Perso]
  DE_PASSPORT: [Reisepass, Reisepässe, Pass Nr]
  amount: [-Betrag, Beträge, -Umsatz, Umsätze, -Gehalt, Gehälter, -Lohn, -Preis, -Summe, -Anzahl,
    -Satz, -Kosten, -Gebühr, -Saldo, -Menge]
  business: [Lieferanten Nr, Beleg Nr, -Konto, Auftrag, Rechnung, Bestell Nr, Bestellung, Artikel,
    Kostenstelle]
  version: [Fassung, Abschnitt, Kapitel, Ziffer]
  thing: [Artikel, Produkt, Ware, Modell, Marke, Hersteller, Fahrzeug, Schiff, Titel, Gericht,
    Bezeichnung]

hints:
  DATE_TIME: [-Datum]
  DATE_TIME/birth: [Geburt, gest]
  CREDIT_CARD: [Kredit]
  PHONE_NUMBER: [telefonisch, ruf, rufe, anrufen, angerufen, Rückruf, zurückrufen, erreichbar,
    erreichen, erreicht, erreichst, meine Nummer, seine Nummer, Kontakt]
  EMAIL_ADDRESS: [Kontakt]
  IBAN_CODE: [-Konto]
  IP_ADDRESS: [Zugriff, Anmeldung, Verbindung, Rechner]
  URL: [Webseite]
  LICENSE_PLATE: [-Schild, Kfz, Pkw, Lkw, Auto, -Wagen, Fahrzeug, Motorrad, Transporter, Anhänger,
    fahre, fährt, parkt, geparkt]
  MEDICAL_LICENSE: [Approbation]
  US_BANK_NUMBER: [-Konto, Kto]
  US_PASSPORT: [Reisepass, Pass Nr]
  US_SSN: [Sozialversicherung]
  AT_SVNR: [SVNR, VSNR, SV, Sozialversicherung, Versicherung Nr, Vers Nr, e card]
  CH_AHV: [AHV, SV, Sozialversicherung, Versicherten]
  version: [Aktualisierung, aktualisiert, installiert, Treiber]
  people: [Anrede, Geschlecht, Alter, Abteilung, -Gehalt, -Lohn, Eintritt, Eintrittsdatum, Beruf]
  things: [Artikelname, Produktname, Lager, Lagerort, Datei, Dateiname, -Preis, Bestand, Einheit,
    Beschreibung, Menge, Wert]
  regions: [Einwohner, Einwohnerzahl, Bevölkerung, Fläche, Gebietsfläche, AGS, ARS,
    Gemeindeschlüssel, Regionalschlüssel]

words:
  # Parts of labels
  number: [Nummer, Nr]
  identifier: [Kennung]
  endings: [e, en, es, in, innen]
  numbered: [Personal, Pers, Mitarbeiter, MA, Kunde, Kd, Patient, Pat, Fall, Mitglied, Mitgl,
    Vers, Versicherten, Polizze, Spender, Gast, Klient, Bewohner, Darlehen, BG, Police, Versicherung,
    Versicherungsschein, Matrikel, Schüler, Buchung, Reservierung, Schaden, Vertrag, Beitrag, Arzt,
    Mieter, Mandant, Bewerber, Nutzer, Benutzer, Teilnehmer, Kindergeld, Fahrgestell, Vielflieger,
    Fahrzeug Ident, Fahrzeug Identifikation, Fahrzeug Identifizierung, Rente, Zähler, Depot,
    Vertragskonto, Arbeitnehmer, Kundenkonto, Debitor, Ausweis, Fahrer, Student, Abo, Dienstausweis,
    Aufnahme, Antrag, Serie, SIM Karte]
  whose: [Liefer, Rechnung, Privat, Wohn, Post, Heimat, Kind, Partner, Gatte, mein, meine, Ihr, Ihre,
    neue, neuer, alte, aktuelle]
  trailing: [neu, alt, privat, dienstlich, Kind, Ehepartner, Partner, Wert]
  pair names: [Feld, Schlüssel, Bezeichnung]
  pair values: [Wert]
  transcript keys: [Wort]

  # Between a label and its value
  of: [für, zum, zur, von, vom, bei, des, der, meines, meiner, ihres, ihrer, seines, seiner, unseres,
    unserer]
  is: [ist, war, lautet, lauten, sind]
  is your: [ist Ihr, ist Ihre, ist dein, ist deine, lautet Ihr, lautet Ihre, lautet dein]
  now: [jetzt, nun, weiterhin]
  with: [mit, als]
  at hand: [bitte, da, zur Hand, parat]
  on the back: [hinten, auf der Rückseite]
  on a date: [am, im, im Jahr, im Jahre, den]
  before a date: [am, vom, bis, zum, den, dem, ab, seit, geb.]
  last digits: [endet auf, endet mit, endend auf, Endziffer, Endziffern, Endung]

  # Grammar
  and: [und]
  conjunctions: [und, oder, bzw, sowie, bis]
  articles: [der, die, das, dem, den, des, im, am, vm, ins, ans, beim, zum, zur, vom]
  determiners: [ein, kein, mein, dein, sein, ihr, unser, dies, jed, letzt, nächst, ganz]
  relative pronouns: [der, die, das, dem, den]
  pronouns: [ich, du, wir, er, sie, es, man]
  small: [aber, ab, als, also, am, an, auch, auf, aus, bei, beim, bis, bitte, da, dann, das, dass,
    dem, den, der, des, die, diese, dieser, dir, doch, du, ein, eine, einem, einen, einer, er, es,
    für, habe, haben, hat, hier, ich, ihn, ihnen, ihr, ihre, im, in, ist, jetzt, kann, kannst, kein,
    keine, können, mal, mein, meine, meiner, mich, mindestens, mir, mit, muss, nach, nicht, noch,
    nur, oder, per, schon, sein, seine, sich, sie, siehe, sind, so, um, und, uns, unser, unsere,
    unter, über, vom, von, vor, war, wie, wir, wird, wurde, zu, zum, zur]

  # Names
  salutations: [Herr, Herrn, Frau, Fräulein, Hr, Fr, Frl, Familie, Eheleute, Dr, Doktor, Prof,
    Professor, Professorin, Mag]
  for women: [Frau]
  for men: [Herr, Herrn, Hr]
  titles: [Dr, Prof, Dipl, Ing, med, Familie, Eheleute]
  particles: [von, vom, der, den, dem, zu, zum, zur]
  adjectives of names: [sche, schen, scher]
  months and names: [April, Mai, Juni, August]
  companies: [GmbH, AG, KG, UG, SE, OHG, e.V, e. V]
  regions: [kreis, kreisfrei, bezirk, region]
  kinds of regulation: [VO, RL, EN, VG, NR, ID]
  devices: [Rechner, Handy, Telefon, Uhr]
  no value: [k.A., k. A., k.A, unbekannt, Summe, gesamt, kein, keine, alle, niemand, offen,
    Pflichtfeld]
  your: [dein, ihr]
  service accounts: [Benutzer]
  people in paths: [personal, mitarbeiter, kunde, kunden, patienten, benutzer, profil]

  # Numbers, dates and addresses as they are spoken
  zero: [null]
  digits: [eins, zwei, zwo, drei, vier, fünf, sechs, sieben, acht, neun]
  teens: [zehn, elf, zwölf, dreizehn, vierzehn, fünfzehn, sechzehn, siebzehn, achtzehn, neunzehn]
  tens: [zwanzig, dreißig, vierzig, fünfzig, sechzig, siebzig, achtzig, neunzig]
  units before tens: [einund, zweiund, zwound, dreiund, vierund, fünfund, sechsund, siebenund,
    achtund, neunund]
  ordinals: [erste, zweite, dritte, vierte, fünfte, sechste, siebte, siebente, achte, neunte]
  ordinal endings: [te, ste]
  centuries: [neunzehnhundert, neunzehn hundert, zweitausend]
  months: [Januar, Jänner, Jan, Februar, Feber, Feb, März, Maerz, Mär, Mrz, April, Apr, Mai, Juni,
    Jun, Juli, Jul, August, Aug, September, Sept, Sep, Oktober, Okt, November, Nov, Dezember, Dez]
  currencies: [Euro]
  units: [Uhr, Min, Jahre, Tage, km]
  at: [ät]
  dot: [punkt]
  joints: [unterstrich, minus, bindestrich]

  # Addresses
  streets: [straße, strasse, str., str, gasse, allee, chaussee, promenade]
  spoken streets: [straße, strasse, gasse, allee, weg]
  streets named for: [Straße des, Straße der, Strasse des, Strasse der, Allee des, Allee der,
    Platz des, Platz der]
  ways: [platz, ring, damm, ufer, markt, graben, wall, hof, berg, park, zeile, gürtel, kai]
  paths: [weg, pfad, steig, stieg, kamp]
  features: [Anlage, Meile, Freiheit, Höhe, Tor, Feld, Heide, Reihe]  # "Lister Meile"
  adjectives of streets: [Alte, Neue, Große, Grosse, Kleine, Obere, Untere, Lange, Hohe, Breite]
  no adjectives: [Der, Einer, Dieser, Jeder, Unser, Euer, Aber, Oder, Hier, Über, Unter, Hinter]
  at a place: [Am, Im, Zum, Zur, Beim]
  at the place: [An, Auf, In, Bei, Zu, Unter, Hinter, Vor, Op, Achter]
  references: [Nr, Band, Seite, Raum, Zimmer, Halle, Top, Tür, Stiege, Wohnung]
  numbered flats: [Top, Tür, Stiege, Stg, Wohnung, Whg, WE, App, Ap, Apt, Appt, Haus, Block, Etage]
  numbered floors: [OG, Stock, Etage, Obergeschoss]
  floors: [EG, DG, Erdgeschoss, Dachgeschoss, Hochparterre]
  sides: [links, rechts, Mitte, li., re.]
  buildings: [Hinterhaus, Vorderhaus, Gartenhaus, Rückgebäude, Seitenflügel, Rgb., Rgb, HH, VH]
  before a town: [Bad, Sankt, St.]
  on a river: [am, an der, ob der]
  rivers and regions: [Oder, Main, Saale, Elbe, Ruhr, Lahn, Donau, Neckar, Rhein, Mosel, Ems, Havel,
    Weser, Wümme, Pfalz, Baden, Allgäu, Harz, Westfalen, Westf., Westf, Holstein, Oldb., Oldb,
    Rheinland, Breisgau, Taunus, Vogtland]
  post boxes: [Postfach]

  # Nationalities, religions and political groups
  adjectives of groups: [afghanisch, ägyptisch, albanisch, algerisch, amerikanisch, arabisch,
    armenisch, australisch, belgisch, bosnisch, brasilianisch, britisch, bulgarisch, chinesisch,
    dänisch, deutsch, englisch, eritreisch, finnisch, französisch, griechisch, indisch, irakisch,
    iranisch, irisch, israelisch, italienisch, japanisch, kanadisch, koreanisch, kosovarisch,
    kroatisch, kurdisch, libanesisch, marokkanisch, mexikanisch, niederländisch, nigerianisch,
    norwegisch, österreichisch, pakistanisch, palästinensisch, polnisch, portugiesisch, rumänisch,
    russisch, schwedisch, schweizerisch, serbisch, slowakisch, somalisch, spanisch, syrisch,
    tschechisch, tunesisch, türkisch, ukrainisch, ungarisch, vietnamesisch, alevitisch, atheistisch,
    buddhistisch, christlich, evangelisch, hinduistisch, islamisch, jesidisch, jüdisch, katholisch,
    konfessionslos, muslimisch, orthodox, protestantisch, schiitisch, sunnitisch,
    christdemokratisch, kommunistisch, sozialdemokratisch, sozialistisch]
  members of groups: [Afghane, Ägypter, Albaner, Algerier, Amerikaner, Araber, Armenier, Australier,
    Belgier, Bosnier, Brasilianer, Brite, Bulgare, Chinese, Däne, Engländer, Eritreer, Finne,
    Franzose, Französin, Grieche, Inder, Iraker, Iraner, Italiener, Japaner, Kanadier, Koreaner,
    Kosovare, Kroate, Kurde, Libanese, Marokkaner, Mexikaner, Niederländer, Nigerianer, Norweger,
    Österreicher, Pakistaner, Palästinenser, Pole, Portugiese, Rumäne, Russe, Schwede, Schweizer,
    Serbe, Slowake, Spanier, Syrer, Tscheche, Tunesier, Türke, Ukrainer, Ungar, Vietnamese, Sinti,
    Roma, Alevit, Atheist, Buddhist, Christ, Jeside, Jude, Jüdin, Katholik, Moslem, Muslim, Muslima,
    Protestant, Schiit, Sunnit, Christdemokrat, Kommunist, Sozialdemokrat, Sozialist, AfD, BSW, CDU,
    CSU, FDP, SPD]
