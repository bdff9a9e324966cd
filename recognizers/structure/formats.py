"""Formats in which a value's place says what it is. A group's name is the label of its value."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from recognizers.structure.keys import NEXT_ARGUMENT
from recognizers.structure.source import Source
from recognizers.structure.values import Field, Notation, value_at
from recognizers.text.clues import Index, Stems


class Format(NamedTuple):
    """An empty group stands for the quoted or bare value that starts there."""

    stems: Stems  # a text without any of them does not have the format
    regex: str


_PASSWORD = "(?P<password>)"
_OPTION = rf"(?:=|{NEXT_ARGUMENT})"
_LOGIN = rf"""{_OPTION}?["']?[^\s:"']{{1,64}}:"""
# Programs, and the option after which each takes a password.
_COMMANDS = {
    r"(?:mysql|mariadb)-?(?:dump|admin|import|check|sh)?": r"-p(?!\s|\d+:\d|rint|erm|ath)",
    r"7za?|unrar|rar": r"-p(?!\s)",
    r"sshpass|(?:docker|podman|helm registry|oc|az|cf)\W{1,4}login": f"-p{_OPTION}?",
    r"mongo(?:sh|dump|restore|export|import)?(?=\W{1,4}-| mongodb)": rf"-p{_OPTION}(?!\d+:\d)",
    r"redis-cli|valkey-cli": f"-a{_OPTION}",
    r"ldap(?:search|add|modify|delete|whoami)": f"-w{_OPTION}?",
    r"sqlcmd|bcp|mosquitto_[ps]ub|ipmitool|zip|unzip": f"-P{_OPTION}?",
    r"curl": f"(?:-[uU]|--user|--proxy-user){_LOGIN}",
    r"https?(?= )": f"(?:-a|--auth){_LOGIN}",
    r"smbclient": r"""-U ?["']?[^\s%]{1,64}%""",
    r"openssl": r"""-pass(?:in|out)? ["']?pass:""",
    r"ConvertTo-SecureString": r"(?:-String )?(?=[\"'])",
    r"net use": r"/u(?:ser)?:\S{1,64} (?![/*])",
    r"keytool": f"-(?:store|key)pass{_OPTION}",
    r"htpasswd": r"-\w*b\w* (?:[\w./-]+ ){2}",
}
_ARGUMENTS = r"""(?:[^\n|;]|(?<=[\\,])\n|\n(?= *- )){0,200}?[\s"']"""
_COMMAND = "|".join(rf"(?:{name})\b{_ARGUMENTS}{option}" for name, option in _COMMANDS.items())
_IN_A_URL = r"""(?P<password>(?:(?!["'][,:}\]]["'\s]|,\w+://)[^ \n]){1,200})@(?=[\w\[/$])"""
_NETRC_WORD = r'"[^"\n]*"|\S+'

# The machine-readable zone of a passport or an identity card (ICAO 9303).
_ZONE = r"(?<![A-Z\d<])(?=[A-Z\d<]{28})"
_ZONE_NAME = "[A-Z]+(?:<[A-Z]+)*"
_DOCUMENT = r"(?P<travel_document>[A-Z\d]{5,10})<{0,4}\d?"
_BIRTH = r"(?P<birth_date>\d{7})[MFX<][\d<]{7}"
_MORE = r"(?P<document_number>[A-Z\d]{4,}(?:<[A-Z\d]+)*)?"

_ACCOUNT = (
    r"(?:(?P<IBAN>[A-Z]{2}\d\d[A-Z\d]{11,30}?)|(?P<customer_account>\d{4,}))(?=[A-Z]{3}\b|\b)"
)
_HOLDER = r"(?P<account_holder_surname>[^/?\n]{2,70})"

FORMATS = (
    Format(("-", "/u"), rf"\b(?=[7a-zC])(?:{_COMMAND})(?!(?<= )-){_PASSWORD}"),
    Format(("://",), rf"://[^\s:/@]{{0,64}}(?:@[\w.-]{{1,64}})?:(?!\d{{2,5}}[/?#\"']){_IN_A_URL}"),
    Format(("@tcp(",), r"\b\w{1,64}:(?P<password>\S{1,200})@tcp\("),
    Format(("sqlplus", ":thin:"), rf"(?:sqlplus |:thin:)\w{{1,64}}/{_IN_A_URL}"),
    Format(
        ("identified ",),
        rf"(?i:identified (?:with \w{{1,30}} )?by) (?:(?<=BY )|(?=[\"'])){_PASSWORD}",
    ),
    Format(("password ",), rf"(?:PASSWORD|(?i:with|encrypted|login) password) (?=E?'){_PASSWORD}"),
    Format(("variable ",), r'variable "(?P<key>\w+)" \{[^{}]{0,300}?default +=(?P<value>)'),
    Format(("${",), r"\$\{(?P<key>[\w.]{2,60}):-?(?P<value>[^}$?\n]{1,200})\}"),  # a default
    Format(("wifi:",), r"WIFI:(?:[A-Z]:[^;\n]*;){0,4}?P:(?P<password>.{1,99}?);(?=;|[A-Z]:|\s|$)"),
    Format(  # .pgpass
        tuple(f":{first}" for first in "0123456789*"),
        r"(?<![\w.*/:-])(?![\da-f:]+\b(?!\S))[\w.*/-]++:(?:\d{4,5}|\*):(?!\d)[\w*.-]+:"
        r"(?P<login>(?!\d)[\w*.@-]+):(?P<password>)",
    ),
    Format(  # .netrc
        ("password",),
        rf"\b(?:machine\s+\S+|(?<![A-Za-z] )default)(?:\s+(?:login\s+(?P<login>\S+)|account\s+\S+"
        rf"|password\s+(?P<password>{_NETRC_WORD}))){{2,3}}",
    ),
    Format(
        ("<<",),
        rf"{_ZONE}(?:(?:[PVIAC]<|ID|[PVIAC][A-Z](?=D<<))[A-Z<]{{3}})?"
        rf"(?P<last_name>{_ZONE_NAME})<<(?P<first_name>{_ZONE_NAME})(?![A-Z<]*\d)",
    ),
    Format(("<",), rf"{_ZONE}{_DOCUMENT}[A-Z<]{{3}}{_BIRTH}{_MORE}"),
    Format(("<",), rf"{_ZONE}[IAC][A-Z<][A-Z][A-Z<]{{2}}(?=[A-Z]*\d){_DOCUMENT}{_MORE}"),
    Format(("<",), rf"{_ZONE}{_BIRTH}[A-Z<]{{3}}{_MORE}"),
    # A bank statement (MT940): its account, and the other party in German and in SWIFT's subfields
    Format((":25:",), rf":25:(?:\w{{8,11}}/)?{_ACCOUNT}"),
    Format(("?31", "?38"), rf"\?3[18]{_ACCOUNT}"),
    Format(("?32",), r"\?32(?P<account_holder_surname>[^?\n]{2,70})"),
    Format(("/cntp/",), rf"/CNTP/(?:{_ACCOUNT})?/\w*/{_HOLDER}"),
    Format(("/name/",), rf"(?<=[A-Z\d/:])/NAME/{_HOLDER}"),
)

# Values with parts, and the label of each.
_NAME = ("last name", "first name", "middle name")
_ADDRESS = ("street", "street", "town", "", "postal code")
_VCARD = {
    "N": _NAME,
    "FN": ("surname",),
    "NICKNAME": ("surname",),
    "ADR": ("", "street", *_ADDRESS[1:]),
}
_PROPERTY = re.compile(
    rf"(?m)^ *(?:\w+\.)?({'|'.join(_VCARD)})(?:;[^:\n]*)?:(?=[^\s]|;)(?<!N:(?=\d))(.*)"
)
_ID, _DATE, _STAFF = ("patient id",), ("birth date",), ("staff id", *_NAME)
_PHONE = ("phone", "", "", "", "phone")  # the last takes the rest
_HL7: dict[str, dict[Sequence[str], Sequence[int]]] = {  # HL7 v2: the numbers of a segment's fields
    "PID": {
        **{_ID: (2, 3, 4, 18, 19, 20, 21), _NAME: (5, 6, 9), _DATE: (7, 29), _ADDRESS: (11,)},
        **{_PHONE: (13, 14), ("town",): (23,)},
    },
    "NK1": {_NAME: (2, 30), _ADDRESS: (4,), _PHONE: (5, 6), _DATE: (16,), _ID: (33, 37)},
    "GT1": {_ID: (2, 12), _NAME: (3, 4), _ADDRESS: (5,), _PHONE: (6, 7), _DATE: (8,)},
    "IN1": {_NAME: (16,), _DATE: (18,), _ADDRESS: (19,), _ID: (36, 49)},
    "IN2": {_ID: (1, 2)},
    "MRG": {_ID: (1, 3, 5), _NAME: (7,)},
    "PV1": {_STAFF: (7, 8, 9, 17), _ID: (19,)},
    **{"ORC": {_STAFF: (10, 11, 12)}, "OBR": {_STAFF: (16, 28)}, "OBX": {_STAFF: (16,)}},
    **{
        "EVN": {_STAFF: (5,)},
        "PD1": {_STAFF: (4,)},
        "AIP": {_STAFF: (3,)},
        "TXA": {_STAFF: (5, 9)},
    },
}
_SEGMENT = re.compile(
    rf"(?<![\w|^])(?!PID\|[A-Za-z%])({'|'.join(_HL7)})\|.*?(?= [A-Z]{{2}}[A-Z\d]\||$)", re.MULTILINE
)
_IN_A_STRING = re.compile(r"""[\s\[,=]["'][^\s"']*\Z""")
_ENUM = re.compile(
    r"\benum [\w :]{1,80}\s*(\{[^{};]*)|Enum\):((?:\n+[ \t]+[^\s(]+(?: ?=.*)?$)+)", re.M
)
_MEMBER = re.compile(r"[{,\n]\s*(?:case )?(\w+)")
_COMPILED = [(one.stems, re.compile(one.regex)) for one in FORMATS]


def read_formats(source: Source) -> Iterator[Field]:
    index = Index(source.lines)
    for stems, pattern in _COMPILED:
        for match in pattern.finditer(source.lines) if index.has_any(stems) else ():
            yield from _groups(source, match)
    for enum in _ENUM.finditer(source.lines) if index.has_any(("enum",)) else ():
        members = _MEMBER.finditer(source.lines, *enum.span(enum.lastindex or 0))
        yield from (Field(*member.span(1), "enum member") for member in members)
    for line in _PROPERTY.finditer(source.lines):
        yield from _components(source.lines, *line.span(2), ";", _VCARD[line[1]])
    for segment in _SEGMENT.finditer(source.lines) if "|" in source.lines else ():
        fields = list(_split(source.lines, *segment.span(), "|"))
        for labels, numbers in _HL7[segment[1]].items():
            for field in (fields[number] for number in numbers if number < len(fields)):
                for repetition in _split(source.lines, *field, "~"):
                    yield from _components(source.lines, *repetition, "^", labels)


def _groups(source: Source, match: re.Match[str]) -> Iterator[Field]:
    groups = match.groupdict()
    after = "\n" if _IN_A_STRING.search(match[0]) or "login" in groups else " "
    for name in (name for name, value in groups.items() if value is not None and name != "key"):
        key, (start, end) = groups.get("key") or name, match.span(name)
        if start < end and not (match[name][0] == match[name][-1] == '"'):
            yield Field(start, end, key)
        elif field := value_at(source, start, key, Notation.ASSIGNED, after):
            yield field


def _split(text: str, start: int, end: int, sign: str) -> Iterator[tuple[int, int]]:
    for part in text[start:end].split(sign):
        yield start, start + len(part)
        start += len(part) + 1


def _components(
    text: str, start: int, end: int, sign: str, labels: Sequence[str]
) -> Iterator[Field]:
    for label, (left, right) in zip(labels, _split(text, start, end, sign), strict=False):
        right = end if labels is _PHONE and left > start else right
        if label and (value := text[left:right].strip(f" {sign}")):
            yield Field(first := text.index(value, left), first + len(value), label)
