"""Every word that the recognizers know, with one file for each language. A file has three parts:

    labels   for each topic, the words that name a value: `PASSWORD: [Kennwort]`
    hints    for each topic, the words that only make such a value likelier: `PHONE_NUMBER: [call]`
    words    any other list, by the name under which the code asks for it

A topic is an entity type, a part of one (`LOCATION/street`), or something that is not personal
(`amount`). Labels and hints count in any case, with or without their spaces, in the plural, and
before a word for "number". One that ends in such a word needs it, in any spelling: `Steuer Nr` is
also "Steuernummer". One of seven or more letters may end a compound. Three signs change this:

    -Preis   may end a compound though it is shorter
    =TAN     counts only if it is written exactly so
    ~name    is vague. After another word, that has to say whose: "customer name", not "file name".
"""

import re
from collections import defaultdict
from pathlib import Path

import yaml

from recognizers.text.spelling import plain


def _read() -> dict[str, dict[str, list[str]]]:
    parts: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for path in sorted(Path(__file__).parent.glob("*.yaml")):
        for part, lists in yaml.load(path.read_bytes(), yaml.CBaseLoader).items():
            for name, entries in lists.items():
                parts[part][name] += entries
    return {part: dict(lists) for part, lists in parts.items()}


_PARTS = _read()
LABELS, HINTS = _PARTS["labels"], _PARTS["hints"]


def words(*names: str) -> list[str]:
    """The words of these lists, from all languages."""
    return list(dict.fromkeys(word for name in names for word in _PARTS["words"][name]))


def word_set(*names: str) -> frozenset[str]:
    """The same in their plain spelling."""
    return frozenset(map(plain, words(*names)))


def any_of(*names: str) -> str:
    """A regex for any of them, as they are written."""
    escaped = (re.escape(word).replace("\\ ", " ") for word in words(*names))
    return f"(?:{'|'.join(sorted(escaped, key=len, reverse=True))})"
