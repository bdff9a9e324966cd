"""A person in the name of a host, a device or a key, where the model sees only one odd word."""

import re
from collections.abc import Iterator

from recognizers import lists
from recognizers.block import Block
from recognizers.entity_types import PERSON
from recognizers.rule import Place, Rule, WordForm
from recognizers.rules.names import SCORE
from recognizers.spans import Kind
from recognizers.vocabulary import any_of, word_set, words

_DEVICE = f"(?i:{any_of('devices')})"
_PART = re.compile(rf"{_DEVICE}|(?P<word>[A-ZÄÖÜ]+(?![^\W\d_])|[^\W\d_][^\W\d_A-ZÄÖÜ]+)")
_A_DEVICE = rf"(?:(?<![^\W\d_])|(?=i?[A-Z])){_DEVICE}(?![a-z])"
_HOST = rf"(?<![\w-])(?=[\w-]{{0,60}}?{_A_DEVICE})\w[\w-]{{4,80}}"
_KEY = r'"(?P<value>[a-z]{3,20}(?:[._-][a-z]|[A-Z])[a-z]{2,24})" ?:'
_OF, _NO_NAMES = word_set("of"), word_set("names in code", "devices")


class _OwnerForm(WordForm):
    def find(self, block: Block) -> Iterator[tuple[Place, str]]:
        for host, _ in super().find(block):
            previous, is_sure = "", False
            for part in _PART.finditer(block.text, *host):
                word = part[0].lower()
                name = (
                    part["word"]
                    and word not in _NO_NAMES
                    and _name(word, is_sure or previous in _OF)
                )
                if name:
                    yield (part.start(), part.start() + len(name)), ""
                previous, is_sure = word, bool(name)


def _name(word: str, is_expected: bool) -> str:
    """Without its genitive. A name that is a word too has to follow "von" or another name."""
    for name in (word, word.removesuffix("s")):
        is_common = name in lists.COMMON_GIVEN_NAMES or name in lists.COMMON_SURNAMES
        is_a_word = name in lists.EVERYDAY_WORDS or name in lists.PRODUCTS
        if name == word or (name not in lists.FEMALE_NAMES and name not in lists.MALE_NAMES):
            is_a_word |= word in lists.DICTIONARY
        is_listed = is_common or (name in lists.NAMES and (is_expected or len(name) > 5))
        if (
            len(name) > 3 - is_expected
            and is_listed
            and (not is_a_word or (is_expected and is_common))
        ):
            return name
    return ""


def _is_a_full_name(key: str) -> bool:
    given, surname = (part.lower() for part in re.findall("[A-Za-z][a-z]*", key))
    is_a_word = surname in lists.EVERYDAY_WORDS or surname in _NO_NAMES
    is_rare = given not in lists.EVERYDAY_WORDS and surname not in lists.DICTIONARY
    is_a_surname = surname in lists.COMMON_SURNAMES or (is_rare and surname not in lists.PRODUCTS)
    return given in lists.COMMON_GIVEN_NAMES and is_a_surname and not is_a_word


class JoinedName(Rule):
    NAME = "JoinedNameRecognizer"
    ENTITY = PERSON
    KIND = Kind.PRIVATE_PERSON
    FORMS = (
        _OwnerForm(
            "in a host name",
            _HOST,
            SCORE,
            clue=rf"(?<=[\w-]){_DEVICE}|{_DEVICE}[\w-]",
            stems=tuple(words("devices")),
            lead=60,
        ),
        WordForm("in a key", _KEY, SCORE, _is_a_full_name, stems=('"',)),
    )
    SAMPLES = (
        "«Henrike»s-MacBook-Air.local, iPad-von-«Torben», «wiebke»-«fuchs»-laptop",
        "iPhone-Pro-Max, build-laptop-07, Handy-Vertrag, Pixel-Art",
        '{"«wiebkeFuchs»": 1, "max_price": 2}',
    )
