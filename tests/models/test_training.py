"""The recipe from end to end, on a few made-up sentences and an encoder of two narrow layers."""

import gzip
import json
import logging
import random
import shutil
import string
from operator import ne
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
from models.cascade import ROW_LENGTH, OnnxModel, Tagger
from models.features import OPENING, Pieces
from models.training import fillers, fit, word_table
from models.training.__main__ import main
from models.training.base_model import imported_reviewer, imported_tagger
from models.training.batches import make_batch
from models.training.configuration import BUNDLED, Base, Configuration
from models.training.examples import OUTSIDE, Example, Part
from models.training.recipe import Recipe
from models.words import split_words

GIVEN = ["Jana", "Tobias", "Priya", "Omar", "Lena", "Piet"]
SURNAMES = ["Roth", "Brandt", "Okafor", "Silva", "Winter", "Koch"]
ALSO_WORDS = ["Will", "Tisch"]  # surnames in the lists, but not in the corpora
TOWNS = ["Kiel", "Leeds", "Graz", "Basel"]
NOUNS = ["Winter", "Koch", "Tisch", "Brief", "Garten", "Lampe"]
SENTENCE = "heute will {} den {} nach {} bringen, um bei {} zu helfen."
TEXT = SENTENCE.format("Jana Roth", "Tisch", "Kiel", "Acme")
WIDTH = 64
PHASE = """epochs = 2
learning_rate = 3e-3
batch_characters = 700
nameless_share = 1
refilled_share = 0.2
generated_per_language = 10
code_examples = 0
raw_share = 1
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
    lists = {
        "given-de given-en given-international counts-given-us counts-given-berlin": GIVEN,
        "surnames-de surnames-en surnames-international surnames-us-census": SURNAMES + ALSO_WORDS,
        "surnames-us-2010 famous-by-history": SURNAMES,
        "towns-de towns-at towns-ch towns-en towns-world streets-de": TOWNS,
        "words-de-nouns words-en products commands": NOUNS,
    }
    for names, entries in lists.items():
        for name in names.split():
            write_lines(data / "lists" / f"{name}.txt.gz", entries)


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
    bert_pieces = ["[CLS]", "[UNK]", "[SEP]", *(word[1:] for word in dict.fromkeys(words))]
    (folder / "vocab.txt").write_text("\n".join(bert_pieces))
    (folder / "tokenizer.json").write_text(json.dumps({"model": {"vocab": [*pieces.items()]}}))


@pytest.fixture(scope="module", autouse=True)
def small_run():
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(fillers, "_POOL_SIZE", 10)
        patch.setattr(word_table, "_EPOCHS", 40)
        patch.setattr(fit, "CHECKPOINT_STEPS", 5)
        yield
    torch.set_num_threads(threads)


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    """The folder of a finished run, with `data`, `work` and `model` in it."""
    folder = tmp_path_factory.mktemp("training")
    write_data(folder / "data")
    write_vectors(folder / "vectors")
    write_encoder(folder / "encoder")
    (folder / "tiny.toml").write_text(f"""
        name = "tiny"
        seed = 1
        reviewer_layers = 1
        vectors = {{ de = "{folder}/vectors", en = "{folder}/vectors" }}
        start.encoder = {{ name = "{folder}/encoder", revision = "first", vocabulary_size = 100 }}
        [labelling]
        characters_per_file = {{ de = 1000 }}
        nameless_share = 1
        table_weight = 0.5
        [experts.de]
        encoder = {{ name = "{folder}/encoder", revision = "first" }}
        layers = 2
        frozen_layers = 1
        passage_share = 0.5
        weight = 0.5
        [experts.de.fine_tuning]\n{PHASE}
        [[tagger]]\n{PHASE}[start.teacher]\n{PHASE}[[reviewer]]\n{PHASE}""")
    arguments = [folder / "data", "--configuration", folder / "tiny.toml", "--hold-out", "de-other"]
    arguments += ["--work", folder / "work", "--out", folder / "model"]
    result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return folder


@pytest.fixture(scope="module")
def configuration(run):
    return Configuration.load(run / "tiny.toml", ("de-other",))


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


@pytest.mark.parametrize("mode", ["cascade", "fast"])
def test_the_trained_model_finds_what_it_was_taught(run, mode):
    found = BundledModel(mode, run / "model").find(TEXT)
    sure = {TEXT[p.start : p.end]: p.entity_type for p in found if p.probability > 0.5}
    assert sure == {"Jana Roth": "PERSON", "Kiel": "LOCATION", "Acme": "ORGANIZATION"}


@torch.no_grad()
def test_the_exported_tagger_agrees_with_torch(run, recipe):
    batch = batch_of(f"{TEXT} Ganz andere Wörter, Omar? Basel 12 Lampe", recipe)
    exported = Tagger(run / "model").probabilities(batch.features)
    for network in (recipe.tagger(), imported_tagger(run / "model").eval()):
        logits = network(batch)
        np.testing.assert_allclose(exported.labels, logits[:, :-1].softmax(dim=1), atol=0.03)
        np.testing.assert_allclose(exported.name_starts, logits[:, -1].sigmoid(), atol=0.03)


@torch.no_grad()
def test_the_exported_reviewer_agrees_with_torch(run, recipe):
    batch = batch_of("will Jana Roth den Tisch nach Kiel", recipe)
    pieces = Pieces.of(batch.features)
    rows = np.array([[OPENING, *range(len(pieces.ids))]])
    assert rows.size <= ROW_LENGTH
    logits = OnnxModel(run / "model" / "reviewer.onnx").run(pieces.inputs(rows))[0][0, 1:]
    by_word = [of_word.mean(axis=0) for of_word in np.split(logits, pieces.bounds[1:-1])]
    for encoder in (recipe.reviewer(), imported_reviewer(run / "model")):
        np.testing.assert_allclose(by_word, encoder(batch), atol=0.1)


def test_an_experts_opinion_of_a_passage_does_not_depend_on_its_neighbours(recipe):
    words = split_words(TEXT).texts
    (alone,) = recipe.expert("de").opinions([words])
    _, among, _ = recipe.expert("de").opinions([["Basel", "\n", "Lampe"], words, ["Omar"]])
    np.testing.assert_allclose(among, alone, atol=0.01)
    assert {words[index] for index in alone[:, 1].argsort()[-2:]} == {"Jana", "Roth"}


def test_an_expert_corrects_the_labels_that_the_tagger_learns(copy, recipe, configuration):
    expertise = configuration.experts["de"].model_copy(update={"weight": 0})
    unheard = configuration.model_copy(update={"experts": {"de": expertise}})
    without = Recipe(unheard, copy / "data", copy / "work").soft_examples
    assert [e.text for e in without] == [e.text for e in recipe.soft_examples]
    changed = sum(map(ne, without, recipe.soft_examples))
    assert changed == len(without) * expertise.passage_share


def test_the_model_records_what_it_was_made_from(run):
    provenance = json.loads((run / "model" / "provenance.json").read_bytes())
    assert provenance["configuration"]["start"]["encoder"]["revision"] == "first"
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
    next((copy / "work").glob("tagger-*")).unlink()
    step, steps = fit._step, []

    def interrupted(*arguments):
        steps.append(None)
        if len(steps) == 8:
            raise KeyboardInterrupt
        return step(*arguments)

    monkeypatch.setattr(fit, "_step", interrupted)
    with pytest.raises(KeyboardInterrupt):
        Recipe(configuration, copy / "data", copy / "work").tagger()
    assert any((copy / "work").glob("tagger-*"))
    resumed = Recipe(configuration, copy / "data", copy / "work").tagger()
    assert same_weights(resumed, recipe.tagger())


def test_the_best_checkpoint_is_kept(copy, configuration, monkeypatch):
    next((copy / "work").glob("tagger-*")).unlink()
    outputs = []

    def best_at_the_second(_, network):
        outputs.append(network.output.weight.detach().clone())
        return abs(len(outputs) - 2)

    monkeypatch.setattr(fit.Trainer, "_dev_loss", best_at_the_second)
    kept = Recipe(configuration, copy / "data", copy / "work").tagger().output.weight
    assert torch.equal(kept, outputs[1]) and not torch.equal(kept, outputs[-1])


@pytest.mark.parametrize("change", ["nothing", "data", "settings"])
def test_only_a_checkpoint_of_the_same_run_is_resumed(copy, configuration, change, caplog):
    if change == "data":
        write_lines(copy / "data" / "lists" / "given-de.txt.gz", [*GIVEN, "Ute"])
    if change == "settings":
        tagger = configuration.tagger[0].model_copy(update={"learning_rate": 1e-3})
        configuration = configuration.model_copy(update={"tagger": [tagger]})
    with caplog.at_level(logging.INFO):
        Recipe(configuration, copy / "data", copy / "work").tagger()
    trained = {message.partition("-")[0] for message in caplog.messages if "dev loss" in message}
    expected = {"nothing": set(), "data": {"teacher", "expert", "tagger"}, "settings": {"tagger"}}
    assert trained == expected[change]


def test_a_further_phase_goes_on_from_the_kept_one(copy, recipe, configuration, caplog):
    (first,) = configuration.tagger
    gentle = first.model_copy(update={"learning_rate": 1e-5, "hard_cases_per_language": 10})
    longer = configuration.model_copy(update={"tagger": [first, gentle]})
    with caplog.at_level(logging.INFO):
        further = Recipe(longer, copy / "data", copy / "work").tagger().output.weight
    assert len({message.partition(":")[0] for message in caplog.messages}) == 1
    assert 0 < (further - recipe.tagger().output.weight).abs().max() < 1e-3


def test_a_run_can_go_on_from_an_earlier_model(run, copy, configuration):
    start = Base(folder=run / "model", trained_on=["de-one", "en-one"])
    further = configuration.model_copy(update={"start": start})
    Recipe(further, copy / "data", copy / "work").run(copy / "further")
    for name in ("reviewer.onnx", "tagger.onnx"):
        assert (run / "model" / name).read_bytes() != (copy / "further" / name).read_bytes()
    assert json.loads((copy / "further" / "scores.json").read_bytes())["fast"]["de-one"]["f1"] > 95


def test_what_the_base_was_trained_on_cannot_be_held_out():
    with pytest.raises(ValueError, match="the base was trained on en-ewt"):
        Configuration.load(BUNDLED, ("en-ewt",))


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


def test_every_configuration_holds_out_a_corpus_of_each_language():
    for path in BUNDLED.parent.iterdir():
        assert {name[:2] for name in Configuration.load(path).held_out} == {"de", "en"}


def test_the_bundled_weights_come_from_the_bundled_configuration():
    recorded = json.loads((WEIGHTS / "provenance.json").read_bytes())["configuration"]
    assert Configuration(**recorded) == Configuration.load(BUNDLED)
