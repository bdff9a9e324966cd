"""Every error as `{"error": sentence, "code": word}`."""

import logging

from flask import Blueprint, Response, jsonify
from presidio_anonymizer.entities import InvalidParamError
from werkzeug.exceptions import ClientDisconnected, HTTPException, MethodNotAllowed

from analyzer_service.api.views import current_telemetry
from analyzer_service.engine.engine import UnscannedError
from analyzer_service.engine.scheduler import AbandonedError
from analyzer_service.errors import ApiError

routes = Blueprint("errors", __name__)
logger = logging.getLogger(__name__)
_UNSCANNED = {
    "overloaded": "The service is too busy to scan the text in time",
    "too_large": "The text cannot be scanned within its time budget",
    "unavailable": "A recognizer failed",
}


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


@routes.app_errorhandler(UnscannedError)
def refuse_unscanned(error: UnscannedError) -> Response:
    return refuse(ApiError(503, error.cause, _UNSCANNED[error.cause]))


@routes.app_errorhandler(AbandonedError)
def count_abandoned(_: AbandonedError) -> Response:
    """Nobody reads this reply. Logs and metrics get the status that nginx made the custom."""
    return refuse(ApiError(499, "client_gone", "The client hung up before its answer was ready"))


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
