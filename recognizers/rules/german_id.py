"""The rule for one of `recognizers.german_ids`."""

import re
from collections.abc import Iterator

from recognizers.block import Block
from recognizers.boundaries import END, START
from recognizers.entity_types import GERMAN_TYPES
from recognizers.german_ids import GERMAN_IDS, PASSPORT, TAX_ID, TAX_NUMBER, VAT_ID, GermanId
from recognizers.labels import BESIDE, NEAR
from recognizers.rule import PROVEN, USUAL, Check, ColumnForm, Form, LabelledForm, Rule, digits
from recognizers.rules.iban import Iban
from recognizers.spans import Rank, Span
from recognizers.text.clues import DIGITS

_LONGEST_VALUE = 50
_MOSTLY_DIGITS = r"(?=[A-Za-z]{0,2}\d)(?:\d*+[A-Za-z]){0,3}\d*+"
_NUMBER_RUN = re.compile(r"\d+(?:[.,]\d+)*")
_IN_A_LIST, _LIST_GOES_ON = re.compile(r"(?<=[^\s\d],)|(?<=\[)"), re.compile(r",[^\s\d]")
_UUID_START = re.compile(r"(?i:-[0-9a-f]{4}){3}-\Z")


def _forms(kind: GermanId) -> Iterator[Form]:
    def whole(regex: str) -> str:
        return f"{START}(?ai:{regex}){END}"

    def labelled(
        name: str, regex: str, score: float, check: Check, topic: str = "", link: str = NEAR
    ) -> Form:
        topic, rivals = topic or kind.entity_type, frozenset(GERMAN_TYPES)
        return LabelledForm(name, whole(regex), score, check, topic=topic, link=link, rivals=rivals)

    def is_mistyped(value: str, tolerance: int = 0) -> bool:
        length = len(value.upper().removeprefix("DE") if kind is VAT_ID else value)
        return abs(length - kind.length) <= tolerance and not (kind is TAX_ID and value[0] == "0")

    def is_no_tax_id(value: str) -> bool:
        return kind is not TAX_NUMBER or not TAX_ID.fills(value)  # people mix the two names up

    def is_first_valid(value: str) -> bool:
        earlier = GERMAN_IDS[: GERMAN_IDS.index(kind)]
        return kind.is_valid(value) and not any(other.fills(value) for other in earlier)

    yield Form("valid", whole(kind.unlabelled), PROVEN, is_first_valid)
    yield ColumnForm("column", r".*\d.*", PROVEN, topic=kind.entity_type)
    yield labelled("labelled and valid", kind.labelled, PROVEN, kind.fills)
    yield labelled("labelled", kind.labelled, USUAL, is_no_tax_id)
    if kind.length:  # a wrong character; or, right after the label, one too few or too many
        yield labelled("mistyped", _MOSTLY_DIGITS, USUAL, is_mistyped)
        yield labelled(
            "miscounted", _MOSTLY_DIGITS, USUAL, lambda v: is_mistyped(v, 1), link=BESIDE
        )
    if kind is PASSPORT:  # after an English label, any other letter is another country's
        yield labelled("a passport", f"(?=[CFGHJK]){kind.labelled}", USUAL, bool, "PASSPORT")


class GermanIdRecognizer(Rule):
    # Every value holds seven digits, or a digit among eight letters and digits.
    CLUE = r"\d(?:(?:[ ./-]{0,3}\d){6}|(?=\w{4})|(?<=\w{5}))"
    STEMS = DIGITS
    COLUMN_SCORE = PROVEN
    rank = Rank.CHECKSUM

    def __init__(self, kind: GermanId, supported_language: str = "en") -> None:
        self.NAME, self.ENTITY, self.SAMPLES = kind.recognizer_name, kind.entity_type, kind.samples
        self.FORMS = tuple(_forms(kind))
        super().__init__(supported_language)

    def find(self, block: Block) -> Iterator[Span]:
        for span in super().find(block):
            is_a_cell = span.reason.pattern_name == "column"
            if is_a_cell or not (_is_in_a_number(block.text, span) or _is_in_an_iban(block, span)):
                yield span


def _is_in_an_iban(block: Block, span: Span) -> bool:
    window = max(0, span.start - Iban.REACH), span.end + Iban.REACH
    ibans = Iban.FORMS[0].spans(block.text, *window)
    return any(start <= span.start and span.end <= end for start, end in ibans)


def _is_in_a_number(text: str, span: Span) -> bool:
    """In a phone number, a UUID or a decimal number. A list of numbers is none of these."""
    start, end = span.start, span.end
    left, right = max(0, start - _LONGEST_VALUE), end + _LONGEST_VALUE
    if _UUID_START.search(text, left, start) and end - start == 12:
        return True
    if text[start - 1 : start] == "+" and text[start].isdigit():
        return True
    if any(map(str.isalpha, text[start:end])):
        return False
    for run in _NUMBER_RUN.finditer(text, left, right):
        before = text[run.start() : start] if run.start() < start < run.end() else ""
        after = text[end : run.end()] if run.start() < end < run.end() else ""
        is_from_pandas = span.label and after == ".0"
        if before.endswith(".") or (after.startswith(".") and not is_from_pandas):
            return True
        is_listed = _IN_A_LIST.match(text, run.start()) or _LIST_GOES_ON.match(text, run.end())
        is_as_long = len((before + after).strip(",")) == len(digits(text[start:end]))
        if (before + after).count(",") == 1 and not is_listed and not is_as_long:
            return True
    return False
