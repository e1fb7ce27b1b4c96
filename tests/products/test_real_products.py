"""Delivered products against the makers' formulas, with the coefficients copied from their metadata."""

import shutil
import xml.etree.ElementTree as ET
from pathlib import Path

import numpy as np
import pytest
from support.command import fewmap, refusal
from support.files import describe, read, write


def check(product, band, expected, hidden, *options):
    fewmap("reflectance", product, "r.tif", "--bands", band, "--overwrite", *options)
    assert not hidden.all()
    np.testing.assert_allclose(read("r.tif"), np.where(hidden, np.nan, expected), atol=1e-6)


@pytest.mark.parametrize("entry", ["", "*MTL.txt", "*MTL.xml", "*MTL.json"])
def test_landsat_level_two(data, entry):
    folder = data / "products/LC08_L2SP_008059_20191201"
    numbers, flags = (read(next(folder.glob(f"*{name}.TIF"))) for name in ("SR_B5", "QA_PIXEL"))
    check(next(folder.glob(entry)) if entry else folder, "nir", numbers * 2.75e-5 - 0.2, flags % 64 > 0)
    assert describe("r.tif")["bands"][0]["metadata"]["IMAGERY"]["CENTRAL_WAVELENGTH_UM"] == "0.865"


def test_landsat_level_one_in_a_tar(data):
    archive = next(data.glob("products/LC09*.tar"))
    numbers, flags = (read(f"/vsitar/{archive}/{archive.stem}_{name}.TIF") for name in ("B4", "QA_PIXEL"))
    check(archive, "B4", (numbers * 2e-5 - 0.1) / np.sin(np.radians(54.14346217)), (flags % 64 > 0) | (numbers == 0))


def test_sentinel_level_two_with_an_offset(data):
    folder = data / "products/S2A_MSIL2A_20241014_N0511_T33TVM"
    numbers, codes = (read(next(folder.rglob(f"*{name}_60m.jp2"))).astype(float) for name in ("B8A", "SCL"))
    check(folder, "B8A", (numbers - 1000) / 1e4, numbers == 0, "--keep-clouds")
    fewmap("reflectance", folder, "masked.tif")
    assert np.array_equal(np.isnan(read("masked.tif")[0]), ~np.isin(codes, [4, 5, 6, 7]))


def test_sentinel_level_one_in_a_zip(data):
    archive = next(data.glob("products/S2A_MSIL1C*.zip"))
    shutil.unpack_archive(archive)
    numbers = read(next(Path().rglob("*_B11.jp2")))
    check(archive, "B11", numbers / 1e4, numbers == 0, "--keep-clouds")
    assert "masked by MSK_CLOUDS_B00.gml" in fewmap("reflectance", archive, "masked.tif")
    assert np.isnan(read("masked.tif")[0]).sum() > (numbers == 0).sum()


def test_a_stac_item(data):
    folder = data / "products/S2A_29RKH_20200219_0_L2A"
    numbers = read(folder / "B04.tif")
    codes = read(folder / "SCL.tif").repeat(2, 0).repeat(2, 1)
    check(next(folder.glob("*.json")), "B04", numbers / 1e4, ~np.isin(codes, [2, 4, 5, 6, 7]) | (numbers == 0))


def test_planetscope(data):
    folder = data / "products/planetscope_20170831"
    numbers, faults = read(next(folder.glob("*MS.tif")))[3], read(next(folder.glob("*udm.tif")))
    gains = [float(node.text) for node in ET.parse(next(folder.glob("*.xml"))).findall(".//{*}reflectanceCoefficient")]
    check(folder, "nir", numbers * gains[3], (faults > 0) | (numbers == 0))


def test_the_metadata_of_every_baseline_and_mission(data):
    numbers = np.full((4, 4), 9000, np.uint16)
    entries = sorted((data / "products/metadata_only").iterdir())
    for index, entry in enumerate(entries):
        copy = Path(str(index))
        if entry.is_dir():
            write(copy / "GRANULE/T/IMG_DATA/T_B04.jp2", numbers)
            expected = 0.8 if int(entry.name.split("_N")[1][:4]) >= 400 else 0.9
        else:
            write(copy / entry.name.replace("MTL.xml", "SR_B3.TIF"), numbers)
            expected = 0.0475
        shutil.copy(next(entry.iterdir()) if entry.is_dir() else entry, copy)
        check(copy, "red", expected, numbers == 0)
    assert "none of its band files" in refusal("reflectance", entries[0], "none.tif")
