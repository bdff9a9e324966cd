"""The request and the reply of /v1/signal."""

import math
from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import BaseModel, ConfigDict, model_validator
from typing_extensions import TypedDict

from analyzer_service.errors import bad_request, too_large
from analyzer_service.settings import OffsetUnit, Score
from analyzer_service.wire.lenient import Lenient, Safest, Text
from analyzer_service.wire.v1 import V1Options, WithContent

Part = Literal["request", "tool_results", "history"]
PARTS: tuple[Part, ...] = get_args(Part)  # in the order in which they are read
Reason = Literal["found", "clean", "unscanned", "unavailable"]
MAX_RULES = 64


class SignalOptions(V1Options):
    offsets: OffsetUnit | None = None
    """What `start` and `end` count."""


class Predicate(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid")

    gte: Score | None = None
    gt: Score | None = None

    @model_validator(mode="after")
    def _has_a_bound(self) -> Self:
        if self.gte is None and self.gt is None:
            raise ValueError("gte or gt is required")
        return self

    @property
    def floor(self) -> float:
        return max(self.gte or 0, 0 if self.gt is None else math.nextafter(self.gt, 2))


class Input(BaseModel):
    model_config = ConfigDict(strict=True, use_attribute_docstrings=True)

    request: bool = True
    """The current user turn."""
    history: bool = False
    """Earlier user turns."""
    tool_results: bool = False

    @property
    def parts(self) -> list[Part]:
        return [part for part in PARTS if getattr(self, part)]


class SignalRule(Lenient):
    name: Text = ""
    predicate: Annotated[Predicate | None, Safest(None)] = None
    """Replaces the floors."""
    ignore_labels: list[Text] = []
    """Types that do not count."""
    input: Annotated[Input, Safest(Input(history=True, tool_results=True))] = Input()
    on_unscanned: Annotated[
        Literal["best_effort", "match", "no_match", "unknown"], Safest("match")
    ] = "best_effort"
    """The answer if nothing was found, and not everything was read."""
    min_coverage: Annotated[Score, Safest(1)] = 0
    """Below it, `best_effort` gives `unknown`."""
    on_unknown: Literal["match", "no_match"] = "match"


class SignalRequest(SignalOptions, WithContent):
    rules: list[SignalRule]


class SpanAtPath(TypedDict):
    path: str
    entity_type: str
    start: int
    end: int
    score: float


class Answer(TypedDict):
    name: str
    match: bool
    reason: Reason
    coverage: float
    spans: list[SpanAtPath]


class Answers(TypedDict):
    rules: list[Answer]


def read_rules(body: Mapping[str, Any], mandate: bool, warnings: set[str]) -> list[SignalRule]:
    given = body.get("rules")
    if not given or not isinstance(given, list) or not all(isinstance(r, dict) for r in given):
        raise bad_request("rules must be a list of one or more objects")
    if len(given) > MAX_RULES:
        raise too_large(f"rules may hold {MAX_RULES} rules at most")
    if mandate and any(rule.get("ignore_labels") for rule in given):
        warnings.add("ignore_labels: ignored under the mandate")
        given = [rule | {"ignore_labels": None} for rule in given]
    return [SignalRule.read(rule, warnings) for rule in given]
