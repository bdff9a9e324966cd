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

import numpy as np
import torch
from numpy.typing import NDArray
from pydantic_core import to_json
from spacy.util import get_package_version
from torch import Tensor

from models.bundled import BundledModel
from models.calibration import save_calibration
from models.cascade import ROW_LENGTH, Cascade, Mode, blended
from models.features import Featurizer
from models.lexicon import Lexicon, WordTable
from models.training.base_model import CascadeTeacher, imported_reviewer, imported_tagger
from models.training.batches import Batch, grouped, make_batch
from models.training.calibrate import calibrate
from models.training.configuration import Base, Configuration, FromScratch, Phase
from models.training.corpora import Corpus, read_corpora, read_raw_text, relabelled
from models.training.encoder import Encoder
from models.training.evaluate import evaluate, model_finder
from models.training.examples import IGNORE, Example, Part
from models.training.expert import Expert
from models.training.export import export_reviewer, export_tagger
from models.training.fillers import build_lexicon
from models.training.fit import Trainable, Trainer, low_precision
from models.training.generate import HARD_CASES, TEMPLATES
from models.training.mixture import Mixture
from models.training.network import Network, standardised
from models.training.pretrained import pretrained_pieces, pretrained_weights
from models.training.soft_labels import (
    LabelledText,
    Teacher,
    chosen_passages,
    first_texts,
    most_doubted,
)
from models.training.word_table import build_word_table
from models.vocabulary import Vocabulary

TEACHER_ROW_LENGTH = 64
_DEV_CHARACTERS = 20_000  # of each dev file, to choose the best checkpoint
_SAMPLE_BATCHES, _SAMPLE_CHARACTERS = 20, 5000  # to measure the int8 scales
_SAY_IN_THE_LABELS = {"passage_share", "weight"}  # an expert's fine-tuning does not depend on them

T = TypeVar("T")
log = logging.getLogger(__name__)


class Recipe:
    """One run of a configuration on a data folder."""

    def __init__(self, configuration: Configuration, data: Path, work: Path) -> None:
        self._configuration, self._data, self._work = configuration, data, work
        held_out, start = configuration.held_out, configuration.start
        files = {path: _source_name(path) for path in data.rglob("*.gz")}
        if unknown := {*held_out} - {*files.values()}:
            raise ValueError(f"{data} has nothing to hold out named {', '.join(sorted(unknown))}")
        used = [path for path, source in files.items() if source not in held_out]
        packages = [*configuration.vectors.values(), "faker", "torch"]
        self._inputs = {
            "data": _hashes(data, [*used, data / "labels.json"]),
            "templates": _hashes(TEMPLATES, TEMPLATES.glob("*.txt")),
            "hard cases": _hashes(HARD_CASES, HARD_CASES.glob("*.txt")),
            "packages": {name: get_package_version(name) for name in packages},
        }
        if isinstance(start, Base):
            self._inputs["base"] = _hashes(start.folder, start.folder.iterdir())
        self._corpora = [relabelled(corpus) for corpus in self._read_corpora("train")]
        self._raw_text = {k: rows for k, rows in read_raw_text(data).items() if k not in held_out}
        self._experts: dict[str, Expert] = {}
        work.mkdir(parents=True, exist_ok=True)

    def run(self, out: Path) -> None:
        """Write the model to `out`, with what it was made from and how it scores."""
        out.mkdir(parents=True, exist_ok=True)
        export_tagger(self.tagger(), self.sample_batches(), out / "tagger.onnx")
        self.featurizer.save(out)
        export_reviewer(self.reviewer(), self.sample_batches(), out / "reviewer.onnx")
        provenance = {"configuration": self._configuration, **self._inputs}
        (out / "provenance.json").write_bytes(to_json(provenance, indent=2) + b"\n")
        self.calibrate_and_score(out)

    def tagger(self) -> Network:
        start = self._configuration.start
        torch.manual_seed(self._configuration.seed)
        if isinstance(start, Base):
            network = imported_tagger(start.folder)
        else:
            network = Network(standardised(self._pieces(start)[1]))
        self._distil(network, "tagger", self._configuration.tagger)
        return network

    def reviewer(self) -> Encoder:
        """The teacher's lowest layers, trained on the short windows that they will read."""
        start, layers = self._configuration.start, self._configuration.reviewer_layers
        if isinstance(start, Base):
            encoder = imported_reviewer(start.folder)
        else:
            encoder = self._teacher_encoder(start)
        encoder.shrink(layers, ROW_LENGTH)
        self._distil(encoder, f"reviewer-{layers}", self._configuration.reviewer)
        return encoder

    def calibrate_and_score(self, out: Path) -> None:
        """The held-out corpora are scored, but have no say in the calibration."""
        scores = {}
        for mode in get_args(Mode):
            save_calibration(calibrate(Cascade(out, mode), self._read_corpora("dev")), out, mode)
            find = model_finder(BundledModel(mode, out))
            corpora = read_corpora(self._data, "dev")
            scores[mode] = {corpus.name: evaluate(find, corpus.examples) for corpus in corpora}
            for name, figures in scores[mode].items():
                log.info("%s, %s: %s", mode, name, figures)
        (out / "scores.json").write_text(json.dumps(scores, indent=2) + "\n")

    def sample_batches(self) -> list[Batch]:
        examples = self._mixture.epoch(0, self._configuration.tagger[0], raw=[])
        groups = islice(grouped(examples, _SAMPLE_CHARACTERS), _SAMPLE_BATCHES)
        return [make_batch(group, self.featurizer) for group in groups]

    @cached_property
    def featurizer(self) -> Featurizer:
        start, vectors = self._configuration.start, self._configuration.vectors
        if isinstance(start, Base):
            vocabulary, lexicon = Vocabulary.load(start.folder), Lexicon.load(start.folder)
        else:
            vocabulary, lexicon = Vocabulary(self._pieces(start)[0]), build_lexicon(self._data)
        inputs = self._inputs_without("templates", "hard cases")
        path = self._path("word-table", self._configuration.seed, inputs)
        torch.manual_seed(self._configuration.seed)
        table = _kept(path, lambda: build_word_table(self._data, self._corpora, lexicon, vectors))
        return Featurizer(vocabulary, lexicon, table)

    def _pieces(self, start: FromScratch) -> tuple[list[tuple[str, float]], Tensor]:
        labelled = [example.text for corpus in self._corpora for example in corpus.examples]
        raw = [text for rows in self._raw_text.values() for text in rows]
        path = self._path("pieces", start.encoder, self._inputs["data"])
        return _kept(path, lambda: pretrained_pieces(start.encoder, labelled + raw))

    @cached_property
    def _mixture(self) -> Mixture:
        return Mixture(self._data, self._corpora, self.featurizer, self._configuration.seed)

    @cached_property
    def soft_examples(self) -> list[Example]:
        settings, table = self._configuration.labelling, self.featurizer.word_table
        rng = random.Random(self._configuration.seed)
        examples: list[Example] = []
        for name, rows in self._raw_text.items():
            language = name[:2]
            texts = first_texts(rows, settings.characters_per_file[language])
            path = self._path(f"labels-{name}", self._teacher_inputs, texts)
            labelled = _kept(path, partial(self._labelled, texts))
            passages = list(chosen_passages(labelled, language, table, settings, rng))
            if expertise := self._configuration.experts.get(language):
                doubted = most_doubted(passages, expertise.passage_share)
                words = [passage.words.texts for passage in doubted]
                path = self._path(f"opinions-{name}", self._expert_inputs(language), words)
                opinions = _kept(path, partial(self._opinions, language, words))
                for passage, opinion in zip(doubted, opinions, strict=True):
                    passage.labels = blended(passage.labels, opinion.astype("f"), expertise.weight)
            examples += (passage.example() for passage in passages)
        return examples

    def expert(self, language: str) -> Expert:
        if language not in self._experts:
            expertise, seed = self._configuration.experts[language], self._configuration.seed
            own = [corpus for corpus in self._corpora if corpus.language == language]
            mixture = Mixture(self._data, own, self.featurizer, seed)
            torch.manual_seed(seed)
            expert = self._experts[language] = Expert(expertise)
            checkpoint = self._path(f"expert-{language}", self._expert_inputs(language))
            self._fit(expert, expertise.fine_tuning, mixture, [], checkpoint)
        return self._experts[language]

    def _expert_inputs(self, language: str) -> object:
        expertise = self._configuration.experts[language]
        training = expertise.model_dump(exclude=_SAY_IN_THE_LABELS)
        return self._configuration.seed, training, self._inputs_of([expertise.fine_tuning])

    def _inputs_of(self, phases: list[Phase]) -> object:
        """New hard cases repeat only the phases that draw some, and those after them."""
        draws_hard_cases = any(phase.hard_cases_per_language for phase in phases)
        return self._inputs if draws_hard_cases else self._inputs_without("hard cases")

    def _inputs_without(self, *unused: str) -> object:
        return {name: hashes for name, hashes in self._inputs.items() if name not in unused}

    def _opinions(self, language: str, passages: list[list[str]]) -> list[NDArray[np.float16]]:
        expert = self.expert(language)
        with low_precision():
            return list(expert.opinions(passages))

    def _labelled(self, texts: list[str]) -> list[LabelledText]:
        return [(text, self._teacher(text).astype(np.float16)) for text in texts]

    @cached_property
    def _teacher(self) -> Teacher:
        start = self._configuration.start
        if isinstance(start, FromScratch):
            return partial(_probabilities, self._teacher_encoder(start), self.featurizer)
        has_table = (start.folder / WordTable.FILE).exists()
        featurizer = Featurizer.load(start.folder) if has_table else self.featurizer
        return CascadeTeacher(start.folder, featurizer)

    @property
    def _teacher_inputs(self) -> object:
        start = self._configuration.start
        if isinstance(start, Base):
            return self._inputs["base"]
        return self._configuration.seed, start, self._inputs_of([start.teacher])

    def _teacher_encoder(self, start: FromScratch) -> Encoder:
        weights, embeddings = pretrained_weights(start.encoder), self._pieces(start)[1]
        torch.manual_seed(self._configuration.seed)
        encoder = Encoder(weights, embeddings, TEACHER_ROW_LENGTH)
        checkpoint = self._path("teacher", self._teacher_inputs)
        self._fit(encoder, start.teacher, self._mixture, [], checkpoint)
        return encoder

    def _distil(self, network: Trainable, name: str, phases: list[Phase]) -> None:
        settings = self._configuration.model_dump(exclude={"tagger", "reviewer", "reviewer_layers"})
        for count, phase in enumerate(phases, start=1):
            so_far = phases[:count]
            checkpoint = self._path(name, settings, so_far, self._inputs_of(so_far))
            self._fit(network, phase, self._mixture, self.soft_examples, checkpoint)

    def _fit(
        self, network: Trainable, phase: Phase, mixture: Mixture, raw: list[Example], path: Path
    ) -> None:
        dev = [
            make_batch(next(grouped(relabelled(corpus).examples, _DEV_CHARACTERS)), self.featurizer)
            for corpus in self._read_corpora("dev")
            if corpus.language in mixture.languages
        ]
        trainer = Trainer(self.featurizer, dev, self._configuration.seed)
        trainer.fit(network, phase, partial(mixture.epoch, phase=phase, raw=raw), path)

    def _read_corpora(self, split: str) -> list[Corpus]:
        held_out = self._configuration.held_out
        return [corpus for corpus in read_corpora(self._data, split) if corpus.name not in held_out]

    def _path(self, step: str, *inputs: object) -> Path:
        return self._work / f"{step}-{hashlib.sha256(to_json(inputs)).hexdigest()[:16]}.pickle"


def _kept(path: Path, make: Callable[[], T]) -> T:
    """The result that is kept at `path`. It is made first if it is not there."""
    if not path.exists():
        log.info("making %s", path.stem)
        unfinished = path.with_suffix(".partial")
        unfinished.write_bytes(pickle.dumps(make()))
        unfinished.replace(path)
    result: T = pickle.loads(path.read_bytes())
    return result


@torch.no_grad()
def _probabilities(encoder: Encoder, featurize: Featurizer, text: str) -> NDArray[np.float32]:
    with low_precision():
        logits = encoder.label_logits(make_batch([Example.of([Part(text, IGNORE)])], featurize))
    return logits.softmax(dim=1).numpy()


def _source_name(path: Path) -> str:
    """The name of a corpus, raw file or list, such as en-ewt for en-ewt-dev.jsonl.gz."""
    return path.name.partition(".")[0].removesuffix("-train").removesuffix("-dev")


def _hashes(folder: Path, paths: Iterable[Path]) -> dict[str, str | None]:
    return {
        path.relative_to(folder).as_posix(): hashlib.sha256(path.read_bytes()).hexdigest()
        for path in sorted(paths)
    }
