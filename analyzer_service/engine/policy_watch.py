"""The policy file as it is now. Each worker looks at it before a request, at most once a second."""

import logging
import threading
import time
from collections.abc import Callable
from contextlib import suppress

from analyzer_service.engine.policy_file import Policies, load_policies, read_policy_file
from analyzer_service.engine.registry import Registry
from analyzer_service.errors import ConfigurationError
from analyzer_service.settings import Settings

_SECONDS = 1  # between two looks, and that a file must have rested: half of it may be valid YAML

logger = logging.getLogger(__name__)


class PolicyWatch:
    def __init__(self, settings: Settings, registry: Registry) -> None:
        """Raises ConfigurationError."""
        self._settings, self._registry = settings, registry
        self._content: bytes | None = read_policy_file(settings)
        self._latest = load_policies(self._content, settings, registry)
        self._pinned, self._lock, self._next_look = threading.local(), threading.Lock(), 0.0
        self.is_broken = False

    @property
    def current(self) -> Policies:
        policies: Policies = getattr(self._pinned, "policies", self._latest)
        return policies

    def pin(self, on_look: Callable[[bool], object]) -> None:
        """This thread keeps the policy that is now in force. `on_look` is told if it is broken."""
        is_due = self._settings.policy_file and time.monotonic() >= self._next_look
        if is_due and self._lock.acquire(blocking=False):  # a large file takes seconds to load
            try:
                self._look()
                on_look(self.is_broken)
            finally:
                self._next_look = time.monotonic() + _SECONDS
                self._lock.release()
        self._pinned.policies = self._latest

    def announce(self) -> None:
        for profile in self._latest.profiles.values():
            if profile.observes:
                logger.warning("The profile %s only observes: it masks nothing", profile.name)

    def _look(self) -> None:
        with suppress(OSError):
            file = self._settings.policy_file
            if file and abs(time.time() - file.stat().st_mtime) < _SECONDS:
                return
        last, self._content = self._content, None
        try:
            self._content = read_policy_file(self._settings)
            if self._content != last:
                self._latest = load_policies(self._content, self._settings, self._registry)
                self.is_broken = False
                logger.info("The policy file has changed, and is in force")
                self.announce()
        except ConfigurationError as error:
            self.is_broken = True
            if self._content != last:
                logger.error("The policy file is broken, so the last one stays in force: %s", error)
