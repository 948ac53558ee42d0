"""Ink, copy, or undetermined, with the reason."""

from collections.abc import Sequence
from dataclasses import replace
from statistics import median

import numpy as np

from ..geometry import Image
from ..readings import Stamp
from .check import InkCheck
from .measures import Measures, measure

_STAMP_INCHES = 1.5
_LEAST_DPI = 150
"""As the stamps' lengths give it. Designs differ in size, so this lets nearly all scans of 200 dpi through."""
_LEAST_COLOUR = 0.5
_JPEG_BLOCK = 8
_MOST_BLOCKINESS = 1.65
"""Reached at a JPEG quality of about 25."""
_MOST_OPTICAL_FRINGES = 0.12
"""Reached when red and blue lie about a pixel apart all over the page."""


def apparent_dpi(stamps: Sequence[Stamp]) -> float:
    """From a page's stamps, since the resolution that a file states is often wrong."""
    return median(stamp.box.length for stamp in stamps) / _STAMP_INCHES


def _blockiness(crop: Image) -> float:
    """How many times larger the steps are on the grid of a JPEG's blocks than off it."""
    green = crop[::2, : (crop.shape[1] - 1) // _JPEG_BLOCK * _JPEG_BLOCK + 1, 1].astype(np.int16)
    steps = np.abs(np.diff(green)).clip(0, 8).reshape(-1, _JPEG_BLOCK).mean(0) + 0.5
    return float(steps.max() / np.median(steps))


def examine(image: Image, stamp: Stamp, page_stamps: Sequence[Stamp]) -> Measures | str:
    """Its measures, or why the image cannot tell."""
    crop = image[stamp.box.window]
    if stamp.sticker:
        return "An entry sticker is printed by design."
    if apparent_dpi(page_stamps) < _LEAST_DPI:
        return "The scan is too coarse to show how the stamp was made. It takes 200 dpi."
    if np.ptp(crop[::8, ::8], axis=2).mean() < _LEAST_COLOUR:
        return "The scan is grey, and the check needs colour."
    others = (other.box for other in page_stamps if other != stamp)
    if not (measures := measure(image, stamp.box, others)):
        return "Too little of the stamp stands out from the page."
    if _blockiness(crop) > _MOST_BLOCKINESS:
        return "The image is compressed too hard to show how the stamp was made."
    return measures


def _is_photocopy(found: Sequence[Measures], check: InkCheck) -> bool:
    """The stamps are in a printer's dots, and so is the paper between them."""
    if not found:
        return False
    usual = Measures(*np.mean(found, 0))
    return bool(usual.paper_texture > 0 and check.log_odds(usual) > 0)


def _judged(stamp: Stamp, measures: Measures, page: Sequence[Measures], check: InkCheck) -> Stamp:
    verdict, signs = check.verdict(measures, page), check.signs(measures)
    if verdict == "copy" and measures.paper_texture > 0:
        return replace(stamp, authenticity_reason="It lies on screened print, whose dots show through it.")
    parting = max(measures.optical_fringes, median(each.optical_fringes for each in page))
    if verdict != "ink" and parting > _MOST_OPTICAL_FRINGES:
        return replace(stamp, authenticity_reason="The scanner or lens parts the colours, as a printer would.")
    if verdict == "undetermined":
        return replace(stamp, authenticity_reason="Its texture lies between wet ink and print.")
    listed = " and ".join(filter(None, (", ".join(signs[:-1]), *signs[-1:])))
    return replace(stamp, authenticity=verdict, authenticity_reason=f"It shows {listed or 'many slight signs'}.")


def verify(image: Image, stamps: Sequence[Stamp], check: InkCheck) -> tuple[Stamp, ...]:
    """All stamps of one page."""
    examined = [examine(image, stamp, stamps) for stamp in stamps]
    page = [found for found in examined if isinstance(found, Measures)]
    if _is_photocopy(page, check):
        reason = "The whole page is a photocopy, so it cannot show how the stamp was made."
        return tuple(replace(stamp, authenticity_reason=reason, photocopied=True) for stamp in stamps)
    return tuple(
        _judged(stamp, found, page, check) if isinstance(found, Measures) else replace(stamp, authenticity_reason=found)
        for stamp, found in zip(stamps, examined, strict=True)
    )
