"""Private keys in PEM or PGP armour (RFC 7468, RFC 9580), also when the end is cut off.

Specimen: -----BEGIN PRIVATE KEY----- and the lines of base64 below it
"""

import re
from collections.abc import Iterator

from recognizers.rule import PROVEN, Form, Rule
from recognizers.spans import Rank

_KIND = r"(?:[A-Z0-9]{1,12} ){0,3}PRIVATE KEY(?: BLOCK)?-----"
_BASE64 = r"[A-Za-z0-9+/=]"
_WHOLE = rf"(?>(?:[^-]++|-(?!----))*)-----END {_KIND}"
_HEADERS = r"(?>(?:\s*+[\w-]{1,20}: .*+)*)"
_CUT_OFF = rf"{_HEADERS}(?>(?:\s*+{_BASE64}{{16,}}+)+)(?:\n{_BASE64}++$)?"


class PrivateKey(Rule):
    NAME = "PrivateKeyRecognizer"
    ENTITY = "PRIVATE_KEY"
    CLUE = "PRIVATE KEY"
    ANY_LENGTH = True
    FORMS = (
        Form(
            "armoured",
            f"-----BEGIN {_KIND}(?:{_WHOLE}|{_CUT_OFF})",
            PROVEN,
            re.compile(f"{_BASE64}{{16}}").search,  # code that only names the armour has no key
        ),
    )
    rank = Rank.SECRET

    def _stretches(self, text: str) -> Iterator[tuple[int, int]]:
        if self.CLUE in text:
            yield 0, len(text)
