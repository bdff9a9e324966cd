"""Calls to the providers that the operator has named.

They run in an event loop beside the request threads. So a thread can stop waiting at any time,
and end the call when its client has left.
"""

import asyncio
import threading
from collections.abc import AsyncIterator, Callable
from dataclasses import dataclass, field
from http.cookiejar import CookieJar, DefaultCookiePolicy
from queue import Empty, SimpleQueue
from typing import Any

import httpx2

from analyzer_service.engine.scheduler import AbandonedError
from analyzer_service.errors import ApiError
from analyzer_service.proxy.headers import returned

CONNECT_SECONDS = 10
_CHECK_SECONDS = 0.25  # how often a waiting thread asks whether its client is still there
_LARGEST_EVENT = 64 * 1024 * 1024  # the last one repeats the whole answer, with its pictures

_FAULTS = {
    "unreachable": (502, "cannot be reached"),
    "timeout": (504, "did not answer in time"),
    "broke_off": (502, "broke off in the middle of its answer"),
    "bad_reply": (502, "did not answer as its API should"),
}
CAUSES = (*_FAULTS, "rate_limited", "server_error")


class UpstreamError(ApiError):
    """A call that gave nothing which can be passed on."""

    def __init__(self, upstream: str, cause: str, detail: str = "") -> None:
        status, what = _FAULTS[cause]
        super().__init__(status, f"upstream_{cause}", f"The upstream {upstream} {what}{detail}")
        self.cause = cause


@dataclass
class Request:
    """What goes to a provider. The body is let go as soon as it has been sent."""

    upstream: str
    path: str
    parameters: list[tuple[str, str]]
    headers: dict[str, bytes] = field(default_factory=dict)
    wants_a_stream: bool = False
    body: bytes | None = None
    on_sent: Callable[[], object] = bool

    async def upload(self) -> AsyncIterator[bytes]:
        yield self.body or b""
        self.body = None
        self.on_sent()


@dataclass(frozen=True)
class Reply:
    status: int
    headers: list[tuple[str, str]]
    body: bytes | None  # None if events follow


class Call:
    """One request to a provider. Its reply and its events wait in a queue until they are read."""

    def __init__(self, upstreams: "Upstreams", request: Request) -> None:
        self.upstream = request.upstream
        self._queue: SimpleQueue[Any] = SimpleQueue()
        loop, client = upstreams.started()
        url = upstreams.url_of(request)
        self._task = asyncio.run_coroutine_threadsafe(self._run(client, url, request), loop)

    def reply(self, is_abandoned: Callable[[], bool]) -> Reply:
        while not is_abandoned():
            if isinstance(reply := self._next(_CHECK_SECONDS), Reply):
                return reply
        self.close()
        raise AbandonedError

    def next_event(self, seconds: float) -> str | None:
        """An event's data, or None if none came in this time. Raises EOFError at the end."""
        data: str | None = self._next(seconds)
        return data

    def close(self) -> None:
        self._task.cancel()

    def _next(self, seconds: float) -> Any:
        try:
            item = self._queue.get(timeout=seconds)
        except Empty:
            return None
        if isinstance(item, Exception):
            raise item
        return item

    async def _run(self, client: httpx2.AsyncClient, url: str, request: Request) -> None:
        cause = "unreachable"
        try:
            async with client.stream(url=url, **_options(request)) as response:
                cause = "broke_off"
                await self._read(response, request.wants_a_stream)
            self._queue.put(EOFError())
        except (httpx2.ReadTimeout, httpx2.WriteTimeout):
            self._queue.put(UpstreamError(self.upstream, "timeout"))
        except httpx2.RequestError as error:  # its message may quote a header
            self._queue.put(UpstreamError(self.upstream, cause, f" ({type(error).__name__})"))
        except Exception as error:  # or the thread would wait for ever
            self._queue.put(error)

    async def _read(self, response: httpx2.Response, wants_a_stream: bool) -> None:
        raw = response.headers.raw
        headers = returned((name.decode().lower(), text.decode("latin-1")) for name, text in raw)
        if wants_a_stream:
            response.headers.setdefault("content-type", "text/event-stream")
        media_type = response.headers.get("content-type", "").lower()
        if not (response.is_success and media_type.startswith("text/event-stream")):
            self._queue.put(Reply(response.status_code, headers, await response.aread()))
            return
        self._queue.put(Reply(response.status_code, headers, None))
        async for event in httpx2.EventSource(response, _LARGEST_EVENT):
            if event.data:
                self._queue.put(event.data)


def _options(request: Request) -> dict[str, Any]:
    options = {"params": request.parameters, "headers": request.headers}
    if request.body is None:
        return options | {"method": "GET"}
    own = {"Content-Type": b"application/json", "Content-Length": b"%d" % len(request.body)}
    return options | {
        "method": "POST",
        "headers": request.headers | own,
        "content": request.upload(),
    }


class Upstreams:
    """The operator's providers, and a pool of connections to them."""

    def __init__(self, urls: dict[str, str], timeout_seconds: float) -> None:
        self.urls = urls
        self._timeout = httpx2.Timeout(timeout_seconds, connect=CONNECT_SECONDS)
        self._lock = threading.Lock()
        self._started: tuple[asyncio.AbstractEventLoop, httpx2.AsyncClient] | None = None

    def url_of(self, request: Request) -> str:
        """Clients and operators differ on who writes the `/v1` or `/openai`, so once is enough."""
        base, steps = self.urls[request.upstream].rstrip("/"), request.path.split("/")
        shared = [n for n in (2, 1) if base.endswith("/".join(["", *steps[:n]])) and steps[n:]]
        return "/".join([base, *steps[max(shared, default=0) :]])

    def started(self) -> tuple[asyncio.AbstractEventLoop, httpx2.AsyncClient]:
        """On first use, since a thread would not survive the server's fork."""
        with self._lock:
            if self._started is None:
                client = httpx2.AsyncClient(
                    timeout=self._timeout,
                    limits=httpx2.Limits(max_connections=None, max_keepalive_connections=64),
                    # One caller's cookie must not go out with another's request.
                    cookies=CookieJar(DefaultCookiePolicy(allowed_domains=())),
                )
                loop = asyncio.new_event_loop()
                threading.Thread(target=loop.run_forever, name="upstreams", daemon=True).start()
                self._started = loop, client
            return self._started
