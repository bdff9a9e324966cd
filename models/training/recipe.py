"""The steps from a data folder to a calibrated model.

A step keeps its result in the work folder, under a digest of all that it depends on. So a run
can be resumed, but never goes on from the result of other data or settings.
"""

import hashlib
import json
import logging
import pickle
import random
from collections.abc import Callable, Iterable
from functools import cached_property, partial
from itertools import islice
from pathlib import Path
from typing import TypeVar, get_args

import torch
from pydantic_core import to_json
from spacy.util import get_package_version

from models.bundled import BundledModel
from models.calibration import save_calibrations
from models.cascade import Cascade, Mode
from models.features import Featurizer
from models.training.batches import Batch, grouped, make_batch
from models.training.calibrate import calibrate
from models.training.configuration import Choice, Configuration, Narrow, Phase, Tagger, Transformer
from models.training.corpora import (
    LANGUAGES,
    Corpus,
    first_texts,
    is_kept_back,
    read_corpora,
    read_raw_text,
    relabelled,
)
from models.training.encoder import Encoder
from models.training.evaluate import evaluate, model_finder
from models.training.examples import IGNORE, Example, Part
from models.training.export import export_reviewer, export_tagger
from models.training.fillers import build_lexicon, build_renown
from models.training.fit import Trainable, Trainer
from models.training.generate import TEMPLATES
from models.training.marked import TEXTS, Marked, read_folder
from models.training.mixture import Mixture
from models.training.narrowing import Pupil, Stage, pruned_reviewer, pruned_tagger
from models.training.network import Network, standardised
from models.training.pretrained import Weights, chosen_vocabulary
from models.training.soft_labels import (
    Opinion,
    most_doubted,
    opinions,
    passages,
    soft_example,
)
from models.training.word_table import build_word_table
from models.vocabulary import Vocabulary

_DEV_CHARACTERS = 25_000  # of each kind of dev text, to report a phase's loss
_SAMPLE_BATCHES, _SAMPLE_CHARACTERS = 20, 5000  # to measure the int8 scales

T = TypeVar("T")
log = logging.getLogger(__name__)


class Recipe:
    """One run of a configuration on a data folder."""

    def __init__(self, configuration: Configuration, data: Path, work: Path) -> None:
        self._configuration, self._data, self._work = configuration, data, work
        held_out = configuration.held_out
        files = {path: _source_name(path) for path in data.rglob("*.gz")}
        if unknown := {*held_out} - {*files.values()}:
            raise ValueError(f"{data} has nothing to hold out named {', '.join(sorted(unknown))}")
        used = [path for path, source in files.items() if source not in held_out]
        packages = [*configuration.vectors.values(), "faker", "torch"]
        self._inputs = {
            "data": _hashes(data, [*used, data / "labels.json"]),
            "templates": _hashes(TEMPLATES, TEMPLATES.glob("*.txt")),
            "packages": {name: get_package_version(name) for name in packages},
        }
        self._corpora = [relabelled(corpus) for corpus in self._read_corpora("train")]
        self._raw_text = read_raw_text(data)
        self._texts = {name: self._read_texts(name, "train") for name in self._folders}
        work.mkdir(parents=True, exist_ok=True)

    def run(self, out: Path) -> None:
        """Write the model to `out`, with what it was made from and how it scores."""
        self.export(out)
        self.calibrate(out)
        self.score(out)

    def export(self, out: Path) -> None:
        tagger, reviewer = self.tagger(), self.reviewer()
        out.mkdir(parents=True, exist_ok=True)
        self.featurizer.save(out)
        export_tagger(tagger, self.sample_batches, out / "tagger.onnx")
        export_reviewer(reviewer, self.sample_batches, out / "reviewer.onnx")
        texts = self._text_hashes(self._folders)
        provenance = {"configuration": self._configuration, **self._inputs, "texts": texts}
        (out / "provenance.json").write_bytes(to_json(provenance, indent=2) + b"\n")

    def calibrate(self, out: Path) -> None:
        """The held-out corpora have no say in it."""
        corpora = self._read_corpora("dev")
        marked = [text for folder in self._folders for text in self._read_texts(folder, "dev")]
        for mode in get_args(Mode):
            cascade = Cascade(out, mode)
            by_language = {
                language: calibrate(
                    cascade,
                    [corpus for corpus in corpora if corpus.language == language],
                    [text.example for text in marked if text.language == language],
                )
                for language in LANGUAGES
            }
            save_calibrations(by_language, out, mode)

    def score(self, out: Path) -> None:
        scores = {}
        for mode in get_args(Mode):
            find = model_finder(BundledModel(mode, out))
            corpora = read_corpora(self._data, "dev")
            scores[mode] = {corpus.name: evaluate(find, corpus.examples) for corpus in corpora}
            for name, figures in scores[mode].items():
                log.info("%s, %s: %s", mode, name, figures)
        (out / "scores.json").write_text(json.dumps(scores, indent=2) + "\n")

    @cached_property
    def sample_batches(self) -> list[Batch]:
        examples = self._epoch(self._configuration.reviewer.phases[0], 0)
        groups = islice(grouped(examples, _SAMPLE_CHARACTERS), _SAMPLE_BATCHES)
        return [make_batch(group, self.featurizer) for group in groups]

    @cached_property
    def soft_examples(self) -> list[Example]:
        """The raw passages that the tagger doubts after its first phase, softly labelled."""
        settings = self._configuration.labelling
        stances = dict.fromkeys(settings.private, "private") | dict.fromkeys(
            settings.public, "public"
        )
        examples: list[Example] = []
        for name in self._unlabelled:
            doubted = self.doubted(name, settings)
            inputs = self._teacher_inputs, (texts := [opinion.text for opinion in doubted])
            taught = self._kept(f"labels-{name}", inputs, partial(self._taught, texts))
            examples += (
                soft_example(*both, settings.teacher_weight, stances.get(name, ""))
                for both in zip(doubted, taught, strict=True)
            )
        return examples

    def doubted(self, name: str, settings: Choice) -> list[Opinion]:
        def pick() -> list[Opinion]:
            marked = {text.example.text for texts in self._texts.values() for text in texts}
            shuffled = [row for row in self._unlabelled[name] if row not in marked]
            random.Random(self._configuration.seed).shuffle(shuffled)
            texts = first_texts(shuffled, settings.characters_per_file[name[:2]])
            distinct = dict.fromkeys(passage for text in texts for passage in passages(text))
            found = opinions(self._first_tagger, [*distinct], self.featurizer)
            return most_doubted(found, settings.doubted_share)

        tagger = self._inputs_of(self._configuration.tagger.phases[:1])
        inputs = settings.characters_per_file, settings.doubted_share, tagger
        return self._kept(f"doubted-{name}", inputs, pick)

    def _taught(self, texts: list[str]) -> list[Opinion]:
        return opinions(self.teacher, texts, self.featurizer)

    @cached_property
    def _first_tagger(self) -> Network:
        return self._wide_tagger(phases=1)

    @cached_property
    def teacher(self) -> Encoder:
        return self._transformer("teacher", self._configuration.teacher)

    def tagger(self) -> Network:
        settings, wide = self._configuration, self._wide_tagger()
        narrow = pruned_tagger(wide, settings.narrowing.tagger.width, self.sample_batches)
        self._train_pruned(narrow, wide, "tagger", settings.tagger, settings.narrowing.tagger)
        return narrow

    def reviewer(self) -> Encoder:
        settings, wide = self._configuration, self._wide_reviewer()
        narrow = pruned_reviewer(wide, settings.narrowing.reviewer, self.sample_batches)
        self._train_pruned(narrow, wide, "reviewer", settings.reviewer, settings.narrowing.reviewer)
        return narrow

    def _wide_tagger(self, phases: int | None = None) -> Network:
        embeddings = self._weights(self._configuration.reviewer).embeddings
        torch.manual_seed(self._configuration.seed)
        network = Network(standardised(embeddings))
        self._train(network, "tagger", None, self._configuration.tagger.phases[:phases])
        return network

    def _wide_reviewer(self) -> Encoder:
        return self._transformer("reviewer", self._configuration.reviewer)

    def _train_pruned(
        self, narrow: Stage, wide: Stage, name: str, of_wide: Tagger, settings: Narrow
    ) -> None:
        configuration, imitation = self._configuration, settings.imitation
        choice = configuration.narrowing.model_dump(include={*Choice.model_fields})
        shape = of_wide, settings.model_dump(exclude={"phases"}), choice
        phases = [*of_wide.phases, configuration.tagger.phases[0], imitation]
        checkpoint = self._path(f"{name}-imitation", (shape, self._inputs_of(phases)))
        pupil = Pupil(narrow, wide, settings.label_weight)
        self._trainer.fit(pupil, imitation, partial(self._imitated, imitation), checkpoint)
        self._train(narrow, f"narrow-{name}", checkpoint.name, settings.phases)

    def _imitated(self, phase: Phase, number: int) -> list[Example]:
        settings = self._configuration.narrowing
        doubted = (one for name in self._unlabelled for one in self.doubted(name, settings))
        raw = [Example.of([Part(opinion.text, IGNORE)]) for opinion in doubted]
        return self._mixture.epoch(number, phase, self._texts, raw)

    @cached_property
    def featurizer(self) -> Featurizer:
        settings = self._configuration
        inputs = settings.reviewer.encoder, settings.vocabulary_size, self._inputs["data"]
        vocabulary = self._kept("vocabulary", inputs, self._chosen_pieces)
        lexicon = build_lexicon(self._data)
        torch.manual_seed(settings.seed)
        table = self._kept(
            "word-table",
            (settings.seed, self._inputs["data"], self._inputs["packages"]),
            partial(build_word_table, self._data, self._corpora, lexicon, settings.vectors),
        )
        renown = self._kept("renown", self._inputs["data"], partial(build_renown, self._data))
        return Featurizer(Vocabulary(vocabulary), lexicon, table, renown)

    def _chosen_pieces(self) -> list[tuple[str, float]]:
        settings = self._configuration
        texts = [example.text for corpus in self._corpora for example in corpus.examples]
        texts += (text for rows in self._unlabelled.values() for text in rows)
        vocabulary = chosen_vocabulary(settings.reviewer.encoder, texts, settings.vocabulary_size)
        return list(vocabulary.pieces)

    @cached_property
    def _unlabelled(self) -> dict[str, list[str]]:
        return {
            name: [text for row, text in enumerate(rows) if not is_kept_back(row)]
            for name, rows in self._raw_text.items()
            if name not in self._configuration.held_out
        }

    def _transformer(self, name: str, settings: Transformer) -> Encoder:
        weights = self._weights(settings)
        torch.manual_seed(self._configuration.seed)
        encoder = Encoder(settings, weights)
        self._train(encoder, name, settings.model_dump(exclude={"phases"}), settings.phases)
        return encoder

    def _weights(self, settings: Transformer) -> Weights:
        return Weights.load(settings.encoder, self.featurizer.vocabulary)

    def _train(self, network: Trainable, name: str, shape: object, phases: list[Phase]) -> None:
        for count, phase in enumerate(phases, start=1):
            checkpoint = self._path(f"{name}-{count}", (shape, self._inputs_of(phases[:count])))
            self._trainer.fit(network, phase, partial(self._epoch, phase), checkpoint)

    @cached_property
    def _trainer(self) -> Trainer:
        return Trainer(self.featurizer, self._dev_batches(), self._configuration.seed)

    def _epoch(self, phase: Phase, number: int) -> list[Example]:
        raw = self.soft_examples if phase.raw_share else []
        return self._mixture.epoch(number, phase, self._texts, raw)

    def _inputs_of(self, phases: list[Phase]) -> object:
        """New texts repeat only the phases that read them, and those after them."""
        settings = self._configuration
        folders = sorted({folder for phase in phases for folder in phase.texts})
        labels = None
        if any(phase.raw_share for phase in phases):
            first_tagger = self._inputs_of(settings.tagger.phases[:1])
            labels = settings.labelling, self._teacher_inputs, first_tagger
        shared = settings.seed, settings.vocabulary_size, settings.reviewer.encoder, self._inputs
        return shared, phases, self._text_hashes(folders), labels

    @property
    def _teacher_inputs(self) -> object:
        teacher = self._configuration.teacher
        return teacher, self._inputs_of(teacher.phases)

    @cached_property
    def _mixture(self) -> Mixture:
        return Mixture(self._data, self._corpora, self.featurizer, self._configuration.seed)

    def _dev_batches(self) -> dict[str, Batch]:
        corpora = [relabelled(corpus).examples for corpus in self._read_corpora("dev")]
        names = [example for rows in zip(*corpora, strict=False) for example in rows]
        prompts = [text.example for text in self._read_texts(self._folders[0], "dev")]
        return {
            kind: make_batch(next(grouped(examples, _DEV_CHARACTERS)), self.featurizer)
            for kind, examples in {"names": names, "prompts": prompts}.items()
        }

    @property
    def _folders(self) -> list[str]:
        settings = self._configuration
        phases = settings.teacher.phases + settings.tagger.phases + settings.reviewer.phases
        for narrow in (settings.narrowing.tagger, settings.narrowing.reviewer):
            phases += [narrow.imitation, *narrow.phases]
        return list(dict.fromkeys(folder for phase in phases for folder in phase.texts))

    def _read_texts(self, folder: str, split: str) -> list[Marked]:
        """A folder in texts/, or one given by its absolute path."""
        texts = read_folder(TEXTS / folder, split, self._raw_text)
        if split == "train" and not texts:
            raise ValueError(f"{TEXTS / folder} holds no marked texts")
        return texts

    def _text_hashes(self, folders: list[str]) -> object:
        return {name: _hashes(TEXTS / name, (TEXTS / name).glob("*.*")) for name in folders}

    def _read_corpora(self, split: str) -> list[Corpus]:
        held_out = self._configuration.held_out
        return [corpus for corpus in read_corpora(self._data, split) if corpus.name not in held_out]

    def _path(self, step: str, inputs: object) -> Path:
        return self._work / f"{step}-{hashlib.sha256(to_json(inputs)).hexdigest()[:16]}.pickle"

    def _kept(self, step: str, inputs: object, make: Callable[[], T]) -> T:
        """The result of a step. It is made first if it is not there."""
        path = self._path(step, inputs)
        if not path.exists():
            log.info("making %s", path.stem)
            unfinished = path.with_suffix(".partial")
            unfinished.write_bytes(pickle.dumps(make()))
            unfinished.replace(path)
        result: T = pickle.loads(path.read_bytes())
        return result


def _source_name(path: Path) -> str:
    """The name of a corpus, raw file or list, such as en-ewt for en-ewt-dev.jsonl.gz."""
    return path.name.partition(".")[0].removesuffix("-train").removesuffix("-dev")


def _hashes(folder: Path, paths: Iterable[Path]) -> dict[str, str]:
    return {
        path.relative_to(folder).as_posix(): hashlib.sha256(path.read_bytes()).hexdigest()
        for path in sorted(paths)
    }
