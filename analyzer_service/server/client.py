"""A client's socket, which knows how long it has kept us waiting and whether it has hung up."""

import socket
import struct
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

_PIECE = 128 * 1024  # for one call. Gunicorn would read 1 MiB ahead of a body that has to wait.
_CHECK_SECONDS = 0.05  # a system call costs the caller its turn at the interpreter
_TURN_SECONDS = 0.003
_TURNS = threading.Lock()
_LAST_DATA_SENT = struct.Struct("44xI")  # in Linux's `tcp_info`, in milliseconds
_CONTINUE = b"HTTP/1.1 100 Continue\r\n\r\n"


class Client(socket.socket):
    """An accepted connection. Only the time in `recv` and `sendall` counts as the client's."""

    def __init__(self, accepted: socket.socket) -> None:
        super().__init__(fileno=accepted.detach())
        self.is_cut_off = False
        self.seconds_in_backlog = self._age()  # until the end of its first request
        self._request: Any = None
        self._waited = self._waited_at_progress = 0.0
        self._wait: tuple[float, int] | None = None  # its start, and the shutdown that ends it
        self._lock = threading.Lock()  # keeps the interim reply out of the final one
        self._may_probe = self._is_gone = False
        self._next_check = 0.0

    @property
    def seconds_waited(self) -> float:
        """For this request so far, or 0 if we are not waiting for the client now."""
        wait = self._wait
        return self._waited + time.monotonic() - wait[0] if wait else 0

    @property
    def seconds_stalled(self) -> float:
        """The part of that time since the last progress."""
        return max(0, self.seconds_waited - self._waited_at_progress)

    def count_progress(self) -> None:
        self._waited_at_progress = self._waited

    def cut_off(self) -> None:
        """End the wait for this client. A request that has arrived is still answered."""
        self.is_cut_off = True
        request, wait = self._request, self._wait
        if request:
            request.force_close()
        with suppress(OSError):
            self.shutdown(wait[1] if wait else socket.SHUT_RD)

    @contextmanager
    def serving(self, request: Any) -> Iterator[None]:
        """The time between a request's head and the end of its reply."""
        self._may_probe = request.version >= (1, 1)  # HTTP/1.0 has no interim replies
        self._next_check = time.monotonic() + _CHECK_SECONDS
        self._request = request
        if self.is_cut_off:
            request.force_close()
        try:
            yield
        finally:
            with self._lock:
                self._request, self.seconds_in_backlog = None, 0

    def is_gone(self) -> bool:
        """Whether the client has hung up. It never blocks, and any thread may ask."""
        now = time.monotonic()
        if now >= self._next_check and self._lock.acquire(blocking=False):
            try:
                self._next_check = now + _CHECK_SECONDS
                if self._request and not self._is_gone:
                    self._is_gone = self._is_reset()
            finally:
                self._lock.release()
        return self._is_gone

    def recv(self, size: int, flags: int = 0, /) -> bytes:
        data = b""
        try:
            with self._waiting(socket.SHUT_RD):
                data = super().recv(min(size, _PIECE), flags)
            return data
        finally:
            if not data and self._request:
                _wait_for_turn()

    def sendall(self, data: Any, flags: int = 0, /) -> None:
        with self._lock:
            self._may_probe = False
        view = memoryview(data)
        for start in range(0, len(view), _PIECE):
            with self._waiting(socket.SHUT_RDWR):
                super().sendall(view[start : start + _PIECE], flags)
            self._waited = self._waited_at_progress = 0.0

    @contextmanager
    def _waiting(self, shutdown: int) -> Iterator[None]:
        began = time.monotonic()
        self._wait = began, shutdown
        try:
            yield
        finally:
            self._wait = None
            self._waited += time.monotonic() - began

    def _age(self) -> float:
        """Of a connection to which nothing was sent yet. Only Linux tells it."""
        if sys.platform != "linux":
            return 0
        info = self.getsockopt(socket.IPPROTO_TCP, socket.TCP_INFO, _LAST_DATA_SENT.size)
        return float(_LAST_DATA_SENT.unpack(info)[0]) / 1000

    def _is_reset(self) -> bool:
        """Whether the connection was reset.

        A client that has closed it looks like one that has only stopped sending and still waits
        for its answer. An interim reply tells them apart: a closed socket answers it with a reset.
        """
        try:
            with suppress(BlockingIOError):
                if self._may_probe and self._has_stopped_sending():
                    self.send(_CONTINUE, socket.MSG_DONTWAIT)
                    self._may_probe = False
            self.getpeername()  # fails after a reset
        except OSError:
            return True
        return False

    def _has_stopped_sending(self) -> bool:
        is_at_end = not super().recv(1, socket.MSG_PEEK | socket.MSG_DONTWAIT)
        return is_at_end and not self.is_cut_off


def _wait_for_turn() -> None:
    """Let broken uploads end one by one. Hundreds of threads at once would starve the rest."""
    with _TURNS:
        time.sleep(_TURN_SECONDS)
