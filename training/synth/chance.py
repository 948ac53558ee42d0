"""Every random choice of the generator, behind one seed."""

import math
import random
from collections.abc import Callable, Mapping
from functools import cache
from typing import Any, Generic, TypeAlias, TypeVar

import cv2
import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
T = TypeVar("T")

_source = random.Random()
uniform = _source.uniform
whole = _source.randint
gauss = _source.gauss
pick = _source.choice
sample = _source.sample

_FIELD_SIDE = 1024
_stocked: list[list[Any]] = []


def seed(name: str) -> None:
    """Start afresh, so that what follows depends on nothing that came before."""
    _source.seed(name)
    for items in _stocked:
        items.clear()


def chance(probability: float) -> bool:
    return _source.random() < probability


def log_uniform(low: float, high: float) -> float:
    return math.exp(uniform(math.log(low), math.log(high)))


def weighted(options: Mapping[T, float]) -> T:
    return _source.choices(list(options), list(options.values()))[0]


def characters(alphabet: str, count: int) -> str:
    return "".join(_source.choices(alphabet, k=count))


def digits(count: int) -> str:
    return characters("0123456789", count)


def arrays() -> np.random.Generator:
    return np.random.default_rng(_source.getrandbits(63))


@cache
def _field(grain: int) -> Array:
    cells = _FIELD_SIDE // grain + 3
    coarse = np.random.default_rng(grain).standard_normal((cells, cells), np.float32)
    field: Array = cv2.resize(coarse, (_FIELD_SIDE, _FIELD_SIDE), interpolation=cv2.INTER_CUBIC)
    return field / float(field.std())


def noise(shape: tuple[int, ...], grain: int) -> Array:
    """Smooth noise of unit deviation, with blobs about `grain` pixels wide. Do not write to it."""
    height, width = shape[:2]
    field = _field(grain)
    if max(height, width) > _FIELD_SIDE:
        field = np.pad(field, (0, max(height, width)), "reflect")
    top, left = whole(0, len(field) - height), whole(0, len(field) - width)
    return field[top : top + height, left : left + width]


def clouds(shape: tuple[int, ...], smoothness: float = 0.6) -> Array:
    """Noise with detail at every scale."""
    weights = {grain: grain**smoothness for grain in (160, 64, 24, 8, 3)}
    total = math.hypot(*weights.values())
    return np.asarray(sum(noise(shape, grain) * (weight / total) for grain, weight in weights.items()))


class Stock(Generic[T]):
    """Things that are slow to make, reused for a while and renewed bit by bit."""

    def __init__(self, make: Callable[[], T], size: int) -> None:
        self._make = make
        self._size = size
        self._items: list[T] = []
        _stocked.append(self._items)

    def take(self, renewal: float = 0.05) -> T:
        if not chance(max(renewal, 3 / (len(self._items) + 1) if len(self._items) < self._size else 0)):
            return pick(self._items)
        self._items.append(self._make())
        del self._items[: -self._size]
        return self._items[-1]
