"""Rewrite the strings and numbers of a JSON text, and leave every other character as it is."""

import json
import re
from collections.abc import Callable

from analyzer_service.masking.bodies.fields import Place, label_for

_PART = re.compile(r'(?P<string>"(?:[^"\\]++|\\.)*+")(?P<colon>\s*+:)?|-?\d[\d.eE+-]*|[][{}]')


def is_json(text: str) -> bool:
    try:
        json.loads(text, strict=False)
    except (ValueError, RecursionError):
        return False
    return True


def rewrite_json(source: str, place: Place, rewrite: Callable[[str, Place], str]) -> str:
    """A number that is changed becomes a string."""
    outer_labels, label = [""], place.label

    def replace(part: re.Match[str]) -> str:
        nonlocal label
        if part[0] in "[{":
            outer_labels.append(label)
            return part[0]
        if part[0] in "]}":
            label = outer_labels.pop()
            return part[0]
        text = json.loads(part["string"], strict=False) if part["string"] else part[0]
        if part["colon"]:
            new = rewrite(text, place._replace(label="", is_key=True))
            label = label_for(text, outer_labels[-1])
        else:
            new = rewrite(text, place._replace(label=label))
        if new == text:
            return part[0]
        return json.dumps(new, ensure_ascii=False) + (part["colon"] or "")

    return _PART.sub(replace, source)
