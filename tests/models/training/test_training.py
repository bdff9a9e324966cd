"""The recipe from end to end, on a few made-up sentences and an encoder of two narrow layers."""

import gzip
import json
import logging
import random
import shutil
import string
from functools import partial
from hashlib import sha256
from pathlib import Path

import numpy as np
import pytest
import spacy
from click.testing import CliRunner

pytest.importorskip("torch", reason="needs the `train` extra")

import torch
from safetensors.torch import save_file

from models import WEIGHTS
from models.bundled import BundledModel
from models.cascade import ROW_LENGTH, OnnxModel, softmax
from models.entities import Privacy
from models.features import OPENING, Pieces
from models.labels import LABEL_COLUMNS, Label
from models.training import fillers, fit, redraw, word_table
from models.training.__main__ import main
from models.training.batches import make_batch
from models.training.configuration import BUNDLED, Configuration
from models.training.corpora import REQUESTS
from models.training.examples import OUTSIDE, Example, Part
from models.training.marked import TEXTS
from models.training.narrowing import Pupil, pruned_reviewer, pruned_tagger
from models.training.open_prompts import FORMS, QUESTIONS
from models.training.recipe import Recipe
from models.training.soft_labels import opinions

GIVEN = ["Jana", "Tobias", "Priya", "Omar", "Lena", "Piet"]
SURNAMES = ["Roth", "Brandt", "Okafor", "Silva", "Winter", "Koch"]
ALSO_WORDS = ["Will", "Tisch"]  # surnames in the lists, but not in the corpora
TOWNS = ["Kiel", "Leeds", "Graz", "Basel"]
NOUNS = ["Winter", "Koch", "Tisch", "Brief", "Garten", "Lampe"]
SENTENCE = "heute will {} den {} nach {} bringen, um bei {} zu helfen."
TEXT = SENTENCE.format("Jana Roth", "Tisch", "Kiel", "Acme")
WIDTH = 64
MARKED = [
    "=== {} health\nheute will «person:{name}» den Arzt nach «home:{town}» bringen.",
    "=== {}\nwer war «public:{name}» in «place:{town}»?",
]
OWN = "=== {}\nder Spind hat «id:{number}» heute."  # a user's example
PHASE = """epochs = 2
learning_rates = [3e-3, 1e-3]
batch_characters = 700
texts = {{ "{texts}" = 1 }}
corpus_share = 1
nameless_share = 1
refilled_share = 0.2
generated_per_language = 5
code_examples = 0
questions_per_language = 2
forms = 2
"""


def write_lines(path, lines):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(gzip.compress("\n".join(lines).encode(), mtime=0))


def row(rng):
    name, town = f"{rng.choice(GIVEN)} {rng.choice(SURNAMES)}", rng.choice(TOWNS)
    text = SENTENCE.format(name, rng.choice(NOUNS), town, "Acme")
    spans = [
        {"start": text.index(value), "end": text.index(value) + len(value), "label": label}
        for value, label in ((name, "PERSON"), (town, "LOCATION"), ("Acme", "ORGANIZATION"))
    ]
    return json.dumps({"text": text, "spans": spans})


def write_data(data):
    rng, labels = random.Random(0), {}
    for corpus in ("de-one", "en-one", "de-other"):
        for split, rows in (("train", 50), ("dev", 10)):
            name = f"{corpus}-{split}.jsonl.gz"
            write_lines(data / name, (row(rng) for _ in range(rows)))
            labels[name] = ["PERSON", "LOCATION", "ORGANIZATION"]
    (data / "labels.json").write_text(json.dumps(labels))
    write_lines(data / "unlabelled" / "de-raw.jsonl.gz", (row(rng) for _ in range(10)))
    for name in (*REQUESTS, *QUESTIONS, *FORMS):
        lines = [json.dumps({"text": f"wer will den {noun}?", "spans": []}) for noun in NOUNS]
        write_lines(data / "prompts" / f"{name}.jsonl.gz", lines)
    works = ["name\tkind", "Der Garten\twork", "Kara Ben\tcharacter"]
    for name in ("list-wikidata", "list-wikidata-characters"):
        write_lines(data / "prompts" / f"{name}.tsv.gz", works)
    lists = {
        "famous-by-page-views": ["Ada Lovelace"],
        "given-de given-en given-international counts-given-us counts-given-berlin": GIVEN,
        "surnames-de surnames-en surnames-international surnames-us-census": SURNAMES + ALSO_WORDS,
        "surnames-us-2010 famous-by-history": SURNAMES,
        "towns-de towns-at towns-ch towns-en towns-world streets-de": TOWNS,
        "words-de-nouns words-en products commands": NOUNS,
    }
    for names, entries in lists.items():
        for name in names.split():
            write_lines(data / "lists" / f"{name}.txt.gz", entries)


def write_marked(folder, patterns):
    rng = random.Random(0)
    texts = (
        rng.choice(patterns).format(
            rng.choice(["de", "en"]),
            name=f"{rng.choice(GIVEN)} {rng.choice(SURNAMES)}",
            town=rng.choice(TOWNS),
            number=rng.randrange(10_000, 99_999),
        )
        for _ in range(120)
    )
    folder.mkdir()
    (folder / "texts.txt").write_text("\n".join(texts), encoding="utf-8")


def write_vectors(folder):
    """Each kind of word has a direction of its own."""
    nlp = spacy.blank("xx")
    kinds = [GIVEN + SURNAMES, TOWNS, NOUNS + SENTENCE.replace(".", "").split()]
    for direction, words in zip(np.eye(len(kinds), dtype=np.float32), kinds, strict=True):
        for word in words:
            nlp.vocab.set_vector(word, direction)
    nlp.to_disk(folder)


def write_encoder(folder):
    words = [f"▁{word}" for word in GIVEN + SURNAMES + TOWNS + NOUNS + SENTENCE.split()]
    words += ["▁arzt", "▁wer", "▁war", "▁in", "▁spind"]
    pieces = dict.fromkeys(["<s>", "<unk>", "▁", *string.ascii_letters, *words], -1.0)
    tables = {"word": len(pieces), "position": 128, "token_type": 1}
    torch.manual_seed(0)
    weights = {
        f"embeddings.{name}_embeddings.weight": torch.randn(rows, WIDTH)
        for name, rows in tables.items()
    }
    modules = {"embeddings.LayerNorm": torch.nn.LayerNorm(WIDTH)}
    for layer in ("encoder.layer.0", "encoder.layer.1"):
        for name in ("query", "key", "value"):
            modules[f"{layer}.attention.self.{name}"] = torch.nn.Linear(WIDTH, WIDTH)
        for name in ("attention.output", "intermediate", "output"):
            modules[f"{layer}.{name}.dense"] = torch.nn.Linear(WIDTH, WIDTH)
            modules[f"{layer}.{name}.LayerNorm"] = torch.nn.LayerNorm(WIDTH)
    for name, module in modules.items():
        weights |= module.state_dict(prefix=f"{name}.")
    folder.mkdir()
    save_file(weights, folder / "model.safetensors")
    settings = {"model_type": "bert", "hidden_size": WIDTH, "num_attention_heads": 2}
    (folder / "config.json").write_text(json.dumps(settings))
    (folder / "tokenizer.json").write_text(json.dumps({"model": {"vocab": [*pieces.items()]}}))


@pytest.fixture(scope="module", autouse=True)
def small_run():
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(fillers, "_POOL_SIZE", 10)
        patch.setattr(word_table, "_EPOCHS", 40)
        patch.setattr(redraw, "_POOL_SIZE", 2)
        yield
    torch.set_num_threads(threads)


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    """The folder of a finished run, with `data`, `work` and `model` in it."""
    folder = tmp_path_factory.mktemp("training")
    write_data(folder / "data")
    write_vectors(folder / "vectors")
    write_encoder(folder / "encoder")
    write_marked(folder / "texts", MARKED)
    write_marked(folder / "own", [OWN])
    phase = PHASE.format(texts=folder / "texts")
    encoder = f'encoder = {{ name = "{folder}/encoder", revision = "first" }}'
    (folder / "tiny.toml").write_text(f"""
        name = "tiny"
        seed = 1
        vocabulary_size = 100
        vectors = {{ de = "{folder}/vectors", en = "{folder}/vectors" }}
        [teacher]\n{encoder}\nlayers = 2\nfrozen_layers = 1\nrow_length = 64
        [[teacher.phases]]\n{phase}
        [labelling]
        characters_per_file = {{ de = 1000, en = 10 }}
        doubted_share = 0.5
        teacher_weight = 0.5
        private = ["de-raw"]
        public = []
        [[tagger.phases]]\n{phase}
        [[tagger.phases]]\n{phase}raw_share = 1\nlong_share = 0.1
        [reviewer]\n{encoder}\nlayers = 1\nrow_length = {ROW_LENGTH}
        [[reviewer.phases]]\n{phase}raw_share = 1
        [narrowing]
        characters_per_file = {{ de = 1000, en = 10 }}
        doubted_share = 0.6
        [narrowing.tagger]\nwidth = 96\nlabel_weight = 0.2
        [narrowing.tagger.imitation]\n{phase}raw_share = 1
        [narrowing.tagger.examples]\n{phase}
        [narrowing.reviewer]\nheads = 1\nneurons = 32\nrow_length = {ROW_LENGTH}
        [narrowing.reviewer.imitation]\n{phase}raw_share = 1
        [narrowing.reviewer.examples]\n{phase}""")
    arguments = [folder / "data", "--configuration", folder / "tiny.toml", "--hold-out", "de-other"]
    arguments += [
        "--examples",
        folder / "own",
        "--work",
        folder / "work",
        "--out",
        folder / "model",
    ]
    result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return folder


@pytest.fixture(scope="module")
def configuration(run):
    return Configuration.load(run / "tiny.toml", ("de-other",)).with_examples(run / "own")


@pytest.fixture(scope="module")
def recipe(run, configuration):
    return Recipe(configuration, run / "data", run / "work")


@pytest.fixture
def copy(run, tmp_path):
    """A copy of the run, for a test to change."""
    return Path(shutil.copytree(run, tmp_path / "copy"))


def batch_of(text, recipe):
    return make_batch([Example.of([Part(text, OUTSIDE)])], recipe.featurizer)


def same_weights(one, other):
    return all(map(torch.equal, one.parameters(), other.parameters()))


def sure_of(text, model):
    return {text[p.start : p.end]: p for p in model.find(text).entities if p.probability > 0.5}


@pytest.mark.parametrize("mode", ["cascade", "fast"])
def test_the_trained_model_finds_what_it_was_taught(run, mode):
    model = BundledModel(mode, run / "model")
    types = {name: found.entity_type for name, found in sure_of(TEXT, model).items()}
    assert types == {"Jana Roth": "PERSON", "Kiel": "LOCATION", "Acme": "ORGANIZATION"}

    private, public = (
        "heute will Omar Silva den Arzt nach Graz bringen.",
        "wer war Omar Silva in Graz?",
    )
    assert sure_of(private, model)["Omar Silva"].privacy is Privacy.PRIVATE
    assert sure_of(public, model)["Omar Silva"].privacy is Privacy.DOUBTFUL  # he is on no list
    assert model.find(private).topics == {"private", "health"}
    assert model.find(public).topics == set()


def test_the_model_learns_a_users_own_examples(run):
    found = sure_of("der Spind hat 70512 heute.", BundledModel("cascade", run / "model"))
    assert found["70512"].entity_type == "PERSONAL_ID"


@torch.no_grad()
def test_the_exported_tagger_agrees_with_torch(run, recipe):
    batch = batch_of(f"{TEXT} Ganz andere Wörter, Omar? Basel 12 Lampe", recipe)
    exported = OnnxModel(run / "model" / "tagger.onnx").logits(batch.features.inputs())
    logits = recipe.tagger()(batch).numpy()
    np.testing.assert_allclose(exported, logits, atol=0.3)
    np.testing.assert_allclose(
        *(softmax(x[:, LABEL_COLUMNS]) for x in (exported, logits)), atol=0.03
    )


@torch.no_grad()
def test_the_exported_reviewer_agrees_with_torch(run, recipe):
    batch = batch_of("will Jana Roth den Tisch nach Kiel", recipe)
    pieces = Pieces.of(batch.features)
    rows = np.array([[OPENING, *range(len(pieces.ids))]])
    logits = OnnxModel(run / "model" / "reviewer.onnx").logits(pieces.inputs(rows))[0, 1:]
    by_word = [of_word.mean(axis=0) for of_word in np.split(logits, pieces.bounds[1:-1])]
    np.testing.assert_allclose(by_word, recipe.reviewer()(batch), atol=0.3)


@pytest.mark.parametrize("network", [lambda r: r.teacher, Recipe.tagger, Recipe.reviewer])
def test_an_opinion_of_a_passage_does_not_depend_on_its_neighbours(recipe, network):
    (alone,) = opinions(network(recipe), [TEXT], recipe.featurizer)
    texts = ["Basel\nLampe", TEXT, "Omar", TEXT * 6]
    among = opinions(network(recipe), texts, recipe.featurizer)[1]
    np.testing.assert_allclose(among.labels, alone.labels, atol=0.02)


def test_pruning_that_keeps_everything_changes_no_logit(recipe, configuration):
    batch, samples = batch_of(TEXT, recipe), recipe.sample_batches
    tagger, reviewer = recipe._wide_tagger(), recipe._wide_reviewer()
    everything = {"heads": 2, "neurons": reviewer.layers[0].widen.out_features}
    settings = configuration.narrowing.reviewer.model_copy(update=everything)
    for wide, reordered in (
        (tagger, pruned_tagger(tagger, tagger.word.out_features, samples)),
        (reviewer, pruned_reviewer(reviewer, settings, samples)),
    ):
        torch.testing.assert_close(reordered(batch), wide(batch), atol=0.05, rtol=0)


def test_a_pupil_comes_closer_to_its_teacher(recipe, configuration, tmp_path):
    def distance():
        return (narrow(batch) - wide(batch)).abs().mean()

    batch, wide = batch_of(TEXT, recipe), recipe._wide_tagger()
    narrow, phase = pruned_tagger(wide, 64, recipe.sample_batches), configuration.tagger.phases[0]
    before = distance()
    epoch = partial(recipe._epoch, phase)
    recipe._trainer.fit(Pupil(narrow, wide, 0), phase, epoch, tmp_path / "pupil")
    assert distance() < before / 2


def test_the_teacher_has_a_say_in_the_labels_that_the_stages_learn(copy, recipe, configuration):
    labelling = configuration.labelling.model_copy(update={"teacher_weight": 0})
    unheard = configuration.model_copy(update={"labelling": labelling})
    without = Recipe(unheard, copy / "data", copy / "work").soft_examples
    assert [e.text for e in without] == [e.text for e in recipe.soft_examples]
    assert without != recipe.soft_examples


def test_nobody_in_a_private_file_is_taught_as_public(recipe):
    parts = [part for example in recipe.soft_examples for part in example.parts]
    names = [part.label for part in parts if part.text in GIVEN]
    assert names and all(label[Label.PUBLIC] == 0 and label[Label.PERSON] > 0.5 for label in names)


def test_the_model_records_what_it_was_made_from(run):
    provenance = json.loads((run / "model" / "provenance.json").read_bytes())
    assert provenance["configuration"]["teacher"]["encoder"]["revision"] == "first"
    assert provenance["configuration"]["held_out"] == ["de-other"]
    assert len(provenance["data"]["de-one-train.jsonl.gz"]) == 64
    assert "de-other-train.jsonl.gz" not in provenance["data"]
    assert "de-other" in json.loads((run / "model" / "scores.json").read_bytes())["fast"]


def test_a_held_out_corpus_changes_nothing_in_the_model(run, copy, configuration):
    everything_a_name = {"text": TEXT, "spans": [{"start": 0, "end": 50, "label": "PERSON"}]}
    for split in ("train", "dev"):
        write_lines(copy / "data" / f"de-other-{split}.jsonl.gz", [json.dumps(everything_a_name)])
    Recipe(configuration, copy / "data", copy / "fresh-work").run(copy / "fresh")
    changed = [
        path.name
        for path in (run / "model").iterdir()
        if path.read_bytes() != (copy / "fresh" / path.name).read_bytes()
    ]
    assert changed == ["scores.json"]


def test_an_interrupted_run_ends_with_the_same_weights(copy, recipe, configuration, monkeypatch):
    next((copy / "work").glob("tagger-imitation-*")).unlink()
    next((copy / "work").glob("narrow-tagger-1-*")).unlink()
    monkeypatch.setattr(fit, "CHECKPOINT_SECONDS", 0)
    step, steps = fit._step, []

    def interrupted(*arguments):
        steps.append(None)
        if len(steps) == 4:
            monkeypatch.setattr(fit, "CHECKPOINT_SECONDS", 1000)
            raise KeyboardInterrupt
        return step(*arguments)

    monkeypatch.setattr(fit, "_step", interrupted)
    with pytest.raises(KeyboardInterrupt):
        Recipe(configuration, copy / "data", copy / "work").tagger()
    assert any((copy / "work").glob("tagger-imitation-*"))
    resumed = Recipe(configuration, copy / "data", copy / "work").tagger()
    assert same_weights(resumed, recipe.tagger())


@pytest.mark.parametrize(
    ("change", "repeated"),
    [
        ("nothing", set()),
        ("data", {"teacher-1", "tagger-1", "tagger-2", "tagger-imitation", "narrow-tagger-1"}),
        ("settings", {"tagger-2", "tagger-imitation", "narrow-tagger-1"}),
        ("examples", {"narrow-tagger-2"}),
    ],
)
def test_only_what_a_change_touches_is_repeated(copy, configuration, change, repeated, caplog):
    configuration = configuration.model_copy(deep=True)
    if change == "data":
        write_lines(copy / "data" / "lists" / "given-de.txt.gz", [*GIVEN, "Ute"])
    if change == "settings":
        configuration.tagger.phases[-1].learning_rates = 1e-3, 0
    if change == "examples":
        write_marked(copy / "more", [OWN])
        configuration = configuration.with_examples(copy / "more")
    with caplog.at_level(logging.INFO):
        Recipe(configuration, copy / "data", copy / "work").tagger()
    assert {m.rpartition("-")[0] for m in caplog.messages if "dev loss" in m} == repeated


def test_a_misspelt_corpus_is_refused(run):
    arguments = [
        str(run / "data"),
        "--configuration",
        str(run / "tiny.toml"),
        "--hold-out",
        "de-ohter",
    ]
    result = CliRunner().invoke(main, arguments)
    assert result.exit_code == 1 and "nothing to hold out named de-ohter" in result.output


def test_the_bundled_weights_come_from_the_bundled_configuration_and_texts():
    recorded = json.loads((WEIGHTS / "provenance.json").read_bytes())
    assert Configuration(**recorded["configuration"]) == Configuration.load(BUNDLED)
    assert {name[:2] for name in recorded["configuration"]["held_out"]} == {"de", "en"}
    assert "blind" not in recorded["texts"]
    for folder, hashes in recorded["texts"].items():
        files = (TEXTS / folder).iterdir()
        assert hashes == {path.name: sha256(path.read_bytes()).hexdigest() for path in files}
