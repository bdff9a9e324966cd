"""The routes for probes and monitoring."""

from flask import Blueprint

routes = Blueprint("operations", __name__)


@routes.get("/health")
def health() -> str:
    """Answers once the model is loaded, and also while scans take every core."""
    return "Presidio Analyzer service is up"
