"""Images whose zones are known."""

import json
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class LabelledZone:
    path: Path
    lines: tuple[str, ...]
    """As printed. Empty for an image with no zone."""


def labelled_zones(folder: Path) -> list[LabelledZone]:
    """From `labels.jsonl`, each of whose lines has the `lines` of a `file` in `images`."""
    labels = map(json.loads, (folder / "labels.jsonl").read_text(encoding="utf-8").splitlines())
    return [LabelledZone(folder / "images" / label["file"], tuple(label["lines"] or ())) for label in labels]
