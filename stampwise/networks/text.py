"""A finder of lines of text, and two readers. Both give each symbol's probability at each step, in WORD_ALPHABET."""

from functools import cache

import numpy as np

from ..geometry import Image
from ..lexicon import fold
from .runtime import Floats, Indices, general_characters, run, softmax
from .vocabulary import UNKNOWN_WORD, WORD_ALPHABET, spell

GENERAL_HEIGHT = 48
_NEGLIGIBLE = 1e-3


def _as_paddle_takes(image: Image) -> Floats:
    """Blue first, and from -1 to 1."""
    return image[..., ::-1] / np.float32(127.5) - 1


def find_lines(view: Image) -> Floats:
    """By pixel, the probability that it lies in the core of a line."""
    return np.asarray(run("lines", [_as_paddle_takes(view)])[0][0, 0])


def read_line(crop: Image) -> Floats:
    """With the small network that was trained on stamps."""
    return softmax(run("word", [crop])[0][0, :, 0].T)


@cache
def _symbol(column: int) -> int:
    """The general reader's columns are CTC's blank, its characters, and a space."""
    if column == 0:
        return 0
    folded = fold("".join(general_characters()[column - 1 : column]))
    symbols = spell(folded) or [" "]
    return WORD_ALPHABET.index(symbols[0] if len(symbols) == 1 else UNKNOWN_WORD)


def read_line_generally(crop: Image) -> Floats:
    """With RapidOCR's recogniser, which knows real print of many kinds and takes thirty times as long."""
    probabilities = run("general", [_as_paddle_takes(crop)])[0][0]
    rows, columns = np.nonzero(probabilities > _NEGLIGIBLE)
    symbols: Indices = np.array([_symbol(column) for column in columns.tolist()], int)
    steps = np.zeros((len(probabilities), len(WORD_ALPHABET)), np.float32)
    np.add.at(steps, (rows, symbols), probabilities[rows, columns])
    return steps
