"""Every text and attribute of an XML part, whatever its vocabulary.

This reads what the reader of a format does not understand. It leaves out only what a program
wrote for itself: names of fonts and styles, identifiers, measures and the addresses of schemas.
"""

import re
from collections.abc import Container, Iterator

from lxml import etree

_PARSER = etree.XMLParser(resolve_entities=False, remove_pis=True, huge_tree=True)
_TYPOGRAPHY = re.compile(
    r"(?i:.*(font|typeface|panose).*)|latin|ea|cs|sym|sig|lsdException|tableStyles?|tblStyle"
)
_IDENTIFIER = re.compile(r"id|.*(Id|ID|-id|[sS]tyle-name)|rsid.*|nsid|tmpl|tplc|gfxdata|Ignorable")
_MACHINE_VALUE = re.compile(
    r"[-\d.,]{0,7}|-\d+|-?\d*\.?\d+([a-z]{2}|%)|(?=.*[A-F])[\dA-F]{6,8}|true|false"
    r"|(uuid:|xmp\.\w+:)?\{?[\da-fA-F]{8}(-[\da-fA-F]{4}){3}-[\da-fA-F]{12}\}?"
    r"|\d{4}-\d\d-\d\dT[\d:.]+(Z|[-+][\d:]+)?|urn:\S+"
    r"|https?://(schemas\.\w+\.(com|org)|purl\.(oclc\.)?org|www\.w3\.org|ns\.adobe\.com)/\S*"
)
_MEASURES = {"x", "y", "cx", "cy", "w", "h", "ang", "rot", "dir", "pos", "d", "points", "viewBox"}


def parse(xml: bytes) -> etree._Element:
    return etree.fromstring(xml, _PARSER)


def local_name(tag: object) -> str:
    return str(tag).rpartition("}")[2]


def values_in(root: etree._Element, already_read: Container[str] = ()) -> Iterator[str]:
    """An element's attributes make one line, as one may be the label of the next.

    `already_read` names the elements whose text the format's reader has taken.
    """
    for element in root.iter():
        name = local_name(element.tag)
        parent = element.getparent()
        texts = [] if name in already_read else [element.text]
        if parent is not None and local_name(parent.tag) not in already_read:
            texts.append(element.tail)
        if not _IDENTIFIER.fullmatch(name):
            yield from (text for text in texts if text and _is_written(text))
        if isinstance(element.tag, str) and not _is_technical(name):
            yield ": ".join(
                value
                for key, value in element.items()
                if not _is_technical(local_name(key)) and _is_written(value)
            )


def _is_technical(name: str) -> bool:
    is_identifier = name != "userId" and _IDENTIFIER.fullmatch(name)
    return bool(name in _MEASURES or is_identifier or _TYPOGRAPHY.fullmatch(name))


def _is_written(value: str) -> bool:
    return not _MACHINE_VALUE.fullmatch(value.strip())
