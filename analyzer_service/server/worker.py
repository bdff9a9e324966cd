"""Gunicorn's threaded worker, changed so that no client can hold it up or get its text logged."""

import errno
import json
import os
import selectors
import socket
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from typing import Any

from gunicorn.http.errors import ParseException
from gunicorn.workers.gthread import ThreadWorker

from analyzer_service.server.allowance import Allowance
from analyzer_service.server.client import Client
from analyzer_service.settings import Settings

_LINGER_SECONDS = 2
_STALL_SECONDS = 2  # without progress, for a client that holds room which another needs
_GRACE_SECONDS = 0.5  # a client that has kept us waiting less than this keeps its connection
_SWEEP_SECONDS = 0.1


class Worker(ThreadWorker):
    """Every connection can have a thread. When connections run out, the slowest clients go."""

    settings: Settings

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._active: set[Client] = set()
        self._next_sweep = 0.0
        self._allowance = Allowance(
            self.settings.max_bytes_in_flight,
            self.settings.body_wait_seconds,
            max_waiting=self.worker_connections // 2,  # the other half is for small requests
            refuses=self.settings.on_unscanned == "fail",
        )

    def get_thread_pool(self) -> ThreadPoolExecutor:
        return ThreadPoolExecutor(self.worker_connections)  # its threads start on demand

    def load_wsgi(self) -> None:
        super().load_wsgi()
        self.wsgi: Any = partial(self._call_app, self.wsgi)

    def _call_app(self, app: Any, environ: dict[str, Any], start_response: Any) -> Any:
        client = environ["gunicorn.socket"]
        environ["pii.client_is_gone"] = client.is_gone
        environ["pii.seconds_in_backlog"] = client.seconds_in_backlog
        environ["pii.hold_bytes"] = partial(self._allowance.hold, client)
        environ["pii.release_bytes"] = partial(self._allowance.release, client)
        return app(environ, start_response)

    def accept(self, listener: socket.socket) -> None:
        try:
            super().accept(listener)
        except OSError as error:
            if error.errno not in (errno.EMFILE, errno.ENFILE):
                raise
            self._free_connections()
            time.sleep(_SWEEP_SECONDS)  # the listener stays readable, so the loop would spin

    def enqueue_req(self, conn: Any) -> None:
        """A new connection starts as an idle one. Gunicorn would spend a thread and a file."""
        if conn.data_ready:
            super().enqueue_req(conn)
            return
        conn.sock, conn.data_ready = Client(conn.sock), True
        conn.set_timeout()
        self.keepalived_conns.append(conn)
        on_data = partial(self.on_client_socket_readable, conn)
        self.poller.register(conn.sock, selectors.EVENT_READ, on_data)

    def handle(self, conn: Any) -> bool:
        self._active.add(conn.sock)
        try:
            keep_open = super().handle(conn) and not conn.sock.is_cut_off
            if not keep_open:
                _linger(conn.sock)
            return bool(keep_open)
        finally:
            self._active.remove(conn.sock)

    def handle_request(self, req: Any, conn: Any) -> Any:
        try:
            with conn.sock.serving(req):
                return super().handle_request(req, conn)
        finally:
            self._allowance.release(conn.sock)  # only now, since the reply can be as large

    def wait_for_and_dispatch_events(self, timeout: float) -> None:
        super().wait_for_and_dispatch_events(_SWEEP_SECONDS if self._is_full else timeout)

    def murder_pending(self) -> None:
        """Cut off slow clients. The main loop calls this after any event, and every second."""
        if time.monotonic() < self._next_sweep:
            return
        self._next_sweep = time.monotonic() + _SWEEP_SECONDS
        for client in self._active.copy():
            if client.seconds_waited > self.settings.client_timeout_seconds:
                client.cut_off()
        for client in self._allowance.holders_in_the_way():
            if client.seconds_stalled > _STALL_SECONDS:
                client.cut_off()
        if self._is_full:
            self._free_connections()

    @property
    def _is_full(self) -> bool:
        return bool(self.nr_conns >= self.worker_connections)

    def _free_connections(self) -> None:
        """Cut off the tenth of the connections that have been idle or stalled for longest."""
        fresh_timeout = time.monotonic() + self.cfg.keepalive
        seconds = {conn.sock: fresh_timeout - conn.timeout for conn in self.keepalived_conns}
        seconds |= {client: client.seconds_waited for client in self._active.copy()}
        slowest = sorted(seconds, key=seconds.__getitem__, reverse=True)
        for client in slowest[: self.nr_conns // 10 + 1]:
            if seconds[client] > _GRACE_SECONDS:
                client.cut_off()

    def handle_quit(self, sig: int, frame: object) -> None:
        """Stop at once. Gunicorn would wait for open streams, or for a lock that it holds."""
        os._exit(0)

    def handle_error(self, req: Any, client: socket.socket, addr: Any, exc: Exception) -> None:
        """Gunicorn's own answer is HTML, and both it and the log line quote the request."""
        if isinstance(exc, ParseException):
            status, code = "400 Bad Request", "invalid_http"
            message = f"The request is not valid HTTP: {type(exc).__name__}"
            self.log.warning(message)
        else:
            status, code = "500 Internal Server Error", "internal_error"
            message = "Internal server error"
            self.log.exception("A request failed")
        body = json.dumps({"error": message, "code": code})
        head = f"Connection: close\r\nContent-Type: application/json\r\nContent-Length: {len(body)}"
        with suppress(OSError):
            client.sendall(f"HTTP/1.1 {status}\r\n{head}\r\n\r\n{body}".encode())


def _linger(client: socket.socket) -> None:
    """Let a client that is still sending read its answer. Gunicorn waits in its main loop."""
    deadline = time.monotonic() + _LINGER_SECONDS
    with suppress(OSError):
        client.shutdown(socket.SHUT_WR)
        while (seconds := deadline - time.monotonic()) > 0:
            client.settimeout(seconds)
            if not client.recv(1 << 16):
                break
    with suppress(OSError):
        client.shutdown(socket.SHUT_RD)
