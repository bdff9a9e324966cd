"""Start a server on given cores, and time calls to it."""

import json
import os
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from http.client import HTTPConnection
from pathlib import Path
from typing import Any

import psutil

CORES = sorted(os.sched_getaffinity(0))


class OverBudgetError(Exception):
    """The time of a partial scan says nothing."""


class Client:
    """As thin as can be, since its own time counts against both servers."""

    def __init__(self, port: int) -> None:
        self._connection = HTTPConnection("127.0.0.1", port, timeout=300)
        self._last_used = time.monotonic()
        self.reply: Any = None

    def seconds(self, route: str, **body: Any) -> float:
        data = json.dumps(body).encode() if body else None
        if time.monotonic() - self._last_used > 60:  # the server is about to close it
            self._connection.close()
        began = time.perf_counter()
        headers = {"Content-Type": "application/json"}
        self._connection.request("POST" if body else "GET", route, data, headers)
        response = self._connection.getresponse()
        answer, seconds = response.read(), time.perf_counter() - began
        self._last_used = time.monotonic()
        if "unscanned" in response.getheader("X-PII-Warning", ""):
            raise OverBudgetError(f"{route} did not scan it all")
        if response.status != 200:
            raise RuntimeError(f"{route} answered {response.status}: {answer[:200]!r}")
        self.reply = json.loads(answer) if body else answer
        return seconds


@dataclass
class Server:
    port: int
    process: psutil.Process
    ready_seconds: float
    client: Client

    def megabytes(self) -> float:
        """Of all its processes. A page that they share counts once."""
        family = [self.process, *self.process.children()]
        return sum(member.memory_full_info().pss for member in family) / 1e6

    def peak_megabytes(self) -> float:
        status = Path(f"/proc/{self.process.children()[0].pid}/status").read_text()
        return int(status.partition("VmHWM:")[2].split()[0]) / 1e3


def ours(cores: Sequence[int] = CORES[:1], **settings: object) -> AbstractContextManager[Server]:
    flags = [f"--{name.replace('_', '-')}={value}" for name, value in settings.items()]
    return _serving([sys.executable, "-m", "analyzer_service", "serve", *flags, "--port={}"], cores)


def presidio(python: str) -> AbstractContextManager[Server]:
    flags = ["--timeout=300", "--bind=127.0.0.1:{}", "benchmarks.presidio:create_app()"]
    return _serving([python, "-m", "gunicorn", *flags], CORES[:1])


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


@contextmanager
def _serving(command: list[str], cores: Sequence[int]) -> Iterator[Server]:
    port = free_port()
    log = Path("build/benchmark-servers.log")
    log.parent.mkdir(exist_ok=True)
    began = time.perf_counter()
    with log.open("w") as output:
        process = subprocess.Popen(
            ["taskset", "-c", ",".join(map(str, cores)), *(part.format(port) for part in command)],
            env=os.environ | {"TLDEXTRACT_PUBLIC_SUFFIX_LIST_URLS": ""},  # Presidio would fetch it
            stderr=output,
        )
    try:
        while not _is_up(port):
            if process.poll() is not None:
                raise SystemExit(f"A server did not start. See {log}")
            time.sleep(0.02)
        yield Server(port, psutil.Process(process.pid), time.perf_counter() - began, Client(port))
    finally:
        process.send_signal(signal.SIGINT)
        process.wait()


def _is_up(port: int) -> bool:
    try:
        return Client(port).seconds("/health") > 0
    except OSError:
        return False
