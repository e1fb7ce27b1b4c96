"""Seeded draws of marks: small squares of one class each, such as a person draws in a minute."""

import zlib
from pathlib import Path

import numpy as np
from bench.scorecard.scores import NO_DATA
from support.synthetic import Array

#: The squares of each class in the data's own marks.
USUAL_COUNT = 5
#: In place of a count of squares: every label of the image.
ALL_LABELS = 0
#: Unchanged ground is more varied than change, so it gets this many times the squares.
UNCHANGED_FACTOR = 2

#: The column and row of a square's upper left corner, and its class.
Mark = tuple[int, int, int]


def pure_corners(inside: Array, side: int) -> Array:
    """The row and column of every square that lies wholly inside."""
    sums = np.pad(inside.cumsum(0).cumsum(1), ((1, 0), (1, 0)))
    return np.argwhere(sums[side:, side:] - sums[:-side, side:] - sums[side:, :-side] + sums[:-side, :-side] == side**2)


def draw_marks(truth: Array, side: int, count: int, change: bool, name: str, draw: int) -> list[Mark]:
    """A class with room for fewer squares gets those. A draw of more marks holds the same draw of fewer."""
    marks: list[Mark] = []
    for code in map(int, np.unique(truth[truth != NO_DATA])):
        random = np.random.default_rng([draw, code, zlib.crc32(name.encode())])
        corners = pure_corners(truth == code, side)
        wanted = count * (UNCHANGED_FACTOR if change and code == 0 else 1)
        marks += [(int(x), int(y), code) for y, x in corners[random.permutation(len(corners))[:wanted]]]
    return marks


def write_marks(path: Path, marks: list[Mark], side: int) -> Path:
    lines = ["WKT,class"]
    for x, y, code in marks:
        ring = f"{x} {y},{x + side} {y},{x + side} {y + side},{x} {y + side},{x} {y}"
        lines.append(f'"POLYGON (({ring}))",{code}')
    path.write_text("\n".join(lines) + "\n")
    return path
