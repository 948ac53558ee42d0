"""What each network takes in and what its outputs mean. Training and reading both go by these."""

import string

STRIDE = 8
"""Pixels of input for each cell of the page and stamp networks' maps."""


class PageMap:
    """Channels of the page network. A box is four log distances from the cell to its sides, in BOX_UNITs."""

    STAMP = 0
    STAMP_BOX = slice(1, 5)
    STAMP_HEADING = slice(5, 9)  # cosine and sine of the angle, then of its double
    PORTRAIT = 9
    PORTRAIT_BOX = slice(10, 14)
    ZONE = 14
    ZONE_PITCH = 15  # log, in STRIDEs
    ZONE_HEADING = slice(16, 18)
    CHANNELS = 18
    BOX_UNIT = 48


class StampMap:
    """Channels of the stamp network. Offsets from the cell and log sizes are in UNITs."""

    DATE = 0
    DATE_OFFSET = slice(1, 3)
    DATE_SIZE = slice(3, 5)
    DATE_HEADING = slice(5, 9)
    RING = 9
    RING_OFFSET = slice(10, 12)
    RING_SIZE = 12
    CHANNELS = 13
    UNIT = 24


STAMP_SIDE = 128
FAMILIES = ("entry", "exit", "foreign", "sticker", "office", "nothing")
"""`entry` and `exit` are the Schengen layout, whichever country uses it."""
MARKS = ("crossing", "refused", "annulled")
MODES = ("air", "sea", "road", "rail")

DATE_SIZE = (160, 24)
DATE_ALPHABET = "_ #" + string.digits + string.ascii_uppercase
"""CTC's blank, the space between a date's parts, and the whole reading of a line that is no date."""

RING_SIDE = 32
SCHENGEN_LETTERS = {
    "A": "AUT", "B": "BEL", "BG": "BGR", "CH": "CHE", "CY": "CYP", "CZ": "CZE", "D": "DEU", "DK": "DNK", "E": "ESP",
    "EST": "EST", "F": "FRA", "FIN": "FIN", "FL": "LIE", "GR": "GRC", "H": "HUN", "HR": "HRV", "I": "ITA", "IS": "ISL",
    "L": "LUX", "LT": "LTU", "LV": "LVA", "M": "MLT", "N": "NOR", "NL": "NLD", "P": "PRT", "PL": "POL", "RO": "ROU",
    "S": "SWE", "SE": "SWE", "SK": "SVK", "SLO": "SVN",
}  # fmt: skip
LOOK_ALIKE_LETTERS = {
    "AL": "ALB", "BIH": "BIH", "GE": "GEO", "MD": "MDA", "MK": "MKD", "MNE": "MNE", "RH": "HRV", "RKS": "RKS",
    "SRB": "SRB", "TR": "TUR", "UA": "UKR",
}  # fmt: skip
RING_CLASSES = (*SCHENGEN_LETTERS, *LOOK_ALIKE_LETTERS, "?")

LATTICE_PITCH = 8
"""The distance between MRZ characters, in pixels, at which the lattice network works best."""
LATTICE_STRIDE = 2

GLYPH_PITCH, GLYPH_HEIGHT = 16, 24
GLYPHS = "<" + string.digits + string.ascii_uppercase + " "
"""The space stands for anything that is no upright MRZ character."""
