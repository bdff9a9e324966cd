"""What a token looks like: `[PII-PERSON:3fa9c1:9b1d4f7a2c3e]`, or numbered, `<PERSON_1>`."""

import re

FALLBACK_TYPE = "PII"
SALT_DIGITS, DIGEST_DIGITS, KEYED_DIGITS = 6, 12, 6
_TYPE = r"[A-Z0-9_]{1,32}"
_TYPE_NAME = re.compile(_TYPE)
_CODE = rf":[0-9a-f]{{{SALT_DIGITS}}}:[0-9a-f]{{{DIGEST_DIGITS}}}"
NUMBERED = r"<[A-Z][A-Z0-9_]{0,31}_[0-9]{1,9}>"

# Also what a model leaves of a token when it drops the brackets or changes the case.
ECHO = re.compile(rf"(?i:{_CODE})|{NUMBERED}")


def digest_token(prefix: str, entity_type: str, salt: str, digest: str) -> str:
    return f"[{prefix}-{token_type(entity_type)}:{salt}:{digest[:DIGEST_DIGITS]}]"


def digest_pattern(prefix: str) -> str:
    return rf"\[{prefix}-{_TYPE}{_CODE}\]"


def numbered_token(entity_type: str, number: int) -> str:
    name = token_type(entity_type)
    return f"<{name if name[0].isalpha() else FALLBACK_TYPE}_{number}>"


def token_type(entity_type: str) -> str:
    return entity_type if _TYPE_NAME.fullmatch(entity_type) else FALLBACK_TYPE


def is_numbered(token: str) -> bool:
    return token.startswith("<")


def is_keyed(token: str) -> bool:
    return is_numbered(token) and token[-KEYED_DIGITS - 1 : -1].isdigit()


def type_of(token: str) -> str:
    if is_numbered(token):
        return token[1:].rpartition("_")[0]
    return token.partition("-")[2].partition(":")[0]
