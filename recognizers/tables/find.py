"""Choose among the ways to read a text as tables."""

from bisect import bisect_left

from recognizers.tables.columns import Column, JudgedTable, judge
from recognizers.tables.headers import topic_of
from recognizers.tables.layout import candidate_tables
from recognizers.tables.rows import DELIMITERS


def find_tables(text: str) -> list[JudgedTable]:
    """Disjoint and in order. Where delimiters compete, the one that yields most cells wins."""
    if "\n" not in text:
        return []
    candidates = [table for mark in DELIMITERS for table in candidate_tables(text, mark)]
    tables: list[JudgedTable] = []
    for table in sorted(candidates, key=lambda table: -table.size):
        start, end = table.span
        place = bisect_left(tables, end, key=lambda other: other.layout.span[0])
        if place and tables[place - 1].layout.span[1] > start:
            continue
        judged = judge(table)
        if not table.is_spaced or _proves_a_table(judged.columns):
            tables.insert(place, judged)
    return tables


def _proves_a_table(columns: list[Column]) -> bool:
    """Lines of prose, addresses and dates also have a comma and a space at like places."""
    verdicts = [column.verdict for column in columns]
    decided = [verdict for verdict in verdicts if verdict.masked_as or verdict.preserved]
    named = [v for v in verdicts if len(v.header.split()) <= 2 and topic_of(v.header)]
    return len(named) > 1 or 2 * len(decided) > len(verdicts) or any(v in named for v in decided)
