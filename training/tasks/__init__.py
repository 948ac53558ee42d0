"""One module for each network: its samples, its layers and its loss."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from pathlib import Path
from typing import Any, ClassVar

import numpy as np
from torch import Tensor, nn

from ..synth.chance import Array
from ..synth.wear import regrade


class Task(ABC):
    batch: ClassVar[int]
    samples: ClassVar[int]
    """How many the default run trains on."""
    reuse: ClassVar[float]
    """How often each rendered sample is seen, since rendering costs about as much as learning."""
    rate: ClassVar[float] = 0.012
    outputs: ClassVar[tuple[str, ...]] = ("scores",)
    eight_bits: ClassVar[bool] = False
    """Whether it is shipped quantised. The networks for pages, stamps and words lose accuracy that way."""

    def __init__(self, documents: Path | None = None) -> None:
        self.documents = documents

    @abstractmethod
    def network(self) -> nn.Module: ...

    @abstractmethod
    def render(self) -> tuple[Array, Any]:
        """A new image and what is true of it."""

    def present(self, image: Array, truth: Any) -> tuple[Array, ...]:
        """A rendered sample, cheaply varied: the network's input, then the targets that `losses` takes."""
        return regrade(image), truth

    def collate(self, column: Sequence[Array]) -> Array:
        return np.stack(column)

    @abstractmethod
    def losses(self, output: Any, *targets: Tensor) -> dict[str, Tensor]: ...
