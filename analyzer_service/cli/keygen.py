"""`pii-sidecar keygen`."""

import click

from analyzer_service.masking.keys import new_key


@click.command
def keygen() -> None:
    """Print a new key for PII_VAULT_KEYS or PII_TOKEN_KEY."""
    click.echo(new_key())
