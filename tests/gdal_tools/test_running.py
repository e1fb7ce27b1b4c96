import os
import resource
import shutil
import signal
import subprocess
from pathlib import Path

import numpy as np
import pytest
from osgeo import gdal
from support.command import FEWMAP, fewmap, refusal, run
from support.files import read, write


def test_it_runs_without_an_environment_and_maps_without_libtorch(place, cover_model):
    gdal.Warp("image.tif", place.before, dstSRS="EPSG:4326")
    result = run("segment", "image.tif", "map.tif", "--model", cover_model, env={"LD_DEBUG": "files"})
    assert result.returncode == 0
    assert "libdnnl" in result.stderr and "libtorch" not in result.stderr and "PROJ:" not in result.stderr


def test_help_and_mistakes():
    assert "change:" in run("--help").stdout
    assert "--time-limit" in run("train", "change", "--help").stdout
    assert '"name":"before"' in run("change", "--json-usage").stdout
    assert "missing.tif does not exist" in refusal("change", "missing.tif", "other.tif", "map.tif")
    assert not list(Path().iterdir())


def test_quiet_and_config(place):
    assert fewmap("change", place.before, place.after, "map.tif", "-q", "--config", "GDAL_CACHEMAX=32") == ""


@pytest.mark.parametrize("name", ["Thüringen 测试/a b,c.tif", "./-x.tif", "$(a);'b'.tif"])
def test_awkward_paths(place, cover_model, cover_map, name, monkeypatch):
    monkeypatch.setenv("LC_ALL", "de_DE.UTF-8")
    write(Path(name), place.image)
    fewmap("segment", name, name + "f", "--model", cover_model)
    assert np.array_equal(read(name + "f"), read(cover_map))


def test_archives_and_sidecars(place, cover_model, cover_map):
    gdal.Translate(write(Path("in/a.tif"), place.image).with_name("b"), place.before, format="ENVI")
    Path("in/b.hdr").rename("in/b.HDR")
    with gdal.Open("in/a.tif") as dataset:
        dataset.BuildOverviews("average", [2])
        dataset.GetRasterBand(1).ComputeStatistics(False)
    shutil.copy(cover_model, "in")
    shutil.make_archive("in", "zip", "in")
    for folder, output in (("in", "plain"), ("/vsizip/in.zip", "zipped")):
        fewmap("segment", folder, output, "--model", cover_model)
        assert sorted(os.listdir(output)) == ["a.tif", "b.tif"]
        assert np.array_equal(read(f"{output}/b.tif"), read(cover_map))


def test_a_folder_run_goes_on_past_a_bad_file(place, cover_model):
    write(Path("in/b.tif"), place.image)
    Path("in/a.tif").write_text("not an image")
    assert "1 of 2 files failed" in refusal("segment", "in", "out", "--model", cover_model)
    assert os.listdir("out") == ["b.tif"]


def test_outputs_replace_nothing_unasked_and_never_an_input(place):
    before = Path(shutil.copy(place.before, "before.tif"))
    Path("link.tif").symlink_to(before)
    Path("old.tif").write_text("old")
    assert "--overwrite" in refusal("change", before, place.after, "old.tif")
    assert "missing.tif" in refusal("change", before, "missing.tif", "old.tif", "--overwrite")
    for output in ("before.tif", "./before.tif", "link.tif"):
        assert "also an input" in refusal("change", before, place.after, output, "--overwrite")
    assert Path("old.tif").read_text() == "old" and before.read_bytes() == place.before.read_bytes()


def test_a_full_disk_leaves_the_old_output(place):
    Path("out.tif").write_text("old")

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))

    assert "out.tif" in refusal("reflectance", place.before, "out.tif", "--overwrite", preexec_fn=limit)
    assert os.listdir() == ["out.tif"] and Path("out.tif").read_text() == "old"


@pytest.mark.parametrize("options", [[], ["TILED=YES", "COMPRESS=DEFLATE"]])
def test_a_truncated_image_is_an_error(place, options):
    gdal.Translate("cut.tif", place.after, creationOptions=options)
    os.truncate("cut.tif", Path("cut.tif").stat().st_size * 3 // 4)
    assert "cut.tif" in refusal("change", place.before, "cut.tif", "map.tif")
    assert os.listdir() == ["cut.tif"]


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_stopping_while_mapping_leaves_the_old_output(place, cover_model, stop):
    gdal.Translate("big.vrt", place.before, width=64000, height=56000, outputBounds=[500000, 6651400, 628000, 6539400])
    Path("map.tif").write_text("old")
    command = [FEWMAP, "segment", "big.vrt", "map.tif", "--model", cover_model, "--overwrite"]
    with subprocess.Popen([*command, "--config", "FEWMAP_PROGRESS=YES"], stderr=subprocess.PIPE, text=True) as child:
        next(line for line in child.stderr if "Mapping" in line)
        child.send_signal(stop)
        assert child.wait(30) != 0
    assert Path("map.tif").read_text() == "old"
    assert stop == signal.SIGKILL or sorted(os.listdir()) == ["big.vrt", "map.tif"]


def test_wrong_models_are_refused(place, cover_model, change_model):
    assert "fewmap change" in refusal("segment", place.before, "map.tif", "--model", change_model)
    original = cover_model.read_bytes()
    newer = original.replace(b'"fewmap_format":"2"', b'"fewmap_format":"9"')
    for content, words in (
        (original[:-100], "cut short"),
        (newer, "newer Fewmap"),
        (b"\xff" * 99, "not a safetensors"),
    ):
        Path("model").write_bytes(content)
        assert words in refusal("segment", place.before, "map.tif", "--model", "model")
