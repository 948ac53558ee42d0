"""What a list's headings mean."""

import re
from collections.abc import Sequence
from typing import Literal

from ..lexicon import fold

Column = Literal[
    "name", "surname", "given", "middle", "aliases", "birth", "number", "issuer", "country", "reason", "reference",
    "photo", "schema", "dataset",
]  # fmt: skip
Columns = dict[Column, list[int]]
"""The positions of the headings that mean each column."""

_HEADINGS: dict[Column, str] = {
    "name": "name, names, full name, holder, holder name, person, person name, nom, nombre, nome, naam",
    "surname": "surname, surnames, last name, family name, primary identifier, nachname, familienname, "
    "nom de famille, apellido, apellidos, cognome, achternaam",
    "given": "given names, given name, given, first name, first names, forename, forenames, secondary identifier, "
    "vorname, vornamen, prenom, prenoms, nombres, voornaam, voornamen",
    "middle": "middle name, middle names, patronymic",
    "aliases": "alias, aliases, aka, also known as, other names",
    "birth": "birth date, birth dates, date of birth, dob, born, birth, birthday, birth year, year of birth, "
    "geburtsdatum, date de naissance, fecha de nacimiento, data di nascita, geboortedatum",
    "number": "document number, document numbers, document no, document nr, document, doc number, doc no, number, "
    "passport number, passport numbers, passport no, passport nr, passport, identifiers, "
    "passnummer, dokumentennummer, numero de passeport, numero de pasaporte",
    "issuer": "issuer, issuing country, issuing state, country of issue, state of issue, passport country, "
    "document country, document issuer, ausstellerstaat, pays de delivrance, pais emisor",
    "country": "country, countries, country code, nationality, citizenship, land, pays, pais",
    "reason": "reason, reasons, remark, remarks, note, notes, comment, comments, sanctions, grund, motif, motivo",
    "reference": "id, reference, ref, reference number, entry id",
    "photo": "photo, photograph, picture, image, portrait, photo file",
    "schema": "schema",
    "dataset": "dataset",
}
_MEANINGS = {
    heading.upper().replace(" ", ""): column
    for column, headings in _HEADINGS.items()
    for heading in headings.split(",")
}
_DECORATION = re.compile(r"\(.*|\[.*|[\d\s_*]+$")
_LONGEST_HEADING = 100


def columns_of(row: Sequence[str]) -> Columns | None:
    """None unless the row is a header by which somebody could be found."""
    columns: Columns = {}
    for position, heading in enumerate(row):
        if column := _MEANINGS.get(fold(_DECORATION.sub("", heading[:_LONGEST_HEADING])).replace(" ", "")):
            columns.setdefault(column, []).append(position)
    named = "name" in columns or "surname" in columns
    if "number" in columns:
        return columns if named or columns.keys() & {"issuer", "country", "birth"} else None
    return columns if named and "birth" in columns else None
