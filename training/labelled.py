"""Folders of labelled pages, in the format that docs/training.md describes."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeAlias

from stampwise.geometry import Box, Image
from stampwise.pages import decode_page

Label: TypeAlias = dict[str, Any]


@dataclass(frozen=True)
class LabelledPage:
    image: Image
    stamps: list[Label]
    """Each has a `box`. One marked `difficult` counts neither as found nor as missed."""
    mask: Path | None = None
    dpi: int = 0
    """0 where it is not known."""
    name: str = ""


def labelled_pages(folder: Path, least_dpi: int = 0) -> Iterator[LabelledPage]:
    for label in map(json.loads, (folder / "labels.jsonl").read_text(encoding="utf-8").splitlines()):
        if (dpi := label.get("dpi") or 0) >= least_dpi:
            stamps = [stamp | {"box": Box(*map(round, stamp["box"]))} for stamp in label["stamps"]]
            mask = folder / "masks" / label["mask"] if label.get("mask") else None
            yield LabelledPage(decode_page(folder / "images" / label["file"], 1), stamps, mask, dpi, label["file"])
