"""How common a name is among those of one list."""

from collections import Counter
from collections.abc import Iterable

from .names import skeleton, words

_MANY_NAMESAKES = 0.1
"""As many as the list would have if its words were paired at random."""
_FEWEST_BEARERS = 20
"""Of each of the two words. Fewer may be one family."""


class Census:
    def __init__(self, names: Iterable[str]) -> None:
        self._bearers, self._size = Counter[str](), 0
        for name in names:
            self._bearers.update(_ends(name))
            self._size += 1

    def is_common(self, name: str) -> bool:
        """Without its middle names."""
        if not (ends := _ends(name)):
            return False
        first, last = (self._bearers[word] for word in ends)
        return min(first, last) >= _FEWEST_BEARERS and first * last >= _MANY_NAMESAKES * self._size


def _ends(name: str) -> list[str]:
    found = words(name)
    return [skeleton(word) for word in found[:1] + found[-1:]]
