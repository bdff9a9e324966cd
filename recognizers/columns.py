"""Decide for each column: mask every cell, keep its numbers from all recognizers, or scan it."""

import re
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from recognizers import labels, lists
from recognizers.entity_types import GERMAN_TYPES, LOCATION, PERSON
from recognizers.fields import Labelled, Naming, are_of_people, is_a_value, topics_of
from recognizers.german_ids import GERMAN_IDS, TAX_ID
from recognizers.labels import LABELS, Meaning
from recognizers.structure.cells import could_be_an_id, is_plain_number
from recognizers.structure.tables import MOST_HEADER_ROWS, Cell, Table
from recognizers.text.shapes import COMPANY, HANDLE, NO_STREET, is_card_number
from recognizers.vocabulary import any_of

_FEWEST_CELLS, _SAMPLE = 3, 2000  # from which the cells alone decide, and that are looked at
_MOST_DIGITS_IN_A_HEADER = 8  # those of a date. "Steuer-ID: 86095742719" brings its own value.
_MOBILE_NUMBER = re.compile(r"(?:0|(?:00)?49)1[5-7]\d{8,9}")
_NATIONAL_NUMBER = re.compile(rf"{_MOBILE_NUMBER.pattern}|0[2-9]\d{{7,10}}")
_IP_ADDRESS = re.compile(r"\d{1,3}(?:\.(?:1\d\d|2[0-4]\d|25[0-5])){3}")  # or billions, in German
_WORD, _DIGIT = re.compile(r"[^\W\d_]{2,}"), re.compile(r"\d")
_NAME = re.compile(r"(?:[^\W\d_]{1,30}+(?:[ ,.'’/&-]{1,3}|$)){1,8}")
_REGION = re.compile(rf"(?i:{any_of('regions')}e?)\b")
_NAMES = {labels.NAME, labels.NAME_PART, labels.ROLE}
_SUBJECTS = {labels.PEOPLE, labels.THINGS, labels.REGIONS}
# Numbers under these headers are kept, unless the column is masked.
_LIKE_AMOUNTS = {PERSON, LOCATION, "USERNAME", "PERSONAL_ID", "API_KEY", "DE_VAT_ID"}
_BY_VERDICT = {PERSON, LOCATION, "USERNAME", "API_KEY", "DE_VAT_ID"}  # a header alone is no proof


class Verdict(NamedTuple):
    header: str = ""
    masked_as: str | None = None
    preserved: bool = False


def weight_of(meaning: Meaning, cell: str) -> int:
    """How surely a cell is a header."""
    if not meaning.topics or not LABELS.is_just_a_label(cell):
        return bool(meaning.topics)
    return 2 if meaning.types.isdisjoint(GERMAN_TYPES) else 3


class JudgedTable:
    """A column that was masked in the table's earlier rows, by the `carried` verdicts, stays so."""

    def __init__(self, table: Table, naming: Naming, carried: Sequence[Verdict], strict: bool):
        self._table, self._naming, self._is_strict = table, naming, strict
        self._row_labels = _row_labels(table, naming)
        headers = _headers(table, self._row_labels)
        labelling = [*(cell for column in headers for cell in column), *self._row_labels.values()]
        meanings = [naming(cell.value) for cell in labelling]
        self._about = topics_of(meanings).union(*(one.hints & _SUBJECTS for one in meanings))

        self.verdicts: list[Verdict] = []
        self.fields: list[Labelled] = []  # the cells that have a header or are masked, in order
        self.hidden = [(place, place + 1) for place in table.delimiters]  # and labels and amounts
        goes_on = table.is_continued and len(carried) == len(headers)
        for index, column in enumerate(table.columns):
            is_decided = goes_on and carried[index].masked_as
            verdict, row = (
                (carried[index], 0) if is_decided else self._judge(headers[index], column)
            )
            self.verdicts.append(verdict)
            self._read(column, verdict, row)
        self.fields.sort(key=lambda field: field.start)

    def is_proven(self) -> bool:
        """Lines of prose, addresses and dates also have a comma and a space at like places."""
        decided = [one for one in self.verdicts if one.masked_as or one.preserved]
        short = (one for one in self.verdicts if len(one.header.split()) <= 2)
        named = [one for one in short if self._naming(one.header).topics]
        is_clear = len(named) > 1 or 2 * len(decided) > len(self.verdicts) or {*named} & {*decided}
        return bool(is_clear) or not self._table.is_doubtful

    def _judge(self, headers: list[Cell], column: list[Cell]) -> tuple[Verdict, int]:
        """The verdict, and the first row to which it applies."""
        first_row, sample = self._table.header_rows, column[:_SAMPLE]
        if len(self._table.columns) == 1:  # a list is judged value by value, as a record is
            return Verdict(headers[0].value), first_row
        holds_labels = sum(cell is self._row_labels.get(cell.row) for cell in sample) > 1
        sample = [cell for cell in sample if cell.row not in self._row_labels and not holds_labels]
        for header in headers:
            # Rows of words alone count as header rows, but under "Name" they are names.
            below = [cell.value for cell in sample if cell.row > header.row]
            if masked_as := self._type_under(header.value, below):
                are_numbers = masked_as == "PERSONAL_ID" and _most(is_plain_number, below)
                return Verdict(header.value, masked_as, are_numbers), header.row + 1

        cells = [cell.value for cell in sample if cell.row >= first_row]
        named = [header.value for header in headers if self._naming(header.value).topics]
        title = named[0] if named else headers[-1].value if headers else ""
        is_open = all(self._naming(header).topics <= _NAMES for header in named)  # as "contact" is
        if masked_as := _type_by_form(cells, is_open and bool(self._about & {PERSON, *_NAMES})):
            return Verdict(title, masked_as), first_row
        return Verdict(title, None, _are_amounts(cells, [*map(self._naming, named)])), first_row

    def _type_under(self, header: str, cells: list[str]) -> str | None:
        """The type that the header names, if the cells and the other headers bear it out."""
        meaning = self._naming(header)
        if not cells or len(_DIGIT.findall(header)) > _MOST_DIGITS_IN_A_HEADER:
            return None
        for german in (name for name in GERMAN_TYPES if name in meaning.topics):
            is_sure = LABELS.is_just_a_label(header) and not meaning.is_vague  # as "uid" is
            if is_sure or any(could_be_an_id(cell) and not cell.islower() for cell in cells):
                return german
        topics = (t for t in sorted(meaning.topics) if _holds(t, meaning, cells[:200], self._about))
        return next(map(labels.type_of, topics), None)

    def _read(self, column: list[Cell], verdict: Verdict, first_row: int) -> None:
        table, about = self._table, self._about
        unproven = _BY_VERDICT - {verdict.masked_as} if len(table.columns) > 1 else {labels.THING}
        meaning = self._naming(verdict.header).as_hints(unproven)
        for cell in (cell for cell in column if cell.start >= table.start):
            place, label = (
                (cell.start, cell.start + len(cell.value)),
                self._row_labels.get(cell.row),
            )
            is_above = cell.row < max(first_row, table.header_rows)
            if label and cell is not label:
                own = self._naming(label.value)
                self.fields.append(Labelled(*place, label.value, own, beside=about))
            elif (is_above or label) and LABELS.is_just_a_label(cell.value):
                self.hidden.append(place)
            elif cell.row >= first_row and not label:
                is_strict = self._is_strict or cell.row in table.ragged
                if is_kept := verdict.preserved and _is_kept(cell.value, is_strict):
                    self.hidden.append(place)
                masked_as = verdict.masked_as if is_a_value(cell.value) else None
                if masked_as or (verdict.header and not is_kept):
                    self.fields.append(Labelled(*place, verdict.header, meaning, masked_as, about))


def _row_labels(table: Table, naming: Naming) -> dict[int, Cell]:
    """A record that is laid on its side has a label and a value in each row, and no header."""
    keys, *others = [column for column in table.columns if column] or [[]]
    headers = (cell for column in others for cell in column[:1] if cell.row < table.header_rows)
    if not others or not table.delimiters or any(naming(cell.value).types for cell in headers):
        return {}
    values = {cell.row: cell.value for cell in others[0][:_SAMPLE] if is_a_value(cell.value)}
    keys = [key for key in keys[:200] if key.row in values and not re.search(r"^\d| \d", key.value)]
    keys = [key for key in keys if naming(key.value).types]
    keys = [
        key for key in keys if key.row >= table.header_rows or not naming(values[key.row]).topics
    ]
    if len({naming(key.value).topics for key in keys}) < 2:
        sure = (k for k in keys if len(others) == 1 or weight_of(naming(k.value), k.value) > 2)
        keys = [
            key
            for key in sure
            if could_be_an_id(values[key.row]) or (key.row > 1 and len(others) == 1)
        ]
    return {key.row: key for key in keys}


def _headers(table: Table, row_labels: dict[int, Cell]) -> list[list[Cell]]:
    """A lone first cell above other header rows is a title, unless it is just a label."""
    count = min(table.header_rows, MOST_HEADER_ROWS)
    rows = {*range(count)} - row_labels.keys()
    first, *others = ([c for c in column[:count] if c.row in rows] for column in table.columns)
    full = {table.header_rows - 1, *(cell.row for column in others for cell in column)}
    return [[c for c in first if c.row in full or LABELS.is_just_a_label(c.value)], *others]


def _holds(topic: str, meaning: Meaning, cells: list[str], about: frozenset[str]) -> bool:
    is_of_people = labels.PEOPLE in about or are_of_people(about)
    match topic:
        case "PERSON":
            return _most(_WORD.search, cells)
        case labels.NAME | labels.NAME_PART | labels.ROLE:
            return _are_people(cells, about, is_of_people)
        case labels.STREET:
            # A vague header may be a hotel's ADR, or the type `str`.
            is_likely = (is_of_people or _most(_DIGIT.search, cells)) and _most(_WORD.search, cells)
            return (is_likely or not meaning.is_vague) and not _most(NO_STREET.search, cells)
        case labels.TOWN if is_of_people or labels.REGIONS not in about:
            return _most(_WORD.search, cells) and not _most(_REGION.search, cells)
        case labels.POSTCODE | labels.HOUSE_NUMBER:
            return bool(about & {PERSON, labels.STREET, *_NAMES})
        case labels.COORDINATE:
            return bool(about & {PERSON, labels.STREET, labels.BIRTH, labels.ROLE})
        case labels.BIRTH:
            return _most(_DIGIT.search, cells)
        case "USERNAME":
            return _most(HANDLE.fullmatch, cells) and (is_of_people or not meaning.is_vague)
        case "API_KEY":
            return "PASSWORD" not in meaning.topics and not all(map(is_plain_number, cells))
    return topic == "PASSWORD" or (topic == "PERSONAL_ID" and not _type_by_form(cells, False))


def _are_amounts(cells: list[str], meanings: list[Meaning]) -> bool:
    is_personal = any(m.types - _LIKE_AMOUNTS or labels.POSTCODE in m.topics for m in meanings)
    is_business = any(m.topics & {labels.AMOUNT, labels.BUSINESS} for m in meanings)
    is_enough = is_business or (len(cells) >= _FEWEST_CELLS and not _most(TAX_ID.fills, cells))
    is_scanned = is_personal or any(
        _are_mostly(is_valid, cells) or (len(cells) > 1 and all(map(is_valid, cells)))
        for is_valid in (is_card_number, _IP_ADDRESS.fullmatch)
    )
    return is_enough and not is_scanned and _most(is_plain_number, cells)


def _are_people(cells: list[str], about: frozenset[str], is_of_people: bool) -> bool:
    """In doubt they are. Names of rare origin are on no list, so a list alone never says no."""
    if not _most(_NAME.fullmatch, cells) or _most(COMPANY.search, cells):
        return False
    words = [_WORD.findall(cell) or [cell] for cell in cells]

    def share(word_list: lists.WordList, test: Callable[[Iterable[bool]], bool]) -> float:
        return sum(test(word in word_list for word in of_cell) for of_cell in words) / len(cells)

    if share(lists.COMMON_GIVEN_NAMES, any) >= 0.4 or share(lists.COMMON_SURNAMES, all) >= 0.75:
        return True
    is_about_else = about & {labels.THING, labels.THINGS, labels.REGIONS}
    return is_of_people or (not is_about_else and share(lists.TOWNS, all) < 0.75)


def _type_by_form(cells: list[str], is_beside_names: bool) -> str | None:
    if not _most(lambda cell: 9 <= len(cell) <= 20, cells):
        return None
    if german := next((kind for kind in GERMAN_IDS if _are_mostly(kind.fills, cells)), None):
        return german.entity_type
    phones = _NATIONAL_NUMBER if is_beside_names else _MOBILE_NUMBER
    return "PHONE_NUMBER" if _are_mostly(phones.fullmatch, cells) else None


def _most(test: Callable[[str], object], cells: list[str]) -> bool:
    return 2 * sum(map(bool, map(test, cells))) >= len(cells) > 0


def _are_mostly(is_valid: Callable[[str], object], cells: list[str]) -> bool:
    valid = list(filter(is_valid, cells))
    return 2 * len(valid) > len(cells) and len(set(valid)) >= _FEWEST_CELLS


def _is_kept(cell: str, is_strict: bool) -> bool:
    is_an_id = is_strict and len(cell) > 10 and (TAX_ID.fills(cell) or is_card_number(cell))
    return not is_an_id and is_plain_number(cell)
