from pathlib import Path

import numpy as np
import pytest
from support.command import fewmap, refusal
from support.files import describe, read, write

SENTINEL = ["B08", "B04", "B03", "B02", "SCL"]


@pytest.mark.filterwarnings("ignore:All-NaN")
def test_it_is_the_median_of_the_clear_dates(place):
    dates = np.array([place.image + 50 * i for i in range(4)], "f4")
    for i, date in enumerate(dates):
        date[:, 100 * i : 100 * i + 250, :400] = date[:, :10, :10] = np.nan
    write(Path("dates/1.tif"), dates[0])
    write(Path("dates/2.tif"), np.nan_to_num(dates[1]).astype("u2"))
    write(Path("3.tif"), np.nan_to_num(dates[2], nan=-9999).astype("i2"))
    codes = np.where(np.isnan(dates[3, :1]), 9, 4)
    write(Path("4.tif"), np.concatenate([np.nan_to_num(dates[3, ::-1], nan=9000), codes]).astype("u2"), names=SENTINEL)
    log = fewmap("composite", "dates", "3.tif", "4.tif", "clear.tif")
    np.testing.assert_array_equal(read("clear.tif"), np.nanmedian(dates, axis=0))
    assert "median of 4 dates" in log and "0.03% of the ground has no clear date" in log
    assert [band["description"] for band in describe("clear.tif")["bands"]] == ["blue", "green", "red", "nir"]


def test_dates_that_do_not_go_together_are_refused(place):
    fractions = write(Path("fractions.tif"), place.image / 1e4)
    assert "other units" in refusal("composite", place.before, place.after, fractions, "x.tif")
    far = write(Path("far.tif"), place.image, transform=(600000, 2, 0, 6651400, 0, -2))
    assert "does not overlap" in refusal("composite", place.before, far, "x.tif")
    assert "two dates or more" in refusal("composite", place.before, "x.tif")
    assert "also an input" in refusal("composite", place.before, fractions, fractions, "--overwrite")


def test_a_real_series_has_no_gaps(data):
    fewmap("composite", data / "series", "clear.tif")
    assert read("clear.tif").shape == (10, 140, 169) and read("clear.tif").min() > 1
