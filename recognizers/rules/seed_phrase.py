"""A wallet's recovery words: twelve or more in a row from the English list of BIP 39.

The checksum is not asked for, since people paste a phrase when it is not accepted.
"""

import re
from collections.abc import Iterator

from mnemonic import Mnemonic

from recognizers.block import Block
from recognizers.lists import EVERYDAY_WORDS
from recognizers.rule import PROVEN, Form, Place, Rule

_WORDS = frozenset(Mnemonic("english").wordlist)
_FEWEST = 12
_IN_A_ROW = bytes([True] * 4)  # so many listed words follow each other, wherever the typos are
_LETTERS = re.sub(b"[^a-z]", b" ", bytes(range(256)).lower())  # a table for `translate`
_GAP = r"""[\s,;|"'*-]{1,24}+(?:\d\d?[.):]?[\s|"'*]{0,8}+)?"""  # perhaps with a number
# Of the words that are on the list (1) or may be typos (0). At most one in five is a typo.
_PHRASE = re.compile("1(?:1|(?<!0.)(?<!0..)0(?=1))+")


class _PhraseForm(Form):
    def find(self, block: Block) -> Iterator[tuple[Place, str]]:
        text = block.source.text
        spelt = text.encode("ascii", "replace").translate(_LETTERS).decode().split()
        if _IN_A_ROW not in bytes(map(_WORDS.__contains__, spelt)):
            return
        for run in self.compiled.finditer(text):
            words = list(re.compile("[A-Za-z]+").finditer(text, *run.span()))
            marks = "".join(_mark(word[0].lower()) for word in words)
            for phrase in _PHRASE.finditer(marks):
                listed = _WORDS.intersection(w[0].lower() for w in words[slice(*phrase.span())])
                is_long = len(phrase[0]) >= _FEWEST and len(listed) >= _FEWEST // 2
                if is_long and phrase[0].count("0") <= len(phrase[0]) // 6:
                    place = words[phrase.start()].start(), words[phrase.end() - 1].end()
                    parts = re.compile("[A-Za-z]+(?: [A-Za-z]+)*").finditer(text, *place)
                    yield from ((part.span(), "") for part in parts)


def _mark(word: str) -> str:
    return "1" if word in _WORDS else " " if len(word) < 5 and word in EVERYDAY_WORDS else "0"


class SeedPhrase(Rule):
    NAME = "SeedPhraseRecognizer"
    ENTITY = "PASSWORD"
    FORMS = (
        _PhraseForm(
            "BIP 39", rf"(?<![A-Za-z])[A-Za-z]{{3,9}}+(?:{_GAP}[A-Za-z]{{3,9}}\b){{11,}}", PROVEN
        ),
    )
    SAMPLES = (
        "It is: «gravity machine north sort system female filter attitude volume fold club stay»",
        "They would never again build their small house near that quiet river bank",
    )
    reads_numbers = True
