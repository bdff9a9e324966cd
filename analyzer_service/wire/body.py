"""Read a request's body as a JSON object, whatever its content type says."""

import json
import re
from typing import Any

from analyzer_service.errors import ApiError, bad_request, too_large

MAX_VALUES = 2_000_000  # parsed, a body of empty lists takes twenty times its size
_STRING = re.compile(r'"(?:[^"\\]++|\\.)*+"?', re.DOTALL)


def parse_body(data: bytes, max_depth: int) -> dict[str, Any]:
    try:
        body = _parse_json(data.decode("utf-8-sig", "surrogateescape"), max_depth)
    except json.JSONDecodeError as error:
        message = f"The body is not valid JSON: {error.msg}, at position {error.pos}"
        raise ApiError(400, "invalid_json", message) from None
    except ValueError:
        raise ApiError(400, "invalid_json", "The body holds a number that is too long") from None
    if not isinstance(body, dict):
        raise bad_request("Invalid request json")
    return body


def _parse_json(source: str, max_depth: int) -> Any:
    """Raises ValueError for what is no JSON. Line breaks may stand unescaped in a string."""
    if _count_marks(source) > MAX_VALUES and _count_marks(_STRING.sub("", source)) > MAX_VALUES:
        raise too_large(f"JSON may hold {MAX_VALUES} values at most")
    too_deep = too_large(f"JSON is nested more than {max_depth} levels deep")
    try:
        value = json.loads(source, strict=False)
    except RecursionError:
        raise too_deep from None
    level = [value]
    for _ in range(max_depth + 1):
        containers = [item for item in level if isinstance(item, dict | list)]
        if not containers:
            return value
        level = [item for c in containers for item in (c.values() if isinstance(c, dict) else c)]
    raise too_deep


def _count_marks(source: str) -> int:
    return sum(map(source.count, ",[{"))
