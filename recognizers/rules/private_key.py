"""Private keys in PEM or PGP armour (RFC 7468, RFC 9580), also when the end is cut off.

A kubeconfig or a Kubernetes secret holds the armoured key in base64 once more.
"""

import base64
import re

from recognizers.rule import PROVEN, Form, Place, Rule
from recognizers.text.clues import Index

_KIND = r"(?:[A-Z0-9]{1,12} ){0,3}PRIVATE KEY(?: BLOCK)?-----"
_BASE64 = r"[A-Za-z0-9+/=]"
_WHOLE = rf"(?>(?:[^-]++|-(?!----))*)-----END {_KIND}"
_HEADERS = r"(?>(?:\s*+[\w-]{1,20}: .*+)*)"  # "Proc-Type: 4,ENCRYPTED"
_CUT_OFF = rf"{_HEADERS}(?>(?:\s*+{_BASE64}{{16,}}+)+)(?:\n{_BASE64}++$)?"
_ENCODED_BEGIN = "LS0tLS1CRUdJTi"  # "-----BEGIN" in base64
_FIRST_LINE = 64  # so many characters of base64 hold the kind


def _encodes_a_key(value: str) -> bool:
    return b"PRIVATE KEY" in base64.b64decode(value[:_FIRST_LINE])


class PrivateKey(Rule):
    NAME = "PrivateKeyRecognizer"
    ENTITY = "PRIVATE_KEY"
    CLUE = f"PRIVATE KEY|{_ENCODED_BEGIN}"
    ANY_LENGTH = True
    FORMS = (
        Form(
            "armoured",
            f"-----BEGIN {_KIND}(?:{_WHOLE}|{_CUT_OFF})",
            PROVEN,
            re.compile(f"{_BASE64}{{16}}").search,  # code that only names the armour has no key
        ),
        Form(
            "in base64",
            rf"{_ENCODED_BEGIN}[A-Za-z0-9+/]{{{_FIRST_LINE},}}+={{0,2}}",
            PROVEN,
            _encodes_a_key,
        ),
    )
    SAMPLES = (
        "«-----BEGIN PRIVATE KEY-----\nMIIEvQIBADANBgkqhkiG9w0BAQEFAASC»",
        "pem.startswith('-----BEGIN PRIVATE KEY-----')",
    )

    def _stretches(self, index: Index) -> list[Place]:
        return (
            [(0, len(index.text))]
            if any(clue in index.text for clue in self.CLUE.split("|"))
            else []
        )
