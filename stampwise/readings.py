"""What the stages see on a page. Every value that a reader is unsure of is None."""

import datetime
from dataclasses import dataclass
from typing import Literal

from .geometry import Box, Frame

Direction = Literal["entry", "exit"]
Category = Literal["entry", "exit", "foreign"]
Kind = Literal["crossing", "refused", "annulled", "other"]
Mode = Literal["air", "sea", "road", "rail"]
Authenticity = Literal["ink", "copy", "undetermined"]

CONFIRMED = "An auditor confirmed it."
"""The reason for a verdict that is an auditor's."""
PrintedField = Literal["document_number", "surname", "birth_date", "expiry_date"]


@dataclass(frozen=True)
class StampRegion:
    box: Box
    angle: float
    score: float


@dataclass(frozen=True)
class ZoneRegion:
    """Roughly where an MRZ lies. `pitch` is the distance between its characters, in pixels."""

    frame: Frame
    pitch: float
    score: float


@dataclass(frozen=True)
class Portrait:
    box: Box


@dataclass(frozen=True)
class PrintedValue:
    """Where a data page prints a field of its zone."""

    field: PrintedField
    box: Box
    differs: str | None = None
    """What is printed there, if that is surely not what the zone says."""


@dataclass(frozen=True)
class Layout:
    """Candidates for the readers, which may still turn some of them down."""

    stamps: tuple[StampRegion, ...] = ()
    zones: tuple[ZoneRegion, ...] = ()
    portrait: Portrait | None = None


@dataclass(frozen=True)
class Stamp:
    box: Box
    kind: Kind = "crossing"
    category: Category | None = None
    country: str | None = None
    direction: Direction | None = None
    date: datetime.date | None = None
    mode: Mode | None = None
    authenticity: Authenticity = "undetermined"
    authenticity_reason: str | None = None
    """Why the verdict is what it is, in words for an auditor."""
    photocopied: bool = False
    """Its page is a colour photocopy as a whole."""
    sticker: bool = False
    """A printed entry label, which is never a copy."""
    place: str | None = None
    """The crossing point, as the list of places spells it."""
    code: str | None = None
    """A Schengen stamp's two-digit security code."""
    frame: Frame | None = None
    """The rectangle that fits the stamp when it is turned upright."""
    signature: bytes | None = None
    """What its design looks like, for a foreign stamp. See `stamps.signatures`."""
    fingerprint: bytes | None = None
    """What this one impression looks like, for a stored stamp. See `authenticity.fingerprints`."""

    @property
    def frame_or_box(self) -> Frame:
        """A stamp that an auditor drew has only a box."""
        return self.frame or Frame(*self.box.centre, self.box.width, self.box.height, 0)
