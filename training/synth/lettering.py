"""Fonts, invented words, and strips of text. A strip is a mask whose capitals are CAP_HEIGHT tall."""

import re
from functools import cache
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from stampwise.lexicon import terms

from .chance import Array, chance, pick, weighted, whole

FONT_FOLDER = Path("/usr/share/fonts")
STRIP_HEIGHT, CAP_HEIGHT, BASELINE = 48, 32, 40

_STYLES = {
    "sans": r"(Roboto(Condensed)?|DejaVuSans(Condensed)?|LiberationSans(Narrow)?|NimbusSans(Narrow)?|B612|NationalPark"
    r"|BebasNeue|URWGothic|OpenSans)(-(Regular|Medium|Bold|Black|Book|Demi|Heavy))?|OSP-DIN|routed-gothic(-narrow|-wide)?",
    "serif": r"(DejaVuSerif(Condensed)?|LiberationSerif|NimbusRoman|C059|P052|URWBookman)(-(Regular|Roman|Bold|Demi))?",
    "italic": r"(Roboto|LiberationSerif|LiberationSans|P052|C059)-(Bold)?Italic",
    "mono": r"(DejaVuSansMono|LiberationMono|NimbusMonoPS|Hack|B612Mono|LeagueMono)(-(Regular|Bold))?|Inconsolata",
    "wheel": r"RobotoCondensed-(Light|Regular|Medium|Bold)|(LiberationSans|NimbusSans)Narrow-(Regular|Bold)|OSP-DIN"
    r"|BebasNeue-(Book|Regular|Light)|routed-gothic(-narrow)?|NationalPark-Regular|LeagueMono-Condensed(Light|Bold)?",
    "script": r"DancingScript-\w+|Z003-MediumItalic",
    "cyrillic": r"(Roboto(Condensed)?|DejaVuSans(Condensed)?|Liberation(Sans|Serif)|NotoSerif)-(Regular|Bold)",
    "arabic": r"Noto(Naskh|Kufi|Sans)Arabic-(Regular|Bold)|Amiri-(Regular|Bold)|DejaVuSans(-Bold)?",
    "chinese": r"wqy-microhei|uming",
    "korean": r"wqy-microhei|Nanum(Gothic|Myeongjo)(Bold)?",
    "thai": r"Loma-Bold|NotoSansThai-(Regular|Bold)",
    "hebrew": r"DejaVuSans|NotoSerifHebrew-Bold",
}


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


@cache
def common_words() -> list[str]:
    return [term.text for term in terms() if term.kind == "common" and term.text.isascii()]


def phrase(length: int, *, title: bool = False) -> str:
    """Border words and invented ones, about `length` characters in all."""
    words: list[str] = []
    while not words or len(" ".join(words)) < length - 3:
        words.append(pick(common_words()) if chance(0.5) else word())
    text = " ".join(words)
    return text.title() if title else text


def shaped(text: str, name: str) -> Array:
    """A word of a script without capitals, with its letters joined as they should be."""
    face = ImageFont.truetype(_font_files()[name], 56)
    image = Image.new("L", (round(face.getlength(text)) + 40, 160))
    ImageDraw.Draw(image).text((20, 80), text, 255, face, anchor="lm")
    ink = image.crop(image.getbbox())
    height = min(44, round(ink.height * 0.85))
    mask = np.asarray(ink.resize((max(1, ink.width * height // ink.height), height), Image.Resampling.BILINEAR))
    above = (STRIP_HEIGHT - height) // 2
    return np.pad(mask, ((above, STRIP_HEIGHT - height - above), (3, 3)))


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
