"""Decide for each column: mask every cell, keep its numbers from all recognizers, or scan it."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from recognizers.formats.cards import is_card_number
from recognizers.german_ids import GERMAN_IDS, labelled_by
from recognizers.german_ids.tax_id import TAX_ID
from recognizers.tables import names
from recognizers.tables.cells import could_be_an_id, is_plain_number
from recognizers.tables.headers import (
    Topic,
    id_label_in,
    is_id_label,
    is_personal,
    secret_named_by,
    topic_of,
)
from recognizers.tables.layout import Table
from recognizers.tables.rows import Row, cell, has_content, values, width

_FEWEST_CELLS = 3  # from which the cells alone decide
MOST_HEADER_ROWS = 20
_MOST_DIGITS_IN_A_HEADER = 8  # those of a date
_SCANNED_TOPICS = {Topic.PERSONAL, Topic.POSTCODE, Topic.BIRTH}
_MOBILE_NUMBER = re.compile(r"(?:0|(?:00)?49)1[5-7]\d{8,9}")
_NATIONAL_NUMBER = re.compile(r"0[2-9]\d{7,10}")


class Verdict(NamedTuple):
    header: str = ""
    masked_as: str | None = None
    preserved: bool = False


UNDECIDED = Verdict()


@dataclass(frozen=True)
class Column:
    text: str
    index: int
    rows: Sequence[Row]
    verdict: Verdict = UNDECIDED

    def cells(self) -> Iterator[tuple[Row, int, str]]:
        """Those with content: the row, where the value starts, and the value."""
        for row in self.rows:
            if self.index < width(row):
                start, value = cell(self.text, row, self.index)
                if has_content(value):
                    yield row, start, value

    def values(self) -> list[str]:
        return [value for _, _, value in self.cells()]


@dataclass(frozen=True)
class JudgedTable:
    layout: Table
    columns: list[Column]
    labelled_cells: dict[int, Column]  # columns of one cell, by the start of their row

    @property
    def verdicts(self) -> list[Verdict]:
        return [column.verdict for column in self.columns]

    @property
    def visible_verdicts(self) -> list[Verdict]:
        """Without the empty columns that Markdown's outer bars or a final delimiter leave."""
        return [
            column.verdict
            for column in self.columns
            if 0 < column.index < len(self.columns) - 1
            or has_content(column.verdict.header)
            or any(column.cells())
        ]

    def column_at(self, row: Row, index: int) -> Column | None:
        if labelled := self.labelled_cells.get(row[0]):
            return labelled if index == labelled.index else None
        return self.columns[index] if index < len(self.columns) else None


def judge(whole: Table, carried: Sequence[Verdict] = ()) -> JudgedTable:
    """A column that was masked in the table's earlier rows, by the `carried` verdicts, stays so."""
    table, text = whole, whole.text
    labelled = {column.rows[0][0]: column for column in _labelled_rows(table)}
    if labelled:
        table = Table(text, table.delimiter, [row for row in table.rows if row[0] not in labelled])
    count = table.header_count if table.rows else 0
    header_rows = _without_titles([values(text, r) for r in table.rows[:count][:MOST_HEADER_ROWS]])
    all_headers = [header for row in header_rows for header in row if header]

    columns = []
    for index in range(table.width):
        if index < len(carried) and carried[index].masked_as:
            columns.append(Column(text, index, table.rows, carried[index]))
            continue
        headers = [row[index] if index < len(row) else "" for row in header_rows]
        columns.append(_judged(table, index, headers, count, all_headers))
    return JudgedTable(whole, columns, labelled)


def _judged(
    table: Table, index: int, headers: list[str], header_count: int, all_headers: list[str]
) -> Column:
    topics = [topic_of(header) if header else None for header in headers]
    for position, (header, topic) in enumerate(zip(headers, topics, strict=True)):
        # Rows of words alone count as header rows, but under "Name" they are names.
        below = table.rows[position + 1 :]
        sample = islice(Column(table.text, index, below).cells(), names.SAMPLE if topic else 0)
        cells = [value for _, _, value in sample]
        if cells and (masked_as := names.entity_type_of(header, cells, all_headers)):
            return Column(table.text, index, below, Verdict(header, masked_as))
    rows = table.rows[header_count:]
    cells = Column(table.text, index, rows).values()
    is_of_people = any(topic_of(header) in (Topic.PERSON, Topic.NAME) for header in all_headers)
    verdict = _verdict([header for header in headers if header], topics, cells, is_of_people)
    return Column(table.text, index, rows, verdict)


def _verdict(
    headers: list[str], topics: list[Topic | None], cells: list[str], is_of_people: bool = False
) -> Verdict:
    for header in reversed(headers):
        if (label := id_label_in(header)) and _heads_ids(header, cells):
            return Verdict(header, labelled_by(label).entity_type)
        if (secret := secret_named_by(header)) and not all(map(is_plain_number, cells)):
            return Verdict(header, secret)

    header = next((h for h in headers if topic_of(h)), headers[-1] if headers else "")
    if masked_as := _commonest_id(cells):
        return Verdict(header, masked_as)
    mostly_numbers = 2 * sum(map(is_plain_number, cells)) > len(cells)
    if Topic.PERSONAL_ID in topics:  # the other rules still see none of its numbers
        return Verdict(header, "PERSONAL_ID", preserved=mostly_numbers)
    if _are_mostly(is_card_number, cells):
        return Verdict(header)
    if _are_mostly(_MOBILE_NUMBER.fullmatch, cells) or (
        is_of_people and not any(topics) and _are_mostly(_NATIONAL_NUMBER.fullmatch, cells)
    ):
        return Verdict(header, "PHONE_NUMBER")
    if not _SCANNED_TOPICS.isdisjoint(topics) or any(map(is_personal, headers)):
        return Verdict(header)
    enough = Topic.BUSINESS in topics or (len(cells) >= _FEWEST_CELLS and not _are_tax_ids(cells))
    return Verdict(header, preserved=mostly_numbers and enough)


def _heads_ids(header: str, cells: list[str]) -> bool:
    """Not "Steuer-ID: 86095742719", which brings its own value, nor a Unix "uid"."""
    if sum(map(str.isdigit, header)) > _MOST_DIGITS_IN_A_HEADER:
        return False
    return (is_id_label(header) and header.lower() != "uid") or any(map(could_be_an_id, cells))


def _are_mostly(is_valid: Callable[[str], object], cells: list[str]) -> bool:
    valid = list(filter(is_valid, cells))
    return 2 * len(valid) > len(cells) and len(set(valid)) >= _FEWEST_CELLS


def _commonest_id(cells: list[str]) -> str | None:
    candidates = [value for value in cells if 10 <= len(value) <= 20]
    for kind in GERMAN_IDS if 2 * len(candidates) > len(cells) else ():
        if _are_mostly(kind.fills, cells):
            return kind.entity_type
    return None


def _are_tax_ids(cells: list[str]) -> bool:
    return 2 * sum(len(value) >= 11 and TAX_ID.fills(value) for value in cells) > len(cells)


def _without_titles(header_rows: list[list[str]]) -> list[list[str]]:
    """A lone first cell above other header rows is a title, unless it is just a label."""
    return [
        [] if not any(row[1:]) and row is not header_rows[-1] and not is_id_label(row[0]) else row
        for row in header_rows
    ]


def _labelled_rows(table: Table) -> Iterator[Column]:
    """A record laid on its side, a label and a value in each row, has columns of one cell."""
    text = table.text
    key = int(table.delimiter == "|" and not values(text, table.rows[0])[0])
    if table.width != 2 + 2 * key:
        return
    rows = [row for row in table.rows[: names.SAMPLE] if width(row) == table.width]
    records = [(row, cell(text, row, key)[1], cell(text, row, key + 1)[1]) for row in rows]
    records = [r for r in records if topic_of(r[1]) not in (None, Topic.BUSINESS)]
    records = [r for r in records if has_content(r[2]) and not topic_of(r[2])]
    labels = [label for _, label, _ in records]
    for row, label, value in records:
        topic = topic_of(label)
        if topic is Topic.PERSONAL_ID or (
            topic in (Topic.ID, Topic.PERSONAL) and could_be_an_id(value)
        ):
            yield Column(text, key + 1, [row], _verdict([label], [topic], [value]))
        elif topic is not Topic.ID and len(set(labels)) > 1:
            masked_as = names.entity_type_of(label, [value], labels)
            yield Column(text, key + 1, [row], Verdict(label, masked_as))
