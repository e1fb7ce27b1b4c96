"""A change map the usual way in Python: GDAL, and overlapping tiles whose margins are dropped."""

from collections.abc import Callable
from typing import Any

import numpy as np
from osgeo import gdal


def spans(length: int, tile: int, margin: int) -> list[tuple[int, int]]:
    """Where each tile starts, and how much of its start the tile before it maps better."""
    starts = range(0, length - 2 * margin, tile - 2 * margin)
    return [(min(start, length - tile), margin if start else 0) for start in starts]


def map_pair(before: str, after: str, output: str, score: Callable[[Any], Any], tile: int, margin: int) -> None:
    """`score` takes the float32 bands of both dates, and gives the scores of the two classes."""
    gdal.UseExceptions()
    gdal.SetConfigOption("GDAL_NUM_THREADS", "ALL_CPUS")
    dates = [gdal.Open(before), gdal.Open(after)]
    width, height = dates[0].RasterXSize, dates[0].RasterYSize
    options = ["TILED=YES", "COMPRESS=DEFLATE", "ZLEVEL=4"]
    pixels = np.empty((len(dates), dates[0].RasterCount, tile, tile), np.float32)
    with gdal.GetDriverByName("GTiff").Create(output, width, height, options=options) as result:
        for y, top in spans(height, tile, margin):
            for x, left in spans(width, tile, margin):
                for date, bands in zip(dates, pixels, strict=True):
                    date.ReadAsArray(x, y, tile, tile, buf_obj=bands)
                scores = score(pixels.reshape(1, -1, tile, tile))[0]
                result.WriteArray((scores[1] > scores[0])[top:, left:].view(np.uint8), x + left, y + top)
