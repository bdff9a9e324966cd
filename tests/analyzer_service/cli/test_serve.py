import json
import os
import subprocess

import pytest

from analyzer_service.cores import available_cores
from tests.helpers import COMMAND, ROOT, eventually


@pytest.mark.parametrize(
    ("flags", "variables", "named"),
    [
        (["--port", "0"], {}, "--port"),
        ([], {"PORT": "http"}, "PORT"),
        ([], {"PII_FLOOR_DEFAULT": "7"}, "PII_FLOOR_DEFAULT"),
        ([], {"PII_ENTITY_SCORE_THRESHOLDS": "{"}, "PII_ENTITY_SCORE_THRESHOLDS"),
        ([], {"NLP_CONF_FILE": "absent.yaml"}, "NLP_CONF_FILE"),
        ([], {"PII_ENTITIES": "PERSONS"}, "PII_ENTITIES"),
    ],
)
def test_a_bad_setting_is_refused_by_name(flags, variables, named):
    options = {"env": os.environ | variables, "cwd": ROOT, "capture_output": True, "text": True}
    result = subprocess.run([*COMMAND, "serve", *flags], timeout=120, **options)
    assert result.returncode == 2
    assert f"{named}:" in result.stderr
    assert "Traceback" not in result.stderr


def test_the_server_takes_flags_and_variables_and_logs_no_text(start_server):
    server = start_server("--mandate", PII_ALLOW_LIST="info@example.de")
    text = "Katharina Brandt, info@example.de"
    reply = server.post("/analyze", text=text, entities=["URL"], correlation_id='a"\nb')
    assert [span["entity_type"] for span in reply.json()] == ["PERSON"]

    chunked = b"POST /analyze HTTP/1.1\r\nHost: a\r\nTransfer-Encoding: chunked\r\n\r\nBrandt\r\n"
    for request in (b"Katharina Brandt\r\n\r\n", chunked):
        with server.connect() as connection:
            connection.sendall(request)
            answer = connection.recv(4096)
        assert answer.startswith(b"HTTP/1.1 400")
        assert b"Brandt" not in answer

    eventually(lambda: server.log.count("/analyze") == 2)  # a line is logged after its reply
    lines = [json.loads(line) for line in server.log.splitlines()]
    assert any(line.get("correlation_id") == 'a"\nb' for line in lines)
    assert "Brandt" not in server.log


@pytest.mark.parametrize(
    ("files", "cores"),
    [
        ({"cpu.max": "50000 100000"}, 1),
        ({"cpu.max": "250000 100000"}, 3),
        ({"cpu.max": "600000 100000"}, 6),
        ({"cpu.max": "6400000 100000"}, 8),
        ({"cpu.max": "max 100000"}, 4),
        ({"cpu/cpu.cfs_quota_us": "100000\n", "cpu/cpu.cfs_period_us": "50000\n"}, 2),
        ({"cpu/cpu.cfs_quota_us": "-1\n", "cpu/cpu.cfs_period_us": "100000\n"}, 4),
        ({}, 4),
    ],
)
def test_the_cores_follow_the_cpu_limit(tmp_path, monkeypatch, files, cores):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(8), raising=False)
    (tmp_path / "cpu").mkdir()
    for name, content in files.items():
        (tmp_path / name).write_text(content)
    assert available_cores(tmp_path) == cores


def test_it_leaves_nothing_at_home_and_stops_cleanly(start_server, tmp_path):
    home = tmp_path / "home"
    home.mkdir()
    server = start_server(HOME=str(home), XDG_CACHE_HOME=str(home), ORT_DISABLE_TELEMETRY="0")
    assert server.post("/analyze", text="Jana Roth, jana@example.de").is_success
    server.process.terminate()
    assert server.process.wait(60) == 0
    assert not list(home.iterdir())
    assert "SIGABRT" not in server.log
