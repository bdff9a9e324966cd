"""How many cores this process may use. A container sees all of its node's, whatever its quota."""

import math
import os
from contextlib import suppress
from pathlib import Path

CGROUP = Path("/sys/fs/cgroup")
MOST_BY_DEFAULT = 4  # a pod without a CPU limit must not start a process for each of 64 cores


def available_cores(cgroup: Path = CGROUP) -> int:
    visible = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(visible or 1, _quota(cgroup) or MOST_BY_DEFAULT)


def _quota(cgroup: Path) -> int | None:
    for files in (["cpu.max"], ["cpu/cpu.cfs_quota_us", "cpu/cpu.cfs_period_us"]):  # v2, v1
        with suppress(OSError):
            quota, period = " ".join((cgroup / name).read_text() for name in files).split()
            return math.ceil(int(quota) / int(period)) if quota.isdigit() else None
    return None
