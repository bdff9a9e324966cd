"""What one epoch trains on: real sentences, the same with fresh names, generated text, code."""

import random
import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path

from models.entities import LOCATION, ORGANIZATION, PERSON
from models.features import Featurizer
from models.training.configuration import Phase
from models.training.corpora import Corpus
from models.training.examples import OUTSIDE, Example, Part, without_umlauts
from models.training.fillers import Fillers
from models.training.generate import Generator
from models.training.source_code import code_examples

# Rows an epoch, drawn anew each time, from the corpora that are noisy or narrow.
CAPS = {"massive": 6000, "multiconer": 7000, "sgd": 3500, "smartdata": 1200, "btc": 5000}

_GERMAN_NOUN = re.compile(r"(?<=[a-z] )[A-ZÄÖÜ][a-zäöüß]{3,}\b")
_INNER_PAIR = re.compile(r"(?<=[a-z])[a-z]{2}")


class Mixture:
    def __init__(
        self, data: Path, corpora: list[Corpus], featurizer: Featurizer, seed: int
    ) -> None:
        self._seed = seed
        self._rng = rng = random.Random(seed)
        self._corpora = corpora
        self.languages = languages = sorted({corpus.language for corpus in corpora})
        self._fillers = {code: Fillers(code, data, corpora, featurizer, rng) for code in languages}
        self._generators = [Generator(code, self._fillers[code], rng) for code in languages]
        self._lexicon = featurizer.lexicon

    @cached_property
    def _code(self) -> list[Example]:
        return code_examples(self._lexicon, random.Random(self._seed))

    def epoch(self, number: int, phase: Phase, raw: Sequence[Example]) -> list[Example]:
        """The same arguments give the same examples. `raw` is the text that a teacher labelled."""
        self._rng.seed(f"{self._seed} {phase} {number}")
        examples = [example for corpus in self._corpora for example in self._real(corpus, phase)]
        for generator in self._generators:
            examples += [generator.example() for _ in range(phase.generated_per_language)]
            examples += [generator.hard_case() for _ in range(phase.hard_cases_per_language)]
        if phase.code_examples:
            examples += self._rng.sample(self._code, phase.code_examples)
        examples += self._rng.sample(raw, round(len(raw) * phase.raw_share))
        self._rng.shuffle(examples)
        return list(self._joined([self._restyled(example) for example in examples]))

    def _real(self, corpus: Corpus, phase: Phase) -> Iterator[Example]:
        cap = CAPS.get(corpus.name.partition("-")[2], len(corpus.examples))
        rows = round(min(cap, len(corpus.examples)) * phase.corpus_share)
        for example in self._rng.sample(corpus.examples, rows):
            has_name = example.has(PERSON, LOCATION, ORGANIZATION)
            if has_name or self._rng.random() < phase.nameless_share:
                yield example
            share = 1 if example.has(PERSON) else 0.4 if example.has(LOCATION) else 0
            if self._rng.random() < share * phase.refilled_share:
                fresh = Example.of(self._refilled(part, corpus.language) for part in example.parts)
                yield fresh.rewritten(str.lower) if example.text.islower() else fresh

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

    def _joined(self, examples: list[Example]) -> Iterator[Example]:
        """Put some examples in a row: in a prompt, a sentence seldom stands alone."""
        parts: list[Part] = []
        for example in examples:
            parts += example.parts
            if self._rng.random() < 0.6:
                yield Example.of(parts)
                parts = []
            else:
                ends_sentence = example.text.endswith((".", "!", "?"))
                gaps = (" ", " ", "\n", "\n\n") if ends_sentence else ("\n", "\n\n")
                parts.append(Part(self._rng.choice(gaps), OUTSIDE))
