"""A short way to write the many spellings of a label or a column header."""

from collections.abc import Iterable

_JOINT = r"[ ._-]{0,3}"
_NUMBER = r"(?:nummer|nr|number|no)"
_PLURAL = r"(?:s|(?<=[er])n|(?<![no])e[ns]?)"  # a "Person" is no "Perso"
_ENDING = rf"(?:{_JOINT}{_NUMBER})?{_PLURAL}?"


def label_pattern(labels: Iterable[str]) -> str:
    """Labels are regexes, in which a space stands for any joint and # for "Nummer" and its like.

    "Steuer #" matches Steuernummer, Steuer-Nr and steuer_no. A further # or a plural may follow.
    """
    either = "|".join(labels).replace("(", "(?:").replace(" ", _JOINT).replace("#", _NUMBER)
    return f"(?:{either}){_ENDING}"
