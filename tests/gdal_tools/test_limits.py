import os
import resource
from pathlib import Path

import numpy as np
import pytest
from support.command import QUICK, refusal
from support.files import write


def refused_in_little_memory(*arguments):
    def limit():
        resource.setrlimit(resource.RLIMIT_DATA, (400 << 20, 400 << 20))

    return refusal(*arguments, "-j", 1, preexec_fn=limit, env=os.environ | {"OPENBLAS_NUM_THREADS": "1"})


@pytest.mark.parametrize(("side", "bands", "words"), [(2_000_001, 1, "2000000 pixels"), (100_000, 513, "512 bands")])
def test_a_raster_past_a_limit(side, bands, words):
    band = '<VRTRasterBand dataType="Byte"/>'
    Path("big.vrt").write_text(f'<VRTDataset rasterXSize="{side}" rasterYSize="{side}">{band * bands}</VRTDataset>')
    assert f"limit of {words}" in refused_in_little_memory("change", "big.vrt", "big.vrt", "map.tif")


def test_too_many_classes(place):
    labels = write(Path("labels.tif"), np.arange(560 * 640, dtype="i4").reshape(560, 640))
    assert "254" in refused_in_little_memory("segment", place.before, "map.tif", "--labels", labels, *QUICK, 1)


def test_too_large_a_model():
    with open("m", "wb") as file:
        file.truncate((1 << 30) + 1)
    assert "limit of 1024 MiB" in refused_in_little_memory("info", "m")
