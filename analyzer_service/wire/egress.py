"""The request and the reply of /v1/egress."""

import json
from collections.abc import Mapping
from typing import Any

from typing_extensions import TypedDict

from analyzer_service.errors import bad_request, too_large

MAX_KEYWORDS = 1000


class EgressRequest(TypedDict, total=False):
    url: str
    arguments: Any
    keywords: list[str]


class Decision(TypedDict):
    allowed: bool
    types: list[str]
    message: str


def read_outgoing(body: Mapping[str, Any]) -> str:
    """The URL and the arguments, as one text."""
    parts = [body[key] for key in ("url", "arguments") if body.get(key) is not None]
    if not parts:
        raise bad_request("Send url or arguments")
    return "\n\n".join(
        p if isinstance(p, str) else json.dumps(p, ensure_ascii=False) for p in parts
    )


def read_keywords(body: Mapping[str, Any]) -> list[str]:
    """To skip a keyword would let through what it is for."""
    given = body.get("keywords") or []
    keywords = [k for k in (given if isinstance(given, list) else [given]) if k is not None]
    if len(keywords) > MAX_KEYWORDS or any(isinstance(k, dict | list) for k in keywords):
        raise too_large(f"keywords must be {MAX_KEYWORDS} strings at most")
    return list(map(str, keywords))
