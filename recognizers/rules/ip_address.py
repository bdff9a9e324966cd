"""IPv4 and IPv6 addresses, with an optional prefix length.

Specimens: 203.0.113.7, 2001:db8::8a2e:370:7334
"""

import ipaddress

from recognizers.boundaries import END, START
from recognizers.rule import BARE, USUAL, Form, Rule

_OCTET = r"(?:25[0-5]|2[0-4]\d|[01]?\d\d?)"
_NUMBERINGS = (
    "version",
    "section",
    "abschnitt",
    "kapitel",
    "ziffer",
    "chapter",
    "release",
    "build",
)
_NOT_A_NUMBERING = "".join(
    rf"(?<!(?i:{word}){gap})"
    for word in _NUMBERINGS
    for gap in (" ", '[:=][ "]', '": "', '__ = "', ' = "', ">", r'\("')
)
_NO_AMOUNT = r"(?!\d+(?:\.\d{3}){3},\d\d\b(?!\.))"
_NO_USER_AGENT = r"(?!(?<=[a-z]/)(?!10\.|127\.)\d+\.0\.)"  # Chrome/120.0.0.0
_V4 = (
    rf"{START}(?<!\d\.)(?=\d{{1,3}}\.){_NOT_A_NUMBERING}{_NO_AMOUNT}{_NO_USER_AGENT}(?<![=<>~]=)"
    rf"{_OCTET}(?:\.{_OCTET}){{3}}"
    rf"(?:/(?:3[0-2]|[12]?\d))?{END}(?!\.\d)"
)
_V6 = (
    r"(?<![^\W_])(?<!::)(?:[0-9A-Fa-f]{0,4}:){2,7}(?:\d{1,3}(?:\.\d{1,3}){3}|[0-9A-Fa-f]{1,4}|(?<=::))"
    r"(?:%\w{1,15})?(?:/\d{1,3})?(?![^\W_]|:[\w:])"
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
    CONTEXT = ("ip", "ipv6")
