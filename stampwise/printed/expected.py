"""What a zone leads one to expect in print."""

import datetime
from collections.abc import Iterable
from dataclasses import replace

from ..mrz import Zone
from ..readings import PrintedField, PrintedValue
from .dates import Date
from .fields import Field
from .names import Surname
from .numbers import Number


def fields_of(zone: Zone) -> dict[PrintedField, Field]:
    """Those of the four fields that the zone gives in full."""
    fields: dict[PrintedField, Field] = {}
    if zone.document_number:
        fields["document_number"] = Number(zone)
    # Russia's internal passport prints the name in Cyrillic only, and spells it with digits in the zone.
    if zone.surname and (zone.document_code, zone.issuer) != ("PN", "RUS"):
        fields["surname"] = Surname(zone)
    if isinstance(zone.birth_date, datetime.date):
        fields["birth_date"] = Date("birth", zone.birth_date, zone.expiry_date, zone.issuer)
    if isinstance(zone.expiry_date, datetime.date):
        fields["expiry_date"] = Date("expiry", zone.expiry_date, zone.birth_date, zone.issuer)
    return fields


def with_print(corrected: Zone, printed: Iterable[PrintedValue]) -> Zone:
    """A corrected zone keeps the differences that it does not resolve. What agreed with the old one is not known."""
    fields = fields_of(corrected)
    left = (
        each
        for each in printed
        if each.differs and each.field in fields and not fields[each.field].agrees(each.differs)
    )
    return replace(corrected, printed=tuple(left))
