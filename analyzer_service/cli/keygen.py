"""`pii-sidecar keygen`."""

import click

from analyzer_service.masking.sealing import new_key


@click.command
def keygen() -> None:
    """Print a new key for PII_VAULT_KEYS."""
    click.echo(new_key())
