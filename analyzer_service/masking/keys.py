"""The operator's keys: those that encrypt vaults, and the one that keyed tokens come from."""

import base64
import hmac
import logging
import os
import re
import secrets
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from analyzer_service.errors import ConfigurationError
from analyzer_service.settings import Settings

KEY_ID_BYTES = 8
_KEY = re.compile(r"[\w+/-]{43}=?", re.ASCII)  # 32 bytes in base64, of either alphabet

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Key:
    secret: bytes = field(repr=False)

    @property
    def id(self) -> bytes:
        return self.derive(b"id")[:KEY_ID_BYTES]

    def derive(self, purpose: bytes, context: bytes = b"") -> bytes:
        return hmac.digest(self.secret, purpose + b"\0" + context, "sha256")


def new_key() -> str:
    return secrets.token_urlsafe(32)


def load_keys(settings: Settings) -> list[Key]:
    if settings.vault_keys and settings.vault_keys_file:
        raise ConfigurationError("Set PII_VAULT_KEYS or PII_VAULT_KEYS_FILE, not both")
    if file := settings.vault_keys_file:
        return _parse(file.read_text("utf-8-sig", "replace"), "PII_VAULT_KEYS_FILE")
    if settings.vault_keys:
        return _parse(settings.vault_keys.get_secret_value(), "PII_VAULT_KEYS")
    logger.warning(
        "No vault key is set, so one was drawn. Vaults will not open after a restart or on "
        "another replica. To keep them, set PII_VAULT_KEYS to the output of `pii-sidecar keygen`"
    )
    return [Key(secrets.token_bytes(32))]


def load_token_key(settings: Settings, vault_keys: Sequence[Key], is_kept: bool) -> Key:
    """Without any key in the settings, one is made, and perhaps kept for the next start."""
    if settings.token_key:
        return _parse(settings.token_key.get_secret_value(), "PII_TOKEN_KEY")[0]
    if is_kept and not (settings.vault_keys or settings.vault_keys_file):
        try:
            return _kept_key()
        except (OSError, RuntimeError) as error:  # the second, without a home folder
            logger.warning(
                "No token key can be kept (%s), so one was drawn. After a restart or on another "
                "replica, values get other tokens, and embeddings no longer match. To keep them, "
                "set PII_TOKEN_KEY to the output of `pii-sidecar keygen`",
                getattr(error, "strerror", error),
            )
    return Key(vault_keys[0].derive(b"token key"))


def _kept_key() -> Key:
    folder = Path(os.environ.get("XDG_STATE_HOME") or Path.home() / ".local/state") / "pii-sidecar"
    if not (file := folder / "token-key").exists():
        folder.mkdir(0o700, parents=True, exist_ok=True)
        # A link appears whole or not at all, and of two servers that start at once, one wins.
        with tempfile.NamedTemporaryFile("w", dir=folder) as new, suppress(FileExistsError):
            print(new_key(), file=new, flush=True)
            file.hardlink_to(new.name)
    return _parse(file.read_text("utf-8-sig", "replace"), str(file))[0]


def _parse(listed: str, setting: str) -> list[Key]:
    keys = listed.replace(",", " ").split()
    for number, key in enumerate(keys or [""], 1):
        if not _KEY.fullmatch(key):
            fault = f"key {number} is not 32 bytes in base64; `pii-sidecar keygen` makes one"
            raise ConfigurationError(f"{setting}: {fault}")
    return [Key(base64.urlsafe_b64decode(key + "=")) for key in keys]
