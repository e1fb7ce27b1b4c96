"""The commands align and normalize, and the same steps on the way to a map."""

from pathlib import Path

import numpy as np
import pytest
from osgeo import gdal
from support.command import QUICK, fewmap, logged_shift, refusal, report
from support.files import TRANSFORM, describe, read, write
from support.synthetic import landscape, shifted

GAINS = np.array([0.8, 0.9, 1.1, 1.3])[:, None, None]
INNER = np.s_[..., 30:-30, 30:-30]


@pytest.mark.parametrize("seed", range(4))
def test_any_shift_is_undone_despite_real_change(place, seed):
    shift = np.random.default_rng(seed).uniform(-20, 20, 2)
    moved = write(Path("moved.tif"), shifted(place.later, *shift))
    log = fewmap("align", moved, "aligned.tif", "--reference", place.before)
    assert logged_shift(log) == pytest.approx(shift, abs=0.1)
    assert describe("aligned.tif")["geoTransform"] == list(TRANSFORM)
    assert np.median(abs(read("aligned.tif") - place.later)[INNER]) < 50


def test_a_slight_rotation_is_undone(place):
    wrong = write(Path("wrong.tif"), place.image, transform=(499997, 2, 0.012, 6651396, 0.012, -2))
    assert "with rotation" in fewmap("align", wrong, "aligned.tif", "--reference", place.before)
    assert np.median(abs(read("aligned.tif") - place.image)[INNER]) < 30


def test_unrelated_ground_is_not_shifted(place):
    other, _ = landscape(640, 560, seed=9)
    assert "nothing is shifted" in fewmap("align", write(Path("o.tif"), other), "a.tif", "--reference", place.before)
    assert np.array_equal(read("a.tif"), other)


def test_reduction_does_not_alias():
    stripes = np.tile(np.array([0, 1000], np.uint16), (300, 150))
    coarse = write(Path("coarse.tif"), np.zeros((100, 100), "u1"), transform=(500000, 6, 0, 6651400, 0, -6))
    fewmap("align", write(Path("fine.tif"), stripes), "aligned.tif", "--reference", coarse)
    assert abs(read("aligned.tif")[5:-5, 5:-5] - 500).max() < 25


def test_invariant_pixels_undo_gain_and_haze(place):
    hazy = write(Path("hazy.tif"), (place.later * GAINS + 400).astype(np.float32))
    fewmap("normalize", hazy, "clear.tif", "--reference", place.before)
    assert abs(read("clear.tif") - place.later).mean() < 10


def test_histograms_are_matched_without_overlap(place):
    far = write(Path("far.tif"), np.sqrt(place.image), transform=(700000, *TRANSFORM[1:]))
    assert "--method histogram" in refusal("normalize", far, "matched.tif", "--reference", place.before)
    fewmap("normalize", far, "matched.tif", "--reference", place.before, "--method", "histogram")
    assert np.median(abs(read("matched.tif") - place.image)) < 10


def test_a_flood_over_most_of_the_scene_is_the_change(place):
    flooded = place.image.copy()
    water = np.array([700, 600, 400, 300])[:, None, None]
    flooded[:, :, :400] = water + np.random.default_rng(0).normal(0, 10, (4, 560, 400))
    fewmap("change", place.before, write(Path("flood.tif"), flooded), "map.tif")
    assert read("map.tif")[:, 405:].mean() < 0.005
    assert read("map.tif")[:, :400][place.classes[:, :400] > 0].mean() > 0.9


def test_a_model_takes_a_pair_from_two_sensors(place, change_model):
    other = shifted(place.later * GAINS / 1e4 + 0.02, 2.5, 1)[::-1]
    write(Path("other.tif"), other, names=["SR_B5", "SR_B4", "SR_B3", "SR_B2"])
    gdal.Warp("after.tif", "other.tif", dstSRS="EPSG:3857", xRes=6, yRes=6, resampleAlg="cubic", dstNodata=0)
    fewmap("change", place.before, "after.tif", "map.tif", "--model", change_model)
    assert report("evaluate", "map.tif", "--reference", place.change)["classes"][1]["iou"] > 0.8


def test_a_model_of_finished_pairs_corrects_only_dates_that_differ(place):
    dates = [write(Path(f"{i}.tif"), date, transform=None) for i, date in enumerate((place.image, place.later))]
    fewmap("change", *dates, "plain.tif", "--labels", place.change, "--output-model", "m", *QUICK, 1)
    assert "Normalised" not in fewmap("change", place.before, place.after, "placed.tif", "--model", "m")
    assert np.array_equal(read("placed.tif"), read("plain.tif"))
    other_units = write(Path("other.tif"), place.later / 1e4)
    assert "Normalised" in fewmap("change", place.before, other_units, "map.tif", "--model", "m")


def test_each_step_can_be_turned_off(place):
    moved = write(Path("moved.tif"), shifted(place.image, 3, 0))
    log = fewmap("change", place.before, moved, "map.tif", "--align", "off", "--normalize", "none")
    assert "Shift" not in log and "Normalised" not in log
