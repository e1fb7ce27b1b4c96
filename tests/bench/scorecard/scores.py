"""Scores from a confusion matrix. None of this comes from the product, so a fault there cannot hide itself."""

from collections.abc import Callable

import numpy as np
from support.synthetic import Array

#: In the truth, a pixel that is not scored. In a map, one without an answer, which is wrong whatever the truth.
NO_DATA = 255
CODES = 256


def confusion(truth: Array, mapped: Array) -> Array:
    """Counts of pixels, with a row for each true code and a column for each mapped one."""
    scored = truth != NO_DATA
    pairs = truth[scored].astype(np.int64) * CODES + mapped[scored]
    return np.bincount(pairs, minlength=CODES * CODES).reshape(CODES, CODES)


def ratio(part: float, whole: float) -> float:
    return float(part / whole) if whole else 0.0


def iou(matrix: Array, code: int = 1) -> float:
    return 100 * ratio(matrix[code, code], matrix[code].sum() + matrix[:, code].sum() - matrix[code, code])


def f1(matrix: Array) -> float:
    return 100 * ratio(2 * matrix[1, 1], matrix[1].sum() + matrix[:, 1].sum())


def miou(matrix: Array) -> float:
    """The mean over the classes that the truth has."""
    return float(np.mean([iou(matrix, int(code)) for code in np.flatnonzero(matrix.sum(1))]))


def kappa(matrix: Array) -> float:
    shares = matrix / matrix.sum()
    chance = shares.sum(0) @ shares.sum(1)
    return ratio(shares.trace() - chance, 1 - chance)


METRICS: dict[str, Callable[[Array], float]] = {"IoU": iou, "F1": f1, "mIoU": miou, "kappa": kappa}
