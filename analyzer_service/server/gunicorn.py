"""Run the app on gunicorn, configured by our settings alone."""

import gc
import logging
import math
import resource
import socket
import sys
from typing import Any

from flask import Flask
from gunicorn.app.base import BaseApplication
from gunicorn.glogging import Logger
from prometheus_client.multiprocess import mark_process_dead

from analyzer_service.server.worker import Worker
from analyzer_service.settings import MAX_TIMEOUT_MS, Settings
from analyzer_service.tmpfs import MEMORY

SPARE_CONNECTIONS = 1200  # beside a full queue: for probes, refusals, and idle or slow clients
SPARE_FILES = 128  # of the file limit, for what is not a client's connection
KEEP_ALIVE_SECONDS = 75  # longer than clients keep an idle connection, so that they close first
SWITCH_SECONDS = 0.001  # how long a busy thread may keep a waiting one from the interpreter


class _RootLogger(Logger):
    def setup(self, cfg: Any) -> None:
        self.error_log.propagate = True
        self.error_log.setLevel(max(logging.INFO, logging.root.level))  # DEBUG quotes requests


class Server(BaseApplication):
    def __init__(self, app: Flask, settings: Settings) -> None:
        self._app = app
        self._settings = settings
        super().__init__()

    def load_config(self) -> None:
        settings = self._settings
        addresses = _addresses(settings.host, settings.port)
        if settings.ops_port:
            addresses += _addresses(settings.ops_host or settings.host, settings.ops_port)
        options = {
            "bind": addresses,
            "child_exit": lambda _, worker: mark_process_dead(worker.pid),  # type: ignore[no-untyped-call]
            "workers": settings.workers or settings.cores,
            "worker_class": Worker,
            "worker_connections": _connections(settings),
            "keepalive": KEEP_ALIVE_SECONDS,
            "timeout": MAX_TIMEOUT_MS // 1000,
            "graceful_timeout": MAX_TIMEOUT_MS // 1000 + 5 + _upstream_seconds(settings),
            "sendfile": False,  # it would bypass the time limit in `Client.sendall`
            "logger_class": _RootLogger,
            "control_socket_disable": True,
            "worker_tmp_dir": MEMORY,
            "proc_name": "pii-sidecar",
        }
        for name, value in options.items():
            self.cfg.set(name, value)
        Worker.settings = settings

    def load(self) -> Flask:
        return self._app

    def run(self) -> None:
        sys.setswitchinterval(SWITCH_SECONDS)
        gc.freeze()  # the collector would touch every object, and so unshare the workers' memory
        gc.enable()
        super().run()


def _connections(settings: Settings) -> int:
    """As many as the file limit allows. One that is proxied takes two files."""
    files, _ = resource.getrlimit(resource.RLIMIT_NOFILE)
    most = max(files - SPARE_FILES, files // 2) // (2 if settings.upstreams else 1)
    return min(settings.max_queue + SPARE_CONNECTIONS, most)


def _upstream_seconds(settings: Settings) -> int:
    return math.ceil(settings.upstream_timeout_seconds) if settings.upstreams else 0


def _addresses(host: str, port: int) -> list[str]:
    hosts = _every_host() if host == "*" else [host]
    return [f"[{one}]:{port}" if ":" in one else f"{one}:{port}" for one in hosts]


def _every_host() -> list[str]:
    """A socket for IPv6 takes IPv4 too, unless the system is set otherwise."""
    if not socket.has_dualstack_ipv6():
        return ["0.0.0.0"]
    with socket.socket(socket.AF_INET6) as probe:
        is_apart = probe.getsockopt(socket.IPPROTO_IPV6, socket.IPV6_V6ONLY)
    return ["::", "0.0.0.0"] if is_apart else ["::"]
