"""The ZIP archive that an Office or OpenDocument file is, and the parts that it may hold."""

import re
from collections.abc import Iterator
from io import BytesIO
from pathlib import PurePosixPath
from zipfile import ZipFile

from analyzer_service.documents.content import Attachment, Content, Unread, hidden
from analyzer_service.documents.limits import Job
from analyzer_service.documents.markup import parse, values_in

# Fonts, a printer's settings, and previews of what is read elsewhere.
_NO_CONTENT = re.compile(
    r"(?i)mimetype|layout-cache|(docProps/thumbnail|Thumbnails/|ObjectReplacements/|Pictures/TablePreview).*"
    r"|(.*/)?(fonts/.*|printerSettings\d*\.bin)"
)
_XML = re.compile(rb"(\xef\xbb\xbf)?\s*<(?!(?i:!doctype html|html))|\xff\xfe<\0")
_UNREAD = {
    **dict.fromkeys((".emf", ".wmf", ".svm"), "Pictures in EMF or WMF format are not read"),
    ".bin": "Macros and embedded objects are not read",
}


def members(data: bytes, job: Job) -> dict[str, bytes]:
    archive = ZipFile(BytesIO(data))
    # These sizes can be trusted: zipfile hands out no more than a member declares.
    job.charge(sum(member.file_size for member in archive.infolist()))
    return {member.filename: archive.read(member) for member in archive.infolist()}


def is_xml(data: bytes) -> bool:
    return bool(_XML.match(data))


def other_part(path: str, data: bytes, job: Job) -> Iterator[Content]:
    """A part that the format's reader does not know: XML, a picture or an embedded file."""
    name = PurePosixPath(path)
    if not data or _NO_CONTENT.fullmatch(path):
        return
    if name.suffix in _UNREAD:
        yield Unread("", _UNREAD[name.suffix])
    elif not is_xml(data) or name.suffix in (".htm", ".html"):
        yield Attachment(name.name, data)
    elif job.wants_hidden:
        is_property = path.startswith(("docProps/", "customXml/")) or name.stem == "meta"
        yield hidden("properties" if is_property else path, values_in(parse(data)))
