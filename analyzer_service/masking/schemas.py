"""The requests and replies of /v1/protect and /v1/restore."""

from collections.abc import Mapping
from typing import Annotated, Any, NotRequired

from typing_extensions import TypedDict

from analyzer_service.api.lenient import MoreWords, Safest, Text
from analyzer_service.api.options import WithProfile
from analyzer_service.engine.profiles import ToolPolicy
from analyzer_service.errors import bad_request
from analyzer_service.masking.content import V1Options, WithContent, WithVault
from analyzer_service.settings import RestoreMode, TokenStyle

MAX_OVERRIDES, MAX_OVERRIDE_BYTES = 64, 512


class ProtectOptions(V1Options):
    style: TokenStyle | None = None
    """`digest`, `numbered`, `linked` or `keyed`. By default as the profile or the settings say."""
    skip_system_messages: bool = False
    """Look for new values only in user turns and tool results."""
    mask: MoreWords = []
    """Words or phrases to mask as well."""
    unmask: list[Text] = []
    """Values to leave as they are, in this call."""
    return_mapping: bool = False
    """Adds `mapping`."""
    return_decision_process: bool = False
    """Adds `decisions`."""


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


class ValueDecision(TypedDict):
    path: str
    entity_type: str
    start: int
    end: int
    masked: bool
    reason: str


class Protected(TypedDict):
    text: NotRequired[str | list[str]]
    request: NotRequired[dict[str, Any]]
    vault: str
    detected: dict[str, int]
    sensitive: list[str]
    foreign_tokens: int
    unscanned: list[Unscanned]
    mapping: NotRequired[list[MappedValue]]
    decisions: NotRequired[list[ValueDecision]]


def within_limits(name: str, values: list[str], warnings: set[str]) -> list[str]:
    fitting = [v for v in values if len(v.encode("utf-8", "replace")) <= MAX_OVERRIDE_BYTES]
    kept = fitting[:MAX_OVERRIDES]
    if len(kept) < len(values):
        warnings.add(f"{name}: too many or too long")
    return kept


class RestoreOptions(WithProfile):
    final: Annotated[bool, Safest(False)] = True
    """False while a stream goes on."""
    tool: Annotated[Text | None, Safest("")] = None
    """Says that `text` is the JSON arguments of a call to this tool."""
    restore: Annotated[RestoreMode | None, Safest("none")] = None
    """Which tools get real values. By default as the profile says, or else `allowlisted`."""
    receives_pii: dict[Text, bool | list[Text]] = {}
    """For each tool that may get real values, `true` or a list of types."""
    correlation_id: Text | None = None
    """Logged with the request."""

    def tool_policy(self, profiles: ToolPolicy, mandate: bool) -> ToolPolicy:
        """Under the operator's mandate, a request cannot widen what the profile has set."""
        if mandate and profiles.restore and self.restore != "none":
            return profiles
        receives_pii = {**profiles.receives_pii, **self.receives_pii}
        return ToolPolicy(self.restore or profiles.restore, receives_pii, profiles.never)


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
    repaired_tokens: int
    restore_skipped: list[RestoreSkipped]


def read_carry(body: Mapping[str, Any]) -> str:
    carry = body.get("carry")
    if not isinstance(carry, str | None):
        raise bad_request("carry must be a string")
    if (carry or body.get("final") is False) and not isinstance(body.get("text"), str):
        raise bad_request("A stream is restored as text, one string in each call")
    return carry or ""
