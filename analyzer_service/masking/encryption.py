"""JSON under AES-256-GCM, for the cache and the proxy's records: a nonce, then the ciphertext."""

import json
import secrets
from typing import Any

from cryptography.hazmat.primitives.ciphers.aead import AESGCM

_NONCE_BYTES = 12


def encrypted(content: Any, key: bytes) -> bytes:
    nonce = secrets.token_bytes(_NONCE_BYTES)
    return nonce + AESGCM(key).encrypt(nonce, json.dumps(content).encode(), None)


def decrypted(data: bytes, key: bytes) -> Any:
    """Raises InvalidTag or ValueError."""
    return json.loads(AESGCM(key).decrypt(data[:_NONCE_BYTES], data[_NONCE_BYTES:], None))
