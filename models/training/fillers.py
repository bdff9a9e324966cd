"""Fresh names, places and ordinary words for the slots of a template or a real sentence."""

import random
import re
import string
from collections import Counter
from collections.abc import Callable, Iterable
from pathlib import Path

from faker import Faker

from models.entities import LOCATION, ORGANIZATION, PERSON
from models.lexicon import Lexicon
from models.training.corpora import Corpus, read_list
from models.training.examples import OUTSIDE, Part

_POOL_SIZE = 3000
_PARTICLES = ("von", "van", "de", "van der", "zu", "da", "di", "el", "al", "ben", "von der")
_OTHER_SCRIPTS = ("ru_RU", "el_GR", "zh_CN", "ar_AA")


def build_lexicon(data: Path) -> Lexicon:
    towns = read_list(data, "towns-de", "towns-at", "towns-ch", "towns-en", "towns-world")
    return Lexicon.build(
        [
            read_list(data, "given-de", "given-en"),
            read_list(data, "given-international"),
            read_list(data, "surnames-de", "surnames-en", "surnames-international"),
            read_list(data, "surnames-us-census"),
            read_list(data, "towns-de", "towns-world"),
            towns,
        ]
    )


class Fillers:
    """Fills the slots for one language."""

    def __init__(self, language: str, data: Path, corpora: list[Corpus], rng: random.Random):
        self._rng = rng
        self._german = language == "de"
        locales = ["de_DE", "de_AT", "de_CH"] if self._german else ["en_US", "en_GB"]
        faker, foreign = Faker(locales), Faker(_OTHER_SCRIPTS)
        Faker.seed(0)

        def pool(make: Callable[[], str]) -> list[str]:
            return [make() for _ in range(_POOL_SIZE)]

        # Faker draws real names by frequency; the lists bring the long tail.
        self._given = [
            pool(lambda: faker.first_name()),
            read_list(data, f"given-{language}"),
            read_list(data, f"given-{language}"),
            read_list(data, "given-international"),
        ]
        self._surnames = [
            pool(lambda: faker.last_name()),
            read_list(data, f"surnames-{language}"),
            read_list(data, "surnames-international"),
            read_list(data, "surnames-us-census"),
        ]
        regional = ("towns-de", "towns-de", "towns-at", "towns-ch") if self._german else ()
        self._towns = [read_list(data, name) for name in (*regional, "towns-world")]
        self._towns += [] if self._german else [read_list(data, "towns-en")]
        self._streets = (
            read_list(data, "streets-de") if self._german else pool(lambda: faker.street_name())
        )
        self._addresses = pool(lambda: faker.address())
        self._companies = pool(lambda: faker.company())
        self._jobs = pool(lambda: faker.job())
        self._foreign_names = pool(lambda: foreign.name())
        self._foreign_text = pool(lambda: foreign.sentence())

        # The lower-cased corpora have automatic or sparse labels, too noisy to draw words from.
        own = [c for c in corpora if c.language == language and not _is_lower_cased(c)]
        parts = [part for corpus in own for example in corpus.examples for part in example.parts]
        self._places = [p.text for p in parts if p.label == LOCATION and p.text.istitle()]
        self._towns.append(self._places)
        self._organizations = [part.text for part in parts if part.label == ORGANIZATION]
        self._words = _ordinary_words(parts, self._german)

        ordinary = {
            word.capitalize() for word in _ordinary_words(parts, self._german, named_too=True)
        }
        self._word_names = sorted(ordinary.intersection(self._surnames[1] + self._surnames[2]))

        self._slots: dict[str, tuple[Callable[[], str], str]] = {
            "given": (self.given, PERSON),
            "surname": (self.surname, PERSON),
            "word_as_name": (lambda: rng.choice(self._word_names), PERSON),
            "full": (self.full_name, PERSON),
            "person": (self.any_name, PERSON),
            "town": (self.town, LOCATION),
            "street": (self.street, LOCATION),
            "address": (self.address, LOCATION),
            "zip": (self._postcode, LOCATION),
            "org": (self._organization, ORGANIZATION),
            "word": (self.word, OUTSIDE),
            "Word": (lambda: self.word().capitalize(), OUTSIDE),
            "lower": (lambda: self.word().lower(), OUTSIDE),
            "job": (lambda: rng.choice(self._jobs), OUTSIDE),
            "foreign": (lambda: rng.choice(self._foreign_text), OUTSIDE),
            "n": (lambda: str(rng.randint(1, 28)), OUTSIDE),
            "digits": (lambda: self._digits(rng.randint(2, 9)), OUTSIDE),
            "letter": (lambda: rng.choice(string.ascii_uppercase), OUTSIDE),
        }

    def fill(self, slot: str) -> Part:
        make, label = self._slots[slot]
        return Part(make(), label)

    def given(self) -> str:
        return self._sometimes_double(self._given, 0.04)

    def surname(self) -> str:
        name = self._sometimes_double(self._surnames, 0.06)
        return f"{self._rng.choice(_PARTICLES)} {name}" if self._rng.random() < 0.02 else name

    def full_name(self) -> str:
        given, surname, initial = self.given(), self.surname(), self.given()[0]
        forms = {
            f"{given} {surname}": 80,
            f"{given} {self.given()} {surname}": 6,
            f"{given} {initial}. {surname}": 3,
            f"{initial}. {surname}": 4,
            f"{given} {initial}.": 2,
            f"{surname} {given}": 3,
            f"{given} {surname.upper()}": 1,
            self._rng.choice(self._foreign_names): 1,
        }
        return self._rng.choices(list(forms), list(forms.values()))[0]

    def any_name(self) -> str:
        return self._rng.choice((self.given, self.given, self.full_name, self.full_name))()

    def town(self) -> str:
        return self._pick(self._towns)

    def street(self) -> str:
        rng = self._rng
        name, number = rng.choice(self._streets), str(rng.randint(1, rng.choice((20, 200))))
        if not self._german:
            return f"{number}{rng.choice(('', self._digits(2)))} {name}"
        if rng.random() < 0.3:
            name = re.sub(r"([sS]tr)aße$", rng.choice((r"\1.", r"\1asse")), name)
        suffix = rng.choice(("a", "b", " c", " A", f"-{int(number) + 2}", f"/{rng.randint(1, 9)}"))
        return f"{name} {number}{suffix if rng.random() < 0.25 else ''}"

    def address(self) -> str:
        separator = self._rng.choice((", ", ", ", ", ", " ", "\n"))
        if not self._german and self._rng.random() < 0.6:
            return self._rng.choice(self._addresses).replace("\n", separator)
        postcode = f"{self._postcode()} " if self._german and self._rng.random() < 0.9 else ""
        return f"{self.street()}{separator}{postcode}{self.town()}"

    def word(self) -> str:
        """A noun in German, at times a new compound; any content word in English."""
        word = self._rng.choice(self._words)
        if self._german and len(word) < 10 and self._rng.random() < 0.35:
            return word + self._rng.choice(self._words).lower()
        return word

    def _organization(self) -> str:
        return self._pick([self._companies, self._organizations])

    def _postcode(self) -> str:
        return self._digits(self._rng.choice((5, 5, 4)) if self._german else 5)

    def _digits(self, count: int) -> str:
        return "".join(self._rng.choices(string.digits, k=count))

    def _sometimes_double(self, lists: list[list[str]], share: float) -> str:
        return "-".join(self._pick(lists) for _ in range(1 + (self._rng.random() < share)))

    def _pick(self, lists: list[list[str]]) -> str:
        return self._rng.choice(self._rng.choice(lists))


def _is_lower_cased(corpus: Corpus) -> bool:
    return sum(example.text.islower() for example in corpus.examples) > len(corpus.examples) / 2


def _ordinary_words(parts: Iterable[Part], german: bool, named_too: bool = False) -> list[str]:
    """Words that stand in running text and, unless `named_too`, are never part of a name."""
    pattern = re.compile(
        r"(?<=[a-z] )[A-ZÄÖÜ][a-zäöüß]{3,}\b" if german else r"(?<=[a-z] )[a-z]{4,}(?= )"
    )
    outside: Counter[str] = Counter()
    named: set[str] = set()
    for text, label in parts:
        if label == OUTSIDE:
            outside.update(pattern.findall(text))
        elif label in (PERSON, LOCATION) and not named_too:
            named.update(text.lower().split())
    least_uses = 1 if german else 2  # one use of an English word may be a typing error
    return [w for w, uses in outside.items() if uses >= least_uses and w.lower() not in named]
