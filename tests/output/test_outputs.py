from pathlib import Path

import numpy as np
import pytest
from osgeo import gdal
from support.command import fewmap, refusal, report, run
from support.files import describe, read, write


def test_a_map_is_one_tiled_file_with_its_legend_and_provenance(place, change_model):
    fewmap("change", place.before, place.after, "map.tif", "--model", change_model)
    assert [path.name for path in Path().iterdir()] == ["map.tif"]
    info = describe("map.tif")
    band = info["bands"][0]
    assert (band["type"], band["block"], band["colorInterpretation"]) == ("Byte", [256, 256], "Palette")
    assert info["metadata"]["IMAGE_STRUCTURE"]["COMPRESSION"] == "DEFLATE"
    assert info["metadata"][""]["FEWMAP_MODEL"] == "change.safetensors"
    with gdal.Open("map.tif") as dataset:
        assert list(dataset.GetRasterBand(1).GetDefaultRAT().ReadAsArray(1)) == [b"unchanged", b"changed"]


def test_probabilities_fit_the_map(place, cover_model):
    fewmap("segment", place.before, "cover.tif", "--model", cover_model, "--probability", "classes.tif")
    assert read("classes.tif").sum(0) == pytest.approx(1, abs=1e-5)
    assert np.array_equal(read("classes.tif").argmax(0), read("cover.tif"))
    fewmap("change", place.before, place.after, "change.tif", "--probability", "chance.tif")
    assert np.array_equal(read("chance.tif") > 0.5, read("change.tif"))


def test_other_formats_and_creation_options(place):
    fewmap("change", place.before, place.after, "map.tif", "--co", "COMPRESS=LZW")
    fewmap("change", place.before, place.after, "cog.tif", "--of", "COG")
    assert describe("map.tif")["metadata"]["IMAGE_STRUCTURE"]["COMPRESSION"] == "LZW"
    assert describe("cog.tif")["metadata"]["IMAGE_STRUCTURE"]["LAYOUT"] == "COG"
    assert np.array_equal(read("cog.tif"), read("map.tif"))


def test_reduced_precision_gives_nearly_the_same_map(place, cover_model, cover_map):
    fewmap("segment", place.before, "map.tif", "--model", cover_model, "--precision", "fp32")
    assert (read("map.tif") == read(cover_map)).mean() > 0.995


def test_scores_of_a_worked_example():
    reference = write(Path("reference.tif"), np.array([[1, 1, 1, 1, 2, 2, 2, 5, 255]], "u1"), nodata=255)
    mapped = write(Path("map.tif"), np.array([[1, 1, 1, 2, 2, 2, 1, 5, 2]], "u1"))
    scores = report("evaluate", mapped, "--reference", reference)
    assert scores["confusion"] == [[3, 1, 0], [1, 2, 0], [0, 0, 1]]
    assert [item["iou"] for item in scores["classes"]] == pytest.approx([3 / 5, 2 / 4, 1])
    assert (scores["miou"], scores["kappa"]) == pytest.approx((0.7, 22 / 38))
    assert "mIoU 70.00" in run("evaluate", mapped, "--reference", reference).stdout


def test_a_reference_with_other_classes_is_refused(cover_map, place):
    assert "nothing in common" in refusal(
        "evaluate", cover_map, "--reference", write(Path("r.tif"), place.classes + 10)
    )
