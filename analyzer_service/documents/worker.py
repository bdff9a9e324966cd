"""The process that `isolated.Reader` starts. Parsers and OCR are loaded here and nowhere else."""

import os
import resource
import sys
import threading
from contextlib import suppress
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

from analyzer_service.documents.content import UnreadableError
from analyzer_service.documents.limits import MAX_MEMORY_BYTES, Job
from analyzer_service.documents.reader import read_document


def main() -> None:
    _limit_itself()
    threading.Thread(target=_end_with_parent, daemon=True).start()
    connection = Connection(int(sys.argv[1]))
    while True:
        try:
            connection.send(answer(*connection.recv()))
        except UnreadableError as error:
            connection.send(error)


def answer(command: str, *arguments: Any) -> object:
    if command == "redact":
        from analyzer_service.documents.redaction import redact

        return redact(*arguments)
    kind, data, seconds, wants_hidden = arguments
    return read_document(kind, data, Job(seconds, wants_hidden=wants_hidden))


def _limit_itself() -> None:
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # a core dump would hold the file
    with suppress(ValueError):  # macOS refuses it, and a lower limit stays
        resource.setrlimit(resource.RLIMIT_DATA, (MAX_MEMORY_BYTES, MAX_MEMORY_BYTES))
    with suppress(OSError):  # where memory runs out, Linux is to end this process first
        Path("/proc/self/oom_score_adj").write_text("1000")


def _end_with_parent() -> None:
    os.read(sys.stdin.fileno(), 1)
    os._exit(0)


if __name__ == "__main__":
    main()
