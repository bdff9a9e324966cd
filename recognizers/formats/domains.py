"""Domain suffixes, from the copy of the public suffix list that tldextract ships."""

from tldextract import TLDExtract

_PRIVATE_SUFFIXES = (
    *("local", "localdomain", "internal", "intern", "intra", "lan", "corp", "home"),
    *("example", "test", "invalid"),
)
# With its defaults, tldextract would download the list and cache it on disk.
_split = TLDExtract(suffix_list_urls=(), cache_dir=None, extra_suffixes=_PRIVATE_SUFFIXES)


def has_known_suffix(host: str) -> bool:
    parts = _split(host)
    return bool(parts.suffix) and (bool(parts.domain) or "." in parts.suffix)
