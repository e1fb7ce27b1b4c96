import os
from pathlib import Path

import numpy as np
import pytest
from osgeo import gdal
from support.command import fewmap, refusal
from support.files import read, write, write_tiles


def test_a_folder_goes_on_past_a_bad_file_and_skips_what_is_done(place, cover_model):
    for name in "abc":
        write(Path(f"in/{name}.tif"), place.image[:, :64, :64])
    whole = Path("in/b.tif").read_bytes()
    Path("in/b.tif").write_bytes(whole[:9000])
    command = ("segment", "in", "maps", "--model", cover_model, "--polygons", "regions")
    assert "1 of 3 files failed:\n  b: " in refusal(*command)
    assert sorted(os.listdir("regions")) == ["a.gpkg", "c.gpkg"]
    written = Path("maps/a.tif").stat().st_mtime_ns
    Path("in/b.tif").write_bytes(whole)
    assert "Skipping 2 of 3" in fewmap(*command, "--skip-existing")
    assert Path("maps/a.tif").stat().st_mtime_ns == written
    assert np.array_equal(read("maps/b.tif"), read("maps/a.tif"))


@pytest.mark.parametrize("names", [("S1_before_{}", "S1_after_{}"), ("2019_site{}", "2024_site{}")])
def test_names_that_differ_by_a_word_pair_up(place, names):
    for folder, pattern, image in zip("ab", names, (place.image, place.later), strict=True):
        for number in (13, 14):
            write(Path(folder, pattern.format(number) + ".tif"), image[:, 30 * number :], transform=None)
    fewmap("change", "a", "b", "maps")
    for number in (13, 14):
        assert (read(f"maps/{names[0].format(number)}.tif") == place.changed[30 * number :]).mean() > 0.95


def test_unlike_names_pair_by_place_and_one_file_is_compared_with_each(place):
    write_tiles(Path("a"), place.image, "old_{x}_{y}.tif")
    for number, file in enumerate(write_tiles(Path("b"), place.later, "{y}_{x}.tif").iterdir()):
        file.rename(f"b/{'wxyz'[number]}.tif")
    fewmap("change", "a", "b", "by_place")
    fewmap("change", "a", place.after, "each_before")
    fewmap("change", place.before, "b", "each_after")
    for folder in ("by_place", "each_before", "each_after"):
        maps = list(Path(folder).glob("*.tif"))
        assert len(maps) == 4 and (gdal.BuildVRT("", maps).ReadAsArray() == place.changed).mean() > 0.95
