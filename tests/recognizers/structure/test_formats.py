"""Formats in which a value's place or its sibling says what it is. No model takes part."""

import json

import pytest

from tests.helpers import unmarked

HL7 = (
    "MSH|^~\\&|KIS|ST2|LAB|Z|20260204101500||ADT^A01|771|P|2.5\r"
    "PID|1||«5520418»^^^KIS^MR~«K2291»^^^EXT||«Sommer»^«Mai»||«19710604»|F"
    "|||«Im Winkel»^^«Au»^^«79280»^DE\r"
    "NK1|1|«Stein»^«Ernst»|SPO^Spouse||^PRN^PH^^«49^761^4471902»\r"
    "OBX|1|NM|718-7^Hb^LN||13.9|g/dL"
)
EXAMPLES = [
    HL7,
    "P<UTO«KURZ»<<«ERNST<WOLF»<<<<<<<<<<<<<<<<<<<<<<<\n«X4821907»<3UTO«7106049»M3105227<<<<<<<<<<<<<<04",
    "I<UTO«D231458907»<<<<<<<<<<<<<<<\n«7408122»F1204159UTO<<<<<<<<<<<6\n«SOMMER»<<«MAI»<<<<<<<<<<<<<<<<<<<",
    ":25:66050101/«0071204418»\n:61:2605040504DR812,40NTRFNONREF\n"
    ":86:177?00UEBERWEISUNG?20Miete?30COBADEFF?31«DE893704004405\n32013000»?32«Ernst Sommer»?34000",
    ":86:/CNTP/«NL91ABNA0417164300»/ABNANL2A/«E. Winter»///REMI/USTD//rent/",
    "BEGIN:VCARD\nN:«zur Linde»;«Ernst»;;;\n"
    "ADR;TYPE=HOME:;;«Am Hang»;«Au»;;«79280»;Deutschland\nEND:VCARD",
    "dn: ou=people\nsn:«: V2Vpw58=»\ngivenName: «Ernst»\nuserPassword: «wiesen\n klee7»",
    "db.intern:5432:lager:app:«wiesen:klee»",
    "machine ftp.intern\n  login root\n  password «wiesenklee»",
    "- name: DB_HOST\n  value: lager\n- value: «wiesenklee»\n  name: DB_PASSWORD",
    "- name: DB_PASSWORD\n  valueFrom:\n    secretKeyRef: {name: db, key: password}\n"
    "- name: MODE\n  value: fast",
    '{"Name": "/prod/db/password", "Type": "SecureString", "Value": "«wiesenklee»", "Version": 3}',
    "<property><name>db.password</name><value>«wiesenklee»</value></property>",
    '<entry key="mail.password">«wiesenklee»</entry><add key="Retries" value="twelve"/>',
    '["serve", "--password", "«wiesen klee»", "--port", "8080"]',
    "args:\n  - --db-password\n  - «wiesenklee»\n  - --verbose",
    '["mysql", "-u", "root", "-p«wiesenklee»", "lager"]',
    "define('DB_PASSWORD', '«wiesenklee»');",
    "password: ${DB_PASSWORD:-«wiesenklee»}",
    '{"passport": {"country": "NO", "number": "«YA4417302»"}, "seat": {"number": "YA4417399"}}',
    "PGPASSWORD=«wiesenklee» psql -h lager",
    'fields = ["password", "email"]',
]


@pytest.mark.parametrize("example", EXAMPLES)
def test_a_value_is_known_by_its_place(rules_alone, example):
    assert rules_alone.marked(unmarked(example), profile="personal") == example


@pytest.mark.parametrize("example", EXAMPLES)
def test_also_inside_a_json_string(rules_alone, example):
    example = json.dumps({"content": example}, ensure_ascii=False).replace("\\n klee", "klee")
    example = example.replace("\\n32013", "32013").replace("«: V2Vpw58=»", " «Weiß»")
    assert rules_alone.marked(unmarked(example), profile="personal") == example


WORDS = ["also", "die", "ist", "«0171»", "«392»", "«0047»", "danke"]


@pytest.mark.parametrize(
    "example",
    [
        json.dumps([{"word": w, "start": n / 2} for n, w in enumerate(WORDS)], ensure_ascii=False),
        "start;Wort\n" + "\n".join(f"{n * 480};{word}" for n, word in enumerate(WORDS)),
        "\n".join(f"rec A {n}.20 0.40 {word} 0.98" for n, word in enumerate(WORDS)),
        "\n\n".join(f"{n}\n00:00:0{n},100 --> 00:00:0{n},900\n{w}" for n, w in enumerate(WORDS, 1)),
        "<w:t>«ute.la»</w:t></w:r><w:r><w:rPr><w:b/></w:rPr><w:t>«ng@example.de»</w:t>",
        'Treffer: <em class="hit">«ute»</em>«.lang@example.de»',
        "Tel. «0171» **«392»** «0047»",
    ],
)
def test_a_value_in_pieces_is_masked_and_the_syntax_between_them_stays(rules_alone, example):
    assert rules_alone.marked(unmarked(example), profile="personal") == example


@pytest.mark.parametrize(
    "text",
    [
        '<path d="M4.1.2.7.3a.5.5 0 0 1 .17.139.200.47l.030 231.25481z"/>',
        '<polygon points="030 23125481 4111 1111 1111 1111"/>',
        "## [3.12.0.4] - 2026-02-11",
        "Nach dem Update auf 41.120.66.3 läuft es, rails (6.1.7.8) auch.",
        '{"last_name": "Ihr Nachname", "password": "Passwort wiederholen", "city": "Wohnort"}',
        "enum Colour { Ruby, Hazel, Amber, Scarlett }",
        "class Team(Enum):\n    Anna = 1\n    Felix = 2\n    Greta = 3",
    ],
)
def test_drawings_versions_captions_and_enum_members_stay(api, text):
    assert api.marked(text, profile="personal") == text


@pytest.mark.parametrize(
    "example",
    [
        "Letzter Standort: «47.996123, 7.849371»",
        "GPS Latitude : «47 deg 59' 46.04\" N»",
        '{"idfa": "«3f2a9c41-83de-4a57-b1c0-92e7d4a8f3aa»", "imei": «490154203237518»}',
        "Anmeldung von «3.12.0.4»",
    ],
)
def test_positions_and_devices(rules_alone, example):
    assert rules_alone.marked(unmarked(example), profile="personal") == example


def test_coordinates_are_for_personal_alone_and_a_towns_stay(api):
    assert api.found("bei 47.996123, 7.849371") == []
    assert api.found("Liegt Paris bei 48.856613, 2.352222?", profile="personal") == []
