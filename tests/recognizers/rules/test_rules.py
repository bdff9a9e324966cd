"""Each example marks what its type must cover with default settings, and so what it must not."""

import re

import pytest

from recognizers.rules import RULES
from tests.helpers import MARKED, unmarked

KEY_LINES = "MIIEvQIBADANBgkqhkiG9w0BAQEFAASC\nBKcwggSjAgEAAoIBAQC7VJTUt9Us8cKj"
EXAMPLES = {
    "EMAIL_ADDRESS": [
        "an «ute.lang (at) example.de», «ute[at]example[dot]org», «ute(ät)example.at»",
        "It is «u dot lang at example dot co dot uk», or «ulang at gmail.com».",
        "Mail: «ute punkt lang at t minus online punkt de»",
        "my email is «ute at example dot com»",
        "Look at example.com, contact us at example dot com, see main.py at github.com, f(at) x.y",
        "«ute@example.com»(Büro), «ute@example.de»(privat)",
        "?to=«ute%40example.de»&x=1",
        "\x1b[1;34m«ute@example.de»\x1b[0m",
        "Schreib an «jana.roth+pii@example.de».",
        "<«o'neill@mail.example.co.uk»>, «jürgen@münchen.de»",
        "to=«ops@build.internal»&cc=«a_b@example.org»",
        "result = left@right.transpose()",
        "npm i lodash@latest, icon@2x.png",
    ],
    "PHONE_NUMBER": [
        "oder «04331»\n«559 021». Sonst «+49 171»\n«3920047» bitte",
        "Tel. «0431 778812»\n24103 Kiel, Fax «030 23125481»\n2 Anlagen",
        "DW «-4417», Durchwahl: «204», ext. «3310», an extension 30 days long, text 4417",
        "Es ist «null eins sieben eins, drei neun zwo, null null vier sieben».",
        "call «five five five, oh one double two» today",
        "one two three four five six seven eight nine ten, two or three",
        "Ich habe «04066969123» zweimal angerufen.",
        "«+49 171 3920 0471» und «+44 (0)20 7946 0321»",
        "«030 23125481» «0171 3920047»",
        "«(0 89) 99 99 81 23», «(089) / 99998123», «+49-(0)40-66969123», «(415)-555-0132»",
        "Tel2:«+494066969123», Tel: «040 – 66969123», Handy: «0171.3920012»",
        "Sie können uns unter «04066969123» erreichen.",
        '{"phone_ok": true, "seen_at": 1712345678}',
        "Ruf an: «+49 (0)30 2312-5481» oder «0171 / 392 00 47».",
        "Zentrale «(089) 99998 123», Büro «0221-4710 815»",
        "«0049 40 66969 123» und «+41 44 668 18 00» und «+43 1 5321987»",
        "«01713920047»",
        "Tel. «4710815»",
        "Call «(212) 555-0147» or «415-555-0132 ext. 4».",
        "«030 23125481» / «0171 3920047»",
        "Umsatz 2.125.550.147 Euro, Auftrag 4155550132",
        "Hotline 08.30 – 12.00 Uhr, Telefon seit 1990 – 1995",
        "von 08.30-12.00 Uhr, am 01.02.2024, 0.1713920047",
        '{"created": 1718031234, "delta": +0.125550147}',
    ],
    "CREDIT_CARD": [
        "«5232 XXXX XXXX 4417», «****-****-****-4417», «411111******1111»",
        "Visa ****«4417», card ending in «0932», the lease ending in 2027",
        'CVC «318», "cvv": "«0264»", die Prüfziffer ist «905», security code on the back is «771»',
        "The CVC has 3 digits and costs 120 Euro",
        "«4111 1111 1111 1111» 12/27",
        "«2223-0031-2200-3222», «378282246310005»",
        "Karte «4111 1111 1111 1112»",
        "id 4111111111111112, ts 1718031234563, x 0.4111111111111111",
    ],
    "IBAN_CODE": [
        "auf «DE89 3704 0044»\n«0532 0130 00».",
        "IBAN «GB00 WEST 1234 5698 7654 32»",
        "auf «DE89 3704 0044 0532 0130 00» BIC COBADEFFXXX",
        "«de89370400440532013000», «GB82 WEST 1234 5698 7654 32» bitte",
        "IBAN: «DE89 3704 0044 0532 0130 01»",
        "Charge DE89370400440532013001",
    ],
    "CH_AHV": [
        "«756.9217.0769.85», «7569217076985», «756.9217.0769.84»",
        "AHV-Nr. «756 9217 0769 84»",
        "EAN 7569217076984",
    ],
    "AT_SVNR": [
        "Gruber («1237 010180»)",
        "SVNR «1237010180», SV-Nr.: «1238 01 01 80»",
        "Auftrag 1237010180, 1238 010180, +43 1237 010180",
    ],
    "LICENSE_PLATE": [
        "«KI-NA 2041», «TÖL-X 7E», «GU-482 AB», «ZH 482 193», «LD68 XKP»",
        "der Lkw «HH AB 1234», mein Auto («BE 48219»), the van «LD68XKP»",
        "Kennzeichen: «m-ab 123», license plate is «7ABC123», immatriculée «GH-482-KL»",
        "Fahrer;Kennzeichen\nRoth;«WI 4821K»\nLang;«B XY 12»",
        "USB-C 65, EU-VO 679, DIN-EN 1090, FY24 EPS, Muster AG 250 300, HH AB 1234, a plate of 12",
    ],
    "US_SSN": ["«536-90-4399»", "SSN «536904399»", "order 536904399", "part 12-536-90-4399"],
    "US_ITIN": ["«912-70-1234»", "ITIN «912701234»", "912701234"],
    "US_BANK_NUMBER": [
        "Das Konto hält 48000000 Euro",
        "account number «945456787654»",
        "Kontostand 94545678",
        "945456787654",
    ],
    "US_PASSPORT": ["passport «912803456»", "my passport number is «A12345678»", "912803456"],
    "PASSPORT": [
        "Passport no. «YA4417302», issued in 2019",
        "Reisepass «C01X00T47»",
        "part YA4417302",
        "the passport expires in 2031",
    ],
    "US_DRIVER_LICENSE": ["driver's license «D1234567»", "the public S3 bucket, license v2"],
    "MEDICAL_LICENSE": ["DEA «AB1234563»", "«AB1234563»", "AB1234564"],
    "UK_NHS": ["«943 476 5919»", "9434765919"],
    "CRYPTO": ["«1A1zP1eP5QGefi2DMPTfTL5SLmv7DivfNa»", "1A1zP1eP5QGefi2DMPTfTL5SLmv7DivfNb"],
    "IP_ADDRESS": [
        "web,«198.51.100.4»,80",
        "Edg/119.0.0.0 <Version>2.4.6.8</Version> nach Ziffer 4.1.1.2",
        "from «203.0.113.7»:8080 and «2001:db8::8a2e:370:7334»",
        'version 1.2.3.4, numpy==1.26.4.1, __version__ = "3.5.0.1"',
        "items[1::2], Face::add, 12:30:45, 1.200.100.100,50",
    ],
    "MAC_ADDRESS": ["«00:1B:44:11:3A:B7»", "00:00:00:00:00:00"],
    "URL": [
        "from skimage.io import imread",
        "Siehe «https://example.org/a_(b)?x=1». Oder («www.example.de»), «example.com»!",
        "os.path.join, main.py, self.app, README.md, user.id, import java.io",
    ],
    "DATE_TIME": [
        "DOB «12MAR74», d.o.b. «23 11 1979», born=date(«1948, 3, 9»), Jahrgang «1984»",
        "née le «3 février 1991», born on «the third of May nineteen eighty-four»",
        "Sie ist am «einundzwanzigsten März 1964» in Ulm geboren.",
        "Gebäude 1984, Angebot 231179, im Jahr 1984, Los 23 11 1979",
        "«2025-03-01»/«2025-09-30» und «01.03.2025»/«30.09.2025»",
        "[«09/Oct/2025»:08:00:00] «July 4,1976»",
        "geboren «07061949», Auftrag Nr. 07061950",
        "pytz==2022.7.1",
        "am «14.03.1987», «14. März 1987», «March 14th, 1987», «1987-03-14»",
        "bis «3.5.» oder «24 Dec 2020», «03/14/87»",
        "morgen um 14.30 Uhr, in 3 days, these 2 may differ, Version 1.2.2020",
    ],
    "JWT": ["Bearer «eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiI0MiJ9.c2lnbmF0dXJl-_x»", "eyJhbGciOiJ"],
    "API_KEY": [
        "Der API-Key für den Test lautet: «p3Vt8Kd1Wy6Qe9Lz2Rb5»",
        "**API Key:** «p3Vt8Kd1Wy6Qe9Lz2Rb5»",
        'env["api_key"] = "«p3Vt8Kd1Wy6Qe9Lz2Rb5»"',
        "MAPS_KEY=«p3Vt8Kd1Wy6Qe9Lz2Rb5» PUBLIC_KEY=xp3Vt8Kd1Wy6Qe9Lz2Rb5",
        'SECRET_KEY = "«9#k(2p3Vt8Kd1Wy6Qe9Lz2Rb5!»"',
        "dienst;token\nmaps;«p3Vt8Kd1Wy6Qe9Lz2Rb5»",
        "OPENAI=«sk-" + "proj-q7Hs0Lw2Zr9Xc4Vb8Nm1Kd5T»",
        "«AKIA" + "Q7HS0LW2ZR9XC4VB» and «ghp" + "_q7Hs0Lw2Zr9Xc4Vb8Nm1Kd5Tq7Hs0Lw2Zr9X»",
        '{"client_secret": "«9f86d081884c7d659a2feaa0c55ad015»"}',
        "Mein API-Key lautet «q7Hs0Lw2Zr9Xc4Vb8Nm1».",
        "api_key = load_key_from_environment(), token = YOUR_ACCESS_TOKEN_HERE",
        "sk-learn-compatible-estimator-api, commit 9f86d081884c7d659a2feaa0c55ad015",
    ],
    "PRIVATE_KEY": [
        f"key:\n«-----BEGIN RSA PRIVATE KEY-----\n{KEY_LINES}\n-----END RSA PRIVATE KEY-----»\nok",
        f"«-----BEGIN PRIVATE KEY-----\n{KEY_LINES}»\n\nWhy does this not load?",
        'if pem.startswith("-----BEGIN PRIVATE KEY-----"):',
    ],
    "PASSWORD": [
        "PIN: «4821», die Geheimzahl meiner Karte ist «0937», my pin is «1 9 4 4»",
        "pin 13, ping 1200, Pinsel 4000, spin 2000",
        "Kennwort: «Qw9(zz!1»",
        "Kennwort: «Unser_Kater»",
        "APP_PASSWORD=«very_hidden»",
        "password: «my-p4ss-77»",
        "Kennwort: «Herbst;77»",
        '{"password": "«that\'s-m1ne»"}',
        'password: str = "«tr0ub4dor»"',
        "ALTER ROLE app PASSWORD '«tr0ub4dor»';",
        "Kennwort:\n«Herbst77!»",
        'smtp_pass = "«tr0ub4dor»"',
        'PWD=/srv PASSWORD=$APP_PW2 {"password": "Password is too short"}',
        "| Konto | Kennwort |\n|---|---|\n| ops | «Herbst77!» |\n| dev | fehlt |",
        "Passwort: «Sommer2024!»",
        "Das Kennwort für den Router ist «x7#kPq», danke",
        "my password is «hunter2».",
        "Unser WLAN-Passwort ist «Gartenzaun», sag es keinem. Ein Passwort ist Pflicht.",
        "My old password was «Marigold». My password is expired.",
        'DB_PASSWORD="«correct horse»"',
        "Server=db;Password=«geheim»;Port=1",
        "postgres://app:«s3cr@t»@db.internal/app",
        "Mein Passwort ist abgelaufen. Passwort: bitte ändern",
        "def login(password: str, pwd=None): check(password=password)",
        'password = request.form["password"]; PASSWORD=${DB_PASSWORD}; password: ********',
    ],
    "NRP": ["Sie ist «Türkin» und «evangelisch», he is a «Buddhist».", "polish the table"],
}
CASES = [(kind, example) for kind, examples in EXAMPLES.items() for example in examples]
WITH_VALUES = [(kind, example) for kind, example in CASES if MARKED.search(example)]


@pytest.mark.parametrize("language", ["de", "en"])
@pytest.mark.parametrize(("kind", "example"), CASES)
def test_example(api, kind, example, language):
    assert api.marked(unmarked(example), entities=[kind], language=language) == example


@pytest.mark.parametrize(("kind", "example"), WITH_VALUES)
@pytest.mark.parametrize("space", ["\u00a0", "\u202f", "\u2009"])
def test_any_space_is_a_space(api, kind, example, space):
    example = example.replace(" ", space)
    assert api.marked(unmarked(example), entities=[kind]) == example


@pytest.mark.parametrize(
    "example",
    [
        "an «Lindenstraße 12a, 50674 Köln» liefern",
        "«Karl-Marx-Allee 3-5»\n«10178 Berlin»",
        "«Am Alten Markt 7, 01067 Dresden»",
        "«Berliner Str. 104 in 63065 Offenbach am Main»",
        "«221 Baker Street, London NW1 6XE»",
        "«4201 Whittier Blvd, Suite 4, Los Angeles, CA 90023»",
        "«Seestraße 4, 82211 Herrsching» (Vermieter), «Ulmenweg 2, 06108 Halle (Saale)»",
        "«Lerchengasse 8/Stiege 2/Top 12, 8020 Graz»",
        "«Ohmstr. 27, 3. OG links, 80802 München»",
        "MIETE «GOETHESTR. 5» und «kurhausstr 31, 23795 bad segeberg»",
        "Ziel: «Hasenheide 61, 10967 Berlin» und «Op de Wisch 11, 24226 Heikendorf»",
        "«Flat 6»\n«92b Calloway Road»\n«Leeds»\n«LS7 3PD»",
        "to «Flat 2, 14 Mill Rise, Kendal LA9 5QT» or «NE6 5LB»",
        "i live at «14 elm road, leeds ls7 3pd»",
        "au «17 bis, rue des Petits Carreaux, 75002 Paris»",
        "«ul. Długa 15/4, 80-831 Gdańsk»",
        "«Via Giuseppe Verdi 12, 20121 Milano»",
        "«Calle de Alcalá 45, 3º B, 28014 Madrid»",
        "«Keizersgracht 123, 1015 CJ Amsterdam»",
        "Frau Lang\n«Allee der Kosmonauten 31»\n«12681 Berlin»",
        "Frau Lang\n«Hohe Luft 4»\n«27404 Zeven»",
        "die heizung im «drosselweg sieben» tropft",
        "Send it to «3/18 Banksia Cres, Penrith NSW 2750» today",
        "Ziel: «Holunderstieg 9»",
    ],
)
def test_whole_addresses(api, example):
    assert api.marked(unmarked(example), entities=["LOCATION"], language="en") == example


def test_sizes_and_amounts_are_no_addresses():
    text = "Nimm substr 3 mit dem M1 8GB. Posten 2, 1200 Euro. Radweg 3 kostet 12500 Euro."
    assert all(span.score < 0.6 for span in RULES["AddressRecognizer"]().analyze(text, []))


@pytest.mark.parametrize(
    "example",
    [
        "Sie hat Jahrgang «1984».",
        "She turns 40 on «June 5», and the report is due on June 9.",
        "Er wird am «5. Juni» 40 Jahre alt.",
        "Je suis née le «3 février 1991».",
        "D.O.B.: «12MAR74»",
        "Der Wagen «KI-NA 2041» muss am 03.05.2027 zum TÜV.",
    ],
)
def test_personal_masks_birth_dates_and_plates(api, example):
    assert api.marked(unmarked(example), profile="personal") == example


def test_classic_scans_plates_only_when_named(api):
    assert "LICENSE_PLATE" not in dict(api.found("Kennzeichen KI-NA 2041"))


@pytest.mark.parametrize(
    ("label", "kind", "value"),
    [
        ("Steuernummer", "DE_TAX_NUMBER", "181/815/08155"),
        ("Personalausweis", "DE_ID_CARD", "L01X00T47"),
        ("dateOfBirth", "DATE_TIME", "12MAR74"),
        ("cvv", "CREDIT_CARD", "318"),
        ("PIN", "PASSWORD", "4821"),
        ("license_plate", "LICENSE_PLATE", "7ABC123"),
    ],
)
def test_context_is_a_label(api, label, kind, value):
    assert api.found(value, entities=[kind]) == []
    assert api.found(value, entities=[kind], context=[label]) == [(kind, value)]


@pytest.mark.parametrize(
    "value", ["Steuer-ID «86 095 742 719»", "Steuernummer «181 815 08155»", "SVNR «1237 010180»"]
)
def test_a_year_after_an_id_is_no_part_of_it(api, value):
    example = f"{value} 2023 nachgetragen"
    assert api.marked(unmarked(example)) == example


def test_escapes_stay_whole(api):
    example = r'{"a": "an\n«j\u00fcrgen@example.de»\t«+49\u00a030 23125481»"}'
    assert api.marked(unmarked(example), entities=["EMAIL_ADDRESS", "PHONE_NUMBER"]) == example


@pytest.mark.parametrize(
    "example",
    [
        r'{"a": "{\"b\": \"an\\n«ute@example.de»\\t«47036892816»\"}"}',
        r'{"log": "in C:\\tmp\n«47036892816»"}',
        "Weiß,«47036892816»,61000",
        "[«47036892816»,7]",
    ],
)
def test_neighbours_hide_no_value(api, example):
    assert api.marked(unmarked(example), entities=["EMAIL_ADDRESS", "DE_TAX_ID"]) == example


def test_no_group_is_repeated_possessively():
    """Debian 12's Python 3.11.2 matches `(?:…)*+` wrongly. `(?>(?:…)*)` means the same."""
    forms = [form for make in RULES.values() for form in make().FORMS]
    possessive = re.compile(r"(?<!\\)\)(?:[*+?]|\{[\d,]+\})\+")
    assert forms and [form.name for form in forms if possessive.search(form.regex)] == []
