"""Which headers pass through the proxy. Some gateways name the user in theirs."""

import re
from collections.abc import Iterable

from analyzer_service.providers.common.catalog import APIS

Pairs = Iterable[tuple[str, str]]

_CREDENTIALS = re.compile("|".join(filter(None, (api.credentials for api in APIS))))
_MASKED = re.compile("|".join(filter(None, (api.headers for api in APIS))))
_PARAMETERS = {name for api in APIS for name in api.parameters}
# These are about the connection to the provider, or about a body that we change.
_DROPPED = re.compile(
    r"connection|keep-alive|transfer-encoding|trailer|upgrade|proxy-.*|content-.*|etag|date|server"
    r"|set-cookie|location|alt-svc|strict-transport-security|access-control-.*|x-pii-.*"
)


def credentials_in(headers: Pairs) -> dict[str, bytes]:
    """They go out unread."""
    return {k: v.encode("latin-1") for k, v in headers if _CREDENTIALS.fullmatch(k.lower())}


def to_be_masked(headers: Pairs) -> dict[str, str]:
    """The server reads a header as Latin-1, but clients write UTF-8."""
    return {
        name: value.encode("latin-1").decode(errors="surrogateescape")
        for name, value in headers
        if _MASKED.fullmatch(name.lower()) and not _CREDENTIALS.fullmatch(name.lower())
    }


def encoded(masked: dict[str, str]) -> dict[str, bytes]:
    return {name: value.encode(errors="surrogateescape") for name, value in masked.items()}


def sent_parameters(parameters: Pairs) -> list[tuple[str, str]]:
    return [pair for pair in parameters if pair[0] in _PARAMETERS]


def returned(headers: Pairs) -> list[tuple[str, str]]:
    return [header for header in headers if not _DROPPED.fullmatch(header[0].lower())]
