"""`pii-sidecar serve`."""

import gc
from typing import Any

import click

from analyzer_service.cli.settings_options import (
    read_settings,
    refusing_bad_configuration,
    settings_options,
)
from analyzer_service.server.shared_metrics import share_metrics
from analyzer_service.settings import Settings


@settings_options(Settings.model_fields)
@click.command
def serve(**flags: Any) -> None:
    """Run the HTTP service."""
    settings = read_settings(flags)

    gc.disable()  # loading makes next to no garbage, and looking for it takes a fifth of the time
    share_metrics()
    with refusing_bad_configuration():
        from analyzer_service.app import create_app
        from analyzer_service.server.gunicorn import Server

        Server(create_app(settings, keeps_token_key=True), settings).run()
