import json
import os
import re
import shutil
import signal
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import httpx2
import pytest

ROOT = Path(__file__).parent.parent
COMMAND = [sys.executable, "-m", "analyzer_service"]
SECONDS_PER_BLOCK = 0.05  # of a model that is slowed down
MARKED = re.compile(r"«(.*?)»", re.DOTALL)


def unmarked(text):
    """Examples show what is to be found «like this»."""
    return MARKED.sub(r"\1", text)


def model_errs(example):
    """An example that is right as it stands, and that the bundled model still gets wrong."""
    return pytest.param(example, marks=pytest.mark.xfail(reason="the model errs here"))


def tool_result(content):
    return {"messages": [{"role": "tool", "tool_call_id": "c1", "content": content}]}


class Api:
    def __init__(self, app):
        self.app = app

    def get(self, route, **options):
        return self.app.test_client().get(route, **options)

    def post(self, route, **body):
        return self.app.test_client().post(route, data=json.dumps(body))

    def send(self, route, data, **options):
        return self.app.test_client().post(route, data=data, **options)

    def spans(self, text, **fields):
        reply = self.post("/analyze", text=text, **fields)
        assert reply.status_code == 200, reply.json
        return sorted(reply.json, key=lambda span: span["start"])

    def found(self, text, **fields):
        spans = self.spans(text, **fields)
        return [(span["entity_type"], text[span["start"] : span["end"]]) for span in spans]

    def marked(self, text, **fields):
        for span in reversed(self.spans(text, **fields)):
            start, end = span["start"], span["end"]
            text = f"{text[:start]}«{text[start:end]}»{text[end:]}"
        return text


def program(name):
    """The test is skipped without it, except in CI, which installs them all."""
    path = shutil.which(name)
    assert path or not os.environ.get("REQUIRE_ALL_PROGRAMS"), f"{name} is not installed"
    return path or pytest.skip(f"{name} is not installed")


@contextmanager
def running(command, folder, **variables):
    """In `folder`, which also gets the log."""
    variables = os.environ | {"PYTHONPATH": str(ROOT)} | variables
    with (folder / f"{Path(command[0]).name}.log").open("w") as log:
        process = subprocess.Popen(
            command, cwd=folder, env=variables, stdout=log, stderr=log, start_new_session=True
        )
    try:
        yield process
    finally:
        kill(process)


def kill(process):
    with suppress(ProcessLookupError):
        os.killpg(process.pid, signal.SIGKILL)
    process.wait()


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def eventually(condition, seconds=90):
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        with suppress(httpx2.TransportError):
            if result := condition():
                return result
        time.sleep(0.05)
    raise AssertionError("The condition never came true")


@dataclass
class Server:
    process: subprocess.Popen
    port: int
    log_file: Path

    @classmethod
    def start(cls, stack, folder, *flags, command=(*COMMAND, "serve"), port=0, **variables):
        port = port or free_port()
        log_file = folder / f"{port}.log"
        process = subprocess.Popen(
            [*command, "--port", str(port), *flags],
            env={**os.environ, "PII_WORKERS": "1", "XDG_STATE_HOME": str(folder), **variables},
            cwd=ROOT,
            stderr=stack.enter_context(log_file.open("w")),
            start_new_session=True,
        )
        server = cls(process, port, log_file)
        stack.callback(kill, process)
        eventually(server.is_up)
        return server

    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}"

    @property
    def log(self):
        return self.log_file.read_text()

    def is_up(self):
        assert self.process.poll() is None, self.log
        return httpx2.get(f"{self.url}/health", timeout=60).status_code != 503

    def post(self, route, **body):
        return httpx2.post(self.url + route, json=body, timeout=120)

    def queue(self):
        metrics = httpx2.get(f"{self.url}/metrics", timeout=60).text
        return sum(map(float, re.findall(r"^pii_queue (\S+)", metrics, re.MULTILINE)))

    def connect(self):
        return socket.create_connection(("127.0.0.1", self.port), timeout=60)


class Conversation:
    """Keeps the vault between calls, as a gateway does."""

    def __init__(self, api, **fields):
        self.api = api
        self.fields = {"scope": "tenant:1", **fields}

    def call(self, route, **body):
        reply = self.api.post(route, **self.fields | body)
        assert reply.status_code == 200, reply.json
        self.headers = reply.headers
        return reply.json

    def protect(self, text=None, **body):
        reply = self.call("/v1/protect", text=text, **body)
        self.fields["vault"] = reply["vault"]
        return reply

    def restore(self, text=None, **body):
        return self.call("/v1/restore", text=text, **body)

    def masked(self, text, **body):
        return self.protect(text, **body)["text"]

    def restored(self, text, **body):
        return self.restore(text, **body)["text"]
