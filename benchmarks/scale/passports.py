"""The pages that the scale benchmarks read: passports that all differ, with three stamps a page on average.

Copies of a few would not do, since each stamp would be compared with its own copies.
"""

import random
import tempfile
from dataclasses import replace
from datetime import date
from itertools import count
from pathlib import Path

from joblib import Parallel, delayed

from training.synth import chance
from training.synth.booklets import Booklet, Crossing
from training.synth.holders import any_holder, zone_lines

from ..itineraries import invent
from ..sites import ROOT

FOLDER = ROOT / "runs/scale"
PAGES_EACH = 5
"""A data page, three stamped spreads and a blank one."""
STAMPS_EACH = 3 * PAGES_EACH
_SHARE_ABROAD = 0.4


def passports(number: int) -> list[Path]:
    """A folder of scans for each. They are rendered once, and kept."""
    folders = [FOLDER / f"passport-{each}" for each in range(number)]
    if missing := [folder for folder in folders if not folder.exists()]:
        FOLDER.mkdir(parents=True, exist_ok=True)
        Parallel(-1, "multiprocessing")(delayed(_render)(folder) for folder in missing)
    return folders


def _render(folder: Path) -> None:
    chance.seed(f"scale {folder.name}")  # training's seeds all begin with "training"
    holder = replace(any_holder(), country="UTO", born=date(1980, 5, 17), expires=date(2025, 12, 31))
    itineraries = (_crossings(f"{folder.name} {attempt}") for attempt in count())
    crossings = next(each for each in itineraries if len(each) >= STAMPS_EACH)
    draft = Path(tempfile.mkdtemp(dir=FOLDER))
    Booklet(holder).save(zone_lines(holder), crossings[:STAMPS_EACH], draft)
    draft.rename(folder)


def _crossings(seed: str) -> list[Crossing]:
    stamps = invent(random.Random(seed), _SHARE_ABROAD, overstay=False).stamps
    return [
        Crossing(each.date, each.direction, each.country)
        for each in stamps
        if each.date and each.direction and each.country
    ]
