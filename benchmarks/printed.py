"""The zone against the printed page: `python -m benchmarks.printed FOLDER`, on labelled MRZ images."""

import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from string import ascii_uppercase, digits
from typing import get_args

import click
import cv2

from stampwise import stages
from stampwise.geometry import Image
from stampwise.mrz import Zone, parse_mrz
from stampwise.mrz.layouts import TD3
from stampwise.pages import decode_page
from stampwise.printed.compare import compare
from stampwise.printed.expected import fields_of
from stampwise.readings import PrintedField
from training.synth import chance, lettering
from training.synth.holders import zone_lines

from .data_pages import any_person, data_page
from .mrz.zones import labelled_zones
from .tables import share, table

_FIELDS: tuple[PrintedField, ...] = get_args(PrintedField)


def _with_one_changed(text: str, places: list[int], alphabet: str) -> str:
    place = chance.pick(places)
    return text[:place] + chance.pick(alphabet.replace(text[place], "")) + text[place + 1 :]


def forged(zone: Zone, field: PrintedField) -> Zone:
    """With one character of a field changed, or half the time the whole surname, and the check digits to match."""
    values = {name: each.span.cut(zone.lines) for name, each in TD3.fields.items()}
    if field == "surname":
        surname, _, given_names = values["name"].partition("<<")
        letters = [place for place, letter in enumerate(surname) if letter != "<"]
        other = _with_one_changed(surname, letters, ascii_uppercase) if chance.chance(0.5) else lettering.word() + "EN"
        values["name"] = f"{other}<<{given_names}"
    else:
        places = [place for place, character in enumerate(values[field]) if character in digits]
        values[field] = _with_one_changed(values[field], places, digits)
    mrz = parse_mrz("\n".join(TD3.compose(values)))
    other_zone = replace(zone, **vars(mrz))
    return other_zone if mrz.valid and field in fields_of(other_zone) else forged(zone, field)


def _measure(pages: Iterator[tuple[str, Image]], forgeries: int) -> Counter[str]:
    counts: Counter[str] = Counter()
    for name, image in pages:
        _, zones = stages.read_mrz_alone(image)
        if not (zones and zones[0].format == "TD3" and zones[0].certain):
            continue
        zone = zones[0]
        if not counts:
            compare(image, zone)  # loads the models
        start = time.process_time()
        printed = compare(image, zone)
        counts["µs"] += round(1e6 * (time.process_time() - start))
        counts.update(["pages", *(f"{value.field} agrees" for value in printed if not value.differs)])
        if differing := {value.field: value.differs for value in printed if value.differs}:
            counts["alarms"] += 1
            click.echo(f"{name}: {' '.join(zone.lines)} is printed with {differing}", err=True)
        elif zone.valid:
            for field in chance.sample(_FIELDS, forgeries):
                caught = any(value.differs and value.field == field for value in compare(image, forged(zone, field)))
                counts.update({f"{field} forged": 1, f"{field} caught": caught})
    return counts


def _synthetic(count: int, seed: str) -> Iterator[tuple[str, Image]]:
    chance.seed(seed)
    for number in range(count):
        person = any_person()
        yield f"{seed}-{number} ({person.printed_surname})", data_page(person, zone_lines(person.holder))


@click.command()
@click.argument("folder", type=Path)
@click.option("--synthetic", default=1000, help="How many honest synthetic pages to read.")
@click.option("--seed", default="benchmark", help="Choose thresholds on another one.")
def main(folder: Path, synthetic: int, seed: str) -> None:
    """Compare passports with their own zones, and then with forged ones. Alarms are listed, to be checked by eye."""
    cv2.setNumThreads(1)
    chance.seed(seed)
    real = ((each.path.name, decode_page(each.path, 1)) for each in labelled_zones(folder))
    results = {"Real": _measure(real, len(_FIELDS)), "Synthetic": _measure(_synthetic(synthetic, seed), 1)}
    rows = {"Pages with an alarm": ("alarms", "pages")}
    rows |= {f"`{field}` confirmed": (f"{field} agrees", "pages") for field in _FIELDS}
    rows |= {f"Forged `{field}` caught": (f"{field} caught", f"{field} forged") for field in _FIELDS}
    cells = [[name, *(share(each[hits], each[of]) for each in results.values())] for name, (hits, of) in rows.items()]
    cells.append(["CPU ms a page", *(f"{each['µs'] / 1000 / max(each['pages'], 1):.0f}" for each in results.values())])
    click.echo(table(["", *results], cells))


if __name__ == "__main__":
    main()
