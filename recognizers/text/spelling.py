"""The spellings of one word: capitals, accents and written-out umlauts make no difference."""

import re
import unicodedata

_UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ø": "o", "ł": "l", "ı": "i", "đ": "d"})
_ACCENT = re.compile(r"[\u0300-\u036f]")
WORD = re.compile(r"[^\W_]+")


def plain(word: str) -> str:
    """`Müller`, `MUELLER` and `mueller` all give `mueller`."""
    if word.isascii():
        return word.lower()
    return without_accents(word.casefold().translate(_UMLAUTS))


def without_accents(word: str) -> str:
    return _ACCENT.sub("", unicodedata.normalize("NFKD", word))


def plain_words(text: str) -> list[str]:
    return WORD.findall(plain(text))
