"""Render the example passports: `python -m training.examples`."""

from dataclasses import dataclass
from datetime import date
from pathlib import Path

import click

from .synth import chance
from .synth.booklets import Booklet, Crossing
from .synth.holders import Holder, zone_lines

_PLACES = {
    "AUT": "WIEN-SCHWECHAT", "BEL": "BRUSSEL NAT", "CHE": "ZURICH FLUGHAFEN", "DEU": "FRANKFURT/MAIN",
    "ESP": "MADRID-BARAJAS", "FRA": "ROISSY-CDG", "ITA": "FIUMICINO", "NLD": "AMSTERDAM SCHIPHOL",
    "POL": "WARSZAWA-OKECIE", "PRT": "LISBOA",
}  # fmt: skip


@dataclass(frozen=True)
class Example:
    holder: Holder
    crossings: list[Crossing]
    forged_birth_year: str | None = None


def _entered(country: str, day: str, *, reprinted: bool = False) -> Crossing:
    return Crossing(date.fromisoformat(day), "entry", country, _PLACES.get(country), "air", reprinted)


def _left(country: str, day: str) -> Crossing:
    return Crossing(date.fromisoformat(day), "exit", country, _PLACES.get(country), "air")


EXAMPLES = {
    "clean": Example(
        Holder("MARROWBY", "ILSABET ORA", "UT4820917", "UTO", "F", date(1984, 6, 9), date(2028, 2, 14)),
        [
            *(_entered("NLD", "2019-04-12"), _left("DEU", "2019-04-27"), _entered("CAN", "2019-11-03")),
            *(_entered("ESP", "2022-07-08"), _left("PRT", "2022-07-30"), _entered("MEX", "2023-02-17")),
        ],
    ),
    "overstay": Example(
        Holder("TESKERVANE", "DORIM", "UT7305562", "UTO", "M", date(1991, 10, 23), date(2029, 5, 20)),
        [
            *(_entered("FRA", "2021-09-04"), _left("FRA", "2021-09-19"), _entered("GBR", "2022-01-15")),
            *(_entered("DEU", "2023-03-02"), _left("AUT", "2023-07-11"), _entered("USA", "2023-12-21")),
        ],
    ),
    "missing-exit": Example(
        Holder("OLLENDRIA", "PAVESH KAI", "UT1964380", "UTO", "M", date(1976, 1, 30), date(2027, 11, 8)),
        [
            _entered("ITA", "2022-05-06"),
            _entered("CHE", "2022-06-14"),
            _left("CHE", "2022-06-25"),
            _entered("NZL", "2023-08-09"),
        ],
    ),
    "reprinted-stamp": Example(
        Holder("BRUNNAQUEL", "SEFA MIREL", "UT5571204", "UTO", "F", date(1998, 3, 17), date(2030, 8, 2)),
        [
            *(_entered("POL", "2021-10-01"), _left("POL", "2021-10-16"), _entered("IRL", "2022-03-28")),
            *(_entered("BEL", "2023-05-19", reprinted=True), _left("NLD", "2023-06-03")),
        ],
    ),
    "altered-mrz": Example(
        Holder("HAVRISKOLD", "JUNO", "UT3048871", "UTO", "M", date(1969, 12, 5), date(2028, 9, 26)),
        [_entered("AUT", "2019-08-22"), _left("ITA", "2019-09-05"), _entered("CAN", "2022-11-12")],
        forged_birth_year="79",
    ),
}


def render(example: Example, folder: Path) -> None:
    lines = zone_lines(example.holder)
    if example.forged_birth_year:
        lines[1] = lines[1][:13] + example.forged_birth_year + lines[1][15:]
    booklet = Booklet(example.holder)
    booklet.save(lines, example.crossings, folder)


@click.command()
@click.option("--output", type=Path, default="examples")
def main(output: Path) -> None:
    """Write one folder of scans for each example."""
    for name, example in EXAMPLES.items():
        chance.seed(f"example of {name}")  # training's seeds all begin with "training"
        render(example, output / name)


if __name__ == "__main__":
    main()
