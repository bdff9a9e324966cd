"""Tables in HTML, in SQL's INSERT, or aligned with spaces, rewritten as tab-separated lines.

Every character keeps its place. So one reader serves all notations, and its offsets fit the text.
"""

import re
from collections.abc import Callable, Iterator
from itertools import pairwise

from recognizers.tables.headers import Topic, topic_of

_Edit = tuple[int, str]  # a position, and what is written over the text from there on

_HTML_ROW = re.compile(r"<tr\b[^<>]{0,400}>(?:(?!</?tr\b).){0,20000}?</tr>\s{0,200}", re.I | re.S)
_HTML_PART = re.compile(r"(?P<cell><t[dh]\b[^<>]*>)|<[^<>]*>|[\n\t]", re.IGNORECASE)

_INSERT = re.compile(
    r" INTO\s+[^\s(]{1,200}\s*(?=\([^()]{1,4000}\)\s*VALUES\s*\()",
    re.I,
)
_SQL_ROW_START = re.compile(r"[\s,]*(?:VALUES\s*)?\(", re.IGNORECASE)
_SQL_VALUE = re.compile(
    r"""\s*(?:[NE]?'(?P<string>(?:''|\\.|[^'\\]|'(?=\w)){0,4000}?)'(?=\s*[,)])"""  # also 'D'Angelo'
    r"""|["`\[](?P<name>[^"`\]]{0,400})["`\]]"""
    r"""|(?P<bare>(?:[^,()'"]|\([^()]{0,400}\)){1,400}))\s*(?P<end>[,)])""",
    re.DOTALL,
)

_GAP_IN_A_LINE = re.compile(r"  (?<=\S  ) *+\S")
_CHUNK = re.compile(r"\S+(?: \S+)*")
_LONGEST_HEADER_LINE = 400
_EDITS_PER_STEP = 500


def as_delimited(text: str, checkpoint: Callable[[], object]) -> str:
    pieces: list[str] = []
    position = 0
    edits = []
    for reader in (_html_rows, _sql_rows, _aligned_rows):
        for edit in reader(text):
            edits.append(edit)
            if not len(edits) % _EDITS_PER_STEP:
                checkpoint()
    for start, row in sorted(edits):
        if row and start >= position:
            pieces += text[position:start], row
            position = start + len(row)
    return "".join([*pieces, text[position:]]) if pieces else text


def _html_rows(text: str) -> Iterator[_Edit]:
    for row in _HTML_ROW.finditer(text):
        line = _HTML_PART.sub(
            lambda part: ("\t" if part["cell"] else "").ljust(len(part[0])), row[0]
        )
        yield row.start(), "\n" + line[1:-1].replace("\t", " ", 1) + "\n"


def _sql_rows(text: str) -> Iterator[_Edit]:
    position = 0
    while statement := _INSERT.search(text, position):
        position = statement.end()
        while opening := _SQL_ROW_START.match(text, position):
            line, end = "\n".rjust(len(opening[0])), ","
            while end == "," and (value := _SQL_VALUE.match(text, position + len(line))):
                part = next(name for name in ("string", "name", "bare") if value[name] is not None)
                cell = " " * (value.start(part) - value.start()) + re.sub(r"\s", " ", value[part])
                end = value["end"]
                line += cell.ljust(len(value[0]) - 1) + ("\t" if end == "," else "\n")
            if end == ",":  # cut off, or no plain list of values
                break
            yield position, line
            position += len(line)


def _aligned_rows(text: str) -> Iterator[_Edit]:
    """Code and prose have runs of spaces too, so such a table needs a header that we know."""
    position, columns = 0, list[tuple[int, int]]()
    while gap := _GAP_IN_A_LINE.search(text, position):
        start = text.rfind("\n", 0, gap.start()) + 1
        if any(map(str.isalnum, text[position:start])):
            columns = []
        position = text.find("\n", start) + 1 or len(text)
        line = text[start:position]
        if len(line) > _LONGEST_HEADER_LINE or "\t" in line or "|" in line:
            columns = []
            continue
        chunks = [chunk.span() for chunk in _CHUNK.finditer(line)]
        if not columns and _is_a_header([line[slice(*chunk)] for chunk in chunks]):
            columns = chunks
        yield start, _with_tabs(line, chunks, columns) if columns else ""


def _is_a_header(cells: list[str]) -> bool:
    if any(cell[-1] in ":=,;" or len(cell.split()) > 3 or cell[0].isdigit() for cell in cells):
        return False
    topics = [topic for cell in cells if (topic := topic_of(cell))]
    return len(topics) > 1 and any(topic is not Topic.BUSINESS for topic in topics)


def _with_tabs(line: str, chunks: list[tuple[int, int]], columns: list[tuple[int, int]]) -> str:
    """Where a row has empty cells, each value belongs to the header that it stands under."""

    def column_of(chunk: tuple[int, int]) -> int:
        overlaps = [min(chunk[1], end) - max(chunk[0], start) for start, end in columns]
        return overlaps.index(max(overlaps))

    numbers = range(len(chunks)) if len(chunks) == len(columns) else map(column_of, chunks)
    characters = list(line)
    for (before, last), (chunk, number) in pairwise(
        [((0, 0), 0), *zip(chunks, numbers, strict=True)]
    ):
        tabs = min(number - last, chunk[0] - before[1])
        characters[before[1] : before[1] + max(0, tabs)] = "\t" * tabs
    return "".join(characters)
