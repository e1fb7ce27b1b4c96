from pathlib import Path

import numpy as np
import pytest
from osgeo import gdal, osr
from support.command import QUICK, fewmap, logged_shift, refusal, report
from support.files import CRS, TRANSFORM, box, describe, pure_squares, read, write, write_features
from support.synthetic import BANDS, developed, landscape, shifted


def hectares(path):
    """Of each class, counted on a fine equal-area grid."""
    counts = np.bincount(gdal.Warp("", path, format="MEM", dstSRS="EPSG:3035", xRes=1, yRes=1).ReadAsArray().ravel())
    return counts[:4] / 1e4


@pytest.mark.parametrize(
    "warp",
    [
        "-t_srs EPSG:4326",
        "-t_srs EPSG:3857",
        "-t_srs '+proj=utm +zone=33 +datum=WGS84 +units=ft'",
        "-tr 4 4",
        "-tr 1 1",
    ],
)
def test_areas_agree_in_any_crs_and_pixel_size(place, cover_model, cover_map, warp):
    gdal.Warp("image.tif", place.before, options=warp.replace("'", '"') + " -r cubic -dstnodata 0")
    log = fewmap("segment", "image.tif", "map.tif", "--model", cover_model)
    assert ("Resampled" in log) == ("4326" in warp or "-tr" in warp)
    assert describe("map.tif")["geoTransform"] == pytest.approx(describe("image.tif")["geoTransform"])
    assert hectares("map.tif") == pytest.approx(hectares(cover_map), rel=0.01)


def turned(place):
    cosine, sine = 2 * np.cos(np.pi / 6), 2 * np.sin(np.pi / 6)
    with gdal.GetDriverByName("GTiff").Create("image.tif", 900, 900, 4, gdal.GDT_UInt16) as dataset:
        dataset.SetGeoTransform((499400, cosine, sine, 6651200, sine, -cosine))
        dataset.SetProjection(CRS)
        for number, name in enumerate(BANDS, 1):
            dataset.GetRasterBand(number).SetNoDataValue(0)
            dataset.GetRasterBand(number).SetDescription(name)
        gdal.Warp(dataset, place.before)


def south_up(place):
    write(Path("image.tif"), place.image[:, ::-1], transform=(500000, 2, 0, 6651400 - 1120, 0, 2))


def by_control_points(place):
    with gdal.Open(write(Path("image.tif"), place.image, transform=None), gdal.GA_Update) as dataset:
        corners = [(0, 0), (640, 0), (0, 560), (640, 560)]
        dataset.SetGCPs(
            [gdal.GCP(*gdal.ApplyGeoTransform(TRANSFORM, *c), 0, *c) for c in corners], osr.SpatialReference(epsg=32633)
        )


def by_rational_polynomials(place):
    gdal.Warp("geographic.tif", place.before, dstSRS="EPSG:4326", dstNodata=0, width=640, height=560)
    west, dx, _, north, _, dy = describe("geographic.tif")["geoTransform"]
    terms = [" ".join(str(int(i == term)) for i in range(20)) for term in range(3)]
    rpc = dict(LINE_OFF=-0.5, SAMP_OFF=-0.5, LINE_SCALE=1, SAMP_SCALE=1, HEIGHT_OFF=0, HEIGHT_SCALE=1)
    rpc |= dict(LONG_OFF=west, LONG_SCALE=dx, LAT_OFF=north, LAT_SCALE=dy)
    rpc |= dict(SAMP_NUM_COEFF=terms[1], LINE_NUM_COEFF=terms[2], SAMP_DEN_COEFF=terms[0], LINE_DEN_COEFF=terms[0])
    with gdal.Open(
        write(Path("image.tif"), read("geographic.tif"), transform=None, nodata=0), gdal.GA_Update
    ) as dataset:
        dataset.SetMetadata({key: str(value) for key, value in rpc.items()}, "RPC")


@pytest.mark.parametrize("store", [turned, south_up, by_control_points, by_rational_polynomials])
def test_labels_and_map_land_on_the_same_ground(place, cover_model, store):
    store(place)
    fewmap("segment", "image.tif", "map.tif", "--model", cover_model)
    squares = [(box(x, y, 8, 8), k) for k in range(4) for x, y in pure_squares(place.classes, k, 8)]
    assert report("evaluate", "map.tif", "--reference", place.cover)["accuracy"] > 0.88
    assert report("evaluate", "map.tif", "--reference", write_features(Path("l.gpkg"), squares))["accuracy"] > 0.98


def test_a_scene_across_the_antimeridian(place):
    transform = (179.99, 3.6e-5, 0, 60, 0, -1.8e-5)
    before = write(Path("before.tif"), place.image, crs="EPSG:4326", transform=transform)
    later = write(Path("later.tif"), place.later, crs="EPSG:4326", transform=transform)
    gdal.Warp("after.tif", later, dstSRS="EPSG:32660", dstNodata=0, resampleAlg="cubic")
    fewmap("change", before, "after.tif", "map.tif")
    assert (read("map.tif") == place.changed).mean() > 0.97
    west = (-180.01, *transform[1:])
    squares = [(box(20, 20, 10, 10, transform), 0), (box(600, 20, 10, 10, west), 1)]
    labels = write_features(Path("labels.geojson"), squares, crs="EPSG:4326")
    assert "0 100, 1 100" in fewmap("segment", before, "cover.tif", "--labels", labels, *QUICK, 1)


def test_neighbouring_zones_are_compared_at_the_coarser_detail():
    image, _ = landscape(900, 900, seed=3)
    later, changed = developed(image, 8, (40, 80))
    transform = (660000, 10, 0, 6651400, 0, -10)
    before = write(Path("before.tif"), image, transform=transform)
    part = write(Path("part.tif"), later[:, :, 300:], transform=(663000, *transform[1:]))
    gdal.Warp("after.tif", part, dstSRS="EPSG:32634", xRes=30, yRes=30, resampleAlg="average", dstNodata=0)
    assert "compared at" in fewmap("change", before, "after.tif", "map.tif")
    assert 600 <= describe("map.tif")["size"][0] < 800
    assert describe("map.tif")["geoTransform"][1] == 10
    scores = report("evaluate", "map.tif", "--reference", write(Path("truth.tif"), changed, transform=transform))
    assert scores["classes"][1]["iou"] > 0.7


def test_no_overlap_is_an_error_with_both_extents(place):
    far = write(Path("far.tif"), place.later, transform=(700000, *TRANSFORM[1:]))
    message = refusal("change", place.before, far, "map.tif")
    assert "500000" in message and "700000" in message
    assert not Path("map.tif").exists()


def test_a_shift_is_measured_and_is_not_change(place):
    log = fewmap("change", place.before, write(Path("after.tif"), shifted(place.image, 1.4, -0.6)), "map.tif")
    assert logged_shift(log) == pytest.approx((1.4, -0.6), abs=0.1)
    assert "corrected" in log
    assert (read("map.tif") == 1).mean() < 0.005


def test_copies_and_constant_bands_show_no_change(place):
    flat = place.image.copy()
    flat[1] = 500
    for i, image in enumerate((place.image, flat, np.full_like(flat, 7))):
        path = write(Path("image.tif"), image)
        fewmap("change", path, path, f"{i}.tif")
        assert read(f"{i}.tif").max() == 0
