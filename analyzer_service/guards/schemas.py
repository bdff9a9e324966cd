"""The requests and replies of /v1/signal and /v1/egress."""

import json
import math
from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import BaseModel, ConfigDict, model_validator
from typing_extensions import TypedDict

from analyzer_service.api.body import values_of
from analyzer_service.api.lenient import Lenient, Safest, Text
from analyzer_service.errors import bad_request, too_large
from analyzer_service.masking.content import V1Options, WithContent
from analyzer_service.masking.conversation import Part
from analyzer_service.settings import OffsetUnit, Score

PARTS: tuple[Part, ...] = get_args(Part)  # in the order in which they are read
Reason = Literal["found", "clean", "unscanned", "unavailable"]
Category = Literal["health", "religion", "politics", "union", "sexuality", "ethnicity", "criminal"]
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
    sensitive: Annotated[list[Category] | None, Safest(None)] = None
    """Special categories that match. Without a `predicate`, only they do."""
    ignore_labels: list[Text] = []
    """Types that do not count."""
    input: Annotated[Input, Safest(Input(history=True, tool_results=True))] = Input()
    on_unscanned: Annotated[
        Literal["best_effort", "match", "no_match", "unknown"], Safest("match")
    ] = "unknown"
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
    sensitive: list[str]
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


MAX_KEYWORDS = 1000


class EgressRequest(TypedDict, total=False):
    url: str
    arguments: Any
    keywords: list[str]
    profile: str


class Decision(TypedDict):
    allowed: bool
    types: list[str]
    message: str


def read_outgoing(body: Mapping[str, Any]) -> str:
    """The URL and the arguments, as one text."""
    parts = [*values_of(body, "url"), *values_of(body, "arguments")]
    if not parts:
        raise bad_request("Send url or arguments")
    return "\n\n".join(
        p if isinstance(p, str) else json.dumps(p, ensure_ascii=False) for p in parts
    )


def read_keywords(body: Mapping[str, Any]) -> list[str]:
    """To skip a keyword would let through what it is for."""
    lists = [v if isinstance(v, list) else [v] for v in values_of(body, "keywords") if v]
    keywords = [keyword for given in lists for keyword in given if keyword is not None]
    if len(keywords) > MAX_KEYWORDS or any(isinstance(k, dict | list) for k in keywords):
        raise too_large(f"keywords must be {MAX_KEYWORDS} strings at most")
    return list(map(str, keywords))
