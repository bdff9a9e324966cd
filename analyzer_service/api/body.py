"""Read a request's body as a JSON object, whatever its content type says."""

import gzip
import json
import re
import zlib
from collections.abc import Callable, Mapping
from functools import partial
from io import BytesIO
from typing import Any

import zstandard
from flask import request
from gunicorn.http.errors import ParseException
from werkzeug.exceptions import ClientDisconnected

from analyzer_service.api.numbers import Digits
from analyzer_service.api.views import current_engine, current_telemetry
from analyzer_service.errors import ApiError, bad_request, too_large

MAX_VALUES = 2_000_000  # parsed, a body of empty lists takes twenty times its size
PIECE_BYTES = 256 * 1024  # a body below this size never waits for room
_STRING = re.compile(r'"(?:[^"\\]++|\\.)*+"?', re.DOTALL)
_UNPACKERS: dict[str, Callable[[BytesIO], Any]] = {
    **dict.fromkeys(("gzip", "x-gzip"), gzip.open),
    "zstd": zstandard.open,
}


class _DuplicateKey(str):
    """A key that its object has again further on. It hashes by identity, so a dict keeps both."""

    __hash__ = object.__hash__


def json_body(keep_duplicates: bool = False, keep_digits: bool = False) -> dict[str, Any]:
    """A guard keeps duplicate keys: its caller sends the original on, and parsers differ."""
    settings = current_engine().settings
    make_object = _with_duplicates if keep_duplicates else None
    parse = partial(json.loads, strict=False, object_pairs_hook=make_object)
    parse = partial(parse, parse_float=Digits) if keep_digits else parse
    return _parse_body(_read(settings.max_body_bytes), settings.max_depth, parse)


def values_of(body: Mapping[str, Any], key: str) -> list[Any]:
    """The value of each duplicate of the key, without nulls."""
    return [value for name, value in body.items() if name == key and value is not None]


def read_texts(body: Mapping[str, Any], max_batch: int) -> list[str]:
    """`text` is one text or a batch. As in Presidio, a number counts as its digits."""
    text = body.get("text")
    if text is None:
        raise bad_request("No text provided")
    items = text if is_batch(body) else [text]
    if len(items) > max_batch:
        raise too_large(f"A batch may hold {max_batch} texts at most")
    if any(isinstance(item, dict | list) for item in items):
        raise bad_request("text must be a string or a list of strings")
    return ["" if item is None else str(item) for item in items]


def is_batch(body: Mapping[str, Any]) -> bool:
    return isinstance(body["text"], list) or body["text"] == {}


def _read(limit: int) -> bytes:
    """Werkzeug's own limit would cut a chunked body short, where this refuses it."""
    unpacker, announced = _unpacker(), request.content_length or 0
    _check_size(announced, limit)
    size = announced if announced and not unpacker else limit
    try:
        data = _read_pieces(request.stream.read, size, limit)
    except (OSError, ParseException):
        raise ClientDisconnected from None
    if len(data) < announced:
        raise ClientDisconnected
    return _unpack(data, unpacker, limit) if unpacker else data


def _unpacker() -> Callable[[BytesIO], Any] | None:
    encoding = request.headers.get("Content-Encoding", "").lower()
    if encoding not in ("", "identity", *_UNPACKERS):
        message = "Content-Encoding must be gzip, zstd or identity"
        raise ApiError(415, "unsupported_encoding", message)
    return _UNPACKERS.get(encoding)


def _unpack(packed: bytes, unpacker: Callable[[BytesIO], Any], limit: int) -> bytes:
    try:
        with unpacker(BytesIO(packed)) as file:
            return _read_pieces(file.read, limit, limit)
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise ApiError(400, "invalid_gzip", "The body is not a valid gzip stream") from None
    except zstandard.ZstdError:
        raise ApiError(400, "invalid_zstd", "The body is not a valid zstd stream") from None


def _read_pieces(read: Callable[[int], bytes], size: int, limit: int) -> bytes:
    """Read a body of at most `size` bytes, as fast as the server has room for it."""
    hold_bytes = request.environ.get("pii.hold_bytes")  # see server/allowance.py
    data = BytesIO()
    while piece := read(PIECE_BYTES):
        data.write(piece)
        _check_size(data.tell(), limit)
        if hold_bytes and data.tell() >= PIECE_BYTES:
            current_telemetry().is_late |= hold_bytes(data.tell(), size)
    return data.getvalue()


def _check_size(size: int, limit: int) -> None:
    if size > limit:
        raise too_large(f"The body may be {limit} bytes at most")


def _parse_body(data: bytes, max_depth: int, parse: Callable[[str], Any]) -> dict[str, Any]:
    try:
        body = _parse_json(data.decode("utf-8-sig", "surrogateescape"), max_depth, parse)
    except json.JSONDecodeError as error:
        message = f"The body is not valid JSON: {error.msg}, at position {error.pos}"
        raise ApiError(400, "invalid_json", message) from None
    except ValueError:
        raise ApiError(400, "invalid_json", "The body holds a number that is too long") from None
    if not isinstance(body, dict):
        raise bad_request("Invalid request json")
    return body


def _parse_json(source: str, max_depth: int, parse: Callable[[str], Any]) -> Any:
    """Raises ValueError for what is no JSON. Line breaks may stand unescaped in a string."""
    if _count_marks(source) > MAX_VALUES and _count_marks(_STRING.sub("", source)) > MAX_VALUES:
        raise too_large(f"JSON may hold {MAX_VALUES} values at most")
    too_deep = too_large(f"JSON is nested more than {max_depth} levels deep")
    try:
        value = parse(source)
    except RecursionError:
        raise too_deep from None
    level = [value]
    for _ in range(max_depth + 1):
        containers = [item for item in level if isinstance(item, dict | list)]
        if not containers:
            return value
        level = [item for c in containers for item in (c.values() if isinstance(c, dict) else c)]
    raise too_deep


def _with_duplicates(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    last = {key: index for index, (key, _) in enumerate(pairs)}
    return {
        key if index == last[key] else _DuplicateKey(key): value
        for index, (key, value) in enumerate(pairs)
    }


def _count_marks(source: str) -> int:
    return sum(map(source.count, ",[{"))
