"""A worker whose stages wait in place of reading. Its argument is the wait for a whole page, in seconds."""

import sys
import time
from functools import partial
from typing import Any

from stampwise.workers.tasks import READERS
from stampwise.workers.worker import run_worker

from stampwise.readings import Layout
from stampwise.settings import Settings
from stampwise.store import readings
from stampwise.store.tables import Stage

NOTHING_SEEN = [readings.size_to_json(width=8, height=8), Layout(), (), (), readings.zones_to_json([])]


def _wait(seconds: float, reading: Any, *_: object) -> Any:
    time.sleep(seconds)
    return reading


if __name__ == "__main__":
    for stage, nothing in zip(Stage, NOTHING_SEEN, strict=True):
        READERS[stage] = partial(_wait, float(sys.argv[1]) / len(Stage), nothing)
    sys.exit(run_worker(Settings.load()))
