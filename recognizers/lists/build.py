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
from collections.abc import Iterable, Iterator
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
_UNRANKED = 8000  # the rank of a public figure that is in no ranking
_EPITHET = re.compile(r" \(.*|,.*| (?:of|the|der|die) .*|(?: [IVX]+)\b.*")
_TITLE = re.compile(r"^(?:Pope|Saint|Emperor|Empress|King|Queen|Prince|Princess|Sir|Lord) ")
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
        lists.EPONYMS: additions("eponyms"),
        **_by_gender(),
        **_famous(sources, frequent_given, surnames),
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
    # The model also marks "German" and "Italian" as places.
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


def _famous(
    sources: Sources, given: set[str], surnames: set[str]
) -> dict[lists.WordList, set[str]]:
    """The more people share a name, the more fame it takes for it to mean one of them."""
    by_history = sources.lines("famous-by-history")
    ranks = dict.fromkeys(sources.lines("public-figures"), _UNRANKED)
    for ranking, weight in ((by_history, 1), (sources.lines("famous-by-page-views"), 2)):
        for rank, name in enumerate(ranking):
            ranks[name] = min(rank * weight, ranks.get(name, rank * weight))
    # There are no counts of surnames, but a frequent one has many famous bearers.
    bearers = Counter(key_of(name).rpartition(" ")[2] for name in by_history)
    frequent = {name for name in surnames if bearers[name] >= 8} | additions("frequent-surnames")

    sure, likely, perhaps = additions("famous"), additions("likely-famous"), set[str]()
    for name, rank in ranks.items():
        for key in _full_names(name):
            first, last = key.partition(" ")[0], key.rpartition(" ")[2]
            if first not in given or last not in surnames:
                (sure if rank <= 20_000 else likely).add(key)
            elif last not in frequent:
                (sure if rank <= 3000 else likely if rank <= 40_000 else perhaps).add(key)
            elif rank <= 20_000:
                (likely if rank <= 1000 else perhaps).add(key)
        for key in _short_names(name):
            last = key.rpartition(" ")[2]
            if " " in key and rank <= 500:
                perhaps.add(key)
            if (
                last in given
                or (len(last) < 5 and last.removesuffix("s") in given)
                or len(last) < 3
            ):
                continue
            if last not in surnames:
                (sure if rank <= 150 else likely if rank <= 5000 else perhaps).add(key)
            elif last not in frequent:
                (likely if rank <= 1000 else perhaps).add(key)
            elif rank <= 500:
                (likely if rank <= 50 else perhaps).add(key)
    return {
        lists.FAMOUS: sure - given,
        lists.LIKELY_FAMOUS: likely | sure & given,
        lists.PERHAPS_FAMOUS: perhaps,
    }


def _full_names(name: str) -> Iterator[str]:
    """With and without title, epithet and middle names."""
    bare = _TITLE.sub("", name)
    words = key_of(_EPITHET.sub("", bare)).split()
    forms = key_of(name), key_of(re.sub(r" \(.*|,.*| of .*", "", bare)), " ".join(words)
    yield from (form for form in forms if " " in form)
    if len(words) > 2:
        yield f"{words[0]} {words[-1]}"


def _short_names(name: str) -> Iterator[str]:
    """The surname or only name, alone, with its particle and with an initial."""
    if words := key_of(_EPITHET.sub("", _TITLE.sub("", name)).removesuffix(" Jr.")).split():
        yield words[-1]
        if len(words) > 1:
            yield f"{words[0][0]} {words[-1]}"
        if len(words) > 2:
            yield " ".join(words[-2:])


if __name__ == "__main__":
    build(Sources(Path(sys.argv[1])))
