"""What one file may cost. docs/commands.md states these numbers."""

import hashlib
import time

from analyzer_service.documents.content import UnreadableError

MAX_FILE_BYTES = 100_000_000
MAX_UNPACKED_BYTES = 200_000_000
MAX_PAGES = 2000
MAX_PIXELS = 64_000_000
MAX_DEPTH = 20  # of attachments inside attachments
MAX_MEMORY_BYTES = 1_500_000_000
SCAN_SECONDS = 600

TOO_LARGE = f"It is larger than the limit of {MAX_FILE_BYTES // 10**6} MB"
UNPACKS_TOO_LARGE = f"It unpacks to more than the limit of {MAX_UNPACKED_BYTES // 10**6} MB"


def check_pages(count: int) -> None:
    if count > MAX_PAGES:
        raise UnreadableError(f"It has more than the limit of {MAX_PAGES} pages")


def check_pixels(width: int, height: int) -> None:
    if width * height > MAX_PIXELS:
        raise UnreadableError(f"It has more than the limit of {MAX_PIXELS // 10**6} megapixels")


class Job:
    """The reading of one file with its attachments: how much of it is wanted, and what is left."""

    def __init__(self, seconds: float, *, wants_hidden: bool) -> None:
        self.wants_hidden = wants_hidden
        self._bytes_left = MAX_UNPACKED_BYTES
        self._pictures: set[bytes] = set()
        # OCR stops early, so that many pictures do not cost a document its text.
        self._ocr_deadline = time.monotonic() + seconds * 2 / 3

    def charge(self, size: int) -> None:
        if size > self._bytes_left:
            raise UnreadableError(UNPACKS_TOO_LARGE)
        self._bytes_left -= size

    def check_time_for_ocr(self) -> None:
        if time.monotonic() > self._ocr_deadline:
            raise UnreadableError("No time was left to read this picture")

    def is_new_picture(self, data: bytes) -> bool:
        """False from the second time on, as for the logo on every page."""
        digest = hashlib.sha256(data).digest()
        is_new = digest not in self._pictures
        self._pictures.add(digest)
        return is_new
