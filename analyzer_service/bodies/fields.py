"""One string or number of a body, and where it stands."""

from collections.abc import Callable
from typing import Literal, NamedTuple

Role = Literal["user", "system", "assistant", "tool"]
Path = tuple[str | int, ...]
FROM_OUTSIDE = ("user", "tool")

_ROLES: dict[str, Role] = {
    "system": "system",
    "developer": "system",
    "assistant": "assistant",
    "tool": "tool",
    "function": "tool",
}
_VAGUE_KEYS = {"number", "nummer", "nr", "no", "id", "value", "wert"}


class Place(NamedTuple):
    path: Path
    role: Role = "user"
    tool: str | None = None  # whose result this is; in any other role, whose arguments
    label: str = ""  # the key, where it says what the value is
    record: Path | None = None  # the fields of one record are read together
    is_key: bool = False
    is_escaped: bool = False  # it is meant to be JSON, but does not parse

    @property
    def pointer(self) -> str:
        return "".join("/" + str(step).replace("~", "~0").replace("/", "~1") for step in self.path)


class Field(NamedTuple):
    text: str
    place: Place


class Unread(NamedTuple):
    place: Place
    cause: str


Visit = Callable[[Field], str]  # gives the text that takes the field's place


def role_named(name: object) -> Role:
    """An unknown role gets no more trust than a user."""
    return _ROLES.get(name, "user") if isinstance(name, str) else "user"


def label_for(key: str, outer_label: str) -> str:
    """In `{"passport": {"number": …}}`, the inner key alone says nothing."""
    return f"{outer_label} {key}".strip()[-64:] if key.lower() in _VAGUE_KEYS else key[-64:]
