"""Make the word lists: `python -m recognizers.lists.build DATA`, with the `train` extra.

DATA is the folder of open data that docs/training.md describes. `additions/` holds what it lacks.
"""

import gettext
import gzip
import json
import pkgutil
import re
import sys
from collections import Counter
from collections.abc import Iterable
from importlib import import_module
from pathlib import Path

import pycountry
from babel import Locale
from faker.providers import person
from marisa_trie import Trie

from recognizers import lists
from recognizers.lists import key_of

_FEDERATIONS = ("DE", "AT", "CH", "US", "CA", "AU", "GB", "IN", "CN", "BR", "IT", "ES", "FR")
_CITY_STATES = "Berlin,Hamburg,Bremen,Wien,Vienna,Salzburg,New York,Washington,Madrid,Paris"
_DEMONYM = re.compile(r"\w{3,}(?:an|ish|ese|ch)")
_LOWER_CASE_WORD = re.compile(r"(?<![\w.@/-])[a-zäöüß]{2,}(?![\w@]|\.\w)")


class Sources:
    """The lists in the data folder, and our additions to them."""

    def __init__(self, data: Path) -> None:
        self._data = data

    def lines(self, *names: str) -> list[str]:
        files = (self._data / "lists" / f"{name}.txt.gz" for name in names)
        return [
            line for f in files for line in gzip.decompress(f.read_bytes()).decode().splitlines()
        ]

    def keys(self, *names: str) -> set[str]:
        return {key_of(line.partition("\t")[0]) for line in self.lines(*names)}

    def counted(self, name: str, least: int) -> set[str]:
        rows = (line.split("\t") for line in self.lines(name))
        return {key_of(word) for word, count in rows if int(count) >= least}

    def lower_case_words(self) -> Counter[str]:
        """In how many texts each word stands in lower case."""
        counts: Counter[str] = Counter()
        for path in sorted((self._data / "unlabelled").glob("*.jsonl.gz")):
            with gzip.open(path, "rt", encoding="utf-8") as rows:
                for row in rows:
                    words = set(_LOWER_CASE_WORD.findall(json.loads(row)["text"]))
                    counts.update(map(key_of, words))
        return counts


def additions(name: str) -> set[str]:
    lines = (Path(__file__).with_name("additions") / f"{name}.txt").read_text("utf-8").splitlines()
    return {key_of(entry) for line in lines if line[:1] != "#" for entry in line.split(",")} - {""}


def build(sources: Sources) -> None:
    given = sources.keys("given-de", "given-en")
    surnames = sources.keys("surnames-de", "surnames-en", "surnames-international")
    # The lists of given names also hold a few such as Goethe, which no register of births knows.
    frequent_given = given & sources.keys("counts-given-us", "counts-given-berlin")
    frequent_given |= sources.counted("counts-given-us", 5000)
    frequent_given |= sources.counted("counts-given-berlin", 20)
    large_towns = sources.keys("towns-de", "towns-world")
    lower_case = sources.lower_case_words()
    # The English dictionary is so large that it has "anna" and "roth", which nobody uses as words.
    unused = {name for name in given | surnames if lower_case[name] < 5}
    dictionary = sources.keys("words-de-nouns") | sources.keys("words-en") - unused
    dictionary |= {word for word, count in lower_case.items() if count >= 10} - given - surnames
    everyday = {w for w, count in lower_case.items() if count >= (150 if w in given else 40)}
    everyday |= additions("keywords")

    products = sources.keys("products", "commands")
    products |= {name.removeprefix("apache ") for name in products}
    contents: dict[lists.WordList, Iterable[str]] = {
        lists.COMMON_GIVEN_NAMES: given,
        lists.COMMON_SURNAMES: surnames,
        lists.NAMES: given
        | frequent_given
        | surnames
        | sources.keys("given-international", "counts-given-us", "surnames-us-2010"),
        lists.LARGE_TOWNS: large_towns,
        lists.TOWNS: large_towns | sources.keys("towns-at", "towns-ch", "towns-en"),
        lists.COUNTRIES: _countries(large_towns) | additions("countries"),
        lists.DICTIONARY: dictionary | everyday,
        lists.EVERYDAY_WORDS: everyday,
        lists.PRODUCTS: products - given - frequent_given - surnames | additions("products"),
        **_by_gender(),
    }
    for word_list, keys in contents.items():
        Trie(sorted(filter(None, keys))).save(str(word_list.path))


def _by_gender() -> dict[lists.WordList, set[str]]:
    """Each country's list has a vote. One stray vote in six does not make a name unclear."""
    female, male = Counter[str](), Counter[str]()
    for locale in pkgutil.iter_modules(person.__path__):
        provider = import_module(f"{person.__name__}.{locale.name}").Provider
        for votes, field in ((female, "first_names_female"), (male, "first_names_male")):
            keys = map(key_of, getattr(provider, field, ()))
            votes.update({key for key in keys if key.isascii() and key.isalpha()})

    def clear(votes: Counter[str], against: Counter[str]) -> set[str]:
        return {name for name in votes if votes[name] >= 5 * against[name]} - additions("unisex")

    return {lists.FEMALE_NAMES: clear(female, male), lists.MALE_NAMES: clear(male, female)}


def _countries(towns: set[str]) -> set[str]:
    countries = {name for code in ("de", "en") for name in Locale(code).territories.values()}
    countries |= {name for name in Locale("en").languages.values() if _DEMONYM.fullmatch(name)}
    german = gettext.translation("iso3166-2", pycountry.LOCALES_DIR, ["de"]).gettext
    states = {
        key_of(spelling)
        for state in pycountry.subdivisions
        if state.country_code in _FEDERATIONS and not state.parent_code
        for spelling in (state.name, german(state.name))
        # A canton or province often has the name of its town.
        if state.country_code in ("DE", "US") or key_of(spelling) not in towns
    }
    return {*map(key_of, countries), *states} - set(map(key_of, _CITY_STATES.split(",")))


if __name__ == "__main__":
    build(Sources(Path(sys.argv[1])))
