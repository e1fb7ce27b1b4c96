"""Mapped outlines against true ones, object by object."""

from collections.abc import Sequence
from pathlib import Path

from osgeo import gdal, ogr

#: The rule of SpaceNet and PASCAL VOC. Above a half, an object can match only one of several that do not overlap.
MATCH_IOU = 0.5


def outlines(path: Path, crs: str, where: str | None = None) -> list[ogr.Geometry]:
    with gdal.VectorTranslate("", path, format="MEM", dstSRS=crs, where=where) as dataset:
        return [feature.geometry().MakeValid() for feature in dataset.GetLayer()]


def overlap(first: ogr.Geometry, second: ogr.Geometry) -> float:
    shared = first.Intersection(second).GetArea() if first.Intersects(second) else 0
    return float(shared / (first.GetArea() + second.GetArea() - shared))


def matches(mapped: Sequence[ogr.Geometry], true: Sequence[ogr.Geometry]) -> int:
    """Each mapped object counts once, even where true ones overlap."""
    return sum(any(overlap(outline, other) > MATCH_IOU for other in true) for outline in mapped)


def corners(outline: ogr.Geometry) -> int:
    """The vertices of all rings, each of which repeats its first."""
    if outline.GetGeometryCount():
        return sum(corners(outline.GetGeometryRef(part)) for part in range(outline.GetGeometryCount()))
    return int(outline.GetPointCount()) - 1
