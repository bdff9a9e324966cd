"""Each rule alone finds what its samples mark, however the text around them was typed."""

import pytest

from recognizers.base import CLEARS_FLOOR
from recognizers.entity_types import ENTITY_TYPES
from recognizers.rules import RULES
from tests.helpers import MARKED, unmarked

BY_NAME = {name: make() for name, make in RULES.items()}
SAMPLES = [
    pytest.param(rule, sample, id=f"{name}-{number}")
    for name, rule in BY_NAME.items()
    for number, sample in enumerate(rule.SAMPLES)
]
FILLER = "und so weiter " * 40
VARIANTS = {
    "as it is": str,
    "no-break spaces": lambda text: text.replace(" ", "\u00a0"),
    "thin spaces": lambda text: text.replace(" ", "\u2009"),
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "in a long text": lambda text: f"{FILLER * 9}\n{text}\n\n{FILLER}",
}


def marked_by(rule, text):
    found = [result for result in rule.analyze(text, []) if result.score >= CLEARS_FLOOR]
    covered = {place for result in found for place in range(result.start, result.end)}
    return "".join(
        "«" * (place in covered and place - 1 not in covered)
        + sign
        + "»" * (place in covered and place + 1 not in covered)
        for place, sign in enumerate(text)
    )


@pytest.mark.parametrize("vary", VARIANTS.values(), ids=VARIANTS)
@pytest.mark.parametrize(("rule", "sample"), SAMPLES)
def test_sample(rule, sample, vary):
    assert marked_by(rule, unmarked(vary(sample))) == vary(sample)


@pytest.mark.parametrize("rule", BY_NAME.values(), ids=BY_NAME)
def test_a_rule_has_true_and_false_samples_and_a_declared_type(rule):
    assert {bool(MARKED.search(sample)) for sample in rule.SAMPLES} == {True, False}
    assert {*rule.supported_entities} <= ENTITY_TYPES.keys()
