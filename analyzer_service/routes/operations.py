"""The routes for probes and monitoring."""

from flask import Blueprint, Response
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4

from analyzer_service.routes.context import service
from analyzer_service.routes.openapi import documented

routes = Blueprint("operations", __name__)


@routes.get("/health")
@documented(reply=str)
def health() -> Response:
    """Answers once the model is loaded, and also while scans take every core."""
    return Response("Presidio Analyzer service is up", mimetype="text/plain")


@routes.get("/metrics")
def metrics() -> Response:
    return Response(service().metrics.exposition(), content_type=CONTENT_TYPE_PLAIN_0_0_4)
