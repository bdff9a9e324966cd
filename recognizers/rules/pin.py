"""PINs, one-time codes and recovery codes, beside their label. Not "pin 13" of a circuit."""

import re
from collections.abc import Iterator

from recognizers.block import Block
from recognizers.boundaries import END, NUMBER_END, NUMBER_START, START
from recognizers.rule import USUAL, LabelledForm, Place, Rule
from recognizers.vocabulary import any_of

_PIN = rf"{NUMBER_START}(?:\d{{4,8}}|\d{{3}}[ -]\d{{3}}|\d(?:[ -]\d){{3,5}}){NUMBER_END}"
_CODE = rf"{_PIN}|{START}(?=[A-Z-]{{0,6}}\d)[A-Z\d]{{1,5}}-?[A-Z\d]{{3,6}}{END}(?![./-]\d)"
_IS_YOUR = rf" (?i:{any_of('is your')}) (?:[\w-]{{1,24}} ){{0,2}}?"
_RECOVERY_CODE = (
    rf"{NUMBER_START}(?:[A-Z\d]{{4}}(?: [A-Z\d]{{4}}){{3,15}}|\d{{4,5}} \d{{4,5}}"
    rf"|(?=[\w-]{{0,24}}\d|[A-Z]{{4}})(?:[A-Za-z\d]{{4,8}}(?:-[A-Za-z\d]{{4,8}}){{1,7}}|[A-Z\d]{{16,64}})"
    rf"|(?!0x)(?=\w{{0,9}}\d)[A-Za-z\d]{{6,16}}){NUMBER_END}"
)
_BEFORE_THE_FIRST, _BETWEEN_CODES = 160, re.compile(r"[\W\d]{1,16}")


class _ListForm(LabelledForm):
    """The codes that follow a label, if need be after the rest of its sentence."""

    def find(self, block: Block) -> Iterator[tuple[Place, str]]:
        text = block.source.text
        for label in block.labels_about(self.topic):
            end, length = label.end, 0
            for code in self.compiled.finditer(text, end):
                is_next = (
                    _BETWEEN_CODES.fullmatch(text, end, code.start()) or len(code[0]) == length
                )
                if code.start() > end + _BEFORE_THE_FIRST or (length and not is_next):
                    break
                end, length = code.end(), len(code[0])
                yield code.span(), text[label.start : label.end].lower()


class Pin(Rule):
    NAME = "PinRecognizer"
    ENTITY = "PASSWORD"
    FORMS = (
        LabelledForm("PIN", _PIN, USUAL, topic="PASSWORD/pin"),
        LabelledForm("one-time code", _CODE, USUAL, topic="PASSWORD/code"),
        LabelledForm(
            "before a label", _CODE, USUAL, topic="PASSWORD/code", link=_IS_YOUR, precedes=True
        ),
        _ListForm("recovery codes", _RECOVERY_CODE, USUAL, topic="PASSWORD/recovery"),
    )
    SAMPLES = (
        "PIN «4821», die Geheimzahl meiner Karte ist «0937». «G-204817» is your login code.",
        "My backup codes:\n1. «4f9a2-c71e0»\n2. «b03d8-e5a96»",
        "pin 13, ping 1200, Pinsel 4000, spin 2000. Recovery codes expire after 30 days.",
    )
    reads_numbers = True
