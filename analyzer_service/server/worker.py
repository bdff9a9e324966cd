"""Gunicorn's threaded worker, changed so that no client can hold it up or get its text logged."""

import json
import socket
import struct
import time
from contextlib import suppress
from typing import Any

from gunicorn.http.errors import ParseException
from gunicorn.workers.gthread import ThreadWorker

_LINGER_SECONDS = 2


class Worker(ThreadWorker):
    client_seconds: float

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._read_deadlines: dict[Any, float] = {}

    def handle(self, conn: Any) -> Any:
        self._read_deadlines[conn] = time.monotonic() + self.client_seconds
        if not conn.initialized:
            limit = struct.pack("ll", int(self.client_seconds) or 1, 0)
            conn.sock.setsockopt(socket.SOL_SOCKET, socket.SO_SNDTIMEO, limit)
        try:
            keep_open = super().handle(conn)
        finally:
            self._read_deadlines.pop(conn, None)
        if not keep_open:
            _linger(conn.sock)
        return keep_open

    def handle_request(self, req: Any, conn: Any) -> Any:
        conn.request = req
        return super().handle_request(req, conn)

    def murder_pending(self) -> None:
        """The main loop calls this every second. A request that has arrived is still answered."""
        super().murder_pending()
        now = time.monotonic()
        for conn, deadline in self._read_deadlines.copy().items():
            if deadline < now and self._read_deadlines.pop(conn, 0.0) > 0:
                if hasattr(conn, "request"):
                    conn.request.force_close()
                with suppress(OSError):
                    conn.sock.shutdown(socket.SHUT_RD)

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
