"""The time and the memory that other processes take."""

import subprocess
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

import psutil

_PAUSE, _LONGEST_PAUSE = 0.02, 0.25


class Cost:
    """Since it was made. Memory is sampled, since the kernel's figure for a child includes its parent's."""

    def __init__(self, *watched: int) -> None:
        self._start, self._peak = time.perf_counter(), 0
        self._watched = [psutil.Process(pid) for pid in watched]
        self._watched += [child for process in self._watched for child in process.children(recursive=True)]

    def sample(self) -> None:
        for process in self._watched:
            with suppress(psutil.NoSuchProcess):
                self._peak = max(self._peak, process.memory_info().rss)

    def wait(self) -> None:
        """For a moment that is short beside the time so far, since asking whether the work is done costs too."""
        self.sample()
        time.sleep(min(_PAUSE * (1 + time.perf_counter() - self._start), _LONGEST_PAUSE))

    def run(self, command: Sequence[str | Path], environment: Mapping[str, str]) -> None:
        with psutil.Popen(command, env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
            self._watched.append(process)
            while process.poll() is None:
                self.wait()
        if process.returncode:
            raise subprocess.CalledProcessError(process.returncode, command)

    def cells(self) -> list[str]:
        """Seconds, and the megabytes of the largest process at its peak."""
        return [f"{time.perf_counter() - self._start:,.1f}", f"{self._peak / 10**6:,.0f}"]


def cpu_seconds(process: psutil.Process) -> float:
    """With its descendants, living and dead."""
    return float(sum(sum(each.cpu_times()[:4]) for each in (process, *process.children(recursive=True))))


def exact_cpu_seconds(pid: int) -> float:
    """Of one thread, on Linux. psutil's come in steps of 10 ms."""
    return int(Path(f"/proc/{pid}/schedstat").read_text().split()[0]) / 1e9
