"""All the APIs, and the endpoint that a path names."""

import re
from importlib import import_module
from pkgutil import iter_modules
from typing import NamedTuple

from analyzer_service import providers
from analyzer_service.providers.common.api import Api, Endpoint

APIS: list[Api] = [
    import_module(f"{providers.__name__}.{module.name}").API
    for module in iter_modules(providers.__path__)
    if not module.ispkg
]


class Route(NamedTuple):
    api: Api
    endpoint: Endpoint
    model: str  # if the path names it


def route_of(method: str, path: str) -> Route | None:
    for api in APIS:
        for endpoint in api.endpoints:
            if endpoint.method == method and (found := re.fullmatch(endpoint.path, path, re.ASCII)):
                return Route(api, endpoint, found.groupdict().get("model", ""))
    return None
