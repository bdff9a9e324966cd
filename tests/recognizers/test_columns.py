import csv
import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from recognizers.document import Document
from recognizers.entity_types import GERMAN_TYPES
from tests.helpers import unmarked
from tests.recognizers.generated_ids import tax_id

NUMBERS = [*GERMAN_TYPES, "PHONE_NUMBER", "CREDIT_CARD", "US_BANK_NUMBER", "US_SSN"]
PAYROLL = [
    ["Personalnummer", "Nachname", "Steuer-ID", "Telefon", "Gehalt", "Ort"],
    ["86095742719", "Koch", "12345678903", "4710815", "4111111111111111", "Essen"],
    ["10002", "Winter", "8,60957E+10", "0171 3920047", "5.200,50", "Hof"],
    ["10003", "Okonkwo", "47 036 892 816", "-", "4.100,00", "Bad Tölz"],
]
MASKED = [
    *[("PERSON", "Koch"), ("DE_TAX_ID", "12345678903"), ("PHONE_NUMBER", "4710815")],
    *[("LOCATION", "Essen"), ("PERSON", "Winter"), ("DE_TAX_ID", "8,60957E+10")],
    *[("PHONE_NUMBER", "0171 3920047"), ("LOCATION", "Hof"), ("PERSON", "Okonkwo")],
    *[("DE_TAX_ID", "47 036 892 816"), ("LOCATION", "Bad Tölz")],
]


def saved(rows, **dialect):
    file = io.StringIO()
    csv.writer(file, **{"delimiter": ";", "lineterminator": "\n", **dialect}).writerows(rows)
    return file.getvalue()


def markdown(rows):
    rule = ["---"] * len(rows[0])
    lines = [[f"**{header}**" for header in rows[0]], rule, *rows[1:]]
    return "".join(f"| {' | '.join(cells)} |\n" for cells in lines)


AS_SAVED = {
    "semicolons": saved(PAYROLL),
    "commas": saved(PAYROLL, delimiter=","),
    "tabs": saved(PAYROLL, delimiter="\t"),
    "bars": saved(PAYROLL, delimiter="|"),
    "markdown": markdown(PAYROLL),
    "CRLF and byte order mark": "\ufeff" + saved(PAYROLL, lineterminator="\r\n"),
    "CR": saved(PAYROLL, lineterminator="\r"),
    "all quoted": saved(PAYROLL, delimiter=",", quoting=csv.QUOTE_ALL),
    "padded": saved(PAYROLL).replace(";", "; "),
    "titles": "sep=;\nListe der Steuer-IDs;;;;;\n\n" + saved(PAYROLL),
    "empty rows": saved([PAYROLL[0], [], PAYROLL[1], [""] * 6, PAYROLL[2], [], PAYROLL[3]]),
    "upper-case header": saved([[header.upper() for header in PAYROLL[0]], *PAYROLL[1:]]),
    "lower-case header": saved([[header.lower() for header in PAYROLL[0]], *PAYROLL[1:]]),
    "trailing delimiter": saved([[*row, ""] for row in PAYROLL]),
    "inside prose": f"Bitte prüfen, danke:\n{saved(PAYROLL, delimiter=',')}Das war es, danke.",
    "inside JSON": json.dumps({"content": "\n" + saved(PAYROLL).strip()}, ensure_ascii=False),
}


@pytest.mark.parametrize("text", AS_SAVED.values(), ids=AS_SAVED)
def test_a_table_reads_the_same_however_it_was_saved(api, text):
    assert api.found(text) == MASKED


@pytest.mark.parametrize(
    "example",
    [
        "Nr;Betrag\n1;86095742719",
        "A;«86095742719»\nB;«47036892816»\nC;«65929970489»\nD;«12345678903»",
        "A;86095742719\nB;11111111111\nC;22222222222",
        "Auftrag;Notiz\n86095742719;nennt «47036892816»\n«DE136695976»;-\n1;-\n2;-",
        "Team;IdNr\nA;«1»\n\nTeam;Auftrag\nA;86095742719",
        'Notiz,Steuer-ID\n"a,\nb",«123»\n"sagt ""ja""","«456»"',
        'Notiz;Steuer-ID\n"zwei\nZeilen";«123»\nc;«456»',
        "Konto;2023;2024;Steuer-ID\n86095742719;1;2;«12345678903»",
        "EU-Steuersatz;id\n12345678903;12345678903",
        "| Feld | Wert |\n|---|---|\n| Steuernummer | «181/815/08155» |\n| Gehalt | 4100 |",
        "Steuernummer:\t«181/815/08155»\nTelefon:\t«4710815»\nRaum:\t12",
        "[1,«86095742719»,3],\n[4,5,6],\n[7,8,9]",
        'Notiz;Nr\n"offen;«86095742719»\nx;«47036892816»',
        "Notiz;Betrag;Rest\na;1;2\nb;c;«86095742719»;3\nd;4;5\ne;6;7",
        "Summe 86095742719,50\nRest 12,30",
        "Anna, «01713920047»\nBert, «01713920048»\nCarl, «01713920049»",
    ],
)
def test_columns_of_numbers(api, example):
    assert api.marked(unmarked(example), entities=NUMBERS) == example


def test_strict_tables_closes_the_accepted_gap(api):
    example = "Auftrag;Menge\n«86095742719»;1\n12345678903;2\n1220001297;3"
    assert api.marked(unmarked(example), strict_tables=True) == example
    assert api.found(unmarked(example)) == []


def test_a_copy_in_a_preserved_column_stays(api):
    example = "Steuer-ID «86095742719»\n\nPosten;Betrag\nMiete;86095742719"
    assert api.marked(unmarked(example), entities=NUMBERS) == example


@pytest.mark.parametrize(
    ("text", "verdicts"),
    [
        ("Vorname;Name\nMai;Sommer\nRose;Stein", ["PERSON", "PERSON"]),
        ("name,city\nxiadani tlapa,zzyzx\nwiremu ngata,ulm", ["PERSON", "LOCATION"]),
        ("Ansprechpartner/in;Straße;PLZ\nFuchs;Im Tal 3;01067", ["PERSON", "LOCATION", "LOCATION"]),
        ("Name;Preis\nSchraube;0,10\nDübel;0,20\nWinkel;1,20", [None, None]),
        ("Name;Einwohner\nKassel;200000\nFulda;70000", [None, None]),
        ("Kunde;Umsatz\nNordlicht GmbH;1\nSüdwind AG;2", [None, None]),
        ("Ort;Fläche\nLandkreis Fulda;1380\nOdenwaldkreis;624", [None, None]),
        ("Produktname;IP-Adresse\nKoch;10.0.0.1", [None, None]),
        ("host,address\nweb,10.0.0.1", [None, None]),
        ("| Name | Gehalt |\n|---|---|\n| Jana Roth | 58400 |", ["PERSON", None]),
        ("Name;Gehalt;\nJana Roth;58400;", ["PERSON", None]),
        (";Name\n1;Jana Roth\n2;Emre Kaya", [None, "PERSON"]),
    ],
)
def test_columns_of_names(text, verdicts):
    document = Document(text)
    list(document.blocks())
    assert [[verdict.masked_as for verdict in table] for table in document.tables] == [verdicts]


@given(
    rng=st.randoms(use_true_random=True), delimiter=st.sampled_from(";,\t|"), header=st.booleans()
)
def test_a_random_numeric_table_keeps_every_number(api, rng, delimiter, header):
    spellings = ["{}", "-{}", "{},50", "{}.25", "0{}", "{:,}", "{} €"]
    columns = [(rng.choice(spellings), 10 ** rng.randint(1, 17)) for _ in range(rng.randint(2, 6))]
    rows = [[form.format(rng.randrange(top)) for form, top in columns] for _ in range(12)]
    headers = [[f"Wert {letter}" for letter in "abcdef"[: len(columns)]]] if header else []
    text = saved(headers + rows, delimiter=delimiter)
    assert [value for _, value in api.found(text) if any(map(str.isdigit, value))] == []


@given(rng=st.randoms(use_true_random=True), damage=st.sampled_from(['"', ";", "\n", ";;", '"\n']))
def test_a_damaged_table_hides_no_id_in_its_text(api, rng, damage):
    ids = [tax_id(rng) for _ in range(5)]
    pieces = ["Nr", ";", "Notiz", ";", "Betrag", "\n"]
    for number, value in enumerate(ids):
        pieces += [str(number), ";", f"nennt {value}", ";", "12,50", "\n"]
    pieces.insert(rng.randrange(len(pieces)), damage)
    text = "".join(pieces[: -rng.randint(1, 3)])
    found = {value for _, value in api.found(text, entities=GERMAN_TYPES)}
    assert found == {value for value in ids if value in text}


@pytest.mark.parametrize(
    "example",
    [
        "Nr;Lohn;Steuer-ID\n1;70;«65929970489»\n2;«57549285017»\n3;90;«47036892816»",
        "Nr;Steuer-ID;Lohn\n7;-;«57549285017»;70\n8;-;«47036892816»;90",
        "Nr;Kreditkartennummer\n1;«4111111111111111»\n2;«5555555555554444»\n3;«4012888888881881»",
        "Nr;Kontakt\n1;«01713920013»\n2;«01713920014»\n3;«01713920015»",
        "Nr;Steuer-ID;1;2\n1;«5754928501»;8;8\n2;«4703689281»;8;4",
        "Firma;815;;\nNr;Steuer-ID;Lohn 2025;\n1;«5754928501»;70;\n2;«47036892816»;90;",
        "Feld;Wert;Stand\nSteuer-ID;«57549285017»;alt\nLohn;70;neu\nKinder;1;neu",
        "Filiale Nord | Steuernummer: «133/8150/8159»\nRegister | HRA 777",
        "login,uid,gid\nbin,2,2\nlp,7,7",
        r'{"t": "Nr,Steuer-ID\n1,«5754928501»\n2,«47036892816»", "n": 2}',
        r'{"t": "Nr;Steuer-ID\n1;\"«5754928501»\"\n2;\"«4703689281»\"", "n": 2}',
    ],
)
def test_untidy_tables(api, example):
    assert api.marked(unmarked(example), entities=NUMBERS) == example


@pytest.mark.parametrize("profile", ["classic", "personal"])
@pytest.mark.parametrize(
    "header",
    ["Geburtsdatum", "geb. am", "D.O.B.", "Geburtsdatum des Kindes", "Patient Date of Birth"],
)
def test_a_birth_date_saved_as_a_serial_number_is_masked(api, header, profile):
    example = f"Nr;{header};Eintritt;Betrag\n1;«31250»;45000;31251\n2;«9876»;45001;28001"
    assert api.marked(unmarked(example), profile=profile) == example
