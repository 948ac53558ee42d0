"""Synthetic data pages whose print is known, in many layouts, scripts and typefaces. No model was trained on them."""

import math
from dataclasses import dataclass, replace
from datetime import date, timedelta

from training.synth import lettering
from training.synth.artwork import SEALS
from training.synth.chance import Array, chance, digits, gauss, log_uniform, pick, uniform, weighted, whole
from training.synth.holders import Holder, any_holder, portrait
from training.synth.labels import MRZ_PITCH_MM
from training.synth.lettering import strip
from training.synth.paper import backdrop
from training.synth.plate import Plate, resized
from training.synth.sheet import BLACK, any_hue, blank, dye, middle, overprint, paste, placement, tint
from training.synth.wear import wear
from training.synth.zones import Typeface, print_zone

_MM = 300 / 25.4
_WIDTH, _HEIGHT = round(125 * _MM), round(88 * _MM)
_NATIVE_MONTHS = (
    "JAN FÉV MARS AVR MAI JUIN JUIL AOÛT SEPT OCT NOV DÉC",
    "STY LUT MAR KWI MAJ CZE LIP SIE WRZ PAŹ LIS GRU",
    "OCA ŞUB MAR NİS MAY HAZ TEM AĞU EYL EKİ KAS ARA",
    "EAN FEA MÁR AIB BEA MEI IÚI LÚN MFÓ DFÓ SAM NOL",
    "СІЧ ЛЮТ БЕР КВІ ТРА ЧЕР ЛИП СЕР ВЕР ЖОВ ЛИС ГРУ",  # noqa: RUF001
)
_DATE_STYLES = (
    "{0:%d %b %Y}", "{0:%d %b %y}", "{0:%d.%m.%Y}", "{0:%d/%m/%Y}", "{0:%d %m %Y}", "{0:%Y-%m-%d}",
    "{0:%d} {1}/{0:%b %y}", "{0:%d} {1}/{0:%b %Y}",
)  # fmt: skip
_SPECIAL_LETTERS = {
    "AE": "ÄÆ", "OE": "ÖØ", "UE": "Ü", "AA": "Å", "SS": "ß", "TH": "Þ", "DJ": "Đ", "A": "ÁÄĂ", "C": "ČÇ", "E": "ÉĘ",
    "I": "İÍ", "L": "Ł", "N": "Ñ", "O": "ÓŐ", "S": "ŠŞ", "Z": "Ż", "": "'", " ": "-",
}  # fmt: skip
_CYRILLIC = str.maketrans("ABCDEFGHIJKLMNOPRSTUVWYZ", "АБЦДЕФГХИЖКЛМНОПРСТУВВЫЗ")


@dataclass(frozen=True)
class Person:
    holder: Holder
    """As a zone spells them."""
    printed_surname: str


def any_person() -> Person:
    issued = date(whole(2005, 2025), whole(1, 12), whole(2, 28))
    expires = issued.replace(year=issued.year + pick([5, 10, 10]), day=issued.day - whole(0, 1))
    born = date(issued.year - whole(1, 80), whole(1, 12), whole(1, 28))
    in_zone = printed = lettering.word() + lettering.word()[:2]
    for _ in range(weighted({0: 10, 1: 7, 2: 2, 7: 1})):  # seven more parts overflow the zone
        spelling, letters = pick(list(_SPECIAL_LETTERS.items()))
        part = lettering.word()
        in_zone, printed = in_zone + spelling + part, printed + pick(letters) + part
    return Person(replace(any_holder(), surname=in_zone, country="UTO", born=born, expires=expires), printed)


def _rows(person: Person) -> list[dict[str, list[str]]]:
    """Each row's captions, with the lines under them."""
    holder, style, months = person.holder, pick(_DATE_STYLES), pick(_NATIVE_MONTHS).split()
    issued = max(holder.expires - timedelta(3652), holder.born + timedelta(365))
    born, issue, expiry = (
        [style.format(day, months[day.month - 1]).upper()] for day in (holder.born, issued, holder.expires)
    )
    surname, given_names = [person.printed_surname], [holder.given_names]
    if chance(0.15):
        surname, given_names = (
            [holder.surname.translate(_CYRILLIC), *surname],
            [holder.given_names.translate(_CYRILLIC), *given_names],
        )
    elif chance(0.15):
        surname.append(lettering.word())  # a name at birth
    elif chance(0.2):
        surname, given_names = [person.printed_surname.title()], [holder.given_names.title()]
    issue_field, expiry_field = {"Date of issue / Date de délivrance": issue}, {"Date of expiry / Expire le": expiry}
    return [
        {"Type": ["P"], "Code": [holder.country], "Passport No.": [holder.number]},
        {"Surname / Nom": surname},
        {"Given names / Prénoms": given_names},
        {"Nationality / Nationalité": ["UTOPIAN"], "Personal No.": [digits(whole(8, 11))]},
        {"Date of birth / Date de naissance": born, "Place of birth": [lettering.word()]},
        *([issue_field | expiry_field] if chance(0.5) else [issue_field | {"Sex": [holder.sex]}, expiry_field]),
    ]


def _write_fields(captions: Plate, values: Plate, person: Person) -> None:
    rows = _rows(person)
    plain = all(line.isascii() for row in rows for lines in row.values() for line in lines)
    font = pick(["OCRB", lettering.font("sans"), lettering.font("mono")]) if plain else lettering.font("cyrillic")
    caption_font, size, left = lettering.font("cyrillic"), uniform(1.6, 2.2) * _MM, uniform(39, 44) * _MM
    line_count = sum(max(map(len, row.values())) for row in rows)
    y, step = uniform(11, 14) * _MM, 51 * _MM / (line_count + 0.9 * len(rows))
    for row in rows:
        room = (_WIDTH - 3 * _MM - left) / len(row)
        for column, (caption, lines) in enumerate(row.items()):
            x = left + column * room
            captions.write(strip(caption, caption_font), x, y, 0.55 * size, room - _MM, centred=False)
            for number, line in enumerate(lines):
                values.write(strip(line, font), x, y + step * (0.8 + number), size, room - 3 * _MM, centred=False)
        y += step * (0.9 + max(map(len, row.values())))


def _printed(face: Array) -> Array:
    """A real photo, 32 mm wide, with the page's security print running over it."""
    photo = resized(face, 378, 378 * len(face) / face.shape[1])
    pattern = backdrop(photo.shape[1], len(photo), uniform(1.5, 3), renewal=0.03)
    return (photo * (1 - (1 - pattern / 255) * uniform(0.2, 0.6))).astype(photo.dtype)


def data_page(person: Person, lines: list[str], face: Array | None = None) -> Array:
    """Scanned or photographed at 110 to 300 dpi, with wear. `lines` need not be the person's."""
    page = backdrop(_WIDTH, _HEIGHT, uniform(1.5, 3), renewal=0.03)
    page[:] = 255 - (255 - page) * uniform(0.3, 0.8)
    captions, values = Plate(_WIDTH, _HEIGHT), Plate(_WIDTH, _HEIGHT)
    captions.write(strip("REPUBLIC OF UTOPIA"), 70 * _MM, 6 * _MM, 3 * _MM, 80 * _MM)
    _write_fields(captions, values, person)
    values.lay(print_zone(lines, Typeface("OCRB"), MRZ_PITCH_MM * _MM, leading=2.5).mask, 6.5 * _MM, 70.5 * _MM)
    tint(page, captions.mask, any_hue(uniform(0, 0.8), uniform(0.1, 0.5)), 0.9)
    tint(page, values.mask, BLACK, uniform(0.75, 1))
    photo = portrait(378, 496, long_hair=chance(0.5)) if face is None else _printed(face)
    paste(page, photo, placement(middle(photo), 20 * _MM, 39 * _MM, 1))
    if chance(0.35):  # a hologram or a seal over the print
        seal = SEALS.take()
        where = placement(
            middle(seal), uniform(40, 110) * _MM, uniform(15, 55) * _MM, uniform(15, 35) * _MM / len(seal)
        )
        overprint(page, dye(seal, any_hue(uniform(0.3, 0.9), uniform(0.2, 0.8))), where, uniform(0.2, 0.8))
    scale = log_uniform(110, 300) / 300
    page = resized(page, _WIDTH * scale, _HEIGHT * scale)
    image = blank(round(1.15 * page.shape[1]), round(1.2 * len(page)), (0.94, 0.94, 0.95))
    paste(image, page, placement(middle(page), *middle(image), 1, gauss(pick([0, 0, 0, math.pi]), 0.03)))
    return wear(image, coarsest=0.75)
