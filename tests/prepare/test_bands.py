from pathlib import Path

import numpy as np
import pytest
from osgeo import gdal
from support.command import QUICK, fewmap, refusal, report
from support.files import read, write
from support.synthetic import landscape


def test_scaled_integers_and_float_reflectance_give_one_map(place):
    with gdal.Open(write(Path("scaled.tif"), place.image), gdal.GA_Update) as dataset:
        for number in range(1, 5):
            dataset.GetRasterBand(number).SetScale(1e-4)
    fewmap("segment", "scaled.tif", "a.tif", "--labels", place.cover, "--output-model", "m", *QUICK, 40)
    reflectance = (place.image * 1e-4).astype(np.float32)
    reflectance[0, 10, 10], reflectance[1, 50, 50], reflectance[2, 90, 90] = np.nan, np.inf, -0.01
    fewmap("segment", write(Path("float.tif"), reflectance), "b.tif", "--model", "m")
    assert (read("a.tif") == read("b.tif")).mean() > 0.999
    assert np.argwhere(read("b.tif") == 255).tolist() == [[10, 10], [50, 50]]


@pytest.mark.parametrize(
    "names",
    [
        ["nir", "Red", "GREEN", "blue"],
        ["B08", "B04", "B03", "B02"],
        ["B8", "B4", "B3", "B2"],
        ["SR_B5", "SR_B4", "SR_B3", "SR_B2"],
    ],
)
def test_bands_match_in_any_order_under_any_usual_name(place, cover_model, cover_map, names):
    log = fewmap("segment", write(Path("i.tif"), place.image[::-1], names=names), "map.tif", "--model", cover_model)
    assert "matched by wavelength" in log
    assert np.array_equal(read("map.tif"), read(cover_map))


@pytest.mark.parametrize("names", [["B02", "B03", "B04", "B05"], ["B2", "B3", "B4", "B5"]])
def test_a_band_five_that_may_be_red_edge_is_not_near_infrared(place, cover_model, names):
    message = refusal("segment", write(Path("i.tif"), place.image, names=names), "map.tif", "--model", cover_model)
    assert "needs nir" in message and "--band-names" in message


def test_unnamed_bands_match_by_position_or_by_the_names_given(place, cover_model, cover_map):
    assert "by position" in fewmap(
        "segment", write(Path("i.tif"), place.image, names=[]), "a.tif", "--model", cover_model
    )
    reversed_bands = write(Path("j.tif"), place.image[::-1], names=[])
    fewmap("segment", reversed_bands, "b.tif", "--model", cover_model, "--band-names", "830,red,green,blue")
    assert np.array_equal(read("a.tif"), read(cover_map)) and np.array_equal(read("b.tif"), read(cover_map))


@pytest.mark.parametrize("count", [1, 13])
def test_any_number_of_bands(place, count):
    before, after = (
        write(Path(f"{i}.tif"), np.tile(d[::-1], (4, 1, 1))[:count]) for i, d in enumerate((place.image, place.later))
    )
    fewmap("change", before, after, "change.tif")
    assert (read("change.tif") == place.changed).mean() > 0.95
    fewmap("segment", before, "cover.tif", "--labels", place.cover, "--output-model", "m", *QUICK, 40)
    assert len(report("info", "m")["bands"]) == count
    assert (read("cover.tif") == place.classes).mean() > 0.7


def test_alpha_is_a_mask_and_sixteen_bits_do_not_fit_an_eight_bit_model(place):
    rgb = (place.image[2::-1] // 12).clip(0, 255).astype(np.uint8)
    rgba = write(Path("rgba.tif"), np.concatenate([rgb, np.full_like(rgb[:1], 255)]), names=[], options=["ALPHA=YES"])
    fewmap("segment", rgba, "map.tif", "--labels", place.cover, "--output-model", "m", *QUICK, 1)
    assert len(report("info", "m")["bands"]) == 3
    deep = write(Path("deep.tif"), rgb.astype(np.uint16) * 16)
    assert "--gain" in refusal("segment", deep, "deep_map.tif", "--model", "m")
    fewmap("segment", deep, "deep_map.tif", "--model", "m", "--gain", 1 / 16)
    assert np.array_equal(read("deep_map.tif"), read("map.tif"))


def test_values_decide_what_is_out_of_range(place, cover_model):
    for wrong in (place.image / 1e4, place.image // 16, place.image * 50.0):
        assert "--gain" in refusal("segment", write(Path("i.tif"), wrong), "map.tif", "--model", cover_model)
    image, classes = landscape(200, 200, seed=5)
    lake = np.resize(image[:, classes == 0].T, (200, 200, 4)).transpose(2, 0, 1)
    fewmap("segment", write(Path("lake.tif"), lake), "map.tif", "--model", cover_model)
    assert (read("map.tif") == 0).mean() > 0.99


def test_any_sensor_takes_names_gains_and_offsets(place):
    raw = write(Path("raw.tif"), place.image, names=[])
    fewmap(
        "reflectance",
        raw,
        "r.tif",
        "--band-names",
        "blue,green,red,830",
        "--gain",
        "1e-4,2e-4,1e-4,1e-4",
        "--offset",
        "-0.01",
    )
    assert read("r.tif")[1] == pytest.approx(place.image[1] * 2e-4 - 0.01, abs=1e-6)
    with gdal.Open("r.tif") as dataset:
        assert dataset.GetRasterBand(4).GetMetadataItem("CENTRAL_WAVELENGTH_UM", "IMAGERY") == "0.83"
    assert "has 2 values" in refusal("reflectance", raw, "s.tif", "--gain", "1,2")
