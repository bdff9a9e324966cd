"""The `pii-sidecar` command. Each subcommand imports what is slow only when it runs."""

import gc

import click

from analyzer_service.cli.evaluate import evaluate
from analyzer_service.cli.keygen import keygen
from analyzer_service.cli.scan import scan
from analyzer_service.cli.serve import serve

YOUNG_OBJECTS = 20_000  # between two runs of the collector. A scan frees most of its own.


@click.group(
    commands=[serve, scan, evaluate, keygen],
    context_settings={"show_default": True, "max_content_width": 100},
)
@click.version_option(package_name="pii-sidecar")
def main() -> None:
    """Find and mask personal data in German and English text."""
    gc.set_threshold(YOUNG_OBJECTS)
