"""Visit every key and value of data, such as a tool's arguments, and build it again.

Each field is told the JSON around it, so that it is read as it would be in a user's text.
"""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Any

from analyzer_service.providers.common.fields import (
    Field,
    Node,
    Place,
    Unread,
    Visit,
    escaped,
    label_for,
)
from analyzer_service.providers.common.files import Attachments, is_attachment, is_encoded_file

_JSON_PART = re.compile(r'(?P<string>"(?:[^"\\]++|\\.)*+")(?P<colon>\s*+:)?|-?\d[\d.eE+-]*')
_DECODER = json.JSONDecoder(strict=False)
_SCHEMA_DIALECT = re.compile(r"https?://json-schema\.org/(draft-\d\d/|draft/\d{4}-\d\d/)?schema#?")


class Opens(IntEnum):
    """Which strings that hold JSON are taken apart. Any other is one text, escapes and all."""

    NOTHING = 0
    ARGUMENTS = 1
    EVERYTHING = 2  # that a model or a tool wrote


@dataclass
class DataWalk:
    visit: Visit
    report: Callable[[Unread], None]
    opens: Opens
    attachments: Attachments | None = field(default=None, kw_only=True)  # or files are left unread
    _syntax: list[str] | None = field(default=None, init=False)  # the JSON since the last field
    _depth: int = field(default=0, init=False)  # how many strings the walk is inside

    def data(self, node: Any, place: Place) -> Any:
        if isinstance(node, list):
            with self._in_json(place := place.as_record(), "[", "]"):
                return [self.data(item, place.below(n)) for n, item in self._listed(node)]
        if not isinstance(node, dict):
            return self._scalar(node, place)
        rebuilt: Node = {}
        with self._in_json(place := place.as_record(), "{", "}"):
            for _, (key, value) in self._listed(node.items()):
                self._add_data(rebuilt, node, key, value, place)
        return rebuilt

    def _add_data(self, rebuilt: Node, node: Node, key: str, value: Any, parent: Place) -> None:
        # A path is reported to the caller, so it holds the key as it is afterwards.
        with self._in_string():
            new_key = self._visit(key, parent._replace(label="", is_key=True))
        self._write(": ")
        if new_key in rebuilt:  # both were withheld
            new_key += f" {len(rebuilt)}"
        place = parent.below(new_key, label=key)
        place = place._replace(is_encoded=is_attachment(value, node))
        if place.is_encoded and not self.attachments:
            self.report(Unread(place, "media"))
            self._write('""')
            rebuilt[new_key] = value
        else:
            rebuilt[new_key] = self.data(value, place)

    def arguments(self, value: Any, place: Place) -> Any:
        if not isinstance(value, str):
            return self.data(value, place)
        if self.opens >= Opens.ARGUMENTS and is_json(value):
            return self._json(value, place)
        return self.visit(Field(value, place._replace(escapes=1)))

    def _scalar(self, value: Any, place: Place) -> Any:
        if value is None or isinstance(value, bool):
            self._write(json.dumps(value))
            return value
        text = str(value)
        with self._in_string() if isinstance(value, str) else nullcontext():
            new = self._text(text, place)
        return value if new == text else new

    def _text(self, text: str, place: Place) -> str:
        if not self.attachments and is_encoded_file(text):
            self.report(Unread(place, "media"))
            return text
        if place.label == "$schema" and _SCHEMA_DIALECT.fullmatch(text):
            return text
        is_opened = self.opens is Opens.EVERYTHING and place.role in ("assistant", "tool")
        if is_opened and text.lstrip().startswith(("{", "[")) and is_json(text):
            return self._json(text, place)
        return self._visit(text, place)

    def _json(self, source: str, place: Place) -> str:
        """JSON in a string keeps its layout. A number that is changed becomes a string."""
        place, position = place.as_record(), 0

        def replace(part: re.Match[str]) -> str:
            nonlocal place, position
            text = _DECODER.decode(part["string"]) if part["string"] else part[0]
            self._write(source[position : part.start()])
            position = part.end("string" if part["string"] else 0)
            with self._in_string() if part["string"] else nullcontext():
                if part["colon"]:
                    new = self._visit(text, place._replace(label="", is_key=True))
                    place = place._replace(label=label_for(text))
                else:
                    new = self._text(text, place)
            if new == text:
                return part[0]
            return json.dumps(new, ensure_ascii=False) + (part["colon"] or "")

        with self._in_json(place):
            rewritten = _JSON_PART.sub(replace, source)
            self._write(source[position:])
        return rewritten

    def _visit(self, text: str, place: Place) -> str:
        syntax, self._syntax = "".join(self._syntax or ()), self._syntax and []
        return self.visit(Field(text, place, syntax, self._depth))

    def _write(self, syntax: str) -> None:
        if self._syntax is not None:
            self._syntax.append(escaped(syntax, self._depth))

    def _listed(self, items: Iterable[Any]) -> Iterator[tuple[int, Any]]:
        for number, item in enumerate(items):
            self._write(", " if number else "")
            yield number, item

    @contextmanager
    def _in_json(self, place: Place, opening: str = "", closing: str = "") -> Iterator[None]:
        """An empty field carries what follows the last one."""
        if is_outermost := self._syntax is None:
            self._syntax = [f'"{place.label}": '] if place.label and place.tool is None else []
        self._write(opening)
        yield
        self._write(closing)
        if is_outermost:
            self._visit("", place)
            self._syntax = None

    @contextmanager
    def _in_string(self) -> Iterator[None]:
        is_in_json = self._syntax is not None
        self._write('"')
        self._depth += is_in_json
        yield
        self._depth -= is_in_json
        self._write('"')

    @contextmanager
    def _out_of_json(self) -> Iterator[None]:
        outer, self._syntax, self._depth = (self._syntax, self._depth), None, 0
        yield
        self._syntax, self._depth = outer


def is_json(text: str) -> bool:
    try:
        json.loads(text, strict=False)
    except (ValueError, RecursionError):
        return False
    return True
