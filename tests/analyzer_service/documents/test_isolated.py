"""The reading process: when it starts and ends, and what a bad file does to it."""

import json
import subprocess
import sys
import threading
import time
import zlib
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from io import BytesIO

import psutil
import pytest
from pypdf import PdfWriter
from pypdf.generic import NameObject

from analyzer_service.documents import isolated
from analyzer_service.documents.isolated import BusyError, Reader
from analyzer_service.documents.limits import MAX_MEMORY_BYTES
from tests.helpers import ROOT
from tests.office_files import NAME, encoded, pdf, saved, screenshot

LETTER = pdf([NAME])


@pytest.fixture
def reader():
    yield (reader := Reader())
    reader.close()


def process_of(reader):
    assert NAME in reader.read("", "", LETTER, 60).text
    return psutil.Process(reader._process._child.pid)


def test_plain_text_and_unknown_formats_start_no_process(reader):
    assert reader.read("a.csv", "image/png", "\ufeffä;b".encode(), 60).text == "ä;b"
    assert reader.read("", "", bytes(9), 60).unread
    assert reader._process is None


def test_a_picture_is_read_and_redacted_within_the_memory_limit(reader):
    reading = reader.read("a.pdf", "text/plain", data := encoded(screenshot()), 60)
    assert (NAME in reading.text, reading.unread, reading.is_picture) == (True, [], True)
    assert reader.read("", "", data, 60) == reading
    boxes = json.loads(json.dumps(reading.boxes))
    assert reader.redact(data, boxes, [(0, 5, "<A>")], 60).startswith(b"\x89PNG")


def test_threads_get_their_own_answers(reader):
    words = [f"Seite{number}" for number in range(8)]
    with ThreadPoolExecutor(8) as pool:
        readings = pool.map(lambda word: reader.read("", "", pdf([word]), 60), words)
    assert [reading.text.split()[-1] for reading in readings] == words


def test_a_stalled_process_is_ended_and_replaced(reader):
    (process := process_of(reader)).suspend()
    [unread] = reader.read("", "", LETTER, 0.1).unread
    assert "time limit" in unread.reason
    assert not process.is_running()
    assert process_of(reader) != process


def test_a_crash_costs_one_file(reader):
    (process := process_of(reader)).suspend()
    threading.Timer(0.5, process.kill).start()
    [unread] = reader.read("", "", LETTER, 60).unread
    assert "crashed" in unread.reason
    assert process_of(reader) != process


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux enforces the limit")
def test_a_page_that_unpacks_past_the_memory_limit_costs_one_file(reader):
    packer, spaces = zlib.compressobj(1), b" " * 10**7
    packed = b"".join(packer.compress(spaces) for _ in range(MAX_MEMORY_BYTES // len(spaces)))
    writer = PdfWriter(clone_from=BytesIO(LETTER))
    stream = writer.pages[0]["/Contents"]
    stream[NameObject("/Filter")], stream._data = NameObject("/FlateDecode"), packed
    [unread] = reader.read("", "", saved(writer.write), 60).unread
    assert "memory" in unread.reason
    assert process_of(reader)


def test_a_file_that_gets_no_turn_is_not_called_unreadable(reader):
    with reader._turn, pytest.raises(BusyError):
        reader.read("", "", LETTER, 0.01)


def test_an_idle_process_ends(reader, monkeypatch):
    process = process_of(reader)
    monkeypatch.setattr(isolated, "IDLE_SECONDS", 0.01)
    reader.read("", "", LETTER, 60)
    reader._idle_timer.join()
    assert not process.is_running()


def test_the_caller_loads_no_parser_and_takes_the_process_with_it():
    script = """
import os, sys
from analyzer_service.documents.isolated import Reader
reader = Reader()
reader.read("", "", sys.stdin.buffer.read(), 60)
print(reader._process._child.pid, *sys.modules, flush=True)
os._exit(0)
"""
    command = [sys.executable, "-c", script]
    pid, *modules = subprocess.check_output(command, input=LETTER, cwd=ROOT).decode().split()
    assert {"PIL", "pypdf", "pypdfium2", "lxml", "cv2", "numpy"}.isdisjoint(modules)
    with suppress(psutil.NoSuchProcess):
        for _ in range(600):
            if psutil.Process(int(pid)).status() == psutil.STATUS_ZOMBIE:
                return
            time.sleep(0.1)
        pytest.fail("The reading process outlived its parent")
