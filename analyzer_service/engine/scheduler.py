"""Share the cores between requests.

The model runs in one pool. A request never has more blocks in it than there are cores, so a long
document uses idle cores, and a short prompt waits for one block of it at most.
"""

import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from itertools import islice
from typing import TypeVar

from analyzer_service.engine.budget import Budget
from analyzer_service.engine.telemetry import Observer

Job = TypeVar("Job")
Result = TypeVar("Result")


class Scheduler:
    def __init__(self, cores: int, max_requests: int, on_queue: Observer) -> None:
        self._on_queue = on_queue
        self._cores = cores
        self._max_requests = max_requests
        self._pool = ThreadPoolExecutor(cores, "model")  # its threads start on first use
        self._lock = threading.Lock()
        self._requests = 0

    @property
    def is_crowded(self) -> bool:
        """Whether a request that runs out of time should blame the others."""
        return self._requests > self._cores + 1

    @contextmanager
    def admission(self) -> Iterator[bool]:
        with self._lock:
            admitted = self._requests < self._max_requests
            self._requests += admitted
            self._on_queue(self._requests)
        try:
            yield admitted
        finally:
            with self._lock:
                self._requests -= admitted
                self._on_queue(self._requests)

    def map(
        self, work: Callable[[Job], Result], jobs: Iterable[Job], budget: Budget
    ) -> Iterator[Result]:
        """The results in order, for as long as the budget lasts."""
        waiting = iter(jobs)
        running: deque[Future[Result]] = deque()
        try:
            while seconds := budget.seconds_left:
                more = islice(waiting, self._cores - len(running))
                running.extend(self._pool.submit(work, job) for job in more)
                if not running:
                    return
                yield running[0].result(seconds)
                running.popleft()
        except TimeoutError:
            return
        finally:
            for future in running:
                future.cancel()
