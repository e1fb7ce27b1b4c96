import json
import os
import subprocess

import numpy as np
import pytest
from osgeo import gdal
from support.command import fewmap
from support.files import box, read, write_features


def test_the_gdal_command_gives_the_same_map(place):
    fewmap("change", place.before, place.after, "own.tif")
    subprocess.run(["gdal", "fewmap", "change", place.before, place.after, "gdal.tif"], check=True)
    assert np.array_equal(read("gdal.tif"), read("own.tif"))


def test_other_gdal_programs_do_not_load_fewmap(place):
    result = subprocess.run(["gdalinfo", place.before], env=os.environ | {"LD_DEBUG": "files"}, capture_output=True)
    assert b"gdal_fewmap.so" in result.stderr and b"libfewmap" not in result.stderr


def test_python_passes_and_gets_datasets_in_memory(place, cover_model, cover_map):
    image = gdal.Translate("", place.before, format="MEM")
    result = gdal.Run("fewmap", "segment", image=image, model=cover_model, output="", output_format="MEM").Output()
    assert np.array_equal(result.ReadAsArray(), read(cover_map))
    scores = gdal.Run("fewmap", "evaluate", map=result, reference=place.cover, format="json").Output()
    assert scores["accuracy"] > 0.9
    assert not os.listdir()


def test_python_trains_on_a_layer_in_memory(place, tmp_path):
    file = write_features(tmp_path / "labels.gpkg", [(box(0, 0, 9, 9), "a"), (box(50, 50, 9, 9), "b")])
    labels = gdal.VectorTranslate("", file, format="MEM")
    gdal.Run("fewmap", "train", "segment", image=place.before, labels=labels, steps=2, encoder="none", output="m")
    info = subprocess.check_output(["gdal", "fewmap", "info", "m", "--format", "json"])
    assert [item["name"] for item in json.loads(info)["classes"]] == ["a", "b"]


def test_errors_and_cancelling_raise_in_python(place):
    with pytest.raises(RuntimeError, match="does not exist"):
        gdal.Run("fewmap", "change", before="missing.tif", after=place.after, output="map.tif")
    with pytest.raises(RuntimeError, match="Cancelled"):
        gdal.Run("fewmap", "change", before=place.before, after=place.after, output="map.tif", progress=lambda *_: 0)
    assert not os.listdir()
