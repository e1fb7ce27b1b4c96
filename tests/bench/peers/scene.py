"""What a baseline is given."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
UNLABELLED = 255


@dataclass
class Scene:
    #: Each date as (band, row, column), in its file's type.
    dates: list[Array]
    labels: Array
    #: Whether the classes are change between the dates, and not land cover.
    change: bool
    #: Whether pixels are of 5 m or more.
    coarse: bool
    seed: int

    @property
    def labelled(self) -> Array:
        return np.asarray(self.labels != UNLABELLED)
