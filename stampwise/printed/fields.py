"""What the comparison asks of each field."""

from collections.abc import Callable, Collection, Hashable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Generic, NamedTuple, Protocol, TypeVar

from ..geometry import Frame
from ..networks import Floats

_Value = TypeVar("_Value", bound=Hashable, covariant=True)
_CLEAR = 0.8
LIKELY = 0.25
"""The least probability at which the quick reader may propose a value."""


def share(texts: Mapping[str, float], holds: Callable[[str], bool]) -> float:
    """The probability of those texts of which something holds."""
    return sum(probability for text, probability in texts.items() if holds(text))


def is_within(part: str, text: str) -> bool:
    """Whether leaving out some of the text's characters gives the part."""
    characters = iter(text)
    return all(character in characters for character in part)


@dataclass(frozen=True, eq=False)
class Line:
    """A line of print. Its place is in the zone's pitches, from the zone's top left corner."""

    frame: Frame
    left: float
    above: float
    texts: Mapping[str, float]
    """What it may say, with probabilities."""
    steps: Floats
    """The quick reader's."""
    read_twice: bool = False
    """Its texts are the general reader's."""

    @cached_property
    def text(self) -> str:
        return " ".join(max(self.texts, key=self.texts.__getitem__, default="").split())

    @property
    def is_clear(self) -> bool:
        letters = self.text.replace(" ", "")
        return share(self.texts, lambda text: text.replace(" ", "") == letters) > _CLEAR


class Rival(NamedTuple, Generic[_Value]):
    """What stands where the zone's value should."""

    line: Line
    value: _Value
    """Equal for all readings of the same print."""
    text: str
    expected: str
    """The zone's value, written in the same way."""


class Field(Protocol):
    def agrees(self, text: str) -> bool:
        """Whether a line's text shows the zone's value, in any way that an issuer might print it."""

    def values(self, text: str) -> Collection[Hashable]:
        """The values of this kind that a line's text shows."""

    def resembles(self, text: str) -> bool:
        """Whether the text might be a poor reading of this field."""

    def rival(self, lines: Sequence[Line]) -> Rival[Hashable] | None:
        """The field's printed value, if the page leaves no doubt which it is, given that no line agrees."""
