"""Source code with its comments, as text without people: Python's own library, and PyTorch."""

import random
import re
import sysconfig
from pathlib import Path

import torch

from models.lexicon import Lexicon, Listed
from models.training.examples import NO_TOPICS, NOT_PERSONAL, Example, Part

_LINES, _LONGEST = 6, 400
_FILES = 400  # of each kind
_CREDIT = re.compile(r"(?i)author|copyright|thanks|contributed|et al|\w@\w|https?:|\bby [A-Z]")
_TWO_CAPITALISED = re.compile(r"\b([A-Z][a-z]+)(?= [A-Z])")
_TESTS = {"test", "tests", "testing", "idle_test", "site-packages", "encodings"}


def code_examples(lexicon: Lexicon, rng: random.Random) -> list[Example]:
    """Runs of lines, except those that may credit someone."""
    stdlib, pytorch = Path(sysconfig.get_path("stdlib")), Path(torch.__file__).parent
    examples = []
    for root, pattern in ((stdlib, "*.py"), (pytorch, "*.py"), (pytorch, "*.h")):
        paths = sorted(
            p for p in root.rglob(pattern) if _TESTS.isdisjoint(p.relative_to(root).parts)
        )
        for path in rng.sample(paths, min(_FILES, len(paths))):
            lines = path.read_text(encoding="utf-8", errors="replace").split("\n")[:600]
            for start in range(0, len(lines), _LINES):
                text = re.sub(" {3,}", "  ", "\n".join(lines[start : start + _LINES]))[:_LONGEST]
                if text.strip() and not _may_name_someone(text, lexicon):
                    examples.append(Example.of([Part(text, NOT_PERSONAL)], NO_TOPICS))
    return examples


def _may_name_someone(text: str, lexicon: Lexicon) -> bool:
    first_words = _TWO_CAPITALISED.findall(text)
    is_name = first_words and (lexicon.look_up(first_words) & Listed.COMMON_GIVEN_NAME).any()
    return bool(is_name or _CREDIT.search(text))
