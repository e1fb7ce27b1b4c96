import re
from pathlib import Path

import numpy as np
from osgeo import gdal
from support.command import QUICK, fewmap, report, run
from support.files import box, describe, read, write, write_features
from support.synthetic import BANDS


def footprint(place):
    rows, columns = np.indices(place.classes.shape)
    return (abs(columns - 320 + 0.3 * (rows - 280)) < 220) & (abs(rows - 280 - 0.3 * (columns - 320)) < 190)


def test_four_ways_to_store_a_footprint_give_one_map(place, cover_model):
    inside = footprint(place)
    write(Path("zero.tif"), place.image * inside, nodata=0)
    write(Path("nan.tif"), np.where(inside, place.image, np.nan).astype(np.float32))
    filled = np.where(inside, place.image, 9999).astype(np.uint16)
    write(Path("alpha.tif"), np.concatenate([filled, 65535 * inside[None].astype(np.uint16)]), names=BANDS)
    with gdal.Open("alpha.tif", gdal.GA_Update) as dataset:
        dataset.GetRasterBand(5).SetColorInterpretation(gdal.GCI_AlphaBand)
    with gdal.Open(write(Path("mask.tif"), filled), gdal.GA_Update) as dataset:
        dataset.CreateMaskBand(gdal.GMF_PER_DATASET)
        dataset.GetRasterBand(1).GetMaskBand().WriteArray(255 * inside.astype(np.uint8))
    for name in ("zero", "nan", "alpha", "mask"):
        fewmap("segment", f"{name}.tif", f"maps/{name}.tif", "--model", cover_model)
        assert np.array_equal(read(f"maps/{name}.tif"), read("maps/zero.tif"))
    assert np.array_equal(read("maps/zero.tif") != 255, inside)
    assert (read("maps/zero.tif") == place.classes)[inside].mean() > 0.9


def test_the_maps_nodata_is_its_own_code_and_dark_pixels_are_mapped(place, cover_model):
    for nodata in (0, 65535):
        image = place.image.copy()
        image[:, :10] = nodata
        image[2, 100] = 0
        fewmap("segment", write(Path("image.tif"), image, nodata=nodata), f"{nodata}.tif", "--model", cover_model)
        result = read(f"{nodata}.tif")
        assert describe(f"{nodata}.tif")["bands"][0]["noDataValue"] == 255
        assert result[:10].min() == 255
        assert set(np.unique(result[10:])) == {0, 1, 2, 3}


def test_labels_over_the_collar_are_counted_and_left_out(place, cover_model):
    image = place.image.copy()
    image[:, :, :50] = 0
    path = write(Path("image.tif"), image, nodata=0)
    labels = write_features(Path("labels.gpkg"), [(box(30, 30, 40, 10), 1), (box(200, 200, 10, 10), 2)])
    log = fewmap("segment", path, "map.tif", "--labels", labels, "--method", "supervised", *QUICK, 1)
    assert "Labelled pixels: 1 200, 2 100; 200 more" in log
    assert "200 labelled pixels" in run("evaluate", "map.tif", "--reference", labels).stderr
    assert report("evaluate", "map.tif", "--reference", labels)["pixels"] == 300


def test_masked_cloud_is_nodata_and_never_change(place):
    cloudy = place.image.copy()
    cloudy[:, 100:200, 150:300] = 9000
    after = write(Path("after.tif"), cloudy)
    cloud = cloudy[0] == 9000
    for mask in (
        write(Path("m.tif"), cloud.astype("u1")),
        write_features(Path("m.gpkg"), [(box(150, 100, 150, 100), 1)]),
    ):
        log = fewmap("change", place.before, after, "map.tif", "--mask", mask, "--overwrite")
        assert np.array_equal(read("map.tif"), 255 * cloud)
        assert re.search(r"gain 1, 1, 1, 1;", log)
