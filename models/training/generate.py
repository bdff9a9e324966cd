"""Generate text that is labelled by construction, from the grammars in templates/.

A grammar file has sections, `== name`, of one alternative a line. In a line, `<<a|b>>` is a
choice, `{name}` is a section or a slot of `Fillers`, and `¶`, `→` and `¦` are a line break, a
tab and a pipe.
"""

import random
import re
from collections.abc import Iterator
from pathlib import Path

from models.entities import ORGANIZATION, PERSON
from models.training.examples import (
    ABOUT_SOMEBODY,
    NAMELESS,
    NO_TOPICS,
    NOT_PERSONAL,
    NUMBER,
    OUTSIDE,
    Example,
    Part,
)
from models.training.fillers import Fillers

TEMPLATES = Path(__file__).with_name("templates")
_CHOICE = re.compile(r"<<((?:(?!<<).)*?)>>")
_SLOT = re.compile(r"\{([A-Za-z_]+)\}")
_LAYOUT = str.maketrans("¶→¦", "\n\t|")
_MAY_BE_COMPANIES = {"product", "acronym"}
# Sections that are one value, whatever is in them.
_ONE_VALUE = {
    "institution": ORGANIZATION,
    "landmark": "place",
    "code_value": NAMELESS,
    "row_number": NAMELESS,
    "phone": NUMBER,
    "birth_date": "born",
    "birthday": "born",
    "own_number": "id",
    "own_secret": "secret",
    "login": "user",
    "mailbox": "email",
    "home_town": "home",
    "destination": "place",
}
# Sections whose people may be public. Anywhere else, a name that nobody knows is private.
_MAY_BE_PUBLIC = {
    *("news", "report", "post", "remark", "mention", "titled", "stage_name", "biography"),
    *("credited", "affiliated", "visited", "reference", "minutes", "speaker", "record"),
}
_JUDGED_SHARE = 0.15  # of the texts, in which only the context says who is private


class Generator:
    def __init__(self, language: str, fillers: Fillers, rng: random.Random) -> None:
        self._sections: dict[str, list[str]] = {}
        for name in ("common", language):
            self._sections |= _read_grammar(TEMPLATES / f"{name}.txt")
        self._fillers = fillers
        self._rng = rng

    def example(self) -> Example:
        if self._rng.random() < _JUDGED_SHARE:
            example = Example.of(self._expand("judged"))
            return Example(example.parts, ABOUT_SOMEBODY if example.has("person") else NO_TOPICS)
        return Example.of(self._expand("text"))

    def _expand(self, section: str, may_be_public: bool = False) -> Iterator[Part]:
        may_be_public |= section in _MAY_BE_PUBLIC
        line, choices = self._rng.choice(self._sections[section]), 1
        while choices:  # innermost first
            line, choices = _CHOICE.subn(lambda m: self._rng.choice(m[1].split("|")), line)
        label = NOT_PERSONAL if section in _MAY_BE_COMPANIES else OUTSIDE
        for index, item in enumerate(_SLOT.split(line)):
            if index % 2 == 0:
                yield Part(item.translate(_LAYOUT), label)
            elif item in _ONE_VALUE:
                yield Part(Example.of(self._expand(item)).text, _ONE_VALUE[item])
            elif item in self._sections:
                yield from self._expand(item, may_be_public)
            else:
                text, filled = self._fillers.fill(item)
                if filled == PERSON and not may_be_public:
                    filled = "person"
                yield Part(text, label if filled == OUTSIDE else filled)


def _read_grammar(path: Path) -> dict[str, list[str]]:
    source = path.read_text(encoding="utf-8")
    sections = (section.strip().split("\n") for section in re.split("(?m)^== ", source)[1:])
    return {title: lines for title, *lines in sections}
