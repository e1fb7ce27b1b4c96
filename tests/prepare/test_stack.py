from pathlib import Path

import numpy as np
import pytest
from osgeo import gdal
from support.command import QUICK, fewmap, refusal, report
from support.files import TRANSFORM, box, read, write, write_features, write_marks


@pytest.fixture
def radar(place):
    """The later date as two speckled bands that no optical sensor has."""
    speckle = np.random.default_rng(0).gamma(8, 1 / 8, (2, *place.changed.shape))
    return write(Path("radar.tif"), (place.later[[0, 3]] / 1e4 * speckle).astype("f4"), names=["VV", "VH"])


@pytest.mark.parametrize("bands", [1, 2, 13])
def test_a_probe_takes_any_number_of_bands(place, encoders, cover_probe, bands):
    image = write(Path("image.tif"), place.image[np.arange(2, 2 + bands) % 4], names=[])
    fewmap("segment", image, "map.tif", "--labels", cover_probe.marks, *encoders)
    assert (read("map.tif") == place.classes).mean() > 0.7


@pytest.mark.parametrize("kind", ["probe", "network"])
def test_dates_with_no_band_in_common_are_learnt_and_mapped_again(place, encoders, radar, kind):
    marks = write_marks(Path("marks.gpkg"), place.changed, 10)
    options = ("--labels", marks, *encoders) if kind == "probe" else ("--labels", place.change, *QUICK, 60)
    fewmap("change", place.before, radar, "map.tif", *options, "--output-model", "m")
    assert report("evaluate", "map.tif", "--reference", place.change)["classes"][1]["iou"] > 0.5
    fewmap("change", place.before, radar, "again.tif", "--model", "m")
    assert (read("again.tif") == read("map.tif")).mean() > 0.999
    assert "VV" in refusal("change", place.before, place.after, "x.tif", "--model", "m")


def test_a_layer_on_another_grid_tells_classes_apart_and_is_needed_again(place, encoders):
    high = np.indices(place.classes.shape)[1] // 160 % 2
    truth = np.where(place.classes == 0, 0, 1 + high).astype("u1")
    gdal.Warp(
        "dem.tif", write(Path("fine.tif"), (100 * high).astype("f4")), dstSRS="EPSG:3857", xRes=12, yRes=12
    ).Close()
    marks = write_marks(Path("marks.gpkg"), truth, 12)
    fewmap("segment", place.before, "map.tif", "--with", "dem.tif", "--labels", marks, *encoders, "--output-model", "m")
    assert (read("map.tif") == truth).mean() > 0.85
    assert [run["origin"] for run in report("info", "m")["stack"]] == ["image", "layer"]
    assert "Give --with" in refusal("segment", place.before, "x.tif", "--model", "m")
    fewmap("suggest", place.before, "patches.gpkg", "--with", "dem.tif", "--model", "m")
    far = write(Path("far.tif"), high.astype("f4"), transform=(0, *TRANSFORM[1:]))
    assert "does not overlap" in refusal("segment", place.before, "x.tif", "--with", far, "--model", "m")


def test_a_pixel_is_mapped_if_any_date_has_it(place, encoders, cover_probe):
    first, second = place.image.copy(), (place.image * 1.2).astype("u2")
    first[:, 100:300, 100:300] = second[:, 250:450, 250:450] = 0
    dates = [write(Path(f"{i}.tif"), pixels, nodata=0) for i, pixels in enumerate((first, second))]
    fewmap("segment", dates[0], "map.tif", "--with", dates[1], "--labels", cover_probe.marks, *encoders)
    mapped, lacking = read("map.tif"), np.array([first[0] == 0, second[0] == 0])
    assert np.array_equal(mapped == 255, lacking.all(0))
    assert (mapped == place.classes)[lacking.sum(0) == 1].mean() > 0.9


def test_classes_that_differ_only_in_another_season_are_told_apart(place, encoders):
    crop = (place.classes == 2) & (np.indices(place.classes.shape)[1] // 80 % 2 == 1)
    truth = np.where(crop, 4, place.classes).astype("u1")
    summer = write(
        Path("summer.tif"), (place.image * np.where(crop, np.reshape([0.6, 0.7, 0.4, 1.5], (4, 1, 1)), 1)).astype("u2")
    )
    marks = write_marks(Path("marks.gpkg"), truth, 5)
    fewmap("segment", place.before, "map.tif", "--with", summer, "--labels", marks, *encoders)
    assert (read("map.tif") == truth)[place.classes == 2].mean() > 0.85


def test_elevation_does_not_stand_in_for_a_missing_image(place, encoders, cover_probe):
    pan = place.image[3].copy()
    pan[:40] = 0
    dem = write(Path("dem.tif"), np.indices(pan.shape)[1].astype("u2") + 1000)
    fewmap(
        "segment",
        write(Path("pan.tif"), pan, nodata=0),
        "map.tif",
        "--with",
        dem,
        "--labels",
        cover_probe.marks,
        *encoders,
    )
    assert np.array_equal(read("map.tif") == 255, pan == 0)


def test_a_change_network_takes_a_further_layer(place):
    dem = write(Path("dem.tif"), np.indices(place.changed.shape)[1].astype("f4"))
    dates = (place.before, place.after, "--with", dem)
    fewmap("change", *dates, "-o", "map.tif", "--labels", place.change, *QUICK, 2, "--output-model", "m")
    assert [run["count"] for run in report("info", "m")["stack"]] == [4, 1]
    fewmap("change", *dates, "-o", "again.tif", "--model", "m")
    assert np.array_equal(read("again.tif"), read("map.tif"))
    assert "needs --labels or --model" in refusal("change", *dates, "-o", "x.tif")


def test_repeated_labels_of_any_kind_train_together_and_the_later_wins(place):
    codes = np.full(place.classes.shape, 255, "u1")
    codes[:10, :10] = 1
    raster = write(Path("codes.tif"), codes, nodata=255)
    polygons = write_features(Path("a, b.gpkg"), [(box(5, 0, 10, 10), 2)])
    Path("clicks.csv").write_text("x,y,class\n500101,6651301,3\n")
    labels = [word for path in (raster, polygons, "clicks.csv") for word in ("--labels", path)]
    assert "Labelled pixels: 1 50, 2 100, 3 1\n" in fewmap("segment", place.before, "map.tif", *labels, *QUICK, 1)


def test_files_without_a_class_field_are_a_class_each_or_footprints_together(place):
    labels = []
    for x, name in ((0, "water"), (20, "forest")):
        labels += ["--labels", write_features(Path(f"{name}.shp"), [(box(x, 0, 10, 10), "")], field="note")]
    command = ("segment", place.before, "map.tif", *labels, *QUICK, 1, "--overwrite")
    assert "Labelled pixels: forest 100, water 100\n" in fewmap(*command)
    assert "Labelled pixels: rest 100, labelled 200\n" in fewmap(*command, "--background", "rest")
