import os
from pathlib import Path

import numpy as np
from support.command import fewmap, refusal
from support.files import read, write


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
