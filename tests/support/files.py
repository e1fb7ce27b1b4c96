"""Arrays and features to files, and back."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from osgeo import gdal, gdal_array, ogr, osr
from support.synthetic import BANDS, Array

gdal.UseExceptions()

CRS = "EPSG:32633"
#: Pixels of 2 m at 60 degrees north.
TRANSFORM = (500000.0, 2.0, 0.0, 6651400.0, 0.0, -2.0)


def write(
    path: Path,
    pixels: Array,
    *,
    crs: str | None = CRS,
    transform: Sequence[float] | None = TRANSFORM,
    names: Sequence[str] | None = None,
    nodata: float | None = None,
    options: Sequence[str] = (),
) -> Path:
    """Four bands are named like a synthetic scene's unless `names` says otherwise."""
    pixels = np.array(pixels, ndmin=3)
    path.parent.mkdir(parents=True, exist_ok=True)
    kind = gdal_array.NumericTypeCodeToGDALTypeCode(pixels.dtype)
    count, height, width = pixels.shape
    with gdal.GetDriverByName("GTiff").Create(path, width, height, count, kind, list(options)) as dataset:
        if transform:
            dataset.SetGeoTransform(transform)
        if transform and crs:
            dataset.SetProjection(crs)
        for number, name in enumerate(BANDS if names is None and count == len(BANDS) else names or (), 1):
            dataset.GetRasterBand(number).SetDescription(name)
        for number in range(count if nodata is not None else 0):
            dataset.GetRasterBand(number + 1).SetNoDataValue(nodata)
        dataset.WriteArray(pixels if count > 1 else pixels[0])
    return path


def read(path: Path | str) -> Array:
    with gdal.Open(path) as dataset:
        return np.asarray(dataset.ReadAsArray())


def describe(path: Path) -> Any:
    return gdal.Info(path, format="json")


def box(x: float, y: float, width: float, height: float, transform: Sequence[float] = TRANSFORM) -> str:
    """A rectangle of pixels as WKT on the ground."""
    corners = [(x, y), (x + width, y), (x + width, y + height), (x, y + height), (x, y)]
    return "POLYGON((" + ",".join("{} {}".format(*gdal.ApplyGeoTransform(transform, *c)) for c in corners) + "))"


def write_features(
    path: Path,
    features: Iterable[tuple[str, Any]],
    *,
    crs: str | None = CRS,
    field: str = "class",
    layer: str = "labels",
) -> Path:
    """Features are pairs of WKT and class. The layer is added to the file if that exists."""
    driver = gdal.GetDriverByName({".gpkg": "GPKG", ".shp": "ESRI Shapefile", ".geojson": "GeoJSON"}[path.suffix])
    with gdal.OpenEx(path, gdal.OF_UPDATE) if path.exists() else driver.CreateVector(path) as dataset:
        target = dataset.CreateLayer(layer, osr.SpatialReference(osr.GetUserInputAsWKT(crs)) if crs else None)
        target.CreateField(ogr.FieldDefn(field))
        for wkt, name in features:
            feature = ogr.Feature(target.GetLayerDefn())
            feature.SetGeometry(ogr.CreateGeometryFromWkt(wkt))
            feature.SetField(field, name)
            target.CreateFeature(feature)
    return path


def pure_squares(classes: Array, wanted: int, side: int) -> list[tuple[int, int]]:
    """The corners (x, y) of the squares, on a lattice, that hold only one class."""
    rows, columns = (size // side for size in classes.shape)
    pure = (classes[: rows * side, : columns * side] == wanted).reshape(rows, side, columns, side).all(axis=(1, 3))
    return [(int(x) * side, int(y) * side) for y, x in np.argwhere(pure)]


def write_marks(path: Path, classes: Array, count: int, side: int = 6, seed: int = 0) -> Path:
    """So many squares of each class, at random and not touching."""
    random = np.random.default_rng(seed)
    features = []
    for code in np.unique(classes).tolist():
        corners = random.permutation(pure_squares(classes, code, side + 2))[:count].tolist()
        features += [(box(x + 1, y + 1, side, side), code) for x, y in corners]
    return write_features(path, features)


def point(x: float, y: float, transform: Sequence[float] = TRANSFORM) -> str:
    """The centre of a pixel as WKT on the ground."""
    return "POINT({} {})".format(*gdal.ApplyGeoTransform(transform, x + 0.5, y + 0.5))


def read_features(path: Path | str) -> list[dict[str, Any]]:
    """Each feature's fields, and its normalised `geometry`."""
    with ogr.Open(path) as dataset:
        return [item.items() | {"geometry": item.geometry().Normalize()} for item in dataset.GetLayer()]


def write_tiles(folder: Path, pixels: Array, pattern: str, side: int = 384) -> Path:
    """`pattern` names each tile from the `x` and `y` of its corner."""
    for y in range(0, pixels.shape[-2], side):
        for x in range(0, pixels.shape[-1], side):
            left, top = gdal.ApplyGeoTransform(TRANSFORM, x, y)
            transform = (left, *TRANSFORM[1:3], top, *TRANSFORM[4:])
            write(folder / pattern.format(x=x, y=y), pixels[..., y : y + side, x : x + side], transform=transform)
    return folder
