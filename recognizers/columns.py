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
_NATIONAL_NUMBER = re.compile(r"0[2-9]\d{7,10}")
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


class JudgedTable(NamedTuple):
    verdicts: list[Verdict]
    fields: list[Labelled]  # the cells that have a header or are masked, in order
    hidden: list[tuple[int, int]]  # delimiters, labels and preserved numbers


def weight_of(meaning: Meaning, cell: str) -> int:
    """How surely a cell is a header."""
    is_whole = bool(meaning.topics) and LABELS.is_just_a_label(cell)
    return (
        bool(meaning.topics) + is_whole + (is_whole and not meaning.types.isdisjoint(GERMAN_TYPES))
    )


def judge(table: Table, naming: Naming, carried: Sequence[Verdict], strict: bool) -> JudgedTable:
    """A column that was masked in the table's earlier rows, by the `carried` verdicts, stays so."""
    row_labels = _row_labels(table, naming)
    headers = _headers(table, row_labels)
    meanings = [naming(header.value) for column in headers for header in column]
    about = topics_of(meanings).union(*(meaning.hints & _SUBJECTS for meaning in meanings))
    beside = topics_of([naming(label) for label in row_labels.values()]) if row_labels else about
    first_cells = {cell.row: cell for cell in next(filter(None, table.columns), [])}
    judged = JudgedTable([], [], [(place, place + 1) for place in table.delimiters])
    for index, (column, own) in enumerate(zip(table.columns, headers, strict=True)):
        cells = [cell for cell in column[:_SAMPLE] if cell.row not in row_labels]
        verdict, first_row = _verdict(own, cells, table, naming, about)
        if (
            len({*row_labels.values()}) > 1
            and column
            and column[0] is first_cells.get(column[0].row)
        ):
            verdict = Verdict(verdict.header)  # it holds the labels
        if table.is_continued and len(carried) == len(headers) and carried[index].masked_as:
            verdict, first_row = carried[index], 0
        judged.verdicts.append(verdict)
        meaning = naming(verdict.header)
        if len(headers) > 1:
            meaning = meaning.as_hints(_BY_VERDICT - {verdict.masked_as})
        for cell in (cell for cell in column if cell.start >= table.start):
            place, label = (cell.start, cell.start + len(cell.value)), row_labels.get(cell.row)
            if label and cell is not first_cells.get(cell.row):
                judged.fields.append(Labelled(*place, label, naming(label), beside=beside))
            elif cell.row < max(first_row, table.header_rows) and LABELS.is_just_a_label(
                cell.value
            ):
                judged.hidden.append(place)
            elif cell.row >= first_row and not label:
                is_kept = verdict.preserved and _is_kept(cell, strict or cell.row in table.ragged)
                masked_as = verdict.masked_as if is_a_value(cell.value) else None
                if is_kept:
                    judged.hidden.append(place)
                if masked_as or (verdict.header and not is_kept):
                    judged.fields.append(
                        Labelled(*place, verdict.header, meaning, masked_as, beside=about)
                    )
    judged.fields.sort(key=lambda field: field.start)
    return (
        judged if not table.is_doubtful or _is_proven(judged, naming) else JudgedTable([], [], [])
    )


def _row_labels(table: Table, naming: Naming) -> dict[int, str]:
    """A record that is laid on its side has a label and a value in each row."""
    filled = [column for column in table.columns if column]
    if len(filled) < 2 or not table.delimiters:
        return {}
    keys = {cell.row: cell.value for cell in filled[0][: _SAMPLE // 10]}
    pairs = [
        (cell.row, keys[cell.row], cell.value)
        for cell in filled[1][: _SAMPLE // 10]
        if not is_plain_number(keys.get(cell.row, "0")) and naming(keys[cell.row]).types
        if not (cell.row < table.header_rows and naming(cell.value).topics)
        if is_a_value(cell.value) and not re.search(r" \d", keys[cell.row])
    ]
    is_a_record = len({naming(key).topics for _, key, _ in pairs}) > 1 and not (
        naming(filled[0][0].value).types and any(naming(c[0].value).topics for c in filled[2:])
    )
    return {
        row: key
        for row, key, value in pairs
        if (is_a_record and not (row == 0 and len(filled) > 2 and table.header_rows))
        or (could_be_an_id(value) and (len(filled) == 2 or weight_of(naming(key), key) > 2))
    }


def _headers(table: Table, row_labels: dict[int, str]) -> list[list[Cell]]:
    """A lone first cell above other header rows is a title, unless it is just a label."""
    rows = {*range(min(table.header_rows, MOST_HEADER_ROWS))} - row_labels.keys()
    headers = [
        [cell for cell in column[: len(rows) + 1] if cell.row in rows] for column in table.columns
    ]
    full = {table.header_rows - 1, *(cell.row for column in headers[1:] for cell in column)}
    headers[0] = [
        cell for cell in headers[0] if cell.row in full or LABELS.is_just_a_label(cell.value)
    ]
    return headers


def _verdict(
    headers: list[Cell], column: list[Cell], table: Table, naming: Naming, about: frozenset[str]
) -> tuple[Verdict, int]:
    """With the first row to which it applies."""
    if len(table.columns) == 1:  # a list is judged value by value, as a record is
        return Verdict(headers[0].value), 1
    for header in headers:
        # Rows of words alone count as header rows, but under "Name" they are names.
        below = [cell.value for cell in column if cell.row > header.row]
        if masked_as := _type_under(header.value, naming(header.value), below, about):
            are_numbers = masked_as == "PERSONAL_ID" and _most(is_plain_number, below)
            return Verdict(header.value, masked_as, are_numbers), header.row + 1

    cells = [cell.value for cell in column if cell.row >= table.header_rows]
    named = [header.value for header in headers if naming(header.value).topics]
    verdict = Verdict(named[0] if named else headers[-1].value if headers else "")
    meanings = list(map(naming, named))
    if masked_as := _type_by_form(cells, bool(about & {PERSON, *_NAMES}) and not named):
        return verdict._replace(masked_as=masked_as), table.header_rows
    is_personal = any(m.types - _LIKE_AMOUNTS or labels.POSTCODE in m.topics for m in meanings)
    is_business = any(m.topics & {labels.AMOUNT, labels.BUSINESS} for m in meanings)
    is_enough = is_business or (len(cells) >= _FEWEST_CELLS and not _most(TAX_ID.fills, cells))
    is_scanned = is_personal or _are_mostly(is_card_number, cells)
    preserved = is_enough and not is_scanned and _most(is_plain_number, cells)
    return verdict._replace(preserved=preserved), table.header_rows


def _type_under(
    header: str, meaning: Meaning, cells: list[str], about: frozenset[str]
) -> str | None:
    """The type that the header names, if the cells and the other headers bear it out."""
    topics, is_of_people = meaning.topics, labels.PEOPLE in about or are_of_people(about)
    has_people = bool(about & {PERSON, labels.STREET, *_NAMES})
    if not topics or not cells or len(_DIGIT.findall(header)) > _MOST_DIGITS_IN_A_HEADER:
        return None
    for german in (name for name in GERMAN_TYPES if name in topics):
        is_sure = LABELS.is_just_a_label(header) and not meaning.is_vague  # as a Unix "uid" is
        if is_sure or any(could_be_an_id(cell) and not cell.islower() for cell in cells):
            return german
    cells = cells[: _SAMPLE // 10]
    holds = {
        PERSON: lambda: _most(_WORD.search, cells),
        **dict.fromkeys(_NAMES, lambda: _are_people(cells, about, is_of_people)),
        labels.STREET: lambda: (
            not _most(NO_STREET.search, cells)
            and not (meaning.is_vague and _most(is_plain_number, cells))
        ),
        labels.TOWN: lambda: (
            _most(_WORD.search, cells)
            and not _most(_REGION.search, cells)
            and (is_of_people or labels.REGIONS not in about)
        ),
        **dict.fromkeys((labels.POSTCODE, labels.HOUSE_NUMBER), lambda: has_people),
        labels.COORDINATE: lambda: bool(about & {PERSON, labels.STREET, labels.BIRTH, labels.ROLE}),
        labels.BIRTH: lambda: _most(_DIGIT.search, cells),
        "USERNAME": lambda: (
            _most(HANDLE.fullmatch, cells) and (is_of_people or not meaning.is_vague)
        ),
        "PASSWORD": lambda: True,
        "API_KEY": lambda: not all(map(is_plain_number, cells)),
        "PERSONAL_ID": lambda: not _type_by_form(cells, False),
    }
    return next((labels.type_of(t) for t, test in holds.items() if t in topics and test()), None)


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
    forms = [(kind.entity_type, kind.fills) for kind in GERMAN_IDS]
    phones = (_MOBILE_NUMBER, _NATIONAL_NUMBER)[: 1 + is_beside_names]
    checks = [*forms, *(("PHONE_NUMBER", phone.fullmatch) for phone in phones)]
    return next((name for name, is_valid in checks if _are_mostly(is_valid, cells)), None)


def _most(test: Callable[[str], object], cells: list[str]) -> bool:
    return 2 * sum(map(bool, map(test, cells))) >= len(cells) > 0


def _are_mostly(is_valid: Callable[[str], object], cells: list[str]) -> bool:
    valid = list(filter(is_valid, cells))
    return 2 * len(valid) > len(cells) and len(set(valid)) >= _FEWEST_CELLS


def _is_kept(cell: Cell, strict: bool) -> bool:
    is_an_id = (
        strict and len(cell.value) > 10 and (TAX_ID.fills(cell.value) or is_card_number(cell.value))
    )
    return not is_an_id and is_plain_number(cell.value)


def _is_proven(table: JudgedTable, naming: Naming) -> bool:
    """Lines of prose, addresses and dates also have a comma and a space at like places."""
    decided = [verdict for verdict in table.verdicts if verdict.masked_as or verdict.preserved]
    named = [v for v in table.verdicts if len(v.header.split()) <= 2 and naming(v.header).topics]
    return len(named) > 1 or 2 * len(decided) > len(table.verdicts) or bool({*named} & {*decided})
