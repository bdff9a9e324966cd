"""Workers add up their metrics through files in memory."""

import os

from analyzer_service.tmpfs import shared_folder

FOLDER_VARIABLE = "PROMETHEUS_MULTIPROC_DIR"


def share_metrics() -> None:
    """Call it before prometheus_client is imported, which is when that reads the variable."""
    os.environ[FOLDER_VARIABLE] = str(shared_folder("pii-metrics-"))
