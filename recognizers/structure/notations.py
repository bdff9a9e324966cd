"""Tables in HTML, SQL or JSON, or aligned with spaces, rewritten as tab-separated lines.

Every character keeps its place. So one reader serves all notations, and its offsets fit the text.
"""

import re
from collections.abc import Iterator
from itertools import chain, islice, pairwise

from recognizers.structure.layout import Weigh
from recognizers.structure.source import QUOTES, Checkpoint, Edit, Source, overwritten
from recognizers.structure.values import QUOTED

_HTML_ROW = re.compile(r"<tr\b[^<>]{0,400}>(?:(?!</?tr\b).){0,20000}?</tr>\s{0,200}", re.I | re.S)
_HTML_PART = re.compile(r"(?P<cell><t[dh]\b[^<>]*>)|<[^<>]*>|[\n\t]", re.IGNORECASE)

# A row in brackets. A header may describe each column in an object, of which the name counts.
_FIRST_ROW = re.compile(
    rf"\[(?=\s*+[{QUOTES}{{])|\((?:(?<=[\[(]\()|(?=[^()]{{1,4000}}\)\s*(?i:VALUES)))"
)
_ITEM = re.compile(
    rf"\s*+(?:(?P<object>\{{\s*[{QUOTES}](?i:name).: ?)?[NEu]?{QUOTED}"
    rf"(?(object)[^{{}}]{{0,400}}\}})"
    rf"|(?P<bare>(?:[^,()\[\]{{}}{QUOTES}]|\([^()]{{0,400}}\)){{1,400}}))\s*(?P<end>[,)\]])"
)
_NAME = rf"[{QUOTES}]\w+[{QUOTES}]:\s*"
_BELOW_THE_HEADER = re.compile(  # up to the first row of data
    rf"\s*(?:(?i:VALUES)\s*|,\s*|,\s*(?:{_NAME}(?:\[[^\[\]]*+\]|\w+),\s*)*{_NAME}\[\s*)[(\[]"
)
_SYNTAX = re.compile(r'[\t\n]|^["*`]|[*`]$')
_NEXT_ROW = re.compile(r"\s*,\s*[(\[]")

_GAP_IN_A_LINE = re.compile(r"  (?:(?<=\S  ) *+\S|(?<![^\n]  )(?=.*\n *\d+ ))")
_SPACES = re.compile(" +")
_LONGEST_HEADER_LINE = 400


def as_delimited(source: Source, weigh: Weigh, checkpoint: Checkpoint) -> str:
    html, aligned = _html_rows(source.lines), _aligned_rows(source.lines, weigh)
    return overwritten(
        source.lines, chain(html, _bracketed_rows(source, weigh), aligned), checkpoint
    )


def _html_rows(text: str) -> Iterator[Edit]:
    for row in _HTML_ROW.finditer(text):
        line = _HTML_PART.sub(
            lambda part: ("\t" if part["cell"] else "").ljust(len(part[0])), row[0]
        )
        yield row.start(), "\n" + line[1:-1].replace("\t", " ", 1) + "\n"


def _bracketed_rows(source: Source, weigh: Weigh) -> Iterator[Edit]:
    """The columns of an INSERT and its values, or an array of rows with a header."""
    position = 0
    while opening := _FIRST_ROW.search(source.exact, position):
        start, header = opening.start(), _row(source, opening.end())
        position = opening.end() + len(header)
        following = _BELOW_THE_HEADER.match(source.exact, position) if "\t" in header else None
        yield start, ""  # only to count as a step
        if following and any(map(weigh, map(str.strip, header.split("\t")))):
            yield start, "\n" + header
            while following and (row := _row(source, following.end())):
                yield position, "\n".rjust(len(following[0])) + row
                position = following.end() + len(row)
                following = _NEXT_ROW.match(source.exact, position)


def _row(source: Source, start: int) -> str:
    """Empty if the row is cut off, or no plain list of values."""
    cells, end = [], ","
    while end == "," and (item := _ITEM.match(source.exact, start)):
        left, right = item.span("quoted" if item["quote"] else "bare")
        value = source.text[left:right]
        # A string is one cell, whatever it holds. The table's reader would take these for syntax.
        value = _SYNTAX.sub("_", value) if item["quote"] else re.sub(r"\s", " ", value)
        cells.append((" " * (left - start) + value).ljust(len(item[0]) - 1))
        start, end = item.end(), item["end"]
    return "" if end == "," else "\t".join(cells) + "\n"


def _aligned_rows(text: str, weigh: Weigh) -> Iterator[Edit]:
    """Code and prose have runs of spaces too, so such a table needs a header with two labels."""
    position = 0
    while gap := _GAP_IN_A_LINE.search(text, position):
        lines = _lines(text, start := text.rfind("\n", 0, gap.start()) + 1)
        header = next(lines)[1]
        position = start + len(header) + 1
        yield start, ""  # only to count as a step
        if len(header) > _LONGEST_HEADER_LINE or re.search(r"[\t|=;]|[:,](?: |$)", header):
            continue
        first = next((line for line in islice(lines, 3) if re.search(r"[^\W_]", line[1])), None)
        if not first or not (gaps := _gaps(header, first[1], weigh)):
            continue
        for place, line in chain([(start, header), first], lines):
            if not (row := _with_tabs(line, gaps)):
                break
            position = place + len(line) + 1
            yield place, row


def _lines(text: str, start: int) -> Iterator[tuple[int, str]]:
    return ((line.start(), line[0]) for line in re.compile(r"(?m)^.*").finditer(text, start))


def _gaps(header: str, row: str, weigh: Weigh) -> list[range]:
    """Between the columns. A single space is one if the row has it too, and no label does."""
    words = [word.span() for word in re.finditer(r"\S+", header)]
    if sum(bool(weigh(header[slice(*word)])) for word in words) < 1:
        return []
    index = re.match(r" *\d+ ", row[: words[0][0]])
    gaps = [range(index.end() - 1, index.end() + 3)] if index else []
    for (start, left), (right, end) in pairwise(words):
        is_aligned = (
            row[left:right] == " " and (row[right : right + 1] + row[end - 1 : end]).strip()
        )
        if right - left > 1 or (is_aligned and weigh(header[start:end]) < 2):
            gaps.append(range(left, right))
    edges = [0, *(gap.stop for gap in gaps), len(header)]
    cells = [header[left:right].strip() for left, right in pairwise(edges)]
    are_short = all(len(cell.split()) <= 3 and not cell[:1].isdigit() for cell in cells)
    has_columns = any(len(gap) > 1 for gap in gaps) or header.startswith(" ")
    return gaps if are_short and has_columns and sum(map(bool, map(weigh, cells))) > 1 else []


def _with_tabs(line: str, gaps: list[range]) -> str:
    """Empty if the line does not fit the columns."""
    spaces = [range(*found.span()) for found in _SPACES.finditer(line.ljust(gaps[-1].stop))]
    wide = [run for run in spaces if len(run) > 1 and run.start > 0 and run.stop < len(line)]
    cuts = [run.start for run in wide]
    if not wide and line.strip(" -=") and sum(len(gap) > 1 for gap in gaps) > 1:
        return ""
    if len(cuts) != len(gaps):  # some cells are empty, or only one space apart
        cuts = []
        for gap in gaps:
            runs = [run for run in spaces if run.start < gap.stop and gap.start < run.stop]
            if not runs:
                return ""
            best = max(
                runs, key=lambda run: (len(run), run.stop == gap.stop, run.start == gap.start)
            )
            cuts.append(max(best.start, gap.start))
    return "".join("\t" if place in cuts else sign for place, sign in enumerate(line.rstrip()))
