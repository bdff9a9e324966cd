"""The request and the reply of /v1/restore."""

from collections.abc import Mapping
from typing import Annotated, Any, NotRequired

from typing_extensions import TypedDict

from analyzer_service.errors import bad_request
from analyzer_service.masking.tool_policy import RestoreMode
from analyzer_service.wire.lenient import Lenient, Safest, Text
from analyzer_service.wire.v1 import WithVault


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
