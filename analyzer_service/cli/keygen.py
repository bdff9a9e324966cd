"""`pii-sidecar keygen`."""

import click

from analyzer_service.masking.keys import new_key
from analyzer_service.settings import key_hash


@click.command
@click.option("--team", is_flag=True, help="Make a team's key.")
def keygen(team: bool) -> None:
    """Print a new key for PII_VAULT_KEYS or PII_TOKEN_KEY, or a team's key and its hash."""
    key = new_key()
    click.echo(f"key: {key}\nkey_sha256: {key_hash(key)}" if team else key)
