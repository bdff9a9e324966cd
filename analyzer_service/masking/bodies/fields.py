"""One string or number of a body, and where it stands."""

import re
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
_LONGEST_STEP, _LONGEST_LABEL = 256, 64  # both are repeated for every value below a key
_SHORT_LINE = re.compile(r".{0,400}")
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
        steps = (str(step)[:_LONGEST_STEP] for step in self.path)
        return "".join("/" + step.replace("~", "~0").replace("/", "~1") for step in steps)


class Field(NamedTuple):
    text: str
    place: Place

    @property
    def frame(self) -> tuple[str, str]:
        """What is read before and after the text, so that its key labels it."""
        label = self.place.label
        if not label:
            return "", "\n\n" if self.place.record else ""
        return (
            (f'"{label}": "', '"\n')
            if _SHORT_LINE.fullmatch(self.text)
            else (f"{label}:\n", "\n\n")
        )


class Unread(NamedTuple):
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
