"""One scene in many files."""

import shutil
from pathlib import Path

import numpy as np
import pytest
from osgeo import gdal, osr
from support.command import fewmap, refusal, report
from support.files import CRS, TRANSFORM, read, write, write_tiles

NAMES = ["B02", "B03", "B04", "B08"]


@pytest.fixture(scope="module")
def whole(place):
    fewmap("change", place.before, place.after, place.folder / "whole.tif", "--overwrite")
    return read(place.folder / "whole.tif")


def band_folder(name, image, pattern="{}.tif"):
    for band, pixels in zip(NAMES, image, strict=True):
        write(Path(name, pattern.format(band)), pixels)
    return Path(name)


def snap(name, image):
    for file in band_folder("loose", image).iterdir():
        Path(f"{name}.data").mkdir(exist_ok=True)
        gdal.Translate(f"{name}.data/{file.stem}.img", file, format="ENVI")
    Path(f"{name}.dim").write_text("<Dimap_Document/>")
    return Path(f"{name}.dim")


def cube(path, *images):
    with gdal.GetDriverByName("Zarr" if path.endswith("zarr") else "netCDF").CreateMultiDimensional(path) as dataset:
        root, (_, height, width) = dataset.GetRootGroup(), images[0].shape
        sizes = [root.CreateDimension("time", None, None, len(images))] if len(images) > 1 else []
        for name, kind, count, start, step in (("y", "Y", height, *TRANSFORM[3::2]), ("x", "X", width, *TRANSFORM[:2])):
            sizes.append(root.CreateDimension(name, f"HORIZONTAL_{kind}", None, count))
            axis = root.CreateMDArray(name, sizes[-1:], gdal.ExtendedDataType.Create(gdal.GDT_Float64))
            axis.WriteArray(start + step * (np.arange(count) + 0.5))
        for band, pixels in zip(NAMES, np.swapaxes(images, 0, 1), strict=True):
            variable = root.CreateMDArray(band, sizes, gdal.ExtendedDataType.Create(gdal.GDT_UInt16))
            variable.SetSpatialRef(osr.SpatialReference(osr.GetUserInputAsWKT(CRS)))
            variable.WriteArray(np.ascontiguousarray(pixels.squeeze()))
        del root, sizes, axis, variable
    return Path(path)


FORMS = {
    "bands": band_folder,
    "browser": lambda name, image: band_folder(name, image, f"{name}-23_59_Sentinel-2_L2A_{{}}_(Raw).tiff"),
    "zipped": lambda name, image: shutil.make_archive(name, "zip", ".", band_folder(name, image, "export.{}.tif")),
    "snap": snap,
    "netcdf": lambda name, image: cube(f"{name}.nc", image),
    "zarr": lambda name, image: cube(f"{name}.zarr", image),
    "export": lambda name, image: write_tiles(Path(name), image, f"{name}-{{y:010}}-{{x:010}}.tif"),
    "tiles": lambda name, image: write_tiles(Path(name), image, f"{name}{{x}}_{{y}}.tif"),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_of_a_scene_gives_one_and_the_same_map(place, whole, form):
    log = fewmap("change", FORMS[form]("first", place.image), FORMS[form]("second", place.later), "map.tif")
    assert log.count("is one scene in") == 2
    assert np.array_equal(read("map.tif"), whole)


def test_a_folder_as_output_takes_one_map_of_an_export_and_one_for_each_other_tile(place, cover_model, cover_map):
    for form in ("export", "tiles"):
        fewmap("segment", FORMS[form](form, place.image), f"{form}_maps", "--model", cover_model)
    assert np.array_equal(read("export_maps/export.tif"), read(cover_map))
    assert len(list(Path("tiles_maps").glob("*.tif"))) == 4


def test_a_missing_tile_has_no_data(place):
    (FORMS["tiles"]("t", place.image[0] // 16) / "t0_0.tif").unlink()
    fewmap("reflectance", "t", "r.tif", "--nodata", "none")
    assert np.isnan(read("r.tif")).sum() == np.isnan(read("r.tif")[:384, :384]).sum() == 384**2


def test_a_band_folder_has_a_coarse_mask_and_a_picture_beside_it(place):
    folder = band_folder("scene", place.image, "T33_{}_10m.tif")
    codes = np.where(np.arange(280)[:, None] < 50, 9, np.full((280, 320), 4)).astype("u1")
    write(folder / "T33_SCL_20m.tif", codes, transform=(500000, 4, 0, 6651400, 0, -4))
    write(folder / "T33_TCI_10m.tif", (place.image[:3] // 16).astype("u1"))
    fewmap("reflectance", folder, "r.tif")
    assert np.isnan(read("r.tif")[:, :100]).all() and np.array_equal(read("r.tif")[:, 100:], place.image[:, 100:])
    assert report("info", folder)["masks"] == ["SCL"]


def test_tiles_that_are_named_like_bands_stay_tiles(place):
    for name, tile in zip(("B1", "B2", "B3", "B4"), list(FORMS["tiles"]("t", place.image[0]).iterdir()), strict=True):
        tile.rename(f"t/{name}.tif")
    assert report("info", "t")["scene"] == "4 tiles"


def test_the_bands_of_two_dates_in_one_folder_are_refused(place):
    for year in (2019, 2020):
        band_folder("both", place.image[:, :32, :32], f"{year}_{{}}.tif")
    assert "the bands of 2 scenes" in refusal("reflectance", "both", "r.tif")


@pytest.mark.parametrize("ending", ["nc", "zarr"])
def test_the_times_of_a_cube_must_be_picked(place, whole, ending):
    path = cube(f"cube.{ending}", place.image, place.image // 2, place.later)
    assert "3 times. Pick one with --time" in refusal("change", path, path, "map.tif")
    fewmap("change", path, path, "map.tif", "--time", 1, "--after-time", 3)
    assert np.array_equal(read("map.tif"), whole)
    assert "median of 3 dates" in fewmap("composite", path, "median.tif")
