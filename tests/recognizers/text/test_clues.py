"""Every shortcut gives the result of the long way, which is to read all of the text."""

import copy
import dataclasses
import itertools
import os
import random
import re
import string

import pytest
from stdnum import iban, luhn

from recognizers.block import Block
from recognizers.document import Document
from recognizers.rule import Form, WordForm
from recognizers.rules import RULES
from recognizers.rules.api_key import ApiKey
from recognizers.structure.source import Source
from recognizers.text import cleaning
from recognizers.text.clues import Index
from tests.helpers import unmarked
from tests.recognizers.regex_samples import sample

SAMPLES = int(os.environ.get("SHORTCUT_SAMPLES", 100))  # of each form
FILLER = "und so weiter " * 50  # it holds no clue
BEFORE = (" ", " ", " ", "\n", " (", ' "', " x_", " x=")
AFTER = (" ", " ", "\n", "\n", ". ", ", ", ") ", '" ', " an ")
DJANGO_CHARACTERS = string.ascii_lowercase + string.digits + "!@#$%^&*(-_=+)"

BY_NAME = {name: make() for name, make in RULES.items()}
FORMS = [
    pytest.param(rule, form, id=f"{name}, {form.name}")
    for name, rule in BY_NAME.items()
    for form in rule.FORMS
    if type(form) is Form and "(?!)" not in form.regex
]


def in_filler(phrase, reach):
    """So far from the text's ends that a stretch does not take them in."""
    filler = "und so weiter " * (reach // 7 + 2)
    return filler + phrase + filler


def punctuated(value, rng):
    return rng.choice(BEFORE) + value + rng.choice(AFTER)


def spans(form, text):
    return list(dataclasses.replace(form, clue="").spans(text, 0, len(text)))


def block_of(text):
    return Block(0, len(text), 0, text, Source(text, text, text))


def phrases_matched_by(form):
    rng = random.Random(form.name)
    phrases = (punctuated(sample(form.regex, rng), rng) for _ in range(10 * SAMPLES))
    return list(itertools.islice((phrase for phrase in phrases if spans(form, phrase)), SAMPLES))


@pytest.mark.parametrize(("rule", "form"), FORMS)
def test_clues_hide_nothing_that_a_form_matches(rule, form):
    phrases = phrases_matched_by(form)
    if not phrases:  # chance does not meet its check, so its regex alone has to do
        form = dataclasses.replace(form, check=None)
        phrases = phrases_matched_by(form)
    assert phrases
    rng = random.Random(form.name)
    for phrase in phrases:
        # Twice, so that the second often lies at the end of the first one's stretch.
        gap = ("und " * rule.REACH)[: rng.randint(0, 2 * rule.REACH)]
        text = in_filler(phrase + gap + phrase, rule.REACH)
        found = [
            span for stretch in rule._stretches(Index(text)) for span in form.spans(text, *stretch)
        ]
        assert found == spans(form, text), phrase


WORD_FORMS = [
    pytest.param(form, id=f"{name}, {form.name}")
    for name, rule in BY_NAME.items()
    for form in rule.FORMS
    if isinstance(form, WordForm)
]


@pytest.mark.parametrize("form", WORD_FORMS)
def test_stems_hide_nothing_that_a_form_matches(form):
    phrases = phrases_matched_by(form)
    if len(phrases) < SAMPLES / 2:  # chance seldom meets its check
        form = dataclasses.replace(form, check=None)
        phrases = phrases_matched_by(form)
    assert phrases
    for phrase in phrases:
        text = in_filler(f"{phrase} und so {phrase}", form.lead)
        assert [place for place, _ in WordForm.find(form, block_of(text))] == spans(form, text), (
            phrase
        )


def grouped(value, rng, gaps):
    size, gap = rng.randint(1, 5), rng.choice(gaps)
    return gap.join(value[start : start + size] for start in range(0, len(value), size))


def digits(rng, count):
    return "".join(rng.choices(string.digits, k=count))


def an_iban(rng):
    account = digits(rng, 18)
    value = f"DE{iban.calc_check_digits(f'DE00{account}')}"
    return value + rng.choice(["", " ", "\n"]) + grouped(account, rng, ["", " ", "  ", "-", "."])


def a_card(rng):
    number = "4" + digits(rng, 14)
    return rng.choice(["", " ", "-", " - "]).join(
        re.findall("....", number + luhn.calc_check_digit(number))
    )


def a_phone_number(rng):
    area = rng.choice(["+49 30", "(030)", "030", "0171"]) + rng.choice([" ", " / ", " – ", " - "])
    return area + grouped("3" + digits(rng, 6), rng, [" ", " – "])


def a_passphrase(rng):
    label = rng.choice(["PassCode", "KennWort", "password", "DB_PASS"])
    return f'{label}: "{" ".join(rng.choices(["horse", "staple", "x7"], k=rng.randint(2, 55)))}"'


def an_address(rng):
    street = rng.choice(["Berliner STRASSE", "Lindenstr.", "Karl-Marx-ALLEE", "P O Box"])
    return f"{street} {rng.randint(1, 200)}"


def a_django_key(rng):
    return rng.choice(["", "django-insecure-"]) + "".join(rng.choices(DJANGO_CHARACTERS, k=50))


REALISTIC = {
    "IbanRecognizer": an_iban,
    "CreditCardRecognizer": a_card,
    "PhoneRecognizer": a_phone_number,
    "PasswordRecognizer": a_passphrase,
    "AddressRecognizer": an_address,
    "ApiKeyRecognizer": lambda rng: f"SECRET_KEY = '{a_django_key(rng)}'",
    "UsLicenseRecognizer": lambda rng: f"license {digits(rng, 2)}ABC{digits(rng, 3)}",
}


def findings(rule, text):
    return sorted((found.start, found.end, found.score) for found in rule.analyze(text, []))


@pytest.mark.parametrize("name", REALISTIC)
def test_clues_hide_no_realistic_value(name):
    rng, rule = random.Random(name), BY_NAME[name]
    long_way = copy.copy(rule)
    long_way._plain_forms = [dataclasses.replace(form, clue="") for form in rule._plain_forms]
    long_way._stretches = lambda index: [(0, len(index.text))]
    for _ in range(30):
        # Values at every distance, so that their stretches are apart, touch and overlap.
        values = (REALISTIC[name](rng) for _ in range(3))
        text = "".join(f"{FILLER[: rng.randrange(len(FILLER))]} {value}, " for value in values)
        assert findings(rule, text) == findings(long_way, text) != []


@pytest.mark.parametrize(
    "line",
    [
        "SECRET_KEY = '{}'",
        'DJANGO_SECRET_KEY="{}"',
        '"secret_key": "{}"',
        "SECRET_KEY={}",
        "  SECRET_KEY: {}",
    ],
)
def test_django_secret_keys_are_masked_whole(line):
    rng, rule = random.Random(line), ApiKey()
    for start in ["", "*", "=", "%40"] * 50:
        key = start + a_django_key(rng)[-50 + len(start) :] if start else a_django_key(rng)
        text = f"DEBUG = True\n{line.format(key)}\nALLOWED_HOSTS = []"
        assert key in [text[start:end] for start, end, _ in findings(rule, text)]


def test_djangos_prefix_needs_no_label():
    key = "django-insecure-" + "".join(random.Random(0).choices(DJANGO_CHARACTERS, k=50))
    text = f"{FILLER}env(name, default='{key}')"
    assert [text[start:end] for start, end, _ in findings(ApiKey(), text)] == [key]


def test_stretches_take_in_the_reach_of_every_clue_and_cut_no_word():
    rng = random.Random(0)
    for _ in range(500):
        text, reach = "".join(rng.choices("a \n@", [40, 8, 1, 1], k=200)), rng.randint(1, 20)
        stretches = Index(text).around(re.compile("@"), reach)
        assert stretches == Index(text).around(re.compile("@"), reach, ("@", "a"))
        assert all(end < start for (_, end), (start, _) in itertools.pairwise(stretches))
        for start, end in stretches:
            assert (text[start - 1 : start] + text[end : end + 1]).strip() == ""
        for clue in re.finditer("@", text):
            left, right = max(0, clue.start() - reach), min(len(text), clue.end() + reach)
            assert any(start <= left and right <= end for start, end in stretches)


def test_text_is_cleaned_as_if_every_character_were_suspect(monkeypatch):
    rng = random.Random(0)
    texts = [f"a1{chr(code)}2" for code in range(0x3100)]
    texts += [f"C:{sample(regex, rng)}1" for regex, _ in cleaning._READINGS for _ in range(50)]
    cleaned = list(map(cleaning.clean, texts))
    monkeypatch.setattr(cleaning, "_SUSPECT", re.compile(""))
    monkeypatch.setattr(cleaning, "_UNCLEAN", re.compile(cleaning._ANY_READING))
    assert cleaned == list(map(cleaning.clean, texts)) != texts


def test_clean_text_has_no_digit_that_clues_cannot_see():
    others = re.findall(r"[^\D0-9]", "".join(map(chr, range(0x20000))))
    for written in ("{}", "C:\\Ablage\\{}.txt"):
        for digit in others:
            assert cleaning.clean(written.format(digit)) == written.format(int(digit))


def test_a_form_that_is_skipped_for_its_topic_would_find_nothing():
    forms = [one for rule in BY_NAME.values() for one in rule._finding_forms]
    for text in (unmarked(text) for rule in BY_NAME.values() for text in rule.SAMPLES):
        for block in Document(f"{text}\n030 23125481").blocks(("phone",)):
            skipped = [f for f, topic in forms if topic not in (None, *block.topics)]
            assert not [place for form in skipped for place in form.find(block)]
