"""Every error as `{"error": sentence, "code": word}`."""

import logging

from flask import Blueprint, Response, jsonify
from presidio_anonymizer.entities import InvalidParamError
from werkzeug.exceptions import ClientDisconnected, HTTPException, MethodNotAllowed

from analyzer_service.api.views import (
    current_telemetry,
)
from analyzer_service.errors import ApiError

routes = Blueprint("errors", __name__)
logger = logging.getLogger(__name__)


@routes.app_errorhandler(ApiError)
def refuse(error: ApiError) -> Response:
    current_telemetry().error = error.code
    response = jsonify(error=str(error), code=error.code)
    response.status_code = error.status
    if error.status == 503:
        response.headers["Retry-After"] = "1"
    if error.status == 401:
        response.headers["WWW-Authenticate"] = 'Bearer, Basic realm="pii-sidecar"'
    return response


@routes.app_errorhandler(InvalidParamError)
def refuse_parameter(error: InvalidParamError) -> Response:
    return refuse(ApiError(422, "invalid_parameter", error.err_msg))


@routes.app_errorhandler(ClientDisconnected)
def refuse_half_body(_: ClientDisconnected) -> Response:
    return refuse(ApiError(400, "incomplete_body", "The body was cut off or came too slowly"))


@routes.app_errorhandler(HTTPException)
def refuse_route(error: HTTPException) -> Response:
    code = error.name.lower().replace(" ", "_")
    response = refuse(ApiError(error.code or 400, code, type(error).description or error.name))
    if isinstance(error, MethodNotAllowed):
        response.allow.update(error.valid_methods or ())
    return response


@routes.app_errorhandler(Exception)
def admit_fault(error: Exception) -> Response:
    logger.error("A request failed", exc_info=error)
    return refuse(ApiError(500, "internal_error", "Internal server error"))
