"""Fonts, invented words, and strips of text. A strip is a mask whose capitals are CAP_HEIGHT tall."""

import re
from functools import cache
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from .chance import Array, Stock, chance, characters, pick, weighted, whole

FONT_FOLDER = Path("/usr/share/fonts")
STRIP_HEIGHT, CAP_HEIGHT, BASELINE = 48, 32, 40

_STYLES = {
    "sans": r"(Roboto(Condensed)?|DejaVuSans(Condensed)?|LiberationSans(Narrow)?|NimbusSans(Narrow)?|B612|NationalPark"
    r"|BebasNeue|URWGothic)(-(Regular|Medium|Bold|Black|Book|Demi|Heavy))?|OSP-DIN|routed-gothic(-narrow|-wide)?",
    "serif": r"(DejaVuSerif(Condensed)?|LiberationSerif|NimbusRoman|C059|P052|URWBookman)(-(Regular|Roman|Bold|Demi))?",
    "italic": r"(Roboto|LiberationSerif|LiberationSans|P052|C059)-(Bold)?Italic",
    "mono": r"(DejaVuSansMono|LiberationMono|NimbusMonoPS|Hack|B612Mono|LeagueMono)(-(Regular|Bold))?|Inconsolata",
    "wheel": r"RobotoCondensed-(Light|Regular|Medium|Bold)|(LiberationSans|NimbusSans)Narrow-(Regular|Bold)|OSP-DIN"
    r"|BebasNeue-(Book|Regular|Light)|routed-gothic(-narrow)?|NationalPark-Regular|LeagueMono-Condensed(Light|Bold)?",
    "script": r"DancingScript-\w+|Z003-MediumItalic",
}
_SCRIPTS = {  # font and Unicode range
    "arabic": ("DejaVuSans", 0x628, 0x63A),
    "bold arabic": ("DejaVuSans-Bold", 0x633, 0x64A),
    "chinese": ("wqy-microhei", 0x4E00, 0x6FFF),
    "korean": ("wqy-microhei", 0xAC00, 0xD7A3),
    "thai": ("Loma-Bold", 0xE01, 0xE2E),
    "cyrillic": ("RobotoCondensed-Bold", 0x410, 0x42F),
    "hebrew": ("DejaVuSans", 0x5D0, 0x5EA),
}
_BORDER_WORDS = """
ADMITTED AEROPORTO AEROPUERTO AIRPORT ARRIVAL ARRIVEE BORDER CHECKPOINT CLASS CONTROL CUSTOMS DATE DAYS
DEPARTED DEPARTURE EMPLOYMENT ENTER ENTRADA ENTREE ENTRY EXIT FOR FRONTIERE IMMIGRATION INTERNATIONAL KINGDOM LEAVE
MIGRACION MINISTRY MONTHS NATIONAL OF OFFICER PASS PERMITTED POLICE PORT REPUBLIC SALIDA SORTIE STAY TO UNTIL VALID
VISA VISITOR"""


@cache
def _font_files() -> dict[str, Path]:
    return {path.stem: path for path in sorted(FONT_FOLDER.rglob("*.[ot]t[fc]"))}


@cache
def _fonts_of(style: str) -> list[str]:
    names = [name for name in _font_files() if re.fullmatch(_STYLES[style], name)]
    if not names:
        raise FileNotFoundError(f"No {style} font under {FONT_FOLDER}: install those in training/fonts.txt.")
    return names


def font(style: str | None = None) -> str:
    return pick(_fonts_of(style or weighted({"sans": 68, "serif": 20, "mono": 6, "italic": 6})))


@cache
def _face(name: str) -> ImageFont.FreeTypeFont:
    top = ImageFont.truetype(_font_files()[name], 200).getbbox("H", anchor="ls")[1]
    return ImageFont.truetype(_font_files()[name], 200 * CAP_HEIGHT / -top)


def _render(text: str, face: ImageFont.FreeTypeFont) -> Array:
    image = Image.new("L", (max(3, round(face.getlength(text))), STRIP_HEIGHT))
    ImageDraw.Draw(image).text((0, BASELINE), text, 255, face, anchor="ls")
    return np.asarray(image)


@cache
def glyph(character: str, name: str) -> Array:
    return _render(character, _face(name))


@cache
def tight_glyph(character: str, name: str) -> Array:
    """A glyph without its side bearings."""
    mask = glyph(character, name)
    left, _, width, _ = cv2.boundingRect(mask)
    return mask[:, left : left + max(width, 1)]


def strip(text: str, name: str | None = None, tracking: int = 0) -> Array:
    name = name or font()
    gap = np.zeros((STRIP_HEIGHT, tracking), np.uint8)
    return np.hstack([part for character in text for part in (glyph(character, name), gap)])


def word() -> str:
    syllables = (
        pick("BCDFGHJKLMNPRSTVWZ") + pick("AAEEIOUY") + pick(["", "", "", *"LNRST"]) for _ in range(whole(1, 4))
    )
    return "".join(syllables)


def phrase(length: int, *, title: bool = False) -> str:
    """Border words and invented ones, about `length` characters in all."""
    words: list[str] = []
    while not words or len(" ".join(words)) < length - 3:
        words.append(pick(_BORDER_WORDS.split()) if chance(0.5) else word())
    text = " ".join(words)
    return text.title() if title else text


def script() -> str:
    return pick(list(_SCRIPTS))


@cache
def _script_words(name: str) -> Stock[Array]:
    face, first, last = _SCRIPTS[name]
    alphabet = "".join(map(chr, range(first, last + 1)))
    return Stock(lambda: _render(characters(alphabet, whole(2, 5)) + " ", _face(face)), 150)


def script_strip(name: str, length: int) -> Array:
    """Meaningless words in a script other than Latin, as wide as about `length` capitals."""
    words = [_script_words(name).take(0.01)]
    while sum(mask.shape[1] for mask in words) < (length - 2) * 26:
        words.append(_script_words(name).take(0.01))
    return np.hstack(words)


@cache
def _pictograms() -> list[Array]:
    face = ImageFont.truetype(_font_files()["Symbola_hint"], 150)
    found = []
    for first, last in ((0x2600, 0x26FF), (0x2720, 0x274B), (0x1F300, 0x1F43F), (0x1F680, 0x1F6C5)):
        for code in range(first, last + 1):
            image = Image.new("L", (280, 280))
            ImageDraw.Draw(image).text((140, 140), chr(code), 255, face, anchor="mm")
            mask = np.asarray(image.crop(image.getbbox()))
            if 0.4 < mask.shape[1] / mask.shape[0] < 2.5:
                found.append(mask)
    return found


def pictogram() -> Array:
    """A plant, animal, building, vehicle or sign, standing in for emblems and artwork."""
    return pick(_pictograms())
