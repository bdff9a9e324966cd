"""Where the proxy's records are kept: in memory that the workers share, or on a Valkey server."""

import sqlite3
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cached_property
from typing import Any, Protocol

from analyzer_service.errors import ConfigurationError, blaming
from analyzer_service.settings import Settings
from analyzer_service.tmpfs import shared_folder

_PATIENCE, _TIMEOUT = 0.2, 3  # seconds, for what a request can do without and for what it needs
_MOST_CALLS = 32  # that wait for a server


class StoreError(Exception):
    """The store is down, full or slow."""


class Store(Protocol):
    def get(self, keys: Sequence[bytes], is_needed: bool = False) -> list[bytes | None]: ...
    def put(self, records: Mapping[bytes, bytes]) -> None: ...


def open_store(settings: Settings) -> Store:
    """Before the server forks. Raises ConfigurationError."""
    if not settings.store_url:
        with blaming("The embedded store"):
            return EmbeddedStore(settings.store_bytes, settings.store_seconds)
    return ServerStore(settings.store_url.get_secret_value(), settings.store_seconds)


class EmbeddedStore:
    """SQLite, in a file that goes with the process that made it."""

    def __init__(self, max_bytes: int, seconds: int) -> None:
        self._max_bytes, self._seconds = max_bytes, seconds
        self.file = shared_folder("pii-store-") / "records.sqlite"
        self._lock = threading.Lock()

    def get(self, keys: Sequence[bytes], is_needed: bool = False) -> list[bytes | None]:
        marks = ",".join("?" * len(keys))
        query = f"SELECT key, value FROM records WHERE +expires > ? AND key IN ({marks})"  # by key
        with self._transaction() as database:
            found = dict(database.execute(query, (time.time(), *keys)))
        return list(map(found.get, keys))

    def put(self, records: Mapping[bytes, bytes]) -> None:
        now, largest = time.time(), self._max_bytes // 4  # one record must not push out the rest
        rows = [(k, v, now + self._seconds) for k, v in records.items() if len(v) <= largest]
        with self._transaction() as database:
            database.execute("DELETE FROM records WHERE expires <= ?", (now,))
            database.executemany("REPLACE INTO records VALUES (?, ?, ?)", rows)
            while database.execute(_USED_BYTES).fetchone()[0] > self._max_bytes:
                database.execute(_DELETE_THE_OLDEST)

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        try:
            with self._lock, self._database as database:
                yield database
        except sqlite3.Error as error:
            raise StoreError from error

    @cached_property
    def _database(self) -> sqlite3.Connection:
        """On first use, since a connection must not cross the server's fork."""
        database = sqlite3.connect(self.file, _PATIENCE, check_same_thread=False)
        database.executescript(_SCHEMA)
        return database


_SCHEMA = """
PRAGMA journal_mode = WAL; PRAGMA journal_size_limit = 4000000;
PRAGMA synchronous = OFF; PRAGMA secure_delete = ON;
CREATE TABLE IF NOT EXISTS records (key BLOB PRIMARY KEY, value BLOB, expires REAL);
CREATE INDEX IF NOT EXISTS by_age ON records (expires);
"""
_USED_BYTES = """
SELECT (page_count - freelist_count) * page_size
FROM pragma_page_count, pragma_freelist_count, pragma_page_size
"""
_DELETE_THE_OLDEST = """
DELETE FROM records WHERE rowid IN (SELECT rowid FROM records ORDER BY expires LIMIT 32)
"""


class ServerStore:
    """Valkey or Redis. While it is slow, a request waits only for what it needs."""

    def __init__(self, url: str, seconds: int) -> None:
        import valkey  # it takes memory that most services can spare

        try:
            self._client = valkey.from_url(  # type: ignore[no-untyped-call]
                url, socket_timeout=_TIMEOUT, socket_connect_timeout=_TIMEOUT
            )
        except ValueError:  # its message may quote the password
            raise ConfigurationError("PII_STORE_URL: it is no valkey:// or redis:// URL") from None
        self._faults = valkey.ValkeyError, OSError  # a timeout is the second
        self._seconds = seconds
        self._threads = ThreadPoolExecutor(_MOST_CALLS, "store")
        self._room = threading.Semaphore(_MOST_CALLS)
        self._is_late = False

    def get(self, keys: Sequence[bytes], is_needed: bool = False) -> list[bytes | None]:
        return list(self._call(lambda: self._client.mget(keys), is_needed)) if keys else []

    def put(self, records: Mapping[bytes, bytes]) -> None:
        batch = self._client.pipeline(transaction=False)
        for key, value in records.items():
            batch.set(key, value, ex=self._seconds)
        self._call(batch.execute)

    def _call(self, work: Callable[[], Any], is_needed: bool = False) -> Any:
        """Work that nobody waits for still goes on, and shows when the server is back."""
        patience = 0 if self._is_late else _PATIENCE
        try:
            if is_needed:
                return work()
            if not self._room.acquire(blocking=False):
                raise StoreError
            return self._threads.submit(self._timed, work).result(patience)
        except self._faults as error:
            self._is_late |= isinstance(error, TimeoutError) and bool(patience)
            raise StoreError from error

    def _timed(self, work: Callable[[], Any]) -> Any:
        began = time.monotonic()
        try:
            return work()
        finally:
            self._is_late = time.monotonic() - began > _PATIENCE
            self._room.release()
