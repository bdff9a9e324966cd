"""Whether a link, an IP address or an e-mail address is somebody's, and which part of a link is."""

import ipaddress
import re
from collections.abc import Iterator

from recognizers.kinds.people import is_a_name
from recognizers.labels import spellings
from recognizers.lists import DICTIONARY
from recognizers.spans import Kind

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


def kind_of_link(link: str) -> Kind:
    return Kind.PROFILE_LINK if _PROFILE.search(link) else Kind.PUBLIC_LINK


def host_of(link: str) -> str:
    return match["host"].lower() if (match := _HOST.match(link)) else ""


def personal_parts(link: str) -> Iterator[tuple[int, int]]:
    """Its user, a secret, a name, and what a path or a key gives as somebody's."""
    if (start := _HOST.match(link)) and start["user"] and start["user"] not in DICTIONARY:
        yield start.start("user"), start.start("user") + len(start["user"].partition(":")[0])
    for match in _PERSONAL_PARTS.finditer(link):
        part = "owner" if match["owner"] else "value"
        value = _PAGE_SUFFIX.sub("", match[part])
        is_word = all(word in DICTIONARY for word in re.split("[-_]", value)) and not is_a_name(
            value
        )
        if value[:1] not in "{$<:" and (not is_word or (part == "value" and len(value) > 12)):
            yield match.span(part)
    for segment in _SEGMENT.finditer(link):
        value = _PAGE_SUFFIX.sub("", segment[0])
        name = value.removeprefix("www.")
        if _OPAQUE.fullmatch(value) or (
            name.count("-") < 3 and is_a_name(name.replace("%20", " "))
        ):
            yield segment.start() + len(value) - len(name), segment.start() + len(value)


def kind_of_ip_address(value: str) -> Kind:
    try:
        interface = ipaddress.ip_interface(value)
    except ValueError:
        return Kind.PERSONAL_VALUE
    address, network = interface.ip, interface.network
    is_range = address == network.network_address and network.num_addresses >= 256
    is_special = address.is_loopback or address.is_unspecified or address.is_multicast
    is_netmask = value.startswith(("255.", "0."))
    is_nobodys = is_range or is_special or is_netmask or value in _RESOLVERS | _ROUTERS
    return Kind.NOBODYS_ADDRESS if is_nobodys else Kind.PERSONAL_VALUE


def kind_of_email_address(value: str) -> Kind:
    return Kind.NOBODYS_ADDRESS if _SERVICE_MAILBOX.match(value) else Kind.PERSONAL_VALUE
