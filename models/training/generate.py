"""Generate text that is labelled by construction, from the grammars in templates/.

A grammar file has sections, `== name`, of one alternative a line. In a line, `<<a|b>>` is a
choice, `{name}` is a section or a slot of `Fillers`, and `¶`, `→` and `¦` are a line break, a
tab and a pipe.
"""

import random
import re
from collections.abc import Iterator
from pathlib import Path

from models.training.examples import NOT_PERSONAL, OUTSIDE, Example, Part
from models.training.fillers import Fillers

TEMPLATES = Path(__file__).with_name("templates")
_CHOICE = re.compile(r"<<((?:(?!<<).)*?)>>")
_SLOT = re.compile(r"\{([A-Za-z_]+)\}")
_LAYOUT = str.maketrans("¶→¦", "\n\t|")
_MAY_BE_COMPANIES = {"product", "acronym"}


class Generator:
    def __init__(self, language: str, fillers: Fillers, rng: random.Random) -> None:
        self._sections = _read_grammar("common") | _read_grammar(language)
        self._fillers = fillers
        self._rng = rng

    def example(self) -> Example:
        return Example.of(self._expand("text"))

    def _expand(self, section: str) -> Iterator[Part]:
        line, choices = self._rng.choice(self._sections[section]), 1
        while choices:  # innermost first
            line, choices = _CHOICE.subn(lambda m: self._rng.choice(m[1].split("|")), line)
        label = NOT_PERSONAL if section in _MAY_BE_COMPANIES else OUTSIDE
        for index, item in enumerate(_SLOT.split(line)):
            if index % 2 == 0:
                yield Part(item.translate(_LAYOUT), label)
            elif item in self._sections:
                yield from self._expand(item)
            else:
                part = self._fillers.fill(item)
                yield part._replace(label=label) if part.label == OUTSIDE else part


def _read_grammar(name: str) -> dict[str, list[str]]:
    source = (TEMPLATES / f"{name}.txt").read_text(encoding="utf-8")
    sections = (section.strip().split("\n") for section in re.split("(?m)^== ", source)[1:])
    return {title: lines for title, *lines in sections}
