"""The request of /v1/restore."""

from collections.abc import Mapping
from typing import Annotated, Any

from analyzer_service.errors import bad_request
from analyzer_service.masking.tool_policy import RestoreMode
from analyzer_service.wire.lenient import Lenient, Safest, Text


class RestoreOptions(Lenient):
    final: bool = True
    """False while a stream goes on."""
    tool: Annotated[Text | None, Safest("")] = None
    """Says that `text` is the JSON arguments of a call to this tool."""
    restore: Annotated[RestoreMode, Safest("none")] = "allowlisted"
    """Which tools get real values."""
    receives_pii: dict[Text, bool | list[Text]] = {}
    """For each tool that may get real values, `true` or a list of types."""
    correlation_id: Text | None = None
    """Logged with the request."""


def read_carry(body: Mapping[str, Any], is_final: bool) -> str:
    carry = body.get("carry")
    if not isinstance(carry, str | None):
        raise bad_request("carry must be a string")
    if (carry or not is_final) and not isinstance(body.get("text"), str):
        raise bad_request("A stream is restored as text, one string in each call")
    return carry or ""
