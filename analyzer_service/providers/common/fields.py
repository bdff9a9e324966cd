"""One string or number of a body, and where it stands."""

import re
from collections.abc import Callable
from json.encoder import encode_basestring
from typing import Any, Literal, NamedTuple

Node = dict[str, Any]  # a JSON object
Role = Literal["user", "system", "assistant", "tool"]
Path = tuple[str | int, ...]
FROM_OUTSIDE = ("user", "tool")
UNKNOWN_TOOL = ""

_ROLES: dict[str, Role] = {
    "system": "system",
    "developer": "system",
    "assistant": "assistant",
    "model": "assistant",
    "tool": "tool",
    "function": "tool",
}
_LONGEST_STEP, _LONGEST_LABEL = 256, 64  # both are repeated for every value below a key
_CASE_CHANGE = re.compile(r"(?<=[a-z\d])(?=[A-Z])")
_SHORT_LINE = re.compile(r".{0,400}")


class Message(NamedTuple):
    """A chat message, an item of a Responses `input`, or a prompt that is only text."""

    path: Path
    role: Role


class Place(NamedTuple):
    """Where a field stands in a body, and what the objects around it say about it."""

    path: Path
    role: Role = "user"  # who wrote it: a tool's result may stand in a user's message
    tool: str | None = None  # whose result this is; in any other role, whose arguments
    message: Message | None = None  # settings and tool definitions belong to none
    label: str = ""  # the key, where it says what the value is
    record: Path | None = None  # the fields of one record are read together
    is_key: bool = False
    is_name: bool = False  # it may hold only letters, digits, `_` and `-`
    is_encoded: bool = False  # a file in base64, by what stands beside it
    is_hosted: bool = False  # in a call that runs at the provider, or in its result
    is_tag: bool = False  # a client's label for the request, in which random ids are nobody's
    is_verbatim: bool = False  # a grammar or a filter, which a token would break
    escapes: int = 0  # for JSON that is not parsed: how often a value in it has to be escaped
    is_unknown: bool = False  # no protocol says what it is for

    @property
    def recipient(self) -> str | None:
        """The tool that would get this field of a response. Any may get an unknown field."""
        if self.role == "tool":
            return None
        if self.tool is None and self.is_unknown and self.role != "system":
            return UNKNOWN_TOOL
        return self.tool

    @property
    def is_the_providers(self) -> bool:
        return self.role == "assistant" or self.is_hosted

    @property
    def is_in_a_users_message(self) -> bool:
        return self.message is not None and self.message.role == "user"

    @property
    def key(self) -> str:
        """The key above the value, or above the list that holds it."""
        return snake_case(next((step for step in reversed(self.path) if isinstance(step, str)), ""))

    def below(self, step: str | int, label: str | None = None) -> "Place":
        step = step if isinstance(step, int) else str(step)  # a duplicate key is a subclass
        label = self.label if label is None else label_for(label)
        return self._replace(path=(*self.path, step), label=label)

    def as_record(self) -> "Place":
        return self if self.record else self._replace(record=self.path)

    @property
    def pointer(self) -> str:
        steps = (str(step)[:_LONGEST_STEP] for step in self.path)
        return "".join("/" + step.replace("~", "~0").replace("/", "~1") for step in steps)


class Field(NamedTuple):
    """A string, a number or a key. In data, it knows the JSON around it, so as to be read there."""

    text: str
    place: Place
    syntax: str = ""  # the JSON between the last field and this one
    depth: int = 0  # how many strings it is inside

    @property
    def frame(self) -> tuple[str, str]:
        """What is read before and after the text if it stands alone, so that its key labels it."""
        label = self.place.label
        if self.place.is_key:
            return '"', '" : \n'
        if not label:
            return "", "\n\n" if self.place.record else ""
        return (
            (f'"{label}": "', '"\n')
            if _SHORT_LINE.fullmatch(self.text)
            else (f"{label}:\n", "\n\n")
        )


class Unread(NamedTuple):
    """A part of a body that is passed on without a scan or withheld, and reported."""

    place: Place
    cause: str


Visit = Callable[[Field], str]  # gives the text that takes the field's place


def role_named(name: object) -> Role:
    """An unknown role gets no more trust than a user."""
    return _ROLES.get(name, "user") if isinstance(name, str) else "user"


def string_at(node: Any, *keys: str) -> str:
    """The first of these fields that is a string, or else the empty string."""
    values = map(node.get, keys) if isinstance(node, dict) else ()
    return next((value for value in values if isinstance(value, str)), "")


def type_of(node: Any) -> str:
    return string_at(node, "type")[:_LONGEST_LABEL]


def objects_in(node: Any, key: str) -> list[Node]:
    """Those in the list at this key, if there is one."""
    items = node.get(key) if isinstance(node, dict) else None
    return [item for item in items if isinstance(item, dict)] if isinstance(items, list) else []


def snake_case(key: str) -> str:
    """Gemini and Bedrock write `toolUse` where the others write `tool_use`."""
    return _CASE_CHANGE.sub("_", key[:_LONGEST_LABEL]).lower()


def label_for(key: str) -> str:
    return key[-_LONGEST_LABEL:]


def as_name(text: str) -> str:
    """For a field that takes only letters, digits, `_` and `-`: `<PERSON_1>` is `PERSON_1`."""
    return "-".join(re.findall(r"[\w-]+", re.sub(r"[][<>]", "", text)))[:_LONGEST_LABEL]


def escaped(text: str, depth: int) -> str:
    """As it is written inside so many JSON strings."""
    for _ in range(depth):
        text = encode_basestring(text)[1:-1]
    return text
