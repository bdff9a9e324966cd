"""What a token looks like: `[PII-PERSON:3fa9c1:9b1d4f7a2c3e]`, or numbered, `<PERSON_1>`."""

import re
from functools import lru_cache

import regex

FALLBACK_TYPE = "PII"
SALT_DIGITS, DIGEST_DIGITS = 6, 12
_TYPE = r"[A-Z0-9_]{1,32}"
_CODE = rf":[0-9a-f]{{{SALT_DIGITS}}}:[0-9a-f]{{{DIGEST_DIGITS}}}"
_NUMBERED = r"<[A-Z][A-Z0-9_]{0,31}_[0-9]{1,9}>"
_LONGEST, _LONGEST_NAME = 80, 64

# Also what a model leaves of a token when it drops the brackets or changes the case.
ECHO = re.compile(rf"(?i:{_CODE})|{_NUMBERED}")


def digest_token(prefix: str, entity_type: str, salt: str, digest: str) -> str:
    return f"[{prefix}-{token_type(entity_type)}:{salt}:{digest[:DIGEST_DIGITS]}]"


def numbered_token(entity_type: str, number: int) -> str:
    name = token_type(entity_type)
    return f"<{name if name[0].isalpha() else FALLBACK_TYPE}_{number}>"


def token_type(entity_type: str) -> str:
    return entity_type if re.fullmatch(_TYPE, entity_type) else FALLBACK_TYPE


def is_numbered(token: str) -> bool:
    return token.startswith("<")


def type_of(token: str) -> str:
    if is_numbered(token):
        return token[1:].rpartition("_")[0]
    return token.partition("-")[2].partition(":")[0]


def as_name(text: str) -> str:
    """For a field that takes only letters, digits, `_` and `-`: `<PERSON_1>` is `PERSON_1`."""
    return "-".join(re.findall(r"[\w-]+", re.sub(r"[][<>]", "", text)))[:_LONGEST_NAME]


class Grammar:
    """No token holds an opening bracket after its first, so tokens never overlap."""

    def __init__(self, prefixes: frozenset[str], numbered: bool) -> None:
        forms = [rf"\[{prefix}-{_TYPE}{_CODE}\]" for prefix in sorted(prefixes)]
        source = "|".join([*forms, _NUMBERED] if numbered else forms)
        self.token = re.compile(source)
        self._beginning = regex.compile(source)

    def half_token_start(self, text: str) -> int:
        """Where the text breaks off inside what may become a token; else its length."""
        start = max(text.rfind(bracket, -_LONGEST) for bracket in "[<")
        match = self._beginning.fullmatch(text[start:], partial=True) if start >= 0 else None
        return start if match and match.partial else len(text)


grammar = lru_cache(maxsize=32)(Grammar)
