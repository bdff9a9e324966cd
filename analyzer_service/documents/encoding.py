"""Bytes to text."""

import logging

from bs4 import UnicodeDammit

# A byte order mark comes before these. Latin-1 takes the five bytes that Windows-1252 lacks.
_ENCODINGS = ["utf-8", "windows-1252", "latin-1"]

logging.getLogger("bs4.dammit").disabled = True  # it warns of every empty text


def decode(data: bytes, declared: str | None = None) -> tuple[str, str]:
    """The text and its encoding. A byte order mark stays, so the text encodes to the same bytes."""
    guess = UnicodeDammit(data, [declared] if declared else [], user_encodings=_ENCODINGS)
    encoding = guess.original_encoding or "utf-8"
    return data.decode(encoding), encoding
