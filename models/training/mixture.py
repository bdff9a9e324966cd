"""What one epoch trains on: marked texts, name corpora, generated text, code and raw text."""

import random
import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import TypeVar

import numpy as np

from models.entities import LOCATION, ORGANIZATION, PERSON
from models.features import Featurizer
from models.training.configuration import Phase
from models.training.corpora import LANGUAGES, Corpus
from models.training.examples import (
    NO_TOPICS,
    NOT_PERSONAL,
    OUTSIDE,
    PROBABLY_OUTSIDE,
    Example,
    Part,
    without_umlauts,
)
from models.training.fillers import Fillers
from models.training.generate import Generator
from models.training.marked import Marked
from models.training.open_prompts import FORMS, QUESTIONS, read_forms, read_questions
from models.training.redraw import Redrawer
from models.training.source_code import code_examples

# Rows an epoch, drawn anew each time, from the corpora that are noisy or narrow.
CAPS = {"massive": 6000, "multiconer": 7000, "sgd": 3500, "smartdata": 1200, "btc": 5000}
# The corpora do not say who is private. For some, their subject does.
ENCYCLOPAEDIAS = {"multiconer", "wikigold", "crossner", "docred"}
ABOUT_PRIVATE_PEOPLE = {"tab", "massive"}  # judgments, and requests to a voice assistant
REDRAWN_SHARE = 0.55

_GERMAN_NOUN = re.compile(r"(?<=[a-z] )[A-ZÄÖÜ][a-zäöüß]{3,}\b")
_INNER_PAIR = re.compile(r"(?<=[a-z])[a-z]{2}")
_NUMBER = re.compile(r"(?<!\S)(\S*\d\S*)")

T = TypeVar("T")


class Mixture:
    def __init__(
        self, data: Path, corpora: list[Corpus], featurizer: Featurizer, seed: int
    ) -> None:
        self._seed = seed
        self._rng = rng = random.Random(seed)
        self._corpora, self._lexicon = corpora, featurizer.lexicon
        self._fillers = {code: Fillers(code, data, corpora, featurizer, rng) for code in LANGUAGES}
        self._generators = [Generator(code, self._fillers[code], rng) for code in LANGUAGES]
        self._redraw = {
            code: Redrawer(code, self._fillers[code], self._lexicon, rng) for code in LANGUAGES
        }
        self._forms = [form for name in FORMS for form in read_forms(data, name)]
        self._questions = [
            [q for name in QUESTIONS if name.startswith(code) for q in read_questions(data, name)]
            for code in LANGUAGES
        ]

    @cached_property
    def _code(self) -> list[Example]:
        return code_examples(self._lexicon, random.Random(self._seed))

    def epoch(
        self,
        number: int,
        phase: Phase,
        texts: Mapping[str, Sequence[Marked]],
        raw: Sequence[Example],
    ) -> list[Example]:
        """The same arguments give the same examples. `raw` is the text that a teacher labelled."""
        rng = self._rng
        readings = {Path(folder).name: times for folder, times in phase.texts.items()}
        anywhere = phase.model_copy(update={"texts": readings})  # wherever a user's folder lies
        rng.seed(f"{self._seed} {anywhere} {number}")
        sentences = [example for corpus in self._corpora for example in self._real(corpus, phase)]
        for generator in self._generators:
            sentences += [generator.example() for _ in range(phase.generated_per_language)]
        sentences += self._drawn(self._code, phase.code_examples)

        whole = [
            self._redraw[language](example) if rng.random() < REDRAWN_SHARE else example
            for folder, times in phase.texts.items()
            for language, example in self._drawn(texts[folder], round(times * len(texts[folder])))
        ]
        whole += (self._redraw["en"](form) for _, form in self._drawn(self._forms, phase.forms))
        for questions in self._questions:
            whole += self._drawn(questions, phase.questions_per_language)
        whole += self._drawn(raw, round(len(raw) * phase.raw_share))

        rng.shuffle(whole)
        long = round(len(whole) * phase.long_share)
        examples = [*self._joined(sentences, 0.45), *self._joined(whole[long:], 0.1)]
        for is_private in (True, False):  # apart, or length would be a sign of privacy
            alike = [text for text in whole[:long] if (text.topics[0] > 0.5) == is_private]
            examples += self._joined(alike, 0.9)
        rng.shuffle(examples)
        return examples

    def _drawn(self, pool: Sequence[T], count: int) -> list[T]:
        """None comes twice before all have come once."""
        times, rest = divmod(count, len(pool)) if pool else (0, 0)
        return [*pool] * times + self._rng.sample(pool, rest)

    def _real(self, corpus: Corpus, phase: Phase) -> Iterator[Example]:
        subject = corpus.name.partition("-")[2]
        rows = round(min(CAPS.get(subject, np.inf), len(corpus.examples)) * phase.corpus_share)
        for example in self._drawn(corpus.examples, rows):
            has_name = example.has(PERSON, LOCATION, ORGANIZATION)
            if has_name or self._rng.random() < phase.nameless_share:
                yield _public(example) if subject in ENCYCLOPAEDIAS else _told(example, subject)
            share = 1 if example.has(PERSON) else 0.4 if example.has(LOCATION) else 0
            if self._rng.random() < share * phase.refilled_share:
                fresh = Example.of(self._refilled(part, corpus.language) for part in example.parts)
                fresh = fresh.rewritten(str.lower) if example.text.islower() else fresh
                yield _told(fresh, subject)

    def _refilled(self, part: Part, language: str) -> Part:
        fillers, chance = self._fillers[language], self._rng.random()
        text, label = part
        if label == PERSON and " " in text:
            text = fillers.full_name()
        elif label == PERSON and language == "de" and chance > 0.85:
            return Part(fillers.role(), OUTSIDE)  # where a name can stand, so can "Mieterin"
        elif label == PERSON:
            text = fillers.given() if chance < 0.55 else fillers.surname()
        elif label == LOCATION and chance < 0.5:
            text = fillers.address() if chance < 0.04 else fillers.town()
        elif label == OUTSIDE and language == "de" and chance < 0.3:
            text = _GERMAN_NOUN.sub(lambda _: fillers.word(), text)  # rare is not yet a name
        return Part(text, label)

    def _restyled(self, example: Example) -> Example:
        """The example as people also type it."""
        chance = self._rng.random()
        if chance < 0.08:
            return example.rewritten(str.lower)
        if chance < 0.095:
            return example.rewritten(str.upper)
        if chance < 0.11:
            return example.rewritten(str.title)
        if chance < 0.15:
            return example.rewritten(self._hard_wrapped)
        if chance < 0.19:
            return example.rewritten(without_umlauts)
        if chance < 0.23:
            return example.rewritten(lambda text: _INNER_PAIR.sub(self._mistyped, text))
        return example

    def _mistyped(self, pair: re.Match[str]) -> str:
        typo = self._rng.choice((pair[0][::-1], pair[0][0], pair[0] + pair[0][1]))
        return typo if self._rng.random() < 0.05 else pair[0]

    def _hard_wrapped(self, text: str) -> str:
        return re.sub(" ", lambda _: "\n" if self._rng.random() < 0.1 else " ", text)

    def _joined(self, examples: list[Example], share: float) -> Iterator[Example]:
        """Put some examples in a row: in a prompt, a sentence seldom stands alone."""
        self._rng.shuffle(examples)
        parts: list[Part] = []
        topics = np.array(NO_TOPICS)
        for example in examples:
            parts += self._restyled(example).parts
            own = np.array(example.topics)
            topics = np.where(np.fmax(topics, own) == 1, 1, np.maximum(topics, own))
            if self._rng.random() > share:
                yield Example.of(parts, tuple(topics))
                parts, topics = [], np.array(NO_TOPICS)
            else:
                ends_sentence = example.text.endswith((".", "!", "?"))
                gaps = (" ", " ", "\n", "\n\n") if ends_sentence else ("\n", "\n\n")
                parts.append(Part(self._rng.choice(gaps), OUTSIDE))


def _public(example: Example) -> Example:
    marks = {PERSON: "public", LOCATION: "place"}
    parts = (Part(text, marks.get(str(label), label)) for text, label in example.parts)
    return Example.of(parts, NO_TOPICS)


def _told(example: Example, subject: str) -> Example:
    """With no more than a name corpus can tell: a few of its numbers may be somebody's."""
    parts: list[Part] = []
    for text, label in example.parts:
        if label in (OUTSIDE, NOT_PERSONAL) and subject not in {*ENCYCLOPAEDIAS, "germeval"}:
            pieces = enumerate(_NUMBER.split(text))
            parts += (
                Part(piece, PROBABLY_OUTSIDE if index % 2 else label) for index, piece in pieces
            )
        else:
            is_private = label == PERSON and subject in ABOUT_PRIVATE_PEOPLE
            parts.append(Part(text, "person" if is_private else label))
    return Example.of(parts)
