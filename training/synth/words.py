"""Text that is set for a recogniser to learn from: a strip, and where on it each symbol stands."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, lru_cache

import numpy as np

from stampwise.networks.vocabulary import UNKNOWN_WORD, spell

from . import lettering
from .chance import Array, Stock, chance, characters, pick, whole

SCRIPTS = {
    "arabic": (0x627, 0x64A),
    "chinese": (0x4E00, 0x9FA5),
    "korean": (0xAC00, 0xD7A3),
    "thai": (0xE01, 0xE2E),
    "hebrew": (0x5D0, 0x5EA),
    "cyrillic": (0x410, 0x42F),
}
_ACCENTED = {"A": "ÁÀÃÂÄ", "C": "Ç", "E": "ÉÈÊ", "I": "İÍ", "N": "Ñ", "O": "ÓÖÔ", "S": "Ş", "U": "ÜÚ"}
_shaped = lru_cache(2000)(lettering.shaped)


@dataclass(frozen=True)
class Words:
    strip: Array
    symbols: tuple[str, ...]
    places: Array
    """The middle of each symbol, as a share of the strip's width."""
    varies: bool = False
    """Whether other dies of the design say something else here, as they do for an officer's number."""


def _joined(parts: Iterable[tuple[Array, str | None]], *, varies: bool = False) -> Words:
    masks, symbols = zip(*parts, strict=True)
    widths = np.array([mask.shape[1] for mask in masks])
    middles = (widths.cumsum() - widths / 2) / widths.sum()
    spoken = [index for index, symbol in enumerate(symbols) if symbol]
    return Words(np.hstack(masks), tuple(symbols[index] for index in spoken), middles[spoken], varies)


def script_of(text: str) -> str | None:
    found = (name for name, (first, last) in SCRIPTS.items() if any(first <= ord(sign) <= last for sign in text))
    return next(found, None)


def _space(width: int) -> tuple[Array, str]:
    return np.zeros((lettering.STRIP_HEIGHT, width), np.uint8), " "


def set_words(text: str, font: str | None = None, tracking: int = 0, *, varies: bool = False) -> Words:
    script = script_of(text)
    font = lettering.font(script) if script else font or lettering.font()
    if script not in (None, "cyrillic"):
        symbols = spell(text)[:: -1 if script == "arabic" else 1]
        gap = (_space(1 + tracking * 2)[0], None)
        parts = [_space(16) if symbol == " " else (_shaped(symbol, font), symbol) for symbol in symbols]
        return _joined(part for sign in parts for part in (sign, gap))
    accents = chance(0.12) and font.startswith(("Roboto", "DejaVu", "Liberation", "OpenSans"))
    letters: list[tuple[Array, str | None]] = []
    for character in text:
        shown = pick(_ACCENTED[character]) if accents and character in _ACCENTED and chance(0.3) else character
        symbol = " " if character in "-/" else "".join(spell(character.upper())) if character not in ".,:()" else None
        letters.append((lettering.strip(shown, font, tracking), symbol))
    return _joined(letters, varies=varies)


def _alphabet(script: str) -> str:
    first, last = SCRIPTS[script]
    return "".join(map(chr, range(first, last + 1)))


@cache
def _meaningless(script: str) -> Stock[Array]:
    alphabet = _alphabet(script)
    return Stock(lambda: lettering.shaped(characters(alphabet, whole(2, 5)), lettering.font(script)), 200)


def foreign_words(script: str, length: int) -> Words:
    """Meaningless words in a script other than Latin, as wide as about `length` capitals."""
    if script == "cyrillic":
        alphabet = _alphabet(script)
        return set_words(" ".join(characters(alphabet, whole(3, 9)) for _ in range(max(1, length // 7))))
    parts = [(_meaningless(script).take(0.02), UNKNOWN_WORD)]
    while sum(mask.shape[1] for mask, _ in parts) < (length - 2) * 26:
        parts += [_space(12), (_meaningless(script).take(0.02), UNKNOWN_WORD)]
    return _joined(parts)
