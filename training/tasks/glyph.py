"""Names each character of an MRZ line that was straightened to a fixed pitch."""

import cv2
import numpy as np
from torch import Tensor, nn
from torch.nn import functional

from stampwise.networks.vocabulary import GLYPH_HEIGHT, GLYPH_PITCH, GLYPHS

from ..backbone import Residual, Standardise, collapse, conv
from ..synth import strips
from ..synth.chance import Array, chance, gauss, log_uniform, uniform, whole
from ..synth.labels import TYPEFACES
from ..synth.lettering import phrase, strip
from ..synth.plate import Plate
from ..synth.sheet import middle, placement, tint
from ..synth.wear import regrade, wear
from ..synth.zones import print_zone
from . import Task

_COLUMNS = 16
_COARSEST_PITCH = 5.2


class GlyphTask(Task):
    batch, samples, reuse = 32, 200_000, 2.5
    eight_bits = True

    def network(self) -> nn.Module:
        return nn.Sequential(
            Standardise(),
            conv(1, 20, 5, 2),
            conv(20, 20),
            conv(20, 40, 3, 2),
            conv(40, 40),
            conv(40, 64, 3, 2),
            conv(64, 64),
            collapse(64, 128, (3, 2)),
            # Neighbours show the typeface: a digit is known from a letter by being taller.
            *(Residual(conv(128, 128, (1, 3), dilation=(1, spread))) for spread in (1, 2)),
            nn.Conv2d(128, len(GLYPHS), 1),
        )

    def render(self) -> tuple[Array, Array]:
        pitch = log_uniform(9, 22)
        text = strips.unpredictable_text(_COLUMNS + 2)
        if chance(0.25):  # the line begins or ends in view
            margin = whole(2, 6)
            text = " " * margin + text[margin:] if chance(0.5) else text[:-margin] + " " * margin
        lines = [strips.unpredictable_text(len(text)) if chance(0.5) else " " * len(text) for _ in range(2)]
        zone = print_zone([lines[0], text, lines[1]], TYPEFACES.take(0.03), pitch)
        (first, y), (last, _) = zone.centres[1, [0, -1]]
        top = round(y - 1.5 * pitch)
        plate = Plate(zone.mask.shape[1], 3 * pitch)
        label = text[1:-1]
        if chance(0.03):
            plate.write(strip(phrase(50, title=chance(0.5))), *middle(plate.mask), pitch * uniform(0.4, 0.7))
            label = " " * _COLUMNS
        else:
            plate.lay(zone.mask, 0, -top)
        if label[0] == " " and chance(0.4):  # the document's edge or frame
            plate.stroke([(x := pitch * uniform(0.5, 1.8), 0), (x, plate.height)], pitch * uniform(0.05, 0.4))
        image = strips.zone_paper(plate.width, plate.height, pitch)
        tint(image, plate.mask, *strips.toner())
        strips.deface(image, pitch)
        image = wear(image, max(_COARSEST_PITCH / pitch, 0.4))
        if chance(0.1):
            image = cv2.GaussianBlur(image, (0, 0), pitch * uniform(0.03, 0.11), sigmaY=pitch * uniform(0.03, 0.11))

        scale = GLYPH_PITCH * (len(text) - 1) / (last - first)
        upside_down = chance(0.025)
        centre = gauss((first + last) / 2 - 0.5, 0.06 * pitch), gauss(y - top - 0.5, 0.07 * pitch)
        size = _COLUMNS * GLYPH_PITCH, GLYPH_HEIGHT
        shape = np.array([[gauss(1, 0.004), gauss(0, 0.05), 0], [gauss(0, 0.005), gauss(1, 0.07), 0], [0, 0, 1]])
        matrix = placement((0, 0), size[0] / 2 - 0.5, size[1] / 2 - 0.5, scale, np.pi * upside_down)
        matrix = matrix @ shape @ placement(centre, 0, 0, 1)
        image = cv2.warpAffine(image, matrix[:2], size, flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)
        return image, np.array([GLYPHS.index(" " if upside_down else character) for character in label])

    def present(self, image: Array, truth: Array) -> tuple[Array, ...]:
        return strips.grey(regrade(image)), truth

    def losses(self, output: Tensor, *targets: Tensor) -> dict[str, Tensor]:
        return {"glyph": 3 * functional.cross_entropy(output[:, :, 0], targets[0])}
