"""One string or number of a body, and where it stands."""

import re
from collections.abc import Callable
from typing import Literal, NamedTuple

from recognizers.entity_types import LOCATION, PERSON
from recognizers.spans import Span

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
_SHORT_LINE = re.compile(r".{0,400}")
_PLAIN_KEY = re.compile(r"[a-z_][A-Za-z_]*\d?")
_TYPES_IN_CODE = {LOCATION, "DATE_TIME", "NRP"}
_NAMES_IN_CODE = {
    *("max", "min", "price", "page", "lat", "lon", "lng", "auth", "mark", "bill", "grant", "rank"),
    *("jan", "mar", "apr", "april", "may", "mai", "jun", "june", "juni", "juli", "august"),
}
_VAGUE_KEYS = {"number", "nummer", "nr", "no", "id", "value", "wert"}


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
    def pointer(self) -> str:
        steps = (str(step)[:_LONGEST_STEP] for step in self.path)
        return "".join("/" + step.replace("~", "~0").replace("/", "~1") for step in steps)


class Field(NamedTuple):
    """A string, a number or a key."""

    text: str
    place: Place

    @property
    def is_plain_key(self) -> bool:
        """Whether this is a key as programmers write them, such as `user_id` or `jana_roth`."""
        return self.place.is_key and bool(_PLAIN_KEY.fullmatch(self.text))

    @property
    def spellings(self) -> list[str]:
        """The text as it is read. The model finds a name in a plain key only with spaces."""
        is_joined = self.is_plain_key and "_" in self.text
        return [self.text, self.text.replace("_", " ")] if is_joined else [self.text]

    def can_hold(self, span: Span) -> bool:
        """In a plain key, `max_price` is no person, and `us` or `today` tells nothing of one."""
        if not self.is_plain_key or span.source.user_defined:
            return True
        words = set(self.text[span.start : span.end].split("_"))
        is_code = span.entity_type == PERSON and words <= _NAMES_IN_CODE
        return not is_code and span.entity_type not in _TYPES_IN_CODE

    @property
    def frame(self) -> tuple[str, str]:
        """What is read before and after the text, so that its key labels it."""
        label = self.place.label
        if self.is_plain_key:
            return '"', '" : \n'
        if not label:
            return "", "\n\n" if self.place.record else ""
        return (
            (f'"{label}": "', '"\n')
            if _SHORT_LINE.fullmatch(self.text)
            else (f"{label}:\n", "\n\n")
        )


class Unread(NamedTuple):
    """A part of a body that is passed on without a scan, and reported."""

    place: Place
    cause: str


Visit = Callable[[Field], str]  # gives the text that takes the field's place


def role_named(name: object) -> Role:
    """An unknown role gets no more trust than a user."""
    return _ROLES.get(name, "user") if isinstance(name, str) else "user"


def label_for(key: str, outer_label: str) -> str:
    """In `{"passport": {"number": …}}`, the inner key alone says nothing."""
    return (
        f"{outer_label} {key}".strip()[-_LONGEST_LABEL:]
        if key.lower() in _VAGUE_KEYS
        else key[-_LONGEST_LABEL:]
    )
