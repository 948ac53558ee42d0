"""What users send. Each function fills a folder, from synthetic 300 dpi passports."""

import random
import shutil
from collections.abc import Callable
from dataclasses import replace
from datetime import date
from functools import partial
from pathlib import Path
from typing import Any

import PIL.Image
import pypdfium2

from training.synth import chance
from training.synth.booklets import DPI, Booklet, Crossing
from training.synth.holders import any_holder, zone_lines

from ..itineraries import MEMBERS
from ..scale.passports import PAGES_EACH, STAMPS_EACH, passports

_PHOTO = 8000, 6000
_POINTS_AN_INCH = 72


def _spread(passport: Path | None = None) -> PIL.Image.Image:
    """It has six stamps."""
    return PIL.Image.open((passport or passports(1)[0]) / "page-2.jpg")


def _saved(name: str, folder: Path, *, zoom: int = 1, **options: Any) -> None:
    spread = _spread()
    spread.resize((spread.width * zoom, spread.height * zoom)).save(folder / name, dpi=(DPI * zoom,) * 2, **options)


def _photo(folder: Path) -> None:
    spread, photo = _spread(), PIL.Image.new("RGB", _PHOTO, "tan")
    photo.paste(spread.resize((spread.width * 3, spread.height * 3)), (700, 600))
    photo.rotate(4, PIL.Image.Resampling.BILINEAR, fillcolor="tan").save(folder / "photo.jpg", quality=90)


def _crowded(folder: Path) -> None:
    """Five spreads on one sheet."""
    spreads = [_spread(passport) for passport in passports(5)]
    width, height = spreads[0].size
    sheet = PIL.Image.new("RGB", (2 * width, 3 * height), "white")
    for number, spread in enumerate(spreads):
        sheet.paste(spread, (number % 2 * width, number // 2 * height))
    sheet.save(folder / "sheet.jpg", quality=85)


def _pdf(pages: int, folder: Path) -> None:
    with pypdfium2.PdfDocument.new() as document:
        for path in (path for passport in passports(pages // PAGES_EACH) for path in sorted(passport.iterdir())):
            scan = pypdfium2.PdfImage.new(document)
            scan.load_jpeg(path, inline=True)
            size = [side * _POINTS_AN_INCH / DPI for side in scan.get_px_size()]
            scan.set_matrix(pypdfium2.PdfMatrix().scale(*size))
            page = document.new_page(*size)
            page.insert_obj(scan)
            page.gen_content()
        document.save(folder / "box.pdf")


def _one_holder(count: int, folder: Path) -> None:
    """A passport a year."""
    chance.seed("benchmark one holder")
    holder, days = replace(any_holder(), country="UTO", born=date(1980, 5, 17)), random.Random(0)
    for year in range(2014, 2014 + count):
        own = replace(holder, number=f"PA00{year}", expires=date(year + 5, 1, 1))
        crossings = [
            Crossing(date.fromordinal(date(year, 1, 1).toordinal() + day), way, days.choice(MEMBERS))
            for day, way in zip(sorted(days.sample(range(360), STAMPS_EACH + 1)), ("entry", "exit") * 8, strict=True)
        ]
        Booklet(own).save(zone_lines(own), crossings, folder)
        for path in folder.glob("page-*.jpg"):
            path.rename(folder / f"{year}-{path.name}")


def _archive(pages: int, folder: Path) -> None:
    for passport in passports(pages // PAGES_EACH):
        shutil.copytree(passport, folder / passport.name)


SHAPES: dict[str, Callable[[Path], None]] = {
    "One page, JPEG": partial(_saved, "page.jpg", quality=85),
    "One page, PNG": partial(_saved, "page.png"),
    "One page, TIFF": partial(_saved, "page.tif", compression="tiff_lzw"),
    "One page, 600 dpi": partial(_saved, "page.jpg", zoom=2, quality=85),
    "One photo, 48 megapixels": _photo,
    "One page, 30 stamps": _crowded,
    "One holder, 1 passport": partial(_one_holder, 1),
    "One holder, 10 passports": partial(_one_holder, 10),
    "PDF, 30 pages": partial(_pdf, 30),
    "PDF, 300 pages": partial(_pdf, 300),
    "Folders, 500 pages": partial(_archive, 500),
    "Folders, 5,000 pages": partial(_archive, 5000),
}
