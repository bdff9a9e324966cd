"""Remember what was found in a text: offsets under a keyed hash, never the text."""

import pickle
import secrets
import threading
from contextlib import suppress
from hashlib import blake2b
from typing import Any

from cachetools import TTLCache

_ENTRY_BYTES = 400  # the key and the bookkeeping


class Cache:
    def __init__(self, max_bytes: int, seconds: float) -> None:
        self._secret = secrets.token_bytes(32)  # so that a memory dump confirms no guess
        self._lock = threading.Lock()
        self._entries: TTLCache[bytes, bytes] = TTLCache(
            max_bytes, seconds, getsizeof=lambda packed: len(packed) + _ENTRY_BYTES
        )

    def key(self, text: str, *conditions: object) -> bytes:
        digest = blake2b(f"{conditions!a}\n".encode(), key=self._secret, digest_size=16)
        digest.update(text.encode("utf-8", "surrogatepass"))
        return digest.digest()

    def get(self, key: bytes) -> Any:
        with self._lock:
            packed = self._entries.get(key)
        return packed and pickle.loads(packed)

    def put(self, key: bytes, value: object) -> None:
        packed = pickle.dumps(value)  # a fifth of the size, and the size is known
        with self._lock, suppress(ValueError):  # larger than the whole cache
            self._entries[key] = packed
