"""Design signatures with chosen cosines, for testing apart from the stamp network."""

import math

import numpy as np

LENGTH = 128


def signature(design, likeness=1.0, *, towards=LENGTH - 1):
    """Designs are numbered axes. This lies at the cosine `likeness` from one, in the direction of another."""
    vector = np.zeros(LENGTH)
    vector[design], vector[towards] = likeness, math.sqrt(1 - likeness**2)
    return np.round(vector * 127).astype(np.int8).tobytes()
