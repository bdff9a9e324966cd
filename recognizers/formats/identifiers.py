"""What stands where a secret could, but was written by a person: names in code, and paths."""

import re

_HUMP = r"[A-Z](?:(?<=[AEIOU])|(?=[a-z]*[aeiouy]))[a-z]{2,18}+"  # it has a vowel
_WORD = re.compile(
    r"(?:[a-z]{0,18}|[A-Z]{1,18})(?:\d{1,4}[a-z]?)?"  # secret, SECRET, sha256, k8s
    rf"|[a-z]{{0,18}}(?:{_HUMP})+\d{{0,4}}"  # camelCase
)
_JOINT = re.compile(r"[_./~:-]")
_ROOT = re.compile(r"~/|/(?:api|app|data|dev|etc|home|mnt|opt|root|run|srv|tmp|usr|var|Users)/")


def is_identifier(value: str) -> bool:
    """Nothing but words and short numbers: `hf_hub_download`, `sk-your-key-here`."""
    return all(map(_WORD.fullmatch, _JOINT.split(value)))


def is_path(value: str) -> bool:
    """A secret may start with a slash too, as one in 64 in base64 does."""
    return bool(_ROOT.match(value)) or (value.startswith("/") and is_identifier(value))
