"""Bytes to text."""

from contextlib import suppress

_MARKED = {  # UTF-32's little-endian mark starts like UTF-16's
    name: "\ufeff".encode(name)
    for name in ("utf-8", "utf-32-le", "utf-32-be", "utf-16-le", "utf-16-be")
}


def decode(data: bytes, declared: str | None = None) -> tuple[str, str]:
    """The text and its encoding. A byte order mark stays, so the text encodes to the same bytes."""
    marked = (name for name, mark in _MARKED.items() if data.startswith(mark))
    for encoding in (*marked, declared or "utf-8", "utf-8", "windows-1252"):
        with suppress(ValueError, LookupError):
            return data.decode(encoding), encoding
    return data.decode("latin-1"), "latin-1"  # it has the five bytes that Windows-1252 lacks
