"""The bytes of request bodies that one worker may hold at a time."""

import threading
import time

from werkzeug.exceptions import ClientDisconnected

from analyzer_service.errors import ApiError
from analyzer_service.server.client import Client

_CHECK_SECONDS = 1  # how often a waiting body asks whether its client is still there


class Allowance:
    """The room for large bodies. Each holds only what has arrived, so a stalled one holds little.

    A body is read on only while all of it would fit twice. So the one read last can always
    finish, which rules out a deadlock, and large bodies leave room for smaller ones.

    A body that has waited too long is read without room, one at a time, and is not scanned. An
    error in its place would make some gateways send it on unmasked.
    """

    def __init__(self, capacity: int, wait_seconds: float, max_waiting: int, refuses: bool) -> None:
        self._refuses = refuses
        self._late: Client | None = None
        self._capacity = capacity
        self._wait_seconds = wait_seconds
        self._max_waiting = max_waiting
        self._changed = threading.Condition()
        self._held: dict[Client, int] = {}
        self._deadlines: dict[Client, float] = {}
        self._waiting = 0

    def holders_in_the_way(self) -> list[Client]:
        """Those who hold bytes, if any body is waiting for room."""
        with self._changed:
            return list(self._held) if self._waiting else []

    def hold(self, client: Client, arrived: int, size: int) -> bool:
        """Count what has `arrived` of a body of at most `size`, given room. True if it is late."""
        client.count_progress()
        needed = min(2 * size, self._capacity)
        with self._changed:
            deadline = self._deadlines.setdefault(client, time.monotonic() + self._wait_seconds)
            while sum(self._held.values()) - self._held.get(client, 0) + needed > self._capacity:
                if client.is_gone():
                    raise ClientDisconnected
                seconds = deadline - time.monotonic()
                if seconds <= 0 and not self._refuses and self._late in (None, client):
                    self._late = client
                    break
                if (seconds <= 0 and self._refuses) or self._waiting >= self._max_waiting:
                    raise ApiError(503, "overloaded", "Too many large bodies are in flight")
                self._waiting += 1
                self._changed.wait(seconds if 0 < seconds < _CHECK_SECONDS else _CHECK_SECONDS)
                self._waiting -= 1
            self._held[client] = max(arrived, self._held.get(client, 0))
            return self._late is client

    def release(self, client: Client) -> None:
        if client in self._deadlines:  # a small body never came here, and need not take the lock
            with self._changed:
                self._deadlines.pop(client, None)
                self._late = None if self._late is client else self._late
                if self._held.pop(client, 0):
                    self._changed.notify_all()
