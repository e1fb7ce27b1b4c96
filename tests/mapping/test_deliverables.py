import csv
import os
from pathlib import Path

import numpy as np
import pytest
from osgeo import gdal
from support.command import QUICK, fewmap, refusal, report, run
from support.files import CRS, box, describe, read, read_features, write, write_features

#: UTM shrinks its central meridian by this factor.
HECTARES = 4e-4 / 0.9996**2


def burnt(path, field, shape):
    canvas = gdal.Open(write(Path("canvas.tif"), np.full(shape, -1.0)), gdal.GA_Update)
    gdal.Rasterize(canvas, path, attribute=field)
    return canvas.ReadAsArray()


@pytest.mark.parametrize("name", ["p.gpkg", "p.shp", "p.geojson", "p.fgb"])
def test_polygons_are_the_maps_regions_whole_across_tiles(place, cover_model, name):
    pixels = place.image.copy()
    pixels[:, 100:140, 230:300] = 0
    image = write(Path("image.tif"), pixels, nodata=0)
    fewmap(
        "segment",
        image,
        "map.tif",
        "--model",
        cover_model,
        "--polygons",
        name,
        "--probability",
        "c.tif",
        "--tile-size",
        256,
    )
    mapped, regions = read("map.tif"), read_features(name)
    assert np.array_equal(burnt(name, "code", mapped.shape), np.where(mapped == 255, -1.0, mapped))
    with gdal.Open("map.tif") as dataset, gdal.GetDriverByName("MEM").CreateVector("") as store:
        band, layer = dataset.GetRasterBand(1), store.CreateLayer("whole")
        gdal.Polygonize(band, band.GetMaskBand(), layer, -1)
        assert len(regions) == len(layer)
    assert [item["hectares"] for item in regions] == pytest.approx(
        [item["geometry"].Area() / 4 * HECTARES for item in regions], rel=1e-4
    )
    means, top = burnt(name, "confidence", mapped.shape), read("c.tif").max(axis=0)
    for item in sorted(regions, key=lambda item: -item["hectares"])[:10]:
        assert top[np.isclose(means, item["confidence"], rtol=0, atol=1e-12)].mean() == pytest.approx(
            item["confidence"], abs=2e-3
        )


def test_specks_go_from_raster_and_polygons_and_change_has_only_changed_ones(place):
    fewmap("change", place.before, place.after, "all.tif", "--polygons", "all.gpkg")
    fewmap("change", place.before, place.after, "big.tif", "--polygons", "big.gpkg", "--min-area", 3000)
    every, big = read_features("all.gpkg"), read_features("big.gpkg")
    assert {item["class"] for item in every} == {"changed"}
    assert 0 < len(big) == sum(item["hectares"] >= 0.2995 for item in every) < len(every)
    assert sum(item["hectares"] for item in big) == pytest.approx(read("big.tif").sum() * HECTARES, rel=1e-4)


def test_a_cutline_crops_and_masks_a_cog(place, cover_model, cover_map):
    cutline = write_features(Path("area.gpkg"), [(box(20, 30, 100, 50), 1), (box(500, 400, 100, 150), 1)])
    fewmap("segment", place.before, "map.tif", "--model", cover_model, "--cutline", cutline, "--of", "COG")
    expected = np.full((560, 640), 255)
    for part in (np.s_[30:80, 20:120], np.s_[400:550, 500:600]):
        expected[part] = read(cover_map)[part]
    assert (read("map.tif") == expected[30:550, 20:600]).mean() > 0.999
    assert describe("map.tif")["metadata"]["IMAGE_STRUCTURE"]["LAYOUT"] == "COG"
    assert gdal.Open("map.tif").GetRasterBand(1).GetDefaultRAT().GetRowCount() == 4


def test_an_unknown_polygon_format_is_refused_before_training(place):
    command = ("segment", place.before, "map.tif", "--labels", place.cover, *QUICK, 10**6)
    assert "no vector format" in refusal(*command, "--polygons", "p.nothing")
    assert os.listdir() == []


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


@pytest.mark.parametrize("crs", [CRS, "EPSG:4326", "EPSG:3857", "+proj=utm +zone=33 +units=us-ft"])
def test_hectares_are_true_in_any_crs(place, crs):
    gdal.Warp("map.tif", place.cover, dstSRS=crs, dstNodata=255).Close()
    areas = [item["area"] for item in report("evaluate", "map.tif", "--reference", "map.tif")["classes"]]
    assert areas == pytest.approx(np.bincount(place.classes.ravel()) * HECTARES, rel=0.01)
