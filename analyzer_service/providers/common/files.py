"""Files in a body: in an API's own parts, and in base64 in any other field."""

import re
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple, Protocol

from analyzer_service.providers.common.fields import Node, Place, Unread, Visit, string_at

_MIME_TYPE_KEYS = "mime_type", "mimeType", "media_type", "mediaType", "content_type", "contentType"
_NAME_KEYS = "filename", "title", "name", "display_name", "displayName", "document_name"
_DATA_KEYS = "data", "file_data", "bytes"
_BASE64 = r"[\w+/\r\n-]*+=*\n?"
_LONG_BASE64 = re.compile(rf"(?=\S{{64}}){_BASE64}", re.ASCII)
DATA_URL = r"data:(?P<media_type>[\w.+-]+/[\w.+-]+)?(?:;[\w=.-]+)*?;base64,"
# How PNG, JPEG, GIF, PDF, WAV and WebP, ZIP, MP3, Ogg, FLAC, gzip and old Office files begin
SIGNATURES = (
    r"iVBORw0KGg|JVBERi0|R0lGOD[dl]|(?=\S{64})(?:/9j/|UklGR|UEsDB|SUQz|T2dnU|ZkxhQ|H4sI|0M8R4K)"
)
_ENCODED_FILE = re.compile(f"(?:{DATA_URL}|{SIGNATURES}){_BASE64}", re.ASCII)


class File(NamedTuple):
    name: str = ""
    media_type: str = ""
    encoded: str = ""  # in base64. Of an address or an id, there is nothing to read.


class Outcome(NamedTuple):
    """What a model gets for a file: a text, or else a PNG in base64."""

    text: str = ""
    picture: str = ""


class Attachments(Protocol):
    def outcome(
        self, file: File, place: Place, visit: Visit, report: Callable[[Unread], None]
    ) -> Outcome: ...


def is_encoded_file(text: str) -> bool:
    return bool(_ENCODED_FILE.fullmatch(text))


def is_attachment(value: Any, parent: Node) -> bool:
    """Whether this is base64 beside a MIME type or the name of its encoding."""
    is_base64 = isinstance(value, str) and bool(_LONG_BASE64.fullmatch(value))
    is_named = "/" in string_at(parent, *_MIME_TYPE_KEYS) or parent.get("encoding") == "base64"
    return is_base64 and is_named


def file_in(part: Any) -> File:
    """All APIs use a few names for a file's fields, at one depth or another."""
    objects = list(_objects(part))
    name = next(filter(None, (string_at(one, *_NAME_KEYS) for one in objects)), "")
    for one in objects:
        for key, value in one.items():
            if _is_content(key, value):
                url = re.match(DATA_URL, value)
                media_type = url["media_type"] or "" if url else string_at(one, *_MIME_TYPE_KEYS)
                return File(name, media_type, value[url.end() if url else 0 :])
    return File(name, "", part if isinstance(part, str) else "")


def with_picture(part: Any, png: str) -> Any:
    """The same part with another content."""

    def changed(key: str, value: Any) -> Any:
        if _is_content(key, value):
            return f"data:image/png;base64,{png}" if value.startswith("data:") else png
        if isinstance(value, dict):
            return with_picture(value, png)
        return "image/png" if key in _MIME_TYPE_KEYS else "png" if key == "format" else value

    return {k: changed(k, v) for k, v in part.items()} if isinstance(part, dict) else png


def _is_content(key: str, value: Any) -> bool:
    return isinstance(value, str) and (key in _DATA_KEYS or bool(re.match(DATA_URL, value)))


def _objects(node: Any) -> Iterator[Node]:
    if isinstance(node, dict):
        yield node
        for value in node.values():
            yield from _objects(value)
