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
    url, arguments = body.get("url"), body.get("arguments")
    if url is None and arguments is None:
        raise bad_request("Send url or arguments")
    if not isinstance(url, str | None):
        raise bad_request("url must be a string")
    if not isinstance(arguments, str | None):
        arguments = json.dumps(arguments, ensure_ascii=False)
    return "\n\n".join(filter(None, (url, arguments)))


def read_keywords(body: Mapping[str, Any]) -> list[str]:
    """To skip a malformed keyword would let through what it is for."""
    given = body.get("keywords") or []
    keywords = given if isinstance(given, list) else [given]
    if not all(isinstance(keyword, str | int) for keyword in keywords):
        raise bad_request("keywords must be a list of strings")
    if len(keywords) > MAX_KEYWORDS:
        raise too_large(f"keywords may hold {MAX_KEYWORDS} words at most")
    return list(map(str, keywords))
