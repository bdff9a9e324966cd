"""The kinds of what the rules find: whether a link or an address is somebody's, and which part is.

A kind is only a finding. A profile decides what happens to it.
"""

import ipaddress
import re
from collections.abc import Iterator, Sequence
from operator import attrgetter

from recognizers.entity_types import PERSON
from recognizers.labels import LABELS
from recognizers.lists import DICTIONARY
from recognizers.spans import Kind, Span
from recognizers.vocabulary import any_of, word_set

_SENTENCE_END = re.compile(r"(?<!geb)(?<!\d)[.!?]\s|\n|.{60}")  # or too long a way
_EXACT = re.compile(r"[.,]\d{5}|[°ºg] ?\d|,[NS],")  # atlases give four decimal places
_HOST = re.compile(r"(?:\w+://)?(?:(?P<user>[^/@]*)@)?(?P<host>\[[^\]]*\]|[^/:?#]*)")
_NO_HANDLE = rf"(?!{any_of('pages of a site')}\b)"
_PROFILE = re.compile(
    rf"(?:^|[/.])(?:{any_of('profile paths')}|{any_of('social networks')}/{_NO_HANDLE}\w"
    rf"|{any_of('forges')}/{_NO_HANDLE}[\w-]+/?$|mastodon\.\w+/@)",
    re.IGNORECASE,
)
_PARTS = re.compile(
    rf"/(?:~|(?i:{any_of('people in paths')})/(?=[^/?#]))(?P<owner>[^/?#]+)"
    r"|[?&#;](?P<key>[\w.-]{1,60})=(?P<value>[^&#;]+)"
)
_SECRET_KEYS = word_set("secrets in links")
_SEGMENT = re.compile(r"[^/?&=#;]+")
# Long, and a mix of cases and digits: whoever has such a link often has what is behind it.
_OPAQUE = re.compile(r"(?=.*\d.*\d)(?=.*[a-z])(?=.*[A-Z])[\w-]*[A-Za-z\d]{16}[\w=-]*")
_PAGE_SUFFIX = re.compile(r"\.[a-z]{2,5}$")
_NOBODYS = word_set("addresses of nobody")
_SERVICE_MAILBOX = re.compile(r"(?:git|hg)@", re.IGNORECASE)


def with_kinds(text: str, spans: Sequence[Span]) -> Iterator[Span]:
    """Each span with its kind. A public link is followed by its personal parts."""
    dates = (span for span in spans if span.kind in (Kind.BIRTH_DATE, Kind.PERHAPS_BIRTH_DATE))
    born_at = {place: span.kind for span in dates for place in range(span.start, span.end)}
    name, has_a_place = None, any(span.kind in (Kind.PLACE, Kind.PERHAPS_HOME) for span in spans)
    for span in sorted(spans, key=attrgetter("start")):
        value = text[span.start : span.end]
        if span.entity_type == PERSON:
            name = span
        elif span.kind == Kind.ANYBODYS_BIRTH_DATE:
            is_near = name and not _SENTENCE_END.search(text, name.end, span.start)
            is_history = name and is_near and name.kind == Kind.PUBLIC_FIGURE
            span = span._replace(kind=Kind.PERHAPS_BIRTH_DATE if is_history else Kind.BIRTH_DATE)
        elif span.kind == Kind.POSITION and (has_a_place or not _EXACT.search(value)):
            span = span._replace(kind=Kind.PERHAPS_HOME)
        elif span.kind == Kind.DATE:  # the model may have found only a part of it
            kinds = filter(None, map(born_at.get, range(span.start, span.end)))
            span = span._replace(kind=next(kinds, Kind.DATE))
        kind = _kind(span.entity_type, value)
        span = span._replace(kind=kind if kind is Kind.NOBODYS_ADDRESS else span.kind or kind)
        yield span
        if span.kind == Kind.PUBLIC_LINK:
            part = span._replace(kind=Kind.PART_OF_A_LINK)
            yield from (part.at(*place).shifted(span.start) for place in _personal_parts(value))


def _kind(entity_type: str, value: str) -> Kind:
    match entity_type:
        case "URL":
            return Kind.PROFILE_LINK if _PROFILE.search(value) else Kind.PUBLIC_LINK
        case "IP_ADDRESS" if _is_nobodys(value):
            return Kind.NOBODYS_ADDRESS
        case "EMAIL_ADDRESS" if _SERVICE_MAILBOX.match(value):
            return Kind.NOBODYS_ADDRESS
    return Kind.PERSONAL_VALUE


def host_of(link: str) -> str:
    return match["host"].lower() if (match := _HOST.match(link)) else ""


def _personal_parts(link: str) -> Iterator[tuple[int, int]]:
    """Its user, a secret, and what a path or a key gives as somebody's."""
    if (start := _HOST.match(link)) and start["user"] and start["user"] not in DICTIONARY:
        yield start.start("user"), start.start("user") + len(start["user"].partition(":")[0])
    for match in _PARTS.finditer(link):
        if match["key"] and not _is_personal(match["key"]):
            continue
        part = "owner" if match["owner"] else "value"
        value = _PAGE_SUFFIX.sub("", match[part])
        is_word = all(word in DICTIONARY for word in re.split("[-_]", value))
        if value[:1] not in "{$<:" and (not is_word or (part == "value" and len(value) > 12)):
            yield match.span(part)
    for segment in _SEGMENT.finditer(link):
        value = _PAGE_SUFFIX.sub("", segment[0])
        if _OPAQUE.fullmatch(value):
            yield segment.start(), segment.start() + len(value)


def _is_personal(key: str) -> bool:
    meaning = LABELS.named_by(key)
    is_a_row = meaning.topics == {"PERSONAL_ID/row"}
    return key.lower() in _SECRET_KEYS or (bool(meaning.types) and not is_a_row)


def _is_nobodys(ip_address: str) -> bool:
    try:
        interface = ipaddress.ip_interface(ip_address)
    except ValueError:
        return False
    address, network = interface.ip, interface.network
    is_range = address == network.network_address and network.num_addresses >= 256
    is_special = address.is_loopback or address.is_unspecified or address.is_multicast
    is_netmask = ip_address.startswith(("255.", "0."))
    return is_range or is_special or is_netmask or ip_address in _NOBODYS
