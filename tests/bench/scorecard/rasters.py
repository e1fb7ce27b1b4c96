"""Truth, labels and maps as arrays of codes on the grid of a place's first image."""

from pathlib import Path

import numpy as np
from bench.scorecard.scores import NO_DATA
from bench.scorecard.sets import Place
from osgeo import gdal, ogr
from support.files import read
from support.synthetic import Array


def blank(place: Place, value: int) -> gdal.Dataset:
    with gdal.Open(place.images[0]) as image:
        grid = gdal.GetDriverByName("MEM").Create("", image.RasterXSize, image.RasterYSize)
        grid.SetGeoTransform(image.GetGeoTransform())
        grid.SetProjection(image.GetProjection())
    grid.GetRasterBand(1).Fill(value)
    return grid


def rasterised(place: Place, polygons: Path, outside: int = NO_DATA) -> Array:
    """Polygons get their class, or 1 if they have none."""
    grid = blank(place, outside)
    with ogr.Open(polygons) as dataset:
        layer = dataset.GetLayer()
        classes = ["ATTRIBUTE=class"] if layer.FindFieldIndex("class", True) >= 0 else []
        # Marks are in pixels, and GDAL warns that they have no CRS.
        with gdal.quiet_warnings():
            gdal.RasterizeLayer(grid, [1], layer, burn_values=[] if classes else [1], options=classes)
    return np.asarray(grid.ReadAsArray())


def truth_of(place: Place) -> Array:
    if place.truth.suffix == ".tif":
        return read(place.truth)
    truth = rasterised(place, place.truth, 0 if place.area else NO_DATA)
    with gdal.Open(place.images[0]) as image:
        truth[image.GetRasterBand(1).GetMaskBand().ReadAsArray() == 0] = NO_DATA
    if place.area:
        truth[rasterised(place, place.area) == NO_DATA] = NO_DATA
    return truth


def map_of(place: Place, file: Path) -> Array:
    """A map may be cropped, or missing after a refusal. The rest has no answer."""
    grid = blank(place, NO_DATA)
    if file.exists():
        with gdal.Open(file) as mapped:
            corner = gdal.ApplyGeoTransform(mapped.GetGeoTransform(), 0, 0)
            x, y = gdal.ApplyGeoTransform(gdal.InvGeoTransform(grid.GetGeoTransform()), *corner)
            band = mapped.GetRasterBand(1)
            codes = np.where(band.GetMaskBand().ReadAsArray(), band.ReadAsArray(), NO_DATA)
            grid.WriteArray(codes, *((round(x), round(y)) if mapped.GetProjection() else (0, 0)))
    return np.asarray(grid.ReadAsArray())


def scored_ground(place: Place, truth: Array) -> ogr.Geometry:
    grid = blank(place, 0)
    grid.WriteArray((truth != NO_DATA).astype(np.uint8))
    ground = ogr.Geometry(ogr.wkbMultiPolygon)
    with gdal.GetDriverByName("MEM").CreateVector("") as dataset:
        layer = dataset.CreateLayer("ground")
        gdal.Polygonize(grid.GetRasterBand(1), grid.GetRasterBand(1), layer, -1)
        for feature in layer:
            ground.AddGeometry(feature.geometry())
    return ground
