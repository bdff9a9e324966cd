"""Share the cores between requests, and keep each within its time budget.

Requests take turns, a block at a time. The one with the fewest characters left goes first, so a
short prompt waits for one block at most. The oldest request gets a share whatever its size.
"""

import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from operator import attrgetter
from typing import Literal

from analyzer_service.engine.telemetry import Observer, Telemetry

Cause = Literal["overloaded", "too_large", "unavailable"]

_MOST_OVERTAKEN = 0.08  # seconds that others get before the oldest has a turn again
_LONGEST_TURN = 0.1  # seconds, after which a stuck request no longer holds up the others
_POLL_SECONDS = 0.1  # how often a request asks whether its caller is still there
_SCANNING_SHARE = 0.94  # of the budget. The rest is for the request's body, and for its reply.
_TRIAL_SHARE = 0.2  # of the budget: long enough to measure the pace, and for a retry to get ahead


class AbandonedError(Exception):
    """The caller has hung up, so nobody wants the answer."""


class Ticket:
    """One request's place in the queue, and what is left of its budget."""

    def __init__(
        self, characters: int, seconds: float, all_or_nothing: bool, telemetry: Telemetry
    ) -> None:
        self.characters_left = characters
        self.is_admitted, self.is_late = False, telemetry.is_late
        self.called = threading.Event()
        self._telemetry = telemetry
        self._deadline = time.monotonic() + seconds * _SCANNING_SHARE
        self._deadline -= min(telemetry.seconds_in_backlog, seconds / 2)
        self._next_poll = time.monotonic() + _POLL_SECONDS
        self._trial_seconds = seconds * _TRIAL_SHARE if all_or_nothing else float("inf")
        self._characters_read = 0
        self._seconds_read = 0.0

    @property
    def seconds_left(self) -> float:
        """Zero as soon as the pace shows that a request which needs everything cannot finish."""
        left = max(0, self._deadline - time.monotonic()) if self.is_admitted else 0
        if self._seconds_read < self._trial_seconds or not self._characters_read:
            return left
        needed = self.characters_left * self._seconds_read / self._characters_read
        return left if needed <= left else 0

    def count_done(self, characters: int, seconds_owed: float = 0) -> None:
        self.characters_left -= characters
        self._deadline -= seconds_owed
        self._telemetry.on_progress(characters)

    def count_pace(self, characters: int, seconds: float) -> None:
        """Of text that was not in the cache."""
        self._characters_read += characters
        self._seconds_read += seconds

    def check_on_caller(self) -> None:
        if time.monotonic() >= self._next_poll:
            self._next_poll = time.monotonic() + _POLL_SECONDS
            if self._telemetry.is_abandoned():
                raise AbandonedError


class Scheduler:
    def __init__(self, cores: int, max_requests: int, on_queue: Observer) -> None:
        self.cores = cores
        self.model_pool = ThreadPoolExecutor(cores, "model")  # its threads start on first use
        self._max_requests = max_requests
        self._on_queue = on_queue
        self._lock = threading.Lock()
        self._queue: list[Ticket] = []  # the admitted requests, oldest first
        self._waiting: list[Ticket] = []
        self._turns: dict[Ticket, float] = {}  # when each of them began
        self._overtaken = 0.0

    @contextmanager
    def place_for(self, ticket: Ticket) -> Iterator[None]:
        with self._lock:
            if not ticket.is_late:
                self._admit(ticket)
        try:
            yield
        finally:
            with self._lock:
                self._leave_line(ticket)
                self._dismiss(ticket)
                self._call_next()

    def wait_for_turn(self, ticket: Ticket, past_deadline: bool = False) -> bool:
        """Ends the request's last turn. False if its time runs out before the next."""
        with self._lock:
            self._leave_line(ticket)
            self._waiting.append(ticket)
        while True:
            ticket.check_on_caller()
            with self._lock:
                seconds = _POLL_SECONDS if past_deadline else ticket.seconds_left
                if not seconds:
                    self._leave_line(ticket)
                self._call_next()
                if not seconds or ticket in self._turns:
                    return bool(seconds)
                ticket.called.clear()
            ticket.called.wait(min(seconds, _POLL_SECONDS))

    def why_late(self, ticket: Ticket) -> Cause:
        """Whether a request that ran out of time should blame the others."""
        is_crowded = len(self._queue) > self.cores + 1
        return "overloaded" if is_crowded or not ticket.is_admitted else "too_large"

    def _admit(self, ticket: Ticket) -> None:
        """In a full queue, a request takes the place of one that is more than twice as long."""
        if len(self._queue) >= self._max_requests:
            longest = max(self._queue[1:], key=attrgetter("characters_left"), default=ticket)
            if longest.characters_left <= 2 * ticket.characters_left:
                return
            self._dismiss(longest)
            longest.called.set()
        ticket.is_admitted = True
        self._queue.append(ticket)
        self._on_queue(len(self._queue))

    def _dismiss(self, ticket: Ticket) -> None:
        if ticket.is_admitted:
            ticket.is_admitted = False
            self._queue.remove(ticket)
            self._on_queue(len(self._queue))

    def _leave_line(self, ticket: Ticket) -> None:
        if ticket in self._turns:
            seconds = time.monotonic() - self._turns.pop(ticket)
            self._overtaken = 0 if self._queue[:1] == [ticket] else self._overtaken + seconds
        if ticket in self._waiting:
            self._waiting.remove(ticket)

    def _call_next(self) -> None:
        now = time.monotonic()
        busy = sum(now - began < _LONGEST_TURN for began in self._turns.values())
        for _ in range(min(self.cores - busy, len(self._waiting))):
            ticket = min(self._waiting, key=attrgetter("characters_left"))
            if (
                self._overtaken >= _MOST_OVERTAKEN
                and self._queue
                and self._queue[0] in self._waiting
            ):
                ticket = self._queue[0]
            self._waiting.remove(ticket)
            self._turns[ticket] = now
            ticket.called.set()
