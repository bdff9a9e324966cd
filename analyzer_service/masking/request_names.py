"""What a request's own fields show to be nobody's: its model, its tools and its random ids."""

import re
from collections.abc import Iterator
from typing import Any

from analyzer_service.engine.surroundings import SALUTATIONS, Surroundings
from analyzer_service.providers.common.fields import Field, objects_in, string_at
from recognizers.spans import Rank, Span

_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+|[^\W_]")
_RANDOM_ID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|(?=\d*[a-f])[0-9a-f]{32,}")
_LONGEST_NAME = 128
_TOOL_LISTS = "tools", "functionDeclarations", "function_declarations"


class RequestNames:
    def __init__(self, body: Any, model: str = "") -> None:
        # After a colon, a tuned model has its owner's name.
        model = (model or string_at(body, "model"))[:_LONGEST_NAME].partition(":")[0]
        self.model = f" {_words(model)} " if " " not in model else ""
        self.tools = frozenset(_tool_names(body))

    def covers(self, field: Field, span: Span) -> bool:
        """One word that a user writes may also be a colleague's name."""
        if span.source.user_defined or span.source.rank in (Rank.WITHHELD, Rank.MANUAL):
            return False
        value = field.text[span.start : span.end]
        if field.place.is_tag and span.entity_type == "PERSONAL_ID" and _RANDOM_ID.search(value):
            return True
        if (
            span.entity_type == "API_KEY"
            and field.place.is_tag
            and field.place.path[0] == "headers"
        ):
            return True  # a gateway's configuration
        if len(value) > _LONGEST_NAME or not (words := _words(value)):
            return False
        is_own = value in self.tools or (words[0].isalpha() and f" {words} " in self.model)
        if not is_own or Surroundings(field.text, span.start, span.end).previous in SALUTATIONS:
            return False
        return field.place.role == "system" or " " in words


def _words(name: str) -> str:
    return " ".join(_WORD.findall(name)).lower()


def _tool_names(node: Any) -> Iterator[str]:
    for key in _TOOL_LISTS:
        for tool in objects_in(node, key):
            if " " not in (name := string_at(tool.get("function", tool), "name")):
                yield name
            yield from _tool_names(tool)
    for item in objects_in(node, "input"):
        yield from _tool_names(item)
