import copy
import json
import os
import shutil
import subprocess
import sys
from collections import defaultdict

import pytest
from hypothesis import given
from hypothesis import strategies as st

from recognizers import vocabulary
from recognizers.entity_types import ENTITY_TYPES
from recognizers.labels import LABELS, type_of
from tests.helpers import ROOT

PIECES = [
    *("Steuer", "ID", "Kunde", "n", "s", "en", "nummer", "Nr", "Kennwort", "Router", "pw", "Größe"),
    *("Name", "user", "Tel", "ß", "名", "\udc80", " ", " ", "-", "_", ". ", "#", "7"),
]


@pytest.mark.parametrize(
    ("topic", "keys"),
    [
        (
            "PASSWORD",
            "Kenncode, DB_PASSWORD, smtpPassword, WLAN-Passwort, Routerkennwort, REDIS_PASS",
        ),
        ("PASSWORD", "Passwort für den Router, Passwort (neu), password2, PASSWORD_PROD"),
        ("PERSON", "cust_last_name, Vor- und Nachname, Ansprechpartner/in, VORNAME"),
        ("PERSON/name", "Name, Kundenname, customer_name, Name des Kunden, user.full_name"),
        ("DATE_TIME/birth", "D.O.B., geb. am, Geburtsdatum des Kindes, Patient Date of Birth"),
        ("DE_TAX_ID", "Steuer-ID, steuerId, Steuer-IdNr., Steuer-ID Ehepartner, Steuer-IDs"),
        ("DE_TAX_NUMBER", "Steuernummer, St.-Nr., tax_no"),
        ("PERSONAL_ID", "Mitgliedsnummer, Pers.-Nr., Policy #, kundeId, advertising_id"),
        ("amount", "Einkaufspreis, Telefonkosten, Gehalt 2024 brutto"),
    ],
)
def test_a_key_names_its_topic_in_any_spelling(topic, keys):
    assert [key for key in keys.split(", ") if topic not in LABELS.named_by(key).topics] == []


@pytest.mark.parametrize(
    "key",
    [
        "password_length",
        "file name",
        "Produktname",
        "Anzahl der Kunden",
        "template",
        "phone cost",
        "tan",
    ],
)
def test_a_key_that_only_holds_a_label_names_no_type(key):
    assert not LABELS.named_by(key).types


def test_every_topic_is_of_a_declared_type_or_of_none():
    types = {type_of(topic) for topic in (*vocabulary.LABELS, *vocabulary.HINTS)}
    assert {name for name in types if name.isupper()} <= ENTITY_TYPES.keys()


SYNONYM, SECRET = "Zauberspruch", "Quitte82Lampe"
TEXTS = [
    f"Der {SYNONYM} für den Keller lautet {SECRET}.",
    json.dumps({f"db{SYNONYM}": SECRET}),
    f"env:\n- name: APP_{SYNONYM.upper()}\n  value: {SECRET}",
    f"Raum;{SYNONYM}\n12;{SECRET}",
    f"<{SYNONYM}>{SECRET}</{SYNONYM}>",
    json.dumps(["start", f"--{SYNONYM.lower()}", SECRET]),
]
FINDS = """
import json, sys
from recognizers.document import Document
from recognizers.rules.password import Password
for text, *context in json.load(sys.stdin):
    [block] = Document(text).blocks(tuple(context))
    spans = Password().find(block)
    print(sorted({text[span.start : span.end] for span in spans}))
"""


def test_one_line_adds_a_synonym_everywhere(tmp_path):
    def found():
        requests = [*([text] for text in TEXTS), [SECRET, SYNONYM]]
        options = {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": str(tmp_path)}, "text": True}
        command = [sys.executable, "-c", FINDS]
        return subprocess.check_output(command, input=json.dumps(requests), **options).splitlines()

    shutil.copytree(ROOT / "recognizers", tmp_path / "recognizers")
    assert found() == ["[]"] * (len(TEXTS) + 1)
    german = tmp_path / "recognizers/vocabulary/de.yaml"
    words = german.read_text("utf-8")
    german.write_text(words.replace("PASSWORD: [", f"PASSWORD: [{SYNONYM},\n    ", 1), "utf-8")
    assert found() == [str([SECRET])] * (len(TEXTS) + 1)


@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_one_pass_finds_the_labels_of_trying_every_stem_everywhere(text):
    def everywhere(chain, _):
        stems = defaultdict(list)
        for stem in sorted(filter(chain.__contains__, LABELS._entries), key=len):
            for start in range(len(chain)):
                stems[start] += [stem] * chain.startswith(stem, start)
        return stems

    long_way = copy.copy(LABELS)
    long_way._stems_in = everywhere
    assert [*LABELS.find(text)] == [*long_way.find(text)]


def test_every_label_of_the_vocabulary_matches_itself():
    for topic, phrases in vocabulary.LABELS.items():
        for phrase in (phrase.lstrip("~=-") for phrase in phrases):
            assert topic in LABELS.mentioned_in(phrase).topics, phrase


@pytest.mark.parametrize("text", ["P/W", "SVnr", "IDnr", "D/L"])
def test_two_letters_make_a_label_across_a_joint_but_not_across_an_apostrophe(text):
    assert LABELS.mentioned_in(text).mentions
    assert not LABELS.mentioned_in("I'd").mentions
