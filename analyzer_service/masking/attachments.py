"""What a model gets in place of an attached file."""

import base64
import binascii
import time
from collections.abc import Callable, Sequence
from hashlib import sha256
from typing import Any

from analyzer_service.documents import content
from analyzer_service.documents.isolated import BusyError, Reader, Reading
from analyzer_service.engine.cache import Cache
from analyzer_service.engine.engine import UnscannedError
from analyzer_service.engine.policy import Policy
from analyzer_service.masking.encryption import decrypted, encrypted
from analyzer_service.providers.common.fields import Field, Place, Unread, Visit
from analyzer_service.providers.common.files import File, Outcome
from analyzer_service.providers.common.restoring import Replacement

_NO_CONTENT = "Only a file that is sent inside the request can be read, not an address or an id"


class AttachedFiles:
    """Those of one request. A body is walked twice: to find the values, and to put in tokens."""

    def __init__(self, reader: Reader, cache: Cache, policy: Policy) -> None:
        self._reader, self._cache, self._policy = reader, cache, policy
        self._deadline = time.monotonic() + policy.timeout_seconds
        self._readings: dict[File, Reading] = {}
        self.stand_ins: Sequence[Replacement] | None = None  # in the second walk, of the last field

    def outcome(
        self, file: File, place: Place, visit: Visit, report: Callable[[Unread], None]
    ) -> Outcome:
        if file not in self._readings:
            self._readings[file] = self._reading(file)
        reading = self._readings[file]
        # A place in a file may be the name of a sheet or of an attachment, so it is masked too.
        notes = (f"\n[Withheld by a privacy filter: {one}]" for one in reading.unread)
        text = reading.text + "".join(notes)
        masked = visit(Field(text, place._replace(label="", record=None)))
        if reading.unread:
            report(Unread(place, "withheld"))
        is_shown = reading.is_picture and self._policy.profile.media == "redact"
        if is_shown and not reading.unread and (picture := self._redacted(file, reading)):
            return Outcome(picture=picture)
        title = " ".join(filter(None, ("picture" if reading.is_picture else "file", file.name)))
        return Outcome(f"[The attached {title}, as text]\n{masked.strip() or '[It has no text]'}")

    def _reading(self, file: File) -> Reading:
        def read(data: bytes, seconds: float) -> Reading:
            return self._reader.read(file.name, file.media_type, data, seconds)

        if not file.encoded:
            return _withheld(_NO_CONTENT)
        try:
            text, unread, *rest = self._once(file, read, "reading", file.name, file.media_type)
        except binascii.Error:
            return _withheld("Its base64 is damaged")
        except BusyError:
            if self._policy.on_unscanned == "fail":
                raise UnscannedError("overloaded") from None
            return _withheld("The service was too busy to read it")
        return Reading(text, [content.Unread(*one) for one in unread], *rest)

    def _redacted(self, file: File, reading: Reading) -> str:
        """Empty if it cannot be drawn. The model then gets its text."""
        values = self.stand_ins

        def redact(data: bytes, seconds: float) -> str:
            png = self._reader.redact(data, reading.boxes, values or (), seconds)
            return base64.b64encode(png).decode()

        try:
            return "" if values is None else str(self._once(file, redact, "redacted", values))
        except (content.UnreadableError, BusyError):
            return ""

    def _once(self, file: File, work: Callable[[bytes, float], Any], *conditions: object) -> Any:
        """A result is cached under a key that only the file itself gives."""
        secret = sha256(file.encoded.encode(errors="replace"))
        key = self._cache.key(secret.hexdigest(), *conditions)
        if sealed := self._cache.get(key):
            return decrypted(sealed, secret.digest())
        if time.monotonic() > self._deadline and self.stand_ins is None:
            raise BusyError
        data = base64.urlsafe_b64decode(file.encoded.encode(errors="replace") + b"==")
        result = work(data, self._policy.timeout_seconds)
        self._cache.put(key, encrypted(result, secret.digest()))
        return result


def _withheld(reason: str) -> Reading:
    return Reading("", [content.Unread("", reason)], False, [])
