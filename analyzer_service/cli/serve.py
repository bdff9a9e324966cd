"""`pii-sidecar serve`."""

from typing import Any

import click

from analyzer_service.cli.settings_options import (
    read_settings,
    refusing_bad_configuration,
    settings_options,
)
from analyzer_service.settings import Settings


@settings_options(Settings.model_fields)
@click.command
def serve(**flags: Any) -> None:
    """Run the HTTP service."""
    settings = read_settings(flags)

    from analyzer_service.app import create_app
    from analyzer_service.server.gunicorn import Server

    with refusing_bad_configuration():
        app = create_app(settings)
    Server(app, settings).run()
