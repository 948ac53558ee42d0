"""A worker that notes the CPU time of its stages, so that the rest can be told from them in one and the same run."""

import os
import sys
import time
from collections.abc import Callable
from functools import partial
from typing import Any

from stampwise.workers import tasks
from stampwise.workers.worker import run_worker

from stampwise import stages
from stampwise.settings import Settings

AS_IN_INSPECT = "Decoding and the stages, as in `inspect`"
FINGERPRINTS = "Fingerprints"
_NOTES = "stage-times"


def spent_seconds(settings: Settings) -> dict[str, float]:
    """So far, in all of a home's timed workers."""
    notes, spent = settings.home / _NOTES, dict[str, float]()
    for line in notes.read_text().splitlines() if notes.exists() else []:
        part, seconds = line.split("\t")
        spent[part] = spent.get(part, 0) + float(seconds)
    return spent


def _timed(notes: int, part: str, step: Callable[..., Any], *arguments: object) -> Any:
    began = time.process_time()
    result = step(*arguments)
    os.write(notes, f"{part}\t{time.process_time() - began}\n".encode())
    return result


def main() -> int:
    settings = Settings.load()
    notes = os.open(settings.home / _NOTES, os.O_WRONLY | os.O_CREAT | os.O_APPEND, 0o600)
    for module, part, names in (
        (tasks, AS_IN_INSPECT, ["decode_page"]),
        (stages, AS_IN_INSPECT, ["segment", "classify_stamps", "verify_stamps", "read_mrz"]),
        (stages, FINGERPRINTS, ["fingerprint_stamps"]),
    ):
        for name in names:
            setattr(module, name, partial(_timed, notes, part, getattr(module, name)))
    return run_worker(settings)


if __name__ == "__main__":
    sys.exit(main())
