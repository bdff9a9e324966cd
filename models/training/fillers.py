"""Fresh names, places and ordinary words for the slots of a template or a real sentence."""

import random
import re
import string
from collections import Counter
from collections.abc import Callable, Iterable
from itertools import compress
from pathlib import Path

from faker import Faker

from models.entities import LOCATION, ORGANIZATION, PERSON
from models.features import Featurizer, normal_form
from models.lexicon import Lexicon, Listed, Renown, WordTable
from models.training.corpora import Corpus, read_list, read_table
from models.training.examples import NOT_PERSONAL, OUTSIDE, Part
from models.training.word_table import frequency_levels, label_probabilities
from models.words import split_words

_POOL_SIZE = 3000
_BEST_KNOWN = 4000  # of the famous, whose names private people also have
_PARTICLES = re.split(
    ", ",
    "von, von, van, de, van der, van den, van de, zu, zur, zum, vom, von der, von dem, von und zu, "
    "auf der, aus dem, ten, ter, da, di, del, de la, dos, du, le, el, al, ben, bin",
)
_SHORT_WORD = 8  # letters; a longer word is seldom taken for a name
_COMMON_LEVEL = 4  # in the word table: among the 90,000 commonest words
_INFINITIVE = re.compile(r"\bzu ([a-zäöüß]{3,8})en[,.]")
_SMALL_WORD = re.compile(r"(?<= )[a-zäöüß]{3,10}(?= )")
_OTHER_SCRIPTS = ("ru_RU", "el_GR", "zh_CN", "ar_AA")
_OTHER_LANGUAGES = ("fr_FR", "pl_PL", "it_IT", "nl_BE", "es_ES", "cs_CZ", "da_DK")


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


def build_renown(data: Path) -> Renown:
    wikidata = read_table(data, "list-wikidata")

    def of_kind(*kinds: str) -> list[str]:
        return [name for name, kind, *_ in wikidata if kind in kinds]

    lists = [
        read_list(data, "famous-by-page-views"),
        read_list(data, "famous-by-history") + of_kind("person"),
        [name for name, _ in read_table(data, "list-wikidata-characters")] + of_kind("character"),
        of_kind("work", "brand", "product") + read_list(data, "products"),
    ]
    return Renown.build(
        [[[*map(normal_form, split_words(name).texts)] for name in names] for names in lists]
    )


class Fillers:
    """Fills the slots for one language."""

    def __init__(
        self,
        language: str,
        data: Path,
        corpora: list[Corpus],
        featurizer: Featurizer,
        rng: random.Random,
    ) -> None:
        self._rng = rng
        self._german = language == "de"
        locales = ["de_DE", "de_AT", "de_CH"] if self._german else ["en_US", "en_GB"]
        faker, foreign = Faker(locales), Faker(_OTHER_SCRIPTS)
        Faker.seed(rng.random())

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
        best_known = read_list(data, "famous-by-page-views")[:_BEST_KNOWN]
        self.famous = famous = [name for name in best_known if name.count(" ") == 1]
        countries = pool(lambda: faker.country())
        self._jobs = pool(lambda: faker.job())
        self._foreign_names = pool(lambda: foreign.name())
        self._foreign_text = pool(lambda: foreign.sentence())
        neighbours = Faker(_OTHER_LANGUAGES)
        phrases = pool(lambda: neighbours.sentence(nb_words=4).rstrip("."))

        # The lower-cased corpora have automatic or sparse labels, too noisy to draw words from.
        own = [c for c in corpora if c.language == language and not _is_lower_cased(c)]
        parts = [part for corpus in own for example in corpus.examples for part in example.parts]
        self._places = [p.text for p in parts if p.label == LOCATION and p.text.istitle()]
        self._towns.append(self._places)
        self._organizations = [part.text for part in parts if part.label == ORGANIZATION]
        self._corpus_words = _ordinary_words(parts, self._german)

        ordinary = {
            word.capitalize() for word in _ordinary_words(parts, self._german, named_too=True)
        }
        dictionary = read_list(data, "words-de-nouns" if self._german else "words-en")
        self._roles = self._jobs + (_roles(dictionary, featurizer.lexicon) if self._german else [])
        dictionary = _unlike_names(dictionary, language, featurizer.word_table)
        short = [word for word in dictionary if len(word) <= _SHORT_WORD]
        ranks = frequency_levels(featurizer.word_table.look_up(dictionary), language)
        common = list(compress(dictionary, ranks >= _COMMON_LEVEL))
        self._words = [self._corpus_words, self._corpus_words, dictionary, short, common]
        surnames = self._surnames[1] + self._surnames[2]
        self._word_names = [
            sorted(ordinary.intersection(surnames)),
            sorted({word.capitalize() for word in short}.intersection(*self._surnames[3:])),
        ]
        word_given = sorted(ordinary.intersection(self._given[1])) or self._given[1]

        tools = read_list(data, "products", "commands")
        common_name = Listed.COMMON_GIVEN_NAME | Listed.COMMON_SURNAME | Listed.GERMAN_OR_LARGE_TOWN
        self._tools = list(compress(tools, featurizer.lexicon.look_up(tools) & common_name == 0))
        running_text = " ".join(part.text for part in parts if part.label == OUTSIDE)
        verb_stems = sorted(set(_INFINITIVE.findall(running_text)))
        small_words = sorted(set(_SMALL_WORD.findall(running_text)))
        openers = _unlike_names(small_words, language, featurizer.word_table)

        self._slots: dict[str, tuple[Callable[[], str], str]] = {
            "given": (self.given, PERSON),
            "surname": (self.surname, PERSON),
            "word_as_name": (self._word_as_name, PERSON),
            "word_as_given": (lambda: rng.choice(word_given), PERSON),
            "given_and_word": (lambda: f"{self.given()} {self._word_as_name()}", PERSON),
            "town_as_name": (self._town_as_name, PERSON),
            "particle_name": (self._particle_name, PERSON),
            "full": (self.full_name, PERSON),
            "person": (self.any_name, PERSON),
            "town": (self.town, LOCATION),
            "street": (self.street, LOCATION),
            "address": (self.address, LOCATION),
            "zip": (self._postcode, LOCATION),
            "org": (self._organization, ORGANIZATION),
            "word": (self.word, OUTSIDE),
            "noun": (lambda: rng.choice(common), OUTSIDE),
            "Word": (lambda: self.word().capitalize(), OUTSIDE),
            "lower": (lambda: self.word().lower(), OUTSIDE),
            "verb": (lambda: rng.choice(verb_stems), OUTSIDE),
            "Verb": (lambda: rng.choice(verb_stems).capitalize(), OUTSIDE),
            "Opener": (lambda: rng.choice(openers).capitalize(), OUTSIDE),
            "tool": (lambda: rng.choice(self._tools), NOT_PERSONAL),
            "agent": (self.role, OUTSIDE),
            "eponym": (lambda: self._sometimes_double(self._surnames, 0.4), OUTSIDE),
            "job": (lambda: rng.choice(self._jobs), OUTSIDE),
            "foreign": (lambda: rng.choice(self._foreign_text), OUTSIDE),
            "foreign_phrase": (lambda: rng.choice(phrases), OUTSIDE),
            "n": (lambda: str(rng.randint(1, 28)), OUTSIDE),
            "digits": (lambda: self._digits(rng.randint(2, 9)), OUTSIDE),
            "dd": (lambda: f"{rng.randint(1, 28):02}", OUTSIDE),
            "mm": (lambda: f"{rng.randint(1, 12):02}", OUTSIDE),
            "year": (lambda: str(rng.randint(2005, 2035)), OUTSIDE),
            "birth_year": (lambda: str(rng.randint(1935, 2022)), OUTSIDE),
            "few_digits": (lambda: str(rng.randint(10, 10 ** rng.randint(2, 5))), OUTSIDE),
            "many_digits": (lambda: self._digits(rng.randint(5, 10)), OUTSIDE),
            "hex": (lambda: rng.randbytes(20).hex()[: rng.choice((7, 8, 10, 12, 40))], OUTSIDE),
            "famous": (lambda: rng.choice(famous), "public"),
            "famous_namesake": (lambda: rng.choice(famous), "person"),
            "famous_surname": (lambda: rng.choice(famous).split()[-1], "public"),
            "surname_namesake": (lambda: rng.choice(famous).split()[-1], "person"),
            "country": (lambda: rng.choice(countries), "place"),
            "letter": (lambda: rng.choice(string.ascii_uppercase), OUTSIDE),
        }

    def fill(self, slot: str) -> Part:
        make, label = self._slots[slot]
        return Part(make(), label)

    def given(self) -> str:
        return self._sometimes_double(self._given, 0.04)

    def surname(self) -> str:
        if self._rng.random() < 0.025:
            return self._particle_name()
        return self._sometimes_double(self._surnames, 0.06)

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
        word = self._pick(self._words)
        if self._german and len(word) < 10 and self._rng.random() < 0.2:
            return word + self._rng.choice(self._corpus_words).lower()
        return word

    def role(self) -> str:
        """A noun for a person, which can stand where a name does."""
        return self._rng.choice(self._roles)

    def _word_as_name(self) -> str:
        return self._pick(self._word_names)

    def _town_as_name(self) -> str:
        """Many a surname is also a town, or sounds like one."""
        words: list[str] = re.findall(r"\w+", self._pick(self._towns[:-1]))
        return max(words, key=len)

    def _particle_name(self) -> str:
        return f"{self._rng.choice(_PARTICLES)} {self._pick(self._surnames + self._word_names[:1])}"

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


def _unlike_names(words: list[str], language: str, table: WordTable) -> list[str]:
    """Those that have a vector, and whose vector is not like that of a person or a place."""
    _, person, place, _ = label_probabilities(table.look_up(words), language).T
    return [word for word in compress(words, person + place < 0.4) if len(word) > 2]


def _roles(nouns: list[str], lexicon: Lexicon) -> list[str]:
    """German nouns that have a feminine form, and that form, unless they are also names."""
    known = set(nouns)
    forms = [form for noun in nouns if f"{noun}innen" in known for form in (noun, f"{noun}in")]
    unlisted = list(compress(forms, lexicon.look_up(forms) == 0))
    return unlisted + 2 * [form for form in unlisted if len(form) <= _SHORT_WORD + 2]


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
