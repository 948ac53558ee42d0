"""How many cores this process may use. joblib knows too, but importing it would slow every `inspect`."""

import math
import os
from contextlib import suppress
from pathlib import Path

_QUOTA_FILES = (("cpu.max",), ("cpu/cpu.cfs_quota_us", "cpu/cpu.cfs_period_us"))
"""Of the second version of control groups, and of the first. Either holds a quota and then its period."""


def usable_cores(control_group: Path = Path("/sys/fs/cgroup")) -> int:
    """A container sees all the machine's cores, whatever its quota."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    for names in _QUOTA_FILES:
        with suppress(OSError, ValueError):  # no such files, or the quota is `max`
            quota, period = (int(word) for name in names for word in (control_group / name).read_text().split())
            if quota > 0:
                return min(cores, math.ceil(quota / period))
    return cores
