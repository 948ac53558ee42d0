"""Render the example passports: `python -m training.examples`."""

from dataclasses import dataclass
from datetime import date
from pathlib import Path

import click
from PIL import Image

from .synth import chance
from .synth.booklets import DPI, Booklet, Crossing
from .synth.holders import Holder, zone_lines

_STAMPS_A_SPREAD = 6
_PLACES = {
    "A": "WIEN-SCHWECHAT", "B": "BRUSSEL NAT", "CH": "ZURICH FLUGHAFEN", "D": "FRANKFURT/MAIN", "E": "MADRID-BARAJAS",
    "F": "ROISSY-CDG", "I": "FIUMICINO", "NL": "AMSTERDAM SCHIPHOL", "P": "LISBOA", "PL": "WARSZAWA-OKECIE",
}  # fmt: skip


@dataclass(frozen=True)
class Example:
    holder: Holder
    crossings: list[Crossing]
    forged_birth_year: str | None = None


def _entered(letters: str, day: str, *, reprinted: bool = False) -> Crossing:
    return Crossing(date.fromisoformat(day), "entry", letters, _PLACES[letters], reprinted)


def _left(letters: str, day: str) -> Crossing:
    return Crossing(date.fromisoformat(day), "exit", letters, _PLACES[letters])


def _abroad(day: str) -> Crossing:
    return Crossing(date.fromisoformat(day), "entry")


EXAMPLES = {
    "clean": Example(
        Holder("MARROWBY", "ILSABET ORA", "UT4820917", "UTO", "F", date(1984, 6, 9), date(2028, 2, 14)),
        [
            *(_entered("NL", "2019-04-12"), _left("D", "2019-04-27"), _abroad("2019-11-03")),
            *(_entered("E", "2022-07-08"), _left("P", "2022-07-30"), _abroad("2023-02-17")),
        ],
    ),
    "overstay": Example(
        Holder("TESKERVANE", "DORIM", "UT7305562", "UTO", "M", date(1991, 10, 23), date(2029, 5, 20)),
        [
            *(_entered("F", "2021-09-04"), _left("F", "2021-09-19"), _abroad("2022-01-15")),
            *(_entered("D", "2023-03-02"), _left("A", "2023-07-11"), _abroad("2023-12-21")),
        ],
    ),
    "missing-exit": Example(
        Holder("OLLENDRIA", "PAVESH KAI", "UT1964380", "UTO", "M", date(1976, 1, 30), date(2027, 11, 8)),
        [_entered("I", "2022-05-06"), _entered("CH", "2022-06-14"), _left("CH", "2022-06-25"), _abroad("2023-08-09")],
    ),
    "reprinted-stamp": Example(
        Holder("BRUNNAQUEL", "SEFA MIREL", "UT5571204", "UTO", "F", date(1998, 3, 17), date(2030, 8, 2)),
        [
            *(_entered("PL", "2021-10-01"), _left("PL", "2021-10-16"), _abroad("2022-03-28")),
            *(_entered("B", "2023-05-19", reprinted=True), _left("NL", "2023-06-03")),
        ],
    ),
    "altered-mrz": Example(
        Holder("HAVRISKOLD", "JUNO", "UT3048871", "UTO", "M", date(1969, 12, 5), date(2028, 9, 26)),
        [_entered("A", "2019-08-22"), _left("I", "2019-09-05"), _abroad("2022-11-12")],
        forged_birth_year="79",
    ),
}


def render(example: Example, folder: Path) -> None:
    lines = zone_lines(example.holder)
    if example.forged_birth_year:
        lines[1] = lines[1][:13] + example.forged_birth_year + lines[1][15:]
    booklet = Booklet(example.holder)
    pages = [booklet.data_page(lines)]
    for start in range(0, len(example.crossings), _STAMPS_A_SPREAD):
        pages.append(booklet.spread(2 + 2 * len(pages), example.crossings[start : start + _STAMPS_A_SPREAD]))
    pages.append(booklet.spread(2 + 2 * len(pages), []))
    folder.mkdir(parents=True, exist_ok=True)
    for number, page in enumerate(pages, 1):
        Image.fromarray(page).save(
            folder / f"page-{number}.jpg", quality=80, subsampling=0, dpi=(DPI, DPI), optimize=True
        )


@click.command()
@click.option("--output", type=Path, default="examples")
def main(output: Path) -> None:
    """Write one folder of scans for each example."""
    for name, example in EXAMPLES.items():
        chance.seed(f"example {name}")  # training's seeds all begin with "training"
        render(example, output / name)


if __name__ == "__main__":
    main()
