"""Design signatures of about a chosen likeness, for testing apart from the networks."""

import math

import cv2
import numpy as np

from stampwise.networks.vocabulary import GIST_LENGTH
from stampwise.stamps.signatures import SIDE, pack


def blots(design):
    field = cv2.GaussianBlur(np.random.default_rng(design).standard_normal((SIDE, SIDE)), (0, 0), 1)
    return field / field.std()


def signature(design, likeness=1.0, *, towards=GIST_LENGTH - 1):
    """Designs are numbered. This mixes one with another, in the gist and in the pattern alike."""
    rest, gist = math.sqrt(1 - likeness**2), np.zeros(GIST_LENGTH)
    gist[design], gist[towards] = likeness, rest
    return pack(gist, 0.5 + 0.22 * (likeness * blots(design) + rest * blots(towards)))
