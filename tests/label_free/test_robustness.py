"""No few wild pixels, and no band without news, may change the map elsewhere."""

from pathlib import Path

import numpy as np
import pytest
from osgeo import gdal
from support.command import fewmap, refusal
from support.files import read, write, write_marks
from support.synthetic import developed, landscape, shifted, texture


def pair(seed):
    image = landscape(256, 256, seed)[0]
    return image.astype("f4"), shifted(developed(image, 8, (12, 30), seed)[0], 1.3, -0.6)


def changes(before, after, *options, **how):
    dates = [write(Path(f"{i}.tif"), pixels.astype("f4"), names=[], **how) for i, pixels in enumerate((before, after))]
    fewmap("change", *dates, "map.tif", "--overwrite", *options)
    return read("map.tif")


@pytest.mark.parametrize("seed", range(6))
def test_wild_pixels_change_only_their_surroundings(seed):
    random = np.random.default_rng(seed)
    dates = pair(seed)
    clean = changes(*dates)
    elsewhere = np.ones(clean.shape, bool)
    for _ in range(random.choice([1, 20, 300])):
        y, x = random.integers(256, size=2)
        dates[random.integers(2)][random.integers(4), y, x] = random.choice([-1, 1]) * 10 ** random.uniform(
            4, 4 + 6 * seed
        )
        elsewhere[max(y - 4, 0) : y + 5, max(x - 4, 0) : x + 5] = False
    assert clean[elsewhere].any() and (changes(*dates) != clean)[elsewhere].mean() < 0.002


def test_an_island_is_not_wild():
    random = np.random.default_rng(0)
    before, after = 200 + random.normal(0, 4, (2, 4, 256, 256))
    land = landscape(256, 256)[0][:, :36, :36]
    before[:, 100:136, 100:136], after[:, 100:136, 100:136] = land, 1.2 * land * random.normal(1, 0.02, land.shape)
    assert changes(before, after).max() == 0


@pytest.mark.parametrize("kind", ["constant", "same in both", "repeated", "empty", "empty in one", "sentinel"])
def test_a_band_without_news_changes_nothing(kind):
    random = np.random.default_rng(len(kind))
    before, after = pair(len(kind))
    flat, heights = np.ones((256, 256)), 300 + 80 * texture((256, 256), random, 1)
    extra = {
        "constant": (7 * flat, 9 * flat),
        "same in both": (heights, heights),
        "repeated": (2 * before[1], 2 * after[1]),
        "empty": (np.nan * flat, np.nan * flat),
        "empty in one": (heights, np.nan * flat),
        "sentinel": (-9999 * flat, -9999 * flat),
    }[kind]
    place = random.integers(5)
    stacks = [np.insert(date, place, band, axis=0) for date, band in zip((before, after), extra, strict=True)]
    assert np.array_equal(changes(*stacks), changes(before, after))


def test_a_layer_of_both_dates_is_not_shifted_with_the_second(encoders):
    heights = 300 + 80 * texture((1, 256, 256), np.random.default_rng(0), 2)
    stacks = [np.concatenate([date, heights]) for date in pair(1)]
    truth = developed(landscape(256, 256, 1)[0], 8, (12, 30), 1)[1]
    marks = write_marks(Path("marks.gpkg"), truth, 4)
    dates = [write(Path(f"{i}.tif"), pixels.astype("f4")) for i, pixels in enumerate(stacks)]
    log = fewmap("change", *dates, "map.tif", "--labels", marks, *encoders)
    assert ": corrected" in log and ", 1; offset" in log and "what it finds is kept" in log


def test_bad_bands_are_left_out_and_a_truncated_envi_file_is_refused():
    dates = pair(0)
    for name, date in zip("ab", dates, strict=True):
        noise = np.random.default_rng(ord(name)).normal(size=(1, 256, 256)) * 1e3
        gdal.Translate(f"{name}.bsq", write(Path("x.tif"), np.concatenate([noise, date]).astype("f4")), format="ENVI")
        with open(f"{name}.hdr", "a") as header:
            header.write("bbl = {0, 1, 1, 1, 1}\n")
        Path(f"{name}.bsq.aux.xml").unlink(missing_ok=True)
    fewmap("change", "a.bsq", "b.bsq", "envi.tif")
    assert np.array_equal(read("envi.tif"), changes(*dates))
    Path("b.bsq").write_bytes(Path("b.bsq").read_bytes()[:-5000])
    assert "b.bsq is truncated" in refusal("change", "a.bsq", "b.bsq", "cut.tif")
