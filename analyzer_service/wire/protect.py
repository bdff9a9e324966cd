"""The request and the reply of /v1/protect."""

from typing import Any, NotRequired

from typing_extensions import TypedDict

from analyzer_service.settings import TokenStyle
from analyzer_service.wire.lenient import Text
from analyzer_service.wire.v1 import V1Options, WithContent, WithVault

MAX_OVERRIDES, MAX_OVERRIDE_BYTES = 64, 512


class ProtectOptions(V1Options):
    style: TokenStyle | None = None
    """`digest` gives `[PII-PERSON:3fa9c1:9b1d4f7a2c3e]`, `numbered` gives `<PERSON_1>`."""
    skip_system_messages: bool = False
    """Look for new values only in user turns and tool results."""
    mask: list[Text] = []
    """Words or phrases to mask as well."""
    unmask: list[Text] = []
    """Values to leave as they are, in this call."""
    return_mapping: bool = False
    """Adds `mapping`."""


class Source(TypedDict, total=False):
    role: str
    tool: str


class ProtectRequest(ProtectOptions, WithContent, WithVault):
    source: Source | None = None
    """Who wrote `text`. By default a user."""


class Unscanned(TypedDict):
    path: str
    cause: str


class MappedValue(TypedDict):
    token: str
    type: str
    value: str


class Protected(TypedDict):
    text: NotRequired[str | list[str]]
    request: NotRequired[dict[str, Any]]
    vault: str
    detected: dict[str, int]
    foreign_tokens: int
    unscanned: list[Unscanned]
    mapping: NotRequired[list[MappedValue]]


def within_limits(name: str, values: list[str], warnings: set[str]) -> list[str]:
    fitting = [v for v in values if len(v.encode("utf-8", "replace")) <= MAX_OVERRIDE_BYTES]
    kept = fitting[:MAX_OVERRIDES]
    if len(kept) < len(values):
        warnings.add(f"{name}: too many or too long")
    return kept
