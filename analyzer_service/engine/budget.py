"""The time that one request may take."""

import time
from typing import Literal

from analyzer_service.engine.telemetry import Observer

Cause = Literal["overloaded", "too_large", "unavailable"]

# Of the budget. Long enough to measure the pace, and for each retry to get well ahead.
_TRIAL_SHARE = 0.2


class Budget:
    def __init__(
        self, seconds: float, characters: int, all_or_nothing: bool, on_progress: Observer
    ) -> None:
        self._on_progress = on_progress
        self._deadline = time.monotonic() + seconds
        self._trial_seconds = seconds * _TRIAL_SHARE if all_or_nothing else float("inf")
        self._characters_left = characters
        self._characters_read = 0
        self._seconds_read = 0.0

    @property
    def seconds_left(self) -> float:
        """Zero as soon as the pace shows that a request which needs everything cannot finish."""
        left = max(0, self._deadline - time.monotonic())
        if self._seconds_read < self._trial_seconds or not self._characters_read:
            return left
        needed = self._characters_left * self._seconds_read / self._characters_read
        return left if needed <= left else 0

    def count_done(self, characters: int) -> None:
        self._characters_left -= characters
        self._on_progress(characters)

    def count_read(self, characters: int, seconds: float) -> None:
        self.count_done(characters)
        self._characters_read += characters
        self._seconds_read += seconds
