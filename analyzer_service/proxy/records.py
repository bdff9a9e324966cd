"""Records that only the one can find and read who has what they are kept under.

Address and key both come from a keyed hash of that. So the store alone reveals nothing.
"""

import hmac
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any

from cryptography.exceptions import InvalidTag

from analyzer_service.engine.telemetry import Telemetry
from analyzer_service.errors import ApiError
from analyzer_service.masking.encryption import decrypted, encrypted
from analyzer_service.proxy.store import Store, StoreError

_VERSION = b"pii:1:"
_BATCH = 2000  # a store that is well answers so many at once
_ADDRESS_BYTES = 16


class Records:
    """Those of one team and scope, whose secret this is."""

    def __init__(self, store: Store, secret: bytes, telemetry: Telemetry) -> None:
        self._store, self._secret, self._telemetry = store, secret, telemetry

    def get(self, names: Iterable[str], is_needed: bool = False) -> dict[str, Any]:
        """Those that are there. Unless they are needed, a store that fails has none."""
        places = {name: self._place_of(name) for name in names}
        try:
            addresses = [address for address, _ in places.values()]
            batches = (addresses[n : n + _BATCH] for n in range(0, len(addresses), _BATCH))
            sealed = [data for batch in batches for data in self._store.get(batch, is_needed)]
        except StoreError:
            self._telemetry.store_failed = True
            if not is_needed:
                return {}
            message = "The store of earlier answers is down. Retry, or send the whole conversation"
            raise ApiError(503, "store_unavailable", message) from None
        found = {}
        for (name, (_, key)), data in zip(places.items(), sealed, strict=True):
            if data:
                with suppress(InvalidTag, ValueError):  # a damaged record is none
                    found[name] = decrypted(data, key)
        return found

    def put(self, contents: Mapping[str, Any]) -> None:
        """An answer is not held up by a store that fails."""
        sealed = {}
        for name, content in contents.items():
            address, key = self._place_of(name)
            sealed[address] = encrypted(content, key)
        try:
            if sealed:
                self._store.put(sealed)
        except StoreError:
            self._telemetry.store_failed = True

    def _place_of(self, name: str) -> tuple[bytes, bytes]:
        digest = hmac.digest(self._secret, name.encode("utf-8", "surrogatepass"), "sha512")
        return _VERSION + digest[:_ADDRESS_BYTES], digest[32:]
