"""The images that `inspect` can write of each page's stamps."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import PIL.Image

from .geometry import Image
from .readings import Stamp
from .stamps.masks import cut_out, page_mask
from .stamps.strokes import Mask


def _save(pixels: Image | Mask, path: Path) -> None:
    PIL.Image.fromarray(pixels.astype(np.uint8) * 255 if pixels.dtype == bool else pixels).save(path, compress_level=1)


@dataclass(frozen=True)
class Pictures:
    """The folders to write to."""

    masks: Path | None = None
    crops: Path | None = None

    def __post_init__(self) -> None:
        for folder in filter(None, (self.masks, self.crops)):
            folder.mkdir(parents=True, exist_ok=True)

    def __bool__(self) -> bool:
        return bool(self.masks or self.crops)

    def write(self, name: str, image: Image, stamps: tuple[Stamp, ...]) -> None:
        if self.masks:
            _save(page_mask(image, stamps), self.masks / f"{name}.png")
        if self.crops:
            for number, stamp in enumerate(stamps, 1):
                cutout = cut_out(image, stamp, stamps)
                _save(cutout.image, self.crops / f"{name}-stamp{number}.png")
                _save(cutout.ink, self.crops / f"{name}-stamp{number}-ink.png")
