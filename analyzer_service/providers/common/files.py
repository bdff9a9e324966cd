"""Files in base64, in a field that no API has for them."""

import re
from typing import Any

from analyzer_service.providers.common.fields import Node, string_at

_MIME_TYPE_KEYS = "mime_type", "mimeType", "media_type", "mediaType", "content_type", "contentType"
_BASE64 = r"[\w+/\r\n-]*+=*\n?"
_LONG_BASE64 = re.compile(rf"(?=\S{{64}}){_BASE64}", re.ASCII)
# A data URL, or how PNG, JPEG, GIF, PDF, WAV and WebP, ZIP, MP3, Ogg and FLAC begin in base64.
_ENCODED_FILE = re.compile(
    r"(data:[\w.+-]+/[\w.+-]+(;[\w=-]+)*;base64,|iVBORw0KGg|JVBERi0|R0lGOD[dl]"
    rf"|(?=\S{{64}})(/9j/|UklGR|UEsDB|SUQz|T2dnU|ZkxhQ)){_BASE64}",
    re.ASCII,
)


def is_encoded_file(text: str) -> bool:
    return bool(_ENCODED_FILE.fullmatch(text))


def is_attachment(value: Any, parent: Node) -> bool:
    """Whether this is base64 beside a MIME type."""
    is_base64 = isinstance(value, str) and bool(_LONG_BASE64.fullmatch(value))
    return is_base64 and "/" in string_at(parent, *_MIME_TYPE_KEYS)
