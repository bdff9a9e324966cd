"""JSON whose numbers keep their digits. As a float, 12345678901234567.89 would lose some."""

import json
import math
import secrets
from typing import Any


class Digits(float):
    """A float that knows how it was written."""

    __slots__ = ("_written",)

    def __init__(self, written: str) -> None:
        self._written = written

    def __str__(self) -> str:
        return self._written


def exact_json(value: Any) -> bytes:
    """In ASCII: some clients end a line at U+2028, and half a surrogate pair has no UTF-8."""
    mark = secrets.token_hex(8)  # Python's encoder writes no text of ours without quotes

    def marked(node: Any) -> Any:
        if isinstance(node, dict):
            return {key: marked(item) for key, item in node.items()}
        if isinstance(node, list):
            return list(map(marked, node))
        if isinstance(node, Digits):
            return f"{mark}{node}"
        return None if isinstance(node, float) and not math.isfinite(node) else node

    first, *parts = json.dumps(marked(value), separators=(",", ":")).split(f'"{mark}')
    return "".join([first, *(part.replace('"', "", 1) for part in parts)]).encode()
