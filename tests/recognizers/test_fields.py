"""A key, a tag or a column names its value alike in every notation."""

import json
import re
from urllib.parse import urlencode

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.helpers import model_errs, unmarked

# Names and streets that are also words, so that the model alone would miss many.
VALUES = {
    "first name": ("PERSON", ["Ernst", "April", "Hope", "Wolf"]),
    "last name": ("PERSON", ["Kurz", "Price", "Sonntag", "von der Au"]),
    "street": ("LOCATION", ["Im Winkel", "Lange Reihe", "The Green"]),
    "house number": ("LOCATION", ["29", "7b"]),
    "postal code": ("LOCATION", ["24244", "8020"]),
    "birth date": ("DATE_TIME", ["1971-06-04", "19880602"]),
    "user name": ("USERNAME", ["ekurz", "a.price2"]),
    "staff id": ("PERSONAL_ID", ["204417", "P-88213"]),
    "plan": (None, ["premium"]),
    "amount": (None, ["58400", "2990"]),
}
KEY_STYLES = [
    lambda words: "_".join(words),
    lambda words: "_".join(["cust", *words]).upper(),
    lambda words: words[0] + "".join(map(str.title, words[1:])),
    lambda words: "".join(map(str.title, ["mailing", *words])),
]


def lines(template):
    return lambda record: "\n".join(template.format(*field) for field in record.items())


def joined(items, template, separator=""):
    return separator.join(map(template.format, items))


def aligned(record):
    widths = [max(map(len, field)) + 3 for field in record.items()]
    return "\n".join("".join(map(str.ljust, row, widths)) for row in (record, record.values()))


NOTATIONS = {
    "JSON": json.dumps,
    "indented JSON": lambda record: json.dumps({"data": [record]}, indent=2),
    "YAML": lines("  {}: {}"),
    "form": lines("**{}:** {}"),
    ".env": lines("{}={}"),
    "XML": lambda record: lines("<{0}>{1}</{0}>")(record).replace("\n", ""),
    "attributes": lambda record: "<row " + lines('{}="{}"')(record).replace("\n", " ") + "/>",
    "query": lambda record: "POST body: " + urlencode(record),
    "WHERE": lambda r: "SELECT * FROM t WHERE " + lines("{} = '{}'")(r).replace("\n", " AND "),
    "INSERT": lambda record: "INSERT INTO t ({}) VALUES ({});".format(
        ", ".join(record), joined(record.values(), "'{}'", ", ")
    ),
    "psql": lambda record: f" {' | '.join(record)}\n-----+-----\n {' | '.join(record.values())}",
    "CSV": lambda record: f"{';'.join(record)}\n{';'.join(record.values())}",
    "HTML": lambda record: "<table><tr>{}</tr>\n<tr>{}</tr></table>".format(
        joined(record, "<th>{}</th>"), joined(record.values(), "<td><b>{}</b></td>")
    ),
    "aligned": aligned,
}


@pytest.mark.parametrize("write", NOTATIONS.values(), ids=NOTATIONS)
@settings(max_examples=12)
@given(st.randoms(use_true_random=False), st.sampled_from(KEY_STYLES))
def test_one_record_gives_the_same_findings_in_every_notation(api, write, rng, style):
    fields = [(style(key.split()), kind, rng.choice(v)) for key, (kind, v) in VALUES.items()]
    text = write({key: value for key, _, value in fields})
    found = [(kind, value.replace("+", " ")) for kind, value in api.found(text, profile="personal")]
    assert found == [(kind, value) for _, kind, value in fields if kind], text


@pytest.mark.parametrize(
    "example",
    [
        "BEGIN:VCARD\nN:«Fuchs»;«Wiebke»;;;\nADR;TYPE=HOME:;;«Am Hang 3»;«Au»;;«79280»;Deutschland",
        "dn: uid=«wfuchs»,ou=people\ncn: «Wiebke Fuchs»\nsn: «Fuchs»",
        "<StrtNm>«Alte Reihe»</StrtNm><BldgNb>«4»</BldgNb><TwnNm>«Au»</TwnNm><Ctry>DE</Ctry>",
        '{"last_name": "«Fuchs»", "lat": «47.95431», "lon": «7.83102», "visits": 4711}',
        "BEGIN:VCARD\nN:«zur Linde»;«Ernst»;;;\nEND:VCARD",
        "UPDATE staff SET surname = '«O''Dowd»' WHERE grade = 4",
        "New-Account -UserName «wfuchs» -EmployeeID «204417» -Enabled",
        "level=info user=«lauf_maus» status=200",
        '{"str": "«Hohe Luft»", "hnr": "«4»"}',
        "[owner]\nlocale = de\nlast_name = «Stein»\nshell = zsh",
        "adduser --first-name «Wiebke» --shell bash",
        "Anwesend: Fr. «Lang», «Stein» (Vorsitz), Vertrieb",
        "Personalnummer\n«560118»\n«560342»\nErgebnis\nbestanden",
        "Nachname     Zimmer   Personalnr\n«Fuchs»                 «10231»\n"
        "«Lang»         12       «10377»",
        '{"firstName": "First name", "lastName": "{{ user.last }}", "zip": true, "name": "web"}',
        "def make(first_name: str, last_name: str = default):\n"
        "    return User(first_name=first_name)",
        "steps:\n  - name: Build\n    user: root\n    address: 0.0.0.0",
    ],
)
def test_records(api, example):
    assert api.marked(unmarked(example), profile="personal") == example


@pytest.mark.parametrize(
    "example",
    [
        model_errs(
            "Meine Mitgliedsnummer lautet «M-20 4471», Artikelnummer 4500123987, Betrag 1200 €."
        ),
        "Policy no. «HP/448120/B» since 2019, invoice 20260142, booking code «QX7K2P».",
        model_errs(
            "Kundennummer «7730551» 2024 gekündigt. Die Personalnummer fehlt seit 01.03.2026."
        ),
        "Wie ist Ihre Kundennummer?\nAnrufer: Moment, die ist «440 218 735».",
        "Bitte Kunde «730551» sperren, das kostet den Kunde 12500 €.",
        "Zähler «7ABC0042118» ist defekt. Mandatsreferenz: «K-2291-07», client ref «TB/90311».",
        "debug1: Authenticating to build-7:22 as '«wfuchs»'",
        "He gave his policy number, «HH/2290417/01», and his tax number is still «519204417».",
        "Haben Sie die Kundennummer zur Hand?\nAnrufer: Ja, «5518 2209».",
        "Claim #: «HX-2207-114», loan acct «5520-41877», Vertragskonto «310 552 90 14».",
        'Mitgl.Nr «71-20448», {"kundeId": "«K0048113»"}, PAN «QWEPL7712K»',
        "Aktenzeichen «512.08.771204.3», Bedarfsgemeinschaft «41102//0055713»",
        "account name «qvex_84x», im SAP als User «WFUCHSB02»",
        "Access denied for user '«qzeller»'",
        model_errs("mein benutzername ist «segler1984»"),  # it is masked, but as a person
        "Fahrzeug «WAUZZZ8V5KA123456» steht im Hof.",
        'File "/home/«wfuchs»/app.py", in /home/ubuntu/lib and C:\\Users\\Public\\x',
        "«wfuchs»@build-7:~$ ssh root@db, npm i lodash@latest @types/node",
        "cc @«tkowal» and [~«wfuchs»]\n@dataclass\nclass A: ...\n  @param size",
        "Failed password for invalid user «jkrause» from ::1, then for postgres from ::1",
    ],
)
def test_personal_numbers_and_user_names(api, example):
    text = unmarked(example)
    assert api.marked(text, profile="personal") == example
    assert api.marked(text, entities=["PERSONAL_ID", "USERNAME"]) == example
    assert not {"PERSONAL_ID", "USERNAME"} & {kind for kind, _ in api.found(text)}


@pytest.mark.parametrize(
    "example",
    [
        "Sehr geehrter Herr «Freitag», grüßen Sie Frau «zur Mühlen» und Frau Kollegin.",
        "Eine Frau vom Amt kommt am Fr. Nachmittag.",
        "Früher hieß ich «Amstutz». In Sachen «Okafor» ./. «Kortmann» ist nichts offen.",
        "Login mit «Tz4!mmQa71» klappt, password: «qhzt bvkd wmxa plrj»",
        "Rückfragen unter Tel. «48 22 17», Preis 48 22 19.",
        "Ruf%20an%20unter%20«0171%203920045»",
        "Anbei Zeugnis_«Wiebke_Fuchs».pdf und Quartals_Bericht.pdf",
        "Nr;Zahlweise\n1;«4111111111111111»\n2;«5555555555554444»\n3;«4012888888881881»",
        "1,«01713920045»,4100\n2,«01517734210»,3900\n3,«01762209871»,5200",
    ],
)
def test_values_that_every_profile_finds(api, example):
    assert api.marked(unmarked(example)) == example


def test_a_number_with_an_unknown_label_counts_if_it_is_somebodys(api):
    private = "Frau «Kortmann» hat die Spindnummer «7731904»."
    assert api.marked(unmarked(private), profile="personal") == private
    assert api.found("Der Schrank hat die Artikelnummer 7731904.", profile="personal") == []


def test_a_courts_file_number_is_a_citation_in_a_text_about_nobody(api):
    assert api.found("Was sagt das Urteil mit dem Az. 7 C 318/25?", profile="personal") == []


def test_a_name_under_a_header_for_things_is_a_product(api):
    table = "Modell;Preis\nEmma Lindgren;499\nPaul Sandvik;799"
    assert api.found(table) and not api.found(table, profile="personal")


def test_a_long_table_in_any_notation_keeps_its_verdicts(api):
    rows = ",".join(f"({number},'Sonntag',58400)" for number in range(1000, 3000))
    text = f"INSERT INTO t (pnr, nachname, gehalt) VALUES {rows};"
    masked = api.marked(text, profile="personal")
    assert len(re.findall(r"\(«\d+»,'«Sonntag»',58400\)", masked)) == 2000
