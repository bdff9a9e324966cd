"""IPv4 and IPv6 addresses, with an optional prefix length. Not versions of four parts."""

import ipaddress
import re
from collections.abc import Iterator

from recognizers.block import Block
from recognizers.boundaries import END, START
from recognizers.labels import BESIDE, VERSION
from recognizers.rule import BARE, USUAL, Form, Rule
from recognizers.spans import Kind, Span

_OCTET = r"(?:25[0-5]|2[0-4]\d|[01]?\d\d?)"
_NO_AMOUNT = r"(?!\d+(?:\.\d{3}){3},\d\d\b(?!\.))"
_NO_USER_AGENT = r"(?!(?<=[a-z]/)(?!10\.|127\.)\d+\.0\.)"  # Chrome/120.0.0.0
_V4 = (
    rf"{START}(?<!\d\.)(?<!\b[A-Z]\.)(?=\d{{1,3}}\.){_NO_AMOUNT}{_NO_USER_AGENT}(?<![=<>~]=)"
    rf"{_OCTET}(?:\.{_OCTET}){{3}}"
    rf"(?:/(?:3[0-2]|[12]?\d))?{END}(?!\.\d)"
)
_V6 = (
    r"(?<![^\W_])(?<!::)(?:[0-9A-Fa-f]{0,4}:){2,7}(?:\d{1,3}(?:\.\d{1,3}){3}|[0-9A-Fa-f]{1,4}|(?<=::))"
    r"(?:%\w{1,15})?(?:/\d{1,3})?(?![^\W_]|:[\w:])"
)
_LINK = re.compile(f"_*{BESIDE}")
_PORT = re.compile(r":\d\d")
# One public address in 300 has parts as small as a version's.
_SMALL_PARTS = re.compile(
    r"(?!10\.)(?:(?:[12]?\d\.){3}\d+|\d\d?\.\d\.\d\d?\.\d+|[12]?\d\.\d+\.\d\.\d)"
)


def _is_v6(value: str) -> bool:
    try:
        ipaddress.IPv6Interface(value)
    except ValueError:
        return False
    return True


def _is_full_v6(value: str) -> bool:
    """Slices such as `[1::2]` and names such as `Face::add` are valid addresses too."""
    groups = [group for group in value.split(":") if group]
    if len(groups) < 3 and not value.lower().startswith(("fe80:", "fd", "2001:", "2a0", "::ffff")):
        return False
    return any(map(str.isdigit, value)) and _is_v6(value)


class IpAddress(Rule):
    NAME = "IpRecognizer"
    ENTITY = "IP_ADDRESS"
    CLUE = r"[.:](?:\d{1,3}\.\d{1,3}\.\d|:|[0-9A-Fa-f]{1,4}:[0-9A-Fa-f]{1,4}:)"
    STEMS = (".", ":")
    FORMS = (
        Form("IPv4", _V4, USUAL, clue=r"\.\d"),
        Form("IPv6", _V6, USUAL, _is_full_v6),
        Form("short IPv6", _V6, BARE, lambda value: value != "::" and _is_v6(value)),
    )
    SAMPLES = (
        "from «203.0.113.7»:8080 and «2001:db8::8a2e:370:7334»",
        'version 1.2.3.4, __version__ = "3.5.0.1", nach Ziffer 4.1.1.2, items[1::2], 12:30:45',
    )

    def find(self, block: Block) -> Iterator[Span]:
        text, versions = block.text, block.labels_about(VERSION)
        places = [label[:2] for label in versions]
        ends = [label.end for label in versions if VERSION in label.meaning.topics]
        for span in super().find(block):
            start, field = span.start, block.field_at(span.start)
            is_named = field and field.start == start and VERSION in field.meaning.topics
            if ":" in text[start : span.end] or _PORT.match(text, span.end):
                yield span
            elif not is_named and not any(_LINK.fullmatch(text, end, start) for end in ends):
                is_near = block.context_rules.label_near(text, places, start, span.end)
                is_likely = is_near or _SMALL_PARTS.fullmatch(text, start, span.end)
                is_sure = span.label or not is_likely
                yield span if is_sure else span._replace(kind=Kind.PERHAPS_A_VERSION)
