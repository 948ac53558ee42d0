"""Reads one line of a stamp's words, straight or unrolled from a curve."""

import cv2
import numpy as np

from stampwise.crops import path_length, unroll
from stampwise.networks.vocabulary import DATE_SIZE, LINE_BAND, LINE_STRETCH, WORD_ALPHABET

from ..synth.chance import Array, chance, gauss, log_uniform, pick, uniform
from ..synth.die import Die
from ..synth.ink import dyed_layers, set_date
from ..synth.plate import TextLine, resized
from ..synth.supplies import FOREIGN_DIES, border_die
from ..synth.wear import wear
from .line import LONGEST_LABEL, LineTask, encoded, on_busy_paper

_WIDTH, _HEIGHT = DATE_SIZE
_LEAST_LEGIBLE_HEIGHT = 5.5
_SIGN_SHARE = 0.25
"""Lines in other scripts are rare on dies, and have as many symbols to learn as all the rest."""


def _traced(line: TextLine, start: float, end: float) -> Array:
    """A stretch of the line, in pixels from its beginning, as unsteadily as the stamp network traces it."""
    path, length = line.path, path_length(line.path)
    first, last = (step / np.hypot(*step) * length for step in (path[0] - path[1], path[-1] - path[-2]))
    longer, walked = np.vstack([path[0] + first, path, path[-1] + last]), np.linspace(0, length, len(path))
    stations = np.linspace(start, end, 12)
    points = np.stack([np.interp(stations, [-length, *walked, 2 * length], values) for values in longer.T], 1)
    drift = np.array([(gauss(0, 0.09), gauss(0, 0.09)) for _ in range(3)]) * line.height
    return np.asarray(points + cv2.resize(drift, (2, len(points))))


class WordTask(LineTask):
    samples, symbols = 600_000, len(WORD_ALPHABET)

    def render(self) -> tuple[Array, Array]:
        die = FOREIGN_DIES.take(0.13) if chance(0.85) else border_die(0.1)
        if chance(_SIGN_SHARE):
            while not (lines := [line for line in die.lines if not "".join(line.words.symbols).isascii()]):
                die = FOREIGN_DIES.take(0.05)
            return self._view(die, None, pick(lines), None)
        if not die.lines:
            return self.render()
        if die.date_slot and chance(0.09):
            date, frame, label = set_date(die)
            path = np.array([frame.point(-0.5, 0), frame.point(0.5, 0)])
            return self._view(die, date, TextLine(pick(die.lines).words, path, frame.height), list(label))
        line = max(pick(die.lines), pick(die.lines), key=lambda line: len(line.words.symbols) * uniform(0.3, 1))
        return self._view(die, None, line, None)

    def _view(self, die: Die, date: Array | None, line: TextLine, whole_label: list[str] | None) -> tuple[Array, Array]:
        length, band = path_length(line.path), line.height * LINE_BAND * log_uniform(0.8, 1.25)
        shown = band * _WIDTH / _HEIGHT / LINE_STRETCH * uniform(0.85, 1.15)
        start, end = -uniform(0, 1.2) * line.height, length + uniform(0, 1.2) * line.height
        if whole_label:
            shown = max(shown, end - start)
        elif end - start > shown:
            start = min(max(uniform(start - shown / 3, end - shown * 2 / 3), start), end - shown)
            end = start + shown
        places = line.words.places * length
        label = whole_label or [
            line.words.symbols[index] for index in np.flatnonzero((places > start) & (places < end))
        ]
        path = _traced(line, start, end)
        if chance(0.025):
            path, label = path[::-1], []
        if len(label) > 0.7 * LONGEST_LABEL * (end - start) / shown:
            return self.render()
        zoom = max(1, uniform(11, 22) / line.height)  # small type is cut more finely than a die is drawn
        size = max(4, round((end - start) * zoom)), round(band * zoom)
        face, date = (None if mask is None else unroll(mask, path, band, size) for mask in (die.mask, date))
        assert face is not None
        image = wear(
            on_busy_paper(dyed_layers(die, face, date, 0.8)), min(1, _LEAST_LEGIBLE_HEIGHT / line.height / zoom)
        )
        image = resized(image, _WIDTH * (end - start) / shown, _HEIGHT)[:, :_WIDTH]
        spare = _WIDTH - image.shape[1]
        left = pick([0, spare // 2, spare])
        return cv2.copyMakeBorder(image, 0, 0, left, spare - left, cv2.BORDER_CONSTANT, value=cv2.mean(image)), encoded(
            label
        )
