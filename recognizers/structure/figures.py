"""Figures that are nobody's, whatever they look like: in a drawing, and a statement's amounts."""

import re
from collections.abc import Iterator

_NUMBERS = r"[-+\d\s.,eE]"
_COMMAND = "[MLHVCSQTAZmlhvcsqtaz]"
_FIGURES = re.compile(
    rf"""=(?:(?<=\bd=)|(?<=pathData=))["'](?P<path>[Mm](?:{_NUMBERS}|{_COMMAND})++)(?:["']|\Z)"""
    rf"""|=(?:(?<=points=)|(?<=viewBox=))["'](?P<points>{_NUMBERS}++)(?:["']|\Z)"""
    rf"|\((?<=matrix\()(?P<matrix>{_NUMBERS}++)\)"
    r"|:6[0-245][FM]?:(?P<amount>[CD]?\d{6}(?:\d{4})?[A-Z]{1,4}\d+,\d*)"  # MT940
    # Anywhere else, a path has several commands, and a separator after its first number.
    rf"|(?P<loose>[Mm](?<!\w.)(?=[^\nA-Za-z]*+[^\nMm]) ?-?(?!0\d)[\d.]{{1,20}}[ ,-]"
    r"(?!.{0,30}(?<![.\d])\d{6})"  # a signature's "M … T …" has longer numbers
    rf"(?>(?:{_NUMBERS}++{_COMMAND}{{1,2}}(?![A-Za-z])){{2,}})"
    r"(?:[-\d ,.]*\d)?)(?!\w)"
)


def read_figures(text: str) -> Iterator[tuple[int, int]]:
    return (found.span(found.lastgroup or 0) for found in _FIGURES.finditer(text))
