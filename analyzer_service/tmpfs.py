"""Files in memory, which the workers of one server share."""

import atexit
import os
import shutil
import sys
import tempfile
from pathlib import Path

MEMORY = "/dev/shm" if sys.platform == "linux" else None  # writable on a read-only root


def shared_folder(prefix: str) -> Path:
    """It is removed when this process ends."""
    folder, owner = Path(tempfile.mkdtemp(prefix=prefix, dir=MEMORY)), os.getpid()

    @atexit.register
    def remove() -> None:
        if os.getpid() == owner:  # a forked worker also ends here
            shutil.rmtree(folder, ignore_errors=True)

    return folder
