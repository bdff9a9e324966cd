"""The requests and replies of /v1/protect and /v1/restore."""

from collections.abc import Mapping
from typing import Annotated, Any, NotRequired

from typing_extensions import TypedDict

from analyzer_service.api.lenient import Lenient, MoreWords, Safest, Text
from analyzer_service.errors import bad_request
from analyzer_service.masking.content import V1Options, WithContent, WithVault
from analyzer_service.masking.restore import RestoreMode
from analyzer_service.settings import TokenStyle

MAX_OVERRIDES, MAX_OVERRIDE_BYTES = 64, 512


class ProtectOptions(V1Options):
    style: TokenStyle | None = None
    """`digest` gives `[PII-PERSON:3fa9c1:9b1d4f7a2c3e]`, `numbered` gives `<PERSON_1>`."""
    skip_system_messages: bool = False
    """Look for new values only in user turns and tool results."""
    mask: MoreWords = []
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


class RestoreOptions(Lenient):
    final: Annotated[bool, Safest(False)] = True
    """False while a stream goes on."""
    tool: Annotated[Text | None, Safest("")] = None
    """Says that `text` is the JSON arguments of a call to this tool."""
    restore: Annotated[RestoreMode, Safest("none")] = "allowlisted"
    """Which tools get real values."""
    receives_pii: dict[Text, bool | list[Text]] = {}
    """For each tool that may get real values, `true` or a list of types."""
    correlation_id: Text | None = None
    """Logged with the request."""


class RestoreRequest(RestoreOptions, WithVault):
    text: str | list[str] | None = None
    """Send this or `response`."""
    response: dict[str, Any] | None = None
    """A provider's whole response."""
    carry: str = ""
    """From the last reply of this stream."""


class RestoreSkipped(TypedDict):
    tool: str
    path: str
    type: str
    count: int


class Restored(TypedDict):
    text: NotRequired[str | list[str]]
    response: NotRequired[dict[str, Any]]
    carry: str
    unknown_tokens: int
    restore_skipped: list[RestoreSkipped]


def read_carry(body: Mapping[str, Any]) -> str:
    carry = body.get("carry")
    if not isinstance(carry, str | None):
        raise bad_request("carry must be a string")
    if (carry or body.get("final") is False) and not isinstance(body.get("text"), str):
        raise bad_request("A stream is restored as text, one string in each call")
    return carry or ""
