"""Generate text that is labelled by construction, from the grammars in templates/.

A grammar file has sections, `== name`, of one alternative a line. In a line, `<<a|b>>` is a
choice, `{name}` is a section or a slot of `Fillers`, and `¶`, `→` and `¦` are a line break, a
tab and a pipe.
"""

import random
import re
from collections.abc import Iterator
from pathlib import Path

from models.entities import LOCATION, ORGANIZATION
from models.training.examples import NOT_PERSONAL, OUTSIDE, Example, Part
from models.training.fillers import Fillers

TEMPLATES = Path(__file__).with_name("templates")
HARD_CASES = TEMPLATES / "hard-cases"  # what earlier models got wrong on held-out text
_CHOICE = re.compile(r"<<((?:(?!<<).)*?)>>")
_SLOT = re.compile(r"\{([A-Za-z_]+)\}")
_LAYOUT = str.maketrans("¶→¦", "\n\t|")
_MAY_BE_COMPANIES = {"product", "acronym"}
_ONE_ENTITY = {"institution": ORGANIZATION, "landmark": LOCATION}  # whatever names are in them


class Generator:
    def __init__(self, language: str, fillers: Fillers, rng: random.Random) -> None:
        self._sections: dict[str, list[str]] = {}
        for folder, name in ((TEMPLATES, "common"), (TEMPLATES, language), (HARD_CASES, language)):
            self._sections |= _read_grammar(folder / f"{name}.txt")
        self._fillers = fillers
        self._rng = rng

    def example(self) -> Example:
        return Example.of(self._expand("text"))

    def hard_case(self) -> Example:
        return Example.of(self._expand("hard_case"))

    def _expand(self, section: str) -> Iterator[Part]:
        line, choices = self._rng.choice(self._sections[section]), 1
        while choices:  # innermost first
            line, choices = _CHOICE.subn(lambda m: self._rng.choice(m[1].split("|")), line)
        label = NOT_PERSONAL if section in _MAY_BE_COMPANIES else OUTSIDE
        for index, item in enumerate(_SLOT.split(line)):
            if index % 2 == 0:
                yield Part(item.translate(_LAYOUT), label)
            elif item in _ONE_ENTITY:
                yield Part(Example.of(self._expand(item)).text, _ONE_ENTITY[item])
            elif item in self._sections:
                yield from self._expand(item)
            else:
                part = self._fillers.fill(item)
                yield part._replace(label=label) if part.label == OUTSIDE else part


def _read_grammar(path: Path) -> dict[str, list[str]]:
    source = path.read_text(encoding="utf-8")
    sections = (section.strip().split("\n") for section in re.split("(?m)^== ", source)[1:])
    return {title: lines for title, *lines in sections}
