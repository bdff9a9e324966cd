"""The OpenAPI document, generated from the routes and their schemas."""

from importlib.metadata import version
from typing import Any

from flask import Blueprint, Response, current_app, jsonify
from pydantic import TypeAdapter
from typing_extensions import TypedDict

from analyzer_service.api.views import SCHEMAS

routes = Blueprint("openapi", __name__)


class Error(TypedDict):
    error: str
    code: str


@routes.get("/openapi.json")
def document() -> Response:
    types = {kind for schemas in SCHEMAS.values() for kind in schemas.values()} | {Error}
    references, definitions = TypeAdapter.json_schemas(
        [(kind, "validation", TypeAdapter(kind)) for kind in types],
        ref_template="#/components/schemas/{model}",
    )

    def content(kind: Any, description: str) -> dict[str, Any]:
        media_type = "text/plain" if kind is str else "application/json"
        schema = references[kind, "validation"]
        return {"description": description, "content": {media_type: {"schema": schema}}}

    paths = {}
    for rule in current_app.url_map.iter_rules():
        view = current_app.view_functions[rule.endpoint]
        if schemas := SCHEMAS.get(view):
            replies = {"200": content(schemas["reply"], "OK"), "default": content(Error, "Refused")}
            operation: dict[str, Any] = {
                "operationId": view.__name__,
                "summary": view.__doc__,
                "responses": replies,
            }
            if "request" in schemas:
                operation["requestBody"] = content(schemas["request"], "JSON") | {"required": True}
                operation["security"] = [{}, {"bearer": []}, {"basic": []}]
            paths[rule.rule] = {"post" if "request" in schemas else "get": operation}
    keys = {scheme: {"type": "http", "scheme": scheme} for scheme in ("bearer", "basic")}
    return jsonify(
        openapi="3.1.0",
        info={"title": "pii-sidecar", "version": version("pii-sidecar")},
        paths=paths,
        components={"schemas": definitions["$defs"], "securitySchemes": keys},
    )
