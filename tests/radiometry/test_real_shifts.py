from pathlib import Path

import numpy as np
import pytest
from osgeo import gdal
from support.command import fewmap, logged_shift


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(("name", "ratio", "tolerance"), [("sentinel2", 1, 0.1), ("landsat8", 3, 0.25)])
def test_known_shifts_are_recovered(data, seed, name, ratio, tolerance):
    """In pixels of the moved image, on top of the shift that the two have as delivered."""
    reference, source = data / "sentinel2_landsat8/sentinel2.tif", data / f"sentinel2_landsat8/{name}.tif"
    delivered = np.array(logged_shift(fewmap("align", source, "a.tif", "--reference", reference)))
    shift = np.random.default_rng(seed).uniform(-20, 20, 2)
    with gdal.Translate(Path("moved.tif"), source) as dataset:
        x, dx, _, y, _, dy = dataset.GetGeoTransform()
        dataset.SetGeoTransform((x + shift[0] * dx, dx, 0, y + shift[1] * dy, 0, dy))
    found = np.array(logged_shift(fewmap("align", "moved.tif", "b.tif", "--reference", reference)))
    assert np.hypot(*((found - delivered) / ratio - shift)) < tolerance
