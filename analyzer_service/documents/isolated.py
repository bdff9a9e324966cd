"""Read files in a separate process, so that a bad file cannot crash, stall or bloat the caller."""

import os
import subprocess
import sys
import threading
from collections.abc import Sequence
from multiprocessing import Pipe
from typing import Any, NamedTuple

from analyzer_service.documents.content import Box, FileText, Unread, UnreadableError
from analyzer_service.documents.formats import format_of, plain_text
from analyzer_service.documents.limits import MAX_FILE_BYTES, MAX_MEMORY_BYTES, TOO_LARGE

IDLE_SECONDS = 60.0
_CRASHED = f"It crashed the reader, or needs more than {MAX_MEMORY_BYTES // 10**6} MB of memory"


class Reading(NamedTuple):
    """A file as its reader sees it. A picture has a box for each character of the text."""

    text: str
    unread: list[Unread]
    is_picture: bool
    boxes: list[Box]


class BusyError(Exception):
    """The file did not get its turn in time. It may be read later."""


class Reader:
    """Files take turns in one process, which starts on first use and ends when it is idle.

    A file waits up to `seconds` for its turn, and then has `seconds` of its own.
    """

    def __init__(self) -> None:
        self._turn = threading.Lock()
        self._process: _Process | None = None
        self._idle_timer: threading.Timer | None = None

    def read(self, name: str, media_type: str, data: bytes, seconds: float) -> Reading:
        """What the file shows, for a model to read."""
        file = self._read(name, media_type, data, seconds, wants_hidden=False)
        return Reading(file.text.removeprefix("\ufeff"), file.unread, file.is_picture, file.boxes)

    def read_all(self, name: str, data: bytes, seconds: float) -> FileText:
        """Also what the file does not show, such as properties, deleted text and HTML's markup."""
        return self._read(name, "", data, seconds, wants_hidden=True)

    def redact(
        self,
        data: bytes,
        boxes: Sequence[Box],
        values: Sequence[tuple[int, int, str]],
        seconds: float,
    ) -> bytes:
        """The picture as a PNG without metadata, and a token over each (start, end) of the text."""
        png: bytes = self._call(seconds, "redact", data, boxes, values)
        return png

    def close(self) -> None:
        """End the process. The next file starts a new one."""
        with self._turn:
            self._stop()

    def _read(
        self, name: str, media_type: str, data: bytes, seconds: float, *, wants_hidden: bool
    ) -> FileText:
        kind = None
        try:
            kind = format_of(name, media_type, data)
            if wants_hidden and kind in (None, "html"):
                return FileText(*plain_text(data))
            if len(data) > MAX_FILE_BYTES:
                raise UnreadableError(TOO_LARGE)
            if kind is None:
                return FileText(*plain_text(data))
            file: FileText = self._call(seconds, "read", kind, data, seconds, wants_hidden)
        except UnreadableError as error:
            return FileText(unread=[Unread("", str(error))], is_picture=kind == "picture")
        return file

    def _call(self, seconds: float, *request: object) -> Any:
        if not self._turn.acquire(timeout=max(seconds, 0)):
            raise BusyError
        try:
            if self._idle_timer:
                self._idle_timer.cancel()
            if not (self._process and self._process.is_alive()):
                self._stop()
                self._process = _Process()
            answer = self._process.ask(request, seconds)
        except BaseException:
            self._stop()
            raise
        else:
            self._idle_timer = threading.Timer(IDLE_SECONDS, self.close)
            self._idle_timer.daemon = True
            self._idle_timer.start()
        finally:
            self._turn.release()
        if isinstance(answer, UnreadableError):
            raise answer
        return answer

    def _stop(self) -> None:
        if self._process:
            self._process.kill()
        self._process = None


class _Process:
    """A running `worker`, and the connection to it."""

    def __init__(self) -> None:
        self._connection, theirs = Pipe()
        environment = {key: value for key, value in os.environ.items() if key[:4] != "PII_"}
        environment |= {"PYTHONPATH": os.pathsep.join(sys.path), "OPENBLAS_NUM_THREADS": "1"}
        environment["ORT_DISABLE_TELEMETRY"] = "1"
        with theirs:
            self._child = subprocess.Popen(
                [sys.executable, "-P", "-m", f"{__package__}.worker", str(theirs.fileno())],
                stdin=subprocess.PIPE,  # it ends when this closes
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,  # the parsers' warnings quote the file
                pass_fds=[theirs.fileno()],
                env=environment,
            )

    def is_alive(self) -> bool:
        return self._child.poll() is None

    def ask(self, request: object, seconds: float) -> Any:
        try:
            self._connection.send(request)
            if self._connection.poll(seconds):
                return self._connection.recv()
        except (EOFError, OSError):
            raise UnreadableError(_CRASHED) from None
        raise UnreadableError("It takes longer to read than the time limit allows")

    def kill(self) -> None:
        with self._child, self._connection:
            self._child.kill()
