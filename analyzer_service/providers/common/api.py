"""What the proxy has to know of an API."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from analyzer_service.errors import ApiError
from analyzer_service.providers.common.fields import Node
from analyzer_service.providers.common.restoring import Restorer
from analyzer_service.providers.common.shapes import Shape
from analyzer_service.providers.common.stream import Stream

# A step of a path that a client chooses, such as a model's name. It cannot be `..` or an address.
NAME_IN_A_PATH = r"[A-Za-z\d][\w.:-]{0,199}(?:@\w{1,40})?"
VERTEX_PROJECT = rf"projects/{NAME_IN_A_PATH}/locations/{NAME_IN_A_PATH}/"
# With one of these before them, the paths of OpenAI are those of Azure.
OPENAI_PREFIX = rf"(?:v1/|openai/(?:v1/|deployments/{NAME_IN_A_PATH}/)?)?"

_ERROR_TYPES = {
    401: "authentication_error",
    403: "permission_error",
    404: "not_found_error",
    413: "request_too_large",
    429: "rate_limit_error",
    503: "overloaded_error",
    504: "timeout_error",
}


class Handle(NamedTuple):
    """What stands for a part of the conversation that only the provider can read."""

    text: str
    refusal: ApiError | None = None  # if the request cannot go on without its tokens
    is_an_item: bool = False  # of an answer, in a history that is otherwise whole
    is_sealed: bool = (
        True  # or else it may have been written elsewhere, and is masked like any text
    )


def _nothing(_: Any) -> tuple[()]:
    return ()


@dataclass(frozen=True)
class Endpoint:
    path: str  # a regex, perhaps with a group `model`
    request: Shape | None = None  # without one, the method is GET
    response: Shape | None = None  # without one, the answer holds no text to restore
    stream: type[Stream] | None = None
    with_note: Callable[[Node, str], Node] | None = None  # adds to the system prompt
    # The handles that a request sends back, and those that an answer or an event gives out
    handles_sent: Callable[[Node], Iterable[Handle]] = _nothing
    handles_given: Callable[[Node], Iterable[str]] = _nothing
    moved_back: Callable[[Node, Restorer], None] | None = None  # a masked request's citations
    is_for_search: bool = False  # an embedding, which has to match those of the documents
    documents: Callable[[Node], Iterable[str]] = _nothing  # of a request, in the order cited
    # For an endpoint that only streams: its stream if the query lacks these, which we then add
    stream_parameters: tuple[tuple[str, str], ...] = ()
    plain_stream: type[Stream] | None = None

    @property
    def method(self) -> str:
        return "POST" if self.request else "GET"


def error_body(error: ApiError) -> Node:
    """One body that OpenAI's and Anthropic's clients both read as their own."""
    otherwise = "api_error" if error.status >= 500 else "invalid_request_error"
    kind, message = _ERROR_TYPES.get(error.status, otherwise), f"pii-sidecar: {error}"
    details = {"type": kind, "message": message, "code": error.code, "param": None}
    return {"type": "error", "error": details}


@dataclass(frozen=True)
class Api:
    endpoints: Sequence[Endpoint] = ()
    error_body: Callable[[ApiError], Node] = error_body
    credentials: str = ""  # a regex for the headers that go out unread
    headers: str = ""  # and one for those that go out masked
    parameters: Sequence[str] = ()  # of the query
    # What /v1/protect and /v1/restore read besides the endpoints' bodies, such as single events
    more_requests: Sequence[Shape] = ()
    more_responses: Sequence[Shape] = ()


def appended(content: Any, note: str, part: Node) -> Any:
    """A system prompt, which is a string or a list of parts, with a note at its end."""
    if isinstance(content, list):
        return [*content, part | {"text": note}]
    return f"{content}\n\n{note}" if content else note


def with_system_note(messages: list[Any], note: str, part: Node) -> list[Any]:
    """In the last of the system messages at the start. Many models take no second one."""
    count = 0
    for one in messages:
        if not isinstance(one, dict) or one.get("role") not in ("system", "developer"):
            break
        count += 1
    for index in reversed(range(count)):
        if "content" in messages[index]:
            noted = messages[index] | {"content": appended(messages[index]["content"], note, part)}
            return [*messages[:index], noted, *messages[index + 1 :]]
    return [*messages[:count], {"role": "system", "content": note}, *messages[count:]]
