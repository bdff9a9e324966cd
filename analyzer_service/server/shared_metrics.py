"""Workers add up their metrics through files in memory."""

import os
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager

FOLDER_VARIABLE = "PROMETHEUS_MULTIPROC_DIR"
MEMORY = "/dev/shm" if sys.platform == "linux" else None  # writable on a read-only root


@contextmanager
def shared_metrics() -> Iterator[None]:
    """Enter it before prometheus_client is imported, which is when that reads the variable."""
    folder = os.environ[FOLDER_VARIABLE] = tempfile.mkdtemp(prefix="pii-metrics-", dir=MEMORY)
    owner = os.getpid()
    try:
        yield
    finally:
        if os.getpid() == owner:  # a forked worker also leaves through here
            shutil.rmtree(folder, ignore_errors=True)
