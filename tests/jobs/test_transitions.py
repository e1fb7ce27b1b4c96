import csv
from pathlib import Path

import numpy as np
import pytest
from osgeo import gdal
from support.command import fewmap, refusal, run
from support.files import read, write

#: UTM shrinks its central meridian by this factor.
HECTARES = 4e-4 / 0.9996**2


def named_map(name, codes, names):
    write(Path(name), codes.astype("u1"), nodata=255)
    with gdal.Open(name, gdal.GA_Update) as dataset:
        dataset.GetRasterBand(1).SetCategoryNames(names)
    return name


def test_transitions_pair_codes_and_count_hectares():
    random = np.random.default_rng(0)
    first, second = random.choice([10, 20, 255], (2, 300, 1100)).astype("u1")
    gate = random.integers(2, size=first.shape).astype("u1")
    maps = [write(Path(f"{i}.tif"), codes, nodata=255) for i, codes in enumerate((first, second, gate))]
    for later, options in ((second, ()), (np.where(gate, second, first), ("--change", maps[2]))):
        result = run("transitions", *maps[:2], "out.tif", "--table", "t.csv", "--overwrite", *options)
        expected = np.where((first == 255) | (second == 255), 255, 100 * first.astype(int) + later)
        assert np.array_equal(read("out.tif"), expected) and "10 → 20" in result.stdout
        with open("t.csv") as table:
            areas = {int(row["code"]): float(row["hectares"]) for row in csv.DictReader(table)}
        assert areas == pytest.approx(
            {code: (expected == code).sum() * HECTARES for code in (1010, 1020, 2010, 2020)}, rel=1e-4
        )


def test_transitions_match_classes_by_name_and_keep_them_as_text():
    codes = np.array([[1, 2]])
    first = named_map("a.tif", codes, ["", "=1+1", "water"])
    second = named_map("b.tif", codes, ["", "Water", "<script>"])
    fewmap("transitions", first, second, "out.tif", "--table", "t.csv")
    with open("t.csv") as table:
        assert [(row["from"], row["to"]) for row in csv.DictReader(table)] == [
            ("'=1+1", "water"),
            ("water", "<script>"),
        ]
    far = write(Path("far.tif"), codes.astype("u1"), transform=(0, 2, 0, 0, 0, -2))
    assert "do not overlap" in refusal("transitions", first, far, "x.tif")
