"""The kinds of what the rules find: whether a link or an address is somebody's, and which part is.

A kind is only a finding. A profile decides what happens to it.
"""

import ipaddress
import re
from collections.abc import Iterator, Sequence
from operator import attrgetter

from recognizers.labels import spellings
from recognizers.lists import DICTIONARY
from recognizers.spans import PERSON, Kind, Span

_SENTENCE_END = re.compile(r"(?<!geb)(?<!\d)[.!?]\s|\n|.{60}")  # or too long a way
_HOST = re.compile(r"(?:\w+://)?(?:(?P<user>[^/@]*)@)?(?P<host>\[[^\]]*\]|[^/:?#]*)")
_NO_HANDLE = r"(?!(?:about|help|legal|home|search|explore|login|settings|features|pricing)\b)"
_PROFILE = re.compile(
    r"(?:^|[/.])(?:linkedin\.com/(?:in|pub)/|xing\.com/profile/|wa\.me/|t\.me/|paypal\.me/"
    r"|calendly\.com/|orcid\.org/\d|researchgate\.net/profile/|reddit\.com/u(?:ser)?/"
    rf"|(?:facebook|instagram|twitter|x|snapchat|pinterest)\.com/{_NO_HANDLE}\w"
    rf"|git(?:hub|lab)\.com/{_NO_HANDLE}[\w-]+/?$|bsky\.app/profile/"
    r"|(?:tiktok|youtube|medium|threads)\.\w+/@|(?:social|mastodon\.\w+)/@)",
    re.IGNORECASE,
)
_PEOPLE = spellings(
    "(user|member|customer|patient|employee|contact|profile|person|author)s?|people|staff|personal",
    "mitarbeiter|kunden?|patienten|benutzer|profil|u",
)
_PERSONAL_KEY = spellings(
    "* (token|key|secret|signature|password|session|auth|mail|phone|user( name)?|login)( id)?",
    "(first|last|full|vor|nach|sur)? name",
    "(customer|patient|member|employee|kunden|account) (id|#)?",
    "sig|pwd?|pass|code|sid|uid|tel|dob|iban|lat|lon|lng|address|adresse",
)
_PERSONAL_PARTS = re.compile(
    rf"/(?:~|{_PEOPLE}/(?=[^/?#]))(?P<owner>[^/?#]+)|[?&#;]{_PERSONAL_KEY}=(?P<value>[^&#;]+)"
)
_SEGMENT = re.compile(r"[^/?&=#;]+")
# Long, and a mix of cases and digits: whoever has such a link often has what is behind it.
_OPAQUE = re.compile(r"(?=.*\d.*\d)(?=.*[a-z])(?=.*[A-Z])[\w-]*[A-Za-z\d]{16}[\w=-]*")
_PAGE_SUFFIX = re.compile(r"\.[a-z]{2,5}$")
_RESOLVERS = {
    *("8.8.8.8", "8.8.4.4", "1.1.1.1", "1.0.0.1", "9.9.9.9", "149.112.112.112"),
    *("208.67.222.222", "208.67.220.220", "2001:4860:4860::8888", "2606:4700:4700::1111"),
}
_ROUTERS = {"192.168.0.1", "192.168.1.1", "192.168.2.1", "192.168.178.1", "10.0.0.1"}  # as sold
_SERVICE_MAILBOX = re.compile(r"(?:git|hg)@", re.IGNORECASE)


def with_kinds(text: str, spans: Sequence[Span]) -> Iterator[Span]:
    """Each span with its kind. A public link is followed by its personal parts."""
    dates = (span for span in spans if span.kind in (Kind.BIRTH_DATE, Kind.PERHAPS_BIRTH_DATE))
    born_at = {place: span.kind for span in dates for place in range(span.start, span.end)}
    name = None
    for span in sorted(spans, key=attrgetter("start")):
        value = text[span.start : span.end]
        if span.entity_type == PERSON:
            name = span
        elif span.kind == Kind.ANYBODYS_BIRTH_DATE:
            is_near = name and not _SENTENCE_END.search(text, name.end, span.start)
            is_history = name and is_near and name.kind == Kind.PUBLIC_FIGURE
            span = span._replace(kind=Kind.PERHAPS_BIRTH_DATE if is_history else Kind.BIRTH_DATE)
        elif span.kind == Kind.DATE:  # the model may have found only a part of it
            kinds = filter(None, map(born_at.get, range(span.start, span.end)))
            span = span._replace(kind=next(kinds, Kind.DATE))
        span = span._replace(kind=span.kind or _kind(span.entity_type, value))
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
    for match in _PERSONAL_PARTS.finditer(link):
        part = "owner" if match["owner"] else "value"
        value = _PAGE_SUFFIX.sub("", match[part])
        is_word = all(word in DICTIONARY for word in re.split("[-_]", value))
        if value[:1] not in "{$<:" and (not is_word or (part == "value" and len(value) > 12)):
            yield match.span(part)
    for segment in _SEGMENT.finditer(link):
        value = _PAGE_SUFFIX.sub("", segment[0])
        if _OPAQUE.fullmatch(value):
            yield segment.start(), segment.start() + len(value)


def _is_nobodys(ip_address: str) -> bool:
    try:
        interface = ipaddress.ip_interface(ip_address)
    except ValueError:
        return False
    address, network = interface.ip, interface.network
    is_range = address == network.network_address and network.num_addresses >= 256
    is_special = address.is_loopback or address.is_unspecified or address.is_multicast
    is_netmask = ip_address.startswith(("255.", "0."))
    return is_range or is_special or is_netmask or ip_address in _RESOLVERS | _ROUTERS
