"""Python's own library as text without people in it."""

import ast
import random
import sysconfig
from pathlib import Path

from models.training.examples import NOT_PERSONAL, Example, Part

_LINES = 6


def code_examples(rng: random.Random) -> list[Example]:
    """Runs of lines, without the comments and docstrings in which authors are named."""
    examples = []
    for path in sorted(Path(sysconfig.get_path("stdlib")).glob("*.py")):
        tree = ast.parse(path.read_bytes())
        for node in ast.walk(tree):
            if isinstance(node, ast.Constant) and " " in str(node.value):
                node.value = rng.choice(("", "%s", "failed", "not found"))
        lines = ast.unparse(tree).split("\n")
        for start in range(0, len(lines), _LINES):
            text = "\n".join(lines[start : start + _LINES])[:400]
            examples.append(Example.of([Part(text, NOT_PERSONAL)]))
    return [example for example in examples if example.parts]
