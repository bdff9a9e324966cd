"""The keys that seal vaults. The first seals and all of them open, so that keys can rotate."""

import base64
import hmac
import logging
import re
import secrets
from dataclasses import dataclass, field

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


def _parse(listed: str, setting: str) -> list[Key]:
    keys = listed.replace(",", " ").split()
    for number, key in enumerate(keys or [""], 1):
        if not _KEY.fullmatch(key):
            fault = f"key {number} is not 32 bytes in base64; `pii-sidecar keygen` makes one"
            raise ConfigurationError(f"{setting}: {fault}")
    return [Key(base64.urlsafe_b64decode(key + "=")) for key in keys]
