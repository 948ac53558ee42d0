"""Folders of labelled pages, in the format that docs/training.md describes, and matching reports to their labels."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeAlias

from stampwise.geometry import Box, Image
from stampwise.pages import decode_page

Label: TypeAlias = dict[str, Any]

_LEAST_OVERLAP = 0.5


@dataclass(frozen=True)
class LabelledPage:
    image: Image
    stamps: list[Label]
    """Each has a `box`. One marked `difficult` counts neither as found nor as missed."""
    mask: Path | None = None
    dpi: float | None = None


def labelled_pages(folder: Path) -> Iterator[LabelledPage]:
    for label in map(json.loads, (folder / "labels.jsonl").read_text(encoding="utf-8").splitlines()):
        stamps = [stamp | {"box": Box(*map(round, stamp["box"]))} for stamp in label["stamps"]]
        mask = folder / "masks" / label["mask"] if label.get("mask") else None
        yield LabelledPage(decode_page(folder / "images" / label["file"], 1), stamps, mask, label.get("dpi"))


def pair(labels: Sequence[Label], found: Sequence[Box]) -> dict[int, int]:
    """For each label that a box overlaps by half, that box's index. One to one, the best overlap first."""
    overlaps = [(label["box"].overlap(box), i, j) for i, label in enumerate(labels) for j, box in enumerate(found)]
    pairs: dict[int, int] = {}
    for overlap, i, j in sorted(overlaps, reverse=True):
        if overlap >= _LEAST_OVERLAP and i not in pairs and j not in pairs.values():
            pairs[i] = j
    return pairs
