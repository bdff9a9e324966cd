"""The marked texts that the model learns from, and what is made of them."""

import random

import pytest
from hypothesis import given, strategies
from stdnum import iban

pytest.importorskip("torch", reason="needs the `train` extra")

import torch

from models import WEIGHTS
from models.features import Featurizer
from models.labels import TOPIC_COLUMNS, TOPICS, Label
from models.training.batches import make_batch
from models.training.examples import OUTSIDE, Example, Part
from models.training.marked import TEXTS, read_folder, read_marked
from models.training.redraw import Redrawer

FILE = (
    "=== de health\nFrau «person:Roth» hat Asthma.\n=== Notiz ===\n\n=== en\nWho is «public:Pip»?\n"
)


@pytest.fixture(scope="module")
def featurizer():
    return Featurizer.load(WEIGHTS)


def read(tmp_path, content):
    (tmp_path / "texts.txt").write_bytes(content)
    return list(read_marked(tmp_path / "texts.txt"))


@pytest.mark.parametrize(
    "saved", [FILE.encode(), FILE.encode("utf-8-sig"), FILE.replace("\n", "\r\n").encode()]
)
def test_marks_and_categories_are_read(tmp_path, saved):
    (german, private), (english, public) = read(tmp_path, saved)
    assert (german, english) == ("de", "en")
    assert private.parts[1:] == (("Roth", "person"), (" hat Asthma.\n=== Notiz ===", OUTSIDE))
    assert [t for t, has in zip(TOPICS, private.topics, strict=True) if has] == [
        "private",
        "health",
    ]
    assert public.text == "Who is Pip?" and not any(public.topics)


@pytest.mark.parametrize(
    ("content", "error"),
    [
        ("Frau «person:Roth»", "must start with a line such as"),
        ("=== fr\nBonjour", "text 1: no language or category: fr"),
        ("=== de\nHallo\n=== de helth\nAsthma", "text 2: no language or category: helth"),
        ("=== de\n«name:Roth»", "no such label: name"),
        ("=== de\n«person:Jana\nRoth»", "does not close: «person:Jana"),
    ],
)
def test_a_fault_in_a_file_is_named(tmp_path, content, error):
    with pytest.raises(ValueError, match=error):
        read(tmp_path, content.encode())


def test_no_dev_text_is_trained_on():
    train, dev = (
        {t.example.text for t in read_folder(TEXTS / "prompts", s, {})} for s in ("train", "dev")
    )
    assert len(dev) > 100 and train.isdisjoint(dev)


@pytest.mark.parametrize(
    ("label", "right", "wrong"),
    [
        ("PERSON", [Label.PERSON, Label.PUBLIC], [Label.OUTSIDE, Label.PLACE]),
        ("person", [Label.PERSON], [Label.PUBLIC]),
        ("NOT_PRIVATE", [Label.OUTSIDE, Label.PUBLIC, Label.PLACE], [Label.PERSON, Label.ID]),
    ],
)
def test_a_source_teaches_only_what_it_knows(featurizer, label, right, wrong):
    batch = make_batch([Example.of([Part("Roth", label)])], featurizer)
    losses = [float(batch.loss(30 * torch.eye(TOPIC_COLUMNS.stop)[[said]])) for said in Label]
    assert max(losses[said] for said in right) < 0.01 < 10 < min(losses[said] for said in wrong)


class Fillers:
    """Values that no test text holds."""

    famous = ("Yara Quandt",)

    def given(self):
        return "Yara"

    def fill(self, slot):
        return Part("Quandt", "PERSON")


@pytest.fixture(scope="module")
def redraw(featurizer):
    return Redrawer("de", Fillers(), featurizer.lexicon, random.Random(0))


def test_a_name_is_redrawn_alike_wherever_it_stands(redraw):
    names = ["Jana von Roth", "ROTH", "jana", "Roth, J."]
    example = Example.of(Part(name, "person") for name in names)
    assert [p.text for p in redraw(example).parts] == [
        "Yara von Quandt",
        "QUANDT",
        "yara",
        "Quandt, J.",
    ]


def test_numbers_are_redrawn_with_valid_and_invalid_check_digits(redraw):
    example = Example.of([Part("DE89370400440532013000", "id")])
    numbers = {redraw(example).text for _ in range(1000)}
    valid = sum(map(iban.is_valid, numbers))
    assert len(numbers) > 900 and 10 < valid < 100


@given(
    strategies.text(min_size=1), strategies.sampled_from(["id", "born", "phone", "plate", OUTSIDE])
)
def test_redrawing_keeps_the_labels(redraw, text, label):
    assert [part.label for part in redraw(Example.of([Part(text, label)])).parts] == [label]
