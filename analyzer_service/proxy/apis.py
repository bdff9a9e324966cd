"""The providers' APIs that the proxy serves, and the shape of their errors."""

from dataclasses import dataclass
from typing import Any

from analyzer_service.errors import ApiError
from analyzer_service.proxy.streams import ChatStream, MessagesStream, ResponsesStream, Stream

_ERROR_TYPES = {
    401: "authentication_error",
    403: "permission_error",
    404: "not_found_error",
    413: "request_too_large",
    429: "rate_limit_error",
    503: "overloaded_error",
    504: "timeout_error",
}
# With these, the provider has a part of the conversation that we do not see.
_HISTORY_FIELDS = ("previous_response_id", "conversation")


@dataclass(frozen=True)
class Api:
    method: str = "POST"
    stream: type[Stream] | None = None  # without one, the answer holds no text to restore


APIS = {
    "chat/completions": Api(stream=ChatStream),
    "completions": Api(stream=ChatStream),
    "responses": Api(stream=ResponsesStream),
    "embeddings": Api(),
    "messages": Api(stream=MessagesStream),
    "messages/count_tokens": Api(),
    "models": Api("GET"),
}


def api_at(method: str, path: str) -> Api:
    api = APIS.get(path.removeprefix("v1/"))
    if api is None or api.method != method:
        served = ", ".join(f"{one.method} /v1/{name}" for name, one in APIS.items())
        raise ApiError(404, "unsupported_path", f"The proxy serves only these paths: {served}")
    return api


def refuse_stored_history(body: dict[str, Any]) -> None:
    """Each call numbers its tokens anew, so those in a stored history would name other people."""
    items = body["input"] if isinstance(body.get("input"), list) else []
    fields = [name for name in _HISTORY_FIELDS if body.get(name)]
    if any(map(_is_a_reference, items)):
        fields.append("item_reference")
    if fields:
        message = f"{fields[0]} relies on history at the provider. Send the whole conversation"
        raise ApiError(400, "stored_history", message)
    if body.get("background"):
        message = "An answer in the background could not be restored. Leave out `background`"
        raise ApiError(400, "stored_history", message)


def _is_a_reference(item: Any) -> bool:
    """Its type may be left out."""
    is_only_an_id = isinstance(item, dict) and "id" in item and item.keys() <= {"id", "type"}
    return is_only_an_id and item.get("type") in ("item_reference", None)


def error_body(status: int, code: str, message: str) -> dict[str, Any]:
    """One body that OpenAI's and Anthropic's clients both read as their own."""
    kind = _ERROR_TYPES.get(status, "api_error" if status >= 500 else "invalid_request_error")
    error = {"type": kind, "message": f"pii-sidecar: {message}", "code": code, "param": None}
    return {"type": "error", "error": error}
