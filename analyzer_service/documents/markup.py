"""Every text and attribute of an XML part, whatever its vocabulary.

This reads what the reader of a format does not understand. It leaves out only what a program
wrote for itself: names of fonts and styles, identifiers, measures and the addresses of schemas.
"""

import re
from collections.abc import Container, Iterator

from lxml import etree

_PARSER = etree.XMLParser(resolve_entities=False, remove_pis=True, huge_tree=True)
# Attributes of these names are passed over, and all attributes within elements of these names.
_FORMATTING = re.compile(
    r"(?i:.*(font|typeface|panose).*)|latin|ea|cs|sym|latentStyles|(tbl|table|cell|p|r)Styles?"
    r"|styles?|(text|paragraph|graphic|page-layout)-properties"
    r"|id|(?:sld|ax|doc|para|text|creation|durable|model|crossAx)\w*Id|.*style-name|rsid.*|nsid"
    r"|tmpl|tplc|crossAx|gfxdata|Ignorable|c?[xy]|ang|rot|dir|pos|d|points|viewBox"
)
_MACHINE_VALUE = re.compile(
    r"[-\d.,]{0,7}|-\d+|-?\d*\.?\d+([a-z]{2}|%)|(?=.*[A-F])[\dA-F]{6,8}|true|false"
    r"|#(?=\d*[a-fA-F])[\da-fA-F]{6}"  # a colour
    r"|[a-z]{2}-[A-Z]{2}|(uuid:|xmp\.\w+:)?\{?[\da-fA-F]{8}(-[\da-fA-F]{4}){3}-[\da-fA-F]{12}\}?"
    r"|\d{4}-\d\d-\d\dT[\d:.]+(Z|[-+][\d:]+)?|urn:\S+|\w+Office\w*/[\d.]+\$.*"
    r"|https?://(schemas\.\w+\.(com|org)|purl\.(oclc\.)?org|www\.w3\.org|ns\.adobe\.com"
    r"|docs\.oasis-open\.org)/\S*"
)
# In settings such as <a:bodyPr vert="horz"/>, such a word is one of the schema's choices.
_SETTINGS = re.compile(r".*Pr|ph|guide|clrMap")
_KEYWORD = re.compile(r"[a-z][a-zA-Z]*\d?")


def parse(xml: bytes) -> etree._Element:
    return etree.fromstring(xml, _PARSER)


def local_name(tag: object) -> str:
    return str(tag).rpartition("}")[2]


def values_in(root: etree._Element, already_read: Container[str] = ()) -> Iterator[str]:
    """An element's attributes make one line, as one may be the label of the next.

    `already_read` names the elements whose text the format's reader has taken.
    """
    waiting = [(root, False)]
    while waiting:
        element, is_formatting = waiting.pop()
        name = local_name(element.tag)
        is_formatting = is_formatting or bool(_FORMATTING.fullmatch(name))
        if not is_formatting:
            yield ": ".join(_attributes(element))
        if name not in already_read:
            texts = (element.text, *(child.tail for child in element))
            yield from (text for text in texts if text and _is_written(text))
        waiting += ((child, is_formatting) for child in reversed(element))


def _attributes(element: etree._Element) -> Iterator[str]:
    for key, value in element.items():
        is_keyword = _KEYWORD.fullmatch(value) and _is_setting(element)
        if _is_written(value) and not is_keyword and not _FORMATTING.fullmatch(local_name(key)):
            yield value


def _is_setting(element: etree._Element) -> bool:
    return any(_SETTINGS.fullmatch(local_name(e.tag)) for e in (element, *element.iterancestors()))


def _is_written(value: str) -> bool:
    return not _MACHINE_VALUE.fullmatch(value.strip())
