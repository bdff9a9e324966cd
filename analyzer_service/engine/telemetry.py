"""What happened to one request, apart from its answer. It becomes headers, metrics and a log line.

Nothing here may hold a caller's text.
"""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field

Observer = Callable[[int], object]  # is told a number while the work goes on


def unobserved(_: int) -> None:
    pass


@dataclass(frozen=True)
class Receipt:
    """What was done to a whole request, or would have been under a profile that observes."""

    types: Counter[str] = field(default_factory=Counter)
    sensitive: list[str] = field(default_factory=list)
    unread: Counter[str] = field(default_factory=Counter)  # parts, by cause
    is_observed: bool = False
    would_block: list[str] = field(default_factory=list)


@dataclass
class Telemetry:
    on_progress: Observer = unobserved  # is told the characters of each block that is done
    is_abandoned: Callable[[], bool] = bool  # whether the caller has hung up
    warnings: set[str] = field(default_factory=set)  # each "field: reason", in our own words
    floor_forced_by_mandate: bool = False
    floor_off_by_language: int | None = None  # the spans that the German floor would have added
    correlation_id: str | None = None
    is_late: bool = False  # its body has waited too long, so nothing of it is scanned
    seconds_in_backlog: float = 0  # before a busy worker accepted its connection
    team: str | None = None
    receipt: Receipt | None = None
    reported: Counter[str] = field(default_factory=Counter)  # by /analyze, for its caller to mask
    profile: str | None = None  # the one that was applied
    blocked: list[str] = field(default_factory=list)  # the types
    error: str | None = None  # its code
    upstream_error: tuple[str, str] | None = None  # the upstream's name, and the cause
    store_failed: bool = False
    unknown_tokens: int = 0  # in an answer
    characters: int = 0
    spans: Counter[str] = field(default_factory=Counter)  # by type
    unscanned: Counter[str] = field(default_factory=Counter)  # characters, by cause
    cache: Counter[str] = field(default_factory=Counter)  # "hit" and "miss"
