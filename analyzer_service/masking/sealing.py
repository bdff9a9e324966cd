"""A vault as an encrypted string.

docs/masking.md describes the format, which must stay readable.
"""

import base64
import json
import secrets
import time
from collections.abc import Sequence

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM

from analyzer_service.errors import ApiError
from analyzer_service.masking.keys import KEY_ID_BYTES, Key
from analyzer_service.masking.tokens import SALT_DIGITS
from analyzer_service.masking.vault import Vault
from analyzer_service.settings import Settings

VERSION = "v1."
_SEED_BYTES = 24
_NONCE = bytes(12)  # each vault has a key of its own, so no key wears out by random nonces
_HEAD_BYTES = KEY_ID_BYTES + _SEED_BYTES


class Sealer:
    def __init__(self, keys: Sequence[Key], token_key: Key, settings: Settings) -> None:
        self.token_key = token_key
        self._current = keys[0]
        self._keys = {key.id: key for key in keys}
        self._settings = settings

    def open(self, sealed: Sequence[str], scope: str, team: str | None = None) -> Vault:
        """The branches of one conversation, merged. Without any, a new vault."""
        vault, *branches = [self._open_one(one, scope) for one in sealed] or [
            self._new(scope, team)
        ]
        for branch in branches:
            vault.merge(branch)
        vault.prefixes = list(dict.fromkeys([self._settings.token_prefix, *vault.prefixes]))
        vault.token_key = self.token_key.derive(b"tokens", json.dumps([team, scope]).encode())
        self._check_entries(vault)
        return vault

    def seal(self, vault: Vault, scope: str) -> str:
        self._check_entries(vault)
        content = {
            "used": int(time.time()),
            "salt": vault.salt,
            "secret": vault.secret,
            **vault.table(),
        }
        # Not compressed: the length would then tell who can add text what else is inside.
        plain = json.dumps(content, separators=(",", ":")).encode()
        head = self._current.id + secrets.token_bytes(_SEED_BYTES)
        cipher = AESGCM(self._current.derive(b"seal", head))
        sealed = _encoded(head + cipher.encrypt(_NONCE, plain, _binding(scope)))
        self._check_size(sealed)
        return sealed

    def _new(self, scope: str, team: str | None) -> Vault:
        """With a scope, first turns that run side by side give a value the same token."""
        context = _binding(scope) if scope else secrets.token_bytes(32)
        context += f"\0{team}".encode() if team else b""
        salt, secret = (self._current.derive(use, context).hex() for use in (b"salt", b"digest"))
        return Vault(salt[:SALT_DIGITS], secret, prefixes=[])

    def _open_one(self, sealed: str, scope: str) -> Vault:
        self._check_size(sealed)
        content = json.loads(self._decrypted(sealed, scope))
        if time.time() - content["used"] > self._settings.vault_seconds:
            raise ApiError(400, "vault_expired", "The vault has not been used for too long")
        return Vault.with_table(content, content["salt"], content["secret"])

    def _decrypted(self, sealed: str, scope: str) -> bytes:
        try:
            data = base64.urlsafe_b64decode(sealed.removeprefix(VERSION) + "==")
        except ValueError:
            data = b""
        if len(data) < _HEAD_BYTES or _encoded(data) != sealed:  # decoding forgives too much
            raise invalid_vault("The vault is damaged, or is none of this version")
        if not (key := self._keys.get(data[:KEY_ID_BYTES])):
            raise invalid_vault("The vault was sealed with a key that this service does not have")
        cipher = AESGCM(key.derive(b"seal", data[:_HEAD_BYTES]))
        try:
            return cipher.decrypt(_NONCE, data[_HEAD_BYTES:], _binding(scope))
        except InvalidTag:
            raise invalid_vault("The vault was changed, or belongs to another scope") from None

    def _check_entries(self, vault: Vault) -> None:
        if len(vault.entries) + len(vault.literals) > (limit := self._settings.max_vault_entries):
            raise ApiError(413, "vault_full", f"A vault may hold {limit} entries at most")

    def _check_size(self, sealed: str) -> None:
        if len(sealed) > (limit := self._settings.max_vault_bytes):
            raise ApiError(413, "vault_full", f"A vault may be {limit} bytes at most")


def invalid_vault(message: str) -> ApiError:
    return ApiError(400, "vault_invalid", message)


def _binding(scope: str) -> bytes:
    return (VERSION + scope).encode("utf-8", "surrogatepass")


def _encoded(data: bytes) -> str:
    return VERSION + base64.urlsafe_b64encode(data).rstrip(b"=").decode()
