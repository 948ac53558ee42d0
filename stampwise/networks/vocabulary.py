"""What each network takes in and what its outputs mean. Training and reading both go by these."""

import re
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
    COVER = 13  # whether the cell lies on the stamp in the middle of the crop
    HEADING = slice(14, 18)
    CHANNELS = 18
    UNIT = 30


class TextMap:
    """Channels of the stamp network's finer maps, which show where the stamp's own lines of text run."""

    HEIGHT = 0  # log, in UNITs
    HEADING = slice(1, 5)
    CHANNELS = 5
    UNIT = 8
    STRIDE = 4
    RIDGE_STRIDE = 2


STAMP_SIDE = 160
GIST_LENGTH = 128
FAMILIES = ("entry", "exit", "foreign", "sticker", "office", "nothing")
"""`entry` and `exit` are the Schengen layout, whichever country uses it."""
MARKS = ("crossing", "refused", "annulled")
MODES = ("air", "sea", "road", "rail")
SHAPES = ("triangle", "circle", "oval", "square-cornered", "round-cornered", "other")
ARROWS = ("entry", "exit", "none")
STAMP_CLASSES = {"family": FAMILIES, "mark": MARKS, "mode": MODES, "shape": SHAPES, "arrow": ARROWS}

DATE_SIZE = (160, 24)
DATE_ALPHABET = "_ #" + string.digits + string.ascii_uppercase
"""CTC's blank, the space between a date's parts, and the whole reading of a line that is no date."""

LINE_HEIGHT = 24
LINE_BAND = 1.75
"""How much of the page a line's crop shows, in heights of its capitals."""
LINE_STRETCH = 1.15
"""Widens a crop, so that even narrow letters span two steps of the word network."""
UNKNOWN_WORD = "#"
_ARABIC_WORDS = (
    "الدخول الخروج دخول خروج مغادرة وصول قدوم ورود قطر مصر الأردن الكويت البحرين السعودية المغرب تونس الإمارات"
)
WORD_ALPHABET = (
    *DATE_ALPHABET,
    *"БГДЖИЛПФЦЧШЫЬЭЮЯ",
    *"出入国國境帰中边检防查上陸許可審査官日本香港澳門華民",
    *"입출국대한민",
    *_ARABIC_WORDS.split(),
)
"""Arabic is known by whole words, since its letters change shape with their neighbours."""
_LOOK_ALIKES = str.maketrans("АВЕЁЗКМНОРСТУХІЇЈЙЩЪ", "ABEE3KMHOPCTYXIIJИШЬ")  # noqa: RUF001
_SYMBOL = re.compile(r"[\u0600-\u06ff]+|.")
_KNOWN = frozenset(WORD_ALPHABET[1:])


def spell(text: str) -> list[str]:
    """Upper-case text in WORD_ALPHABET."""
    return [symbol if symbol in _KNOWN else UNKNOWN_WORD for symbol in _SYMBOL.findall(text.translate(_LOOK_ALIKES))]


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

TEXTURE_SIDE = 48

LATTICE_PITCH = 8
"""The distance between MRZ characters, in pixels, at which the lattice network works best."""
LATTICE_STRIDE = 2

GLYPH_PITCH, GLYPH_HEIGHT = 16, 24
GLYPHS = "<" + string.digits + string.ascii_uppercase + " "
"""The space stands for anything that is no upright MRZ character."""
