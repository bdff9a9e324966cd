"""Presidio's operators and conflict rules, applied in linear time."""

import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from presidio_anonymizer.entities import (
    InvalidParamError,
    OperatorConfig,
    OperatorResult,
    RecognizerResult,
)
from presidio_anonymizer.operators import OperatorsFactory, OperatorType

from analyzer_service.errors import too_large

# Presidio also lists `custom`, which it refuses, and `surrogate_ahds`, which calls Azure.
ANONYMIZERS = ("encrypt", "hash", "keep", "mask", "redact", "replace")
DEANONYMIZERS = ("deanonymize_keep", "decrypt")
MAX_GROWTH = 128 * 1024 * 1024  # characters that the operators may read and write in one request

_SPACES = re.compile(r" +\n?")
# Presidio lets these through when they have the wrong type or length, and then fails.
_PARAMETERS: dict[str, dict[str, type]] = {
    "hash": {"salt": str, "hash_type": str},
    "mask": {"masking_char": str, "chars_to_mask": int, "from_end": bool},
    "encrypt": {"key": str},
    "decrypt": {"key": str},
}

_OPERATORS = OperatorsFactory()  # type: ignore[no-untyped-call]

Spans = Sequence[RecognizerResult] | Sequence[OperatorResult]


class Rewritten(NamedTuple):
    text: str
    items: list[OperatorResult]  # last to first, with offsets into `text`


def anonymize(
    text: str,
    spans: Sequence[RecognizerResult],
    operators: Mapping[str, OperatorConfig],
    merge_neighbours: bool,
) -> Rewritten:
    resolved = _without_conflicts(spans)
    if merge_neighbours:
        resolved = _with_neighbours_merged(text, resolved)
    operators = {"DEFAULT": OperatorConfig("replace"), **operators}
    return _rewrite(text, resolved, operators, OperatorType.Anonymize)


def deanonymize(
    text: str, spans: Sequence[OperatorResult], operators: Mapping[str, OperatorConfig]
) -> Rewritten:
    return _rewrite(text, spans, operators, OperatorType.Deanonymize)


def _rewrite(
    text: str, spans: Spans, operators: Mapping[str, OperatorConfig], way: OperatorType
) -> Rewritten:
    """Presidio's own loop copies the whole text once for every span."""
    parts, items = [], []
    position = written = growth = 0
    for span in sorted(spans, key=_place):
        config = operators.get(span.entity_type) or operators.get("DEFAULT")
        if config is None:
            raise InvalidParamError("Invalid input, an item has no deanonymizer")
        new = _operate(text[span.start : span.end], span.entity_type, config, way)
        growth += len(new) + span.end - span.start
        if growth > MAX_GROWTH:
            raise too_large("The reply would be too large")
        parts += [text[position : span.start], new]
        start = written + len(parts[-2])
        position, written = span.end, start + len(new)
        operator = config.operator_name
        items.append(OperatorResult(start, written, span.entity_type, new, operator, span.score))
    return Rewritten("".join([*parts, text[position:]]), items[::-1])


def _operate(value: str, kind: str, config: OperatorConfig, way: OperatorType) -> str:
    name, parameters = config.operator_name, {**config.params, "entity_type": kind}
    if name not in (ANONYMIZERS if way is OperatorType.Anonymize else DEANONYMIZERS):
        shown = name if isinstance(name, str) and re.fullmatch("[a-z_]{1,24}", name) else "?"
        raise InvalidParamError(f"Invalid operator class '{shown}'.")
    operator = _OPERATORS.create_operator_class(name, way)
    try:
        _check(name, parameters)
        operator.validate(parameters)
        return operator.operate(value, parameters)
    except ValueError:
        if way is OperatorType.Anonymize:
            raise InvalidParamError(f"Invalid input, {name} needs valid Unicode") from None
        raise InvalidParamError("Invalid input, an item does not decrypt with the key") from None


def _check(operator: str, parameters: Mapping[str, Any]) -> None:
    for name, expected in _PARAMETERS.get(operator, {}).items():
        value = parameters.get(name)
        if name in parameters and type(value) is not expected:
            raise InvalidParamError(f"Invalid parameter value for '{name}'.")
        if name == "key" and value and len(value.encode()) not in (16, 24, 32):
            raise InvalidParamError("Invalid input, key must be of length 128, 192 or 256 bits")
        if name == "hash_type" and value not in (None, "sha256", "sha512"):
            raise InvalidParamError("Parameter hash_type must be sha256 or sha512")


def _place(span: RecognizerResult | OperatorResult) -> tuple[int, int]:
    return span.start, span.end


def _without_conflicts(spans: Sequence[RecognizerResult]) -> list[RecognizerResult]:
    """Overlapping spans of one type become their union, and a span inside another is dropped.

    Of spans with the same place, the one with the best score stays, and of those the last.
    """
    unions: dict[int, RecognizerResult] = {}  # by the number of the last span in each
    latest: dict[str, int] = {}  # by type
    for number, span in enumerate(sorted(spans, key=_place)):
        earlier = unions.get(latest.get(span.entity_type, -1))
        if earlier and earlier.intersects(span):
            del unions[latest[span.entity_type]]
            span.start, span.end = earlier.start, max(earlier.end, span.end)
            span.score = max(earlier.score, span.score)
        unions[number], latest[span.entity_type] = span, number

    kept: list[RecognizerResult] = []
    last_first = reversed(unions.values())
    for span in sorted(last_first, key=lambda span: (span.start, -span.end, -span.score)):
        if not kept or span.end > kept[-1].end:
            kept.append(span)
    return kept


def _with_neighbours_merged(text: str, spans: list[RecognizerResult]) -> list[RecognizerResult]:
    merged: list[RecognizerResult] = []
    for span in spans:
        is_same_type = merged and merged[-1].entity_type == span.entity_type
        if is_same_type and _SPACES.fullmatch(text, merged[-1].end, span.start):
            span.start = merged.pop().start
        merged.append(span)
    return merged
