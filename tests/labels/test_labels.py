import re
from pathlib import Path

import numpy as np
import pytest
from osgeo import gdal
from support.command import QUICK, fewmap, refusal, report
from support.files import TRANSFORM, box, describe, pure_squares, read, write, write_features

SQUARES = [(40, 30, 6, 5, 1), (300, 200, 8, 5, 2), (500, 400, 10, 5, 3), (100, 450, 4, 5, 1)]
COLOURS = np.array([[255, 255, 255], [10, 20, 30], [40, 50, 60], [200, 0, 0]], np.uint8)


def train(place, labels, *options, steps=1):
    """Trains and maps; returns the log."""
    outputs = ("--output-model", "m.safetensors", "--overwrite")
    return fewmap("segment", place.before, "map.tif", "--labels", labels, *outputs, *QUICK, steps, *options)


def refused(place, labels, *options):
    return refusal("segment", place.before, "map.tif", "--labels", labels, *QUICK, 1, *options)


def classes():
    return {item["code"]: item["name"] for item in report("info", "m.safetensors")["classes"]}


def label_files():
    codes = np.zeros((560, 640), np.uint8)
    for x, y, width, height, code in SQUARES:
        codes[y : y + height, x : x + width] = code
    yield write(Path("codes.tif"), codes, nodata=0)
    with gdal.Open(write(Path("palette.tif"), codes, nodata=0), gdal.GA_Update) as dataset:
        palette = gdal.ColorTable()
        for code, colour in enumerate(COLOURS):
            palette.SetColorEntry(code, tuple(map(int, colour)))
        dataset.GetRasterBand(1).SetColorTable(palette)
    yield Path("palette.tif")
    yield write(Path("rgb.tif"), np.moveaxis(COLOURS[codes], -1, 0), nodata=255)
    for name in ("labels.gpkg", "labels.shp"):
        yield write_features(Path(name), [(box(*square[:4]), square[4]) for square in SQUARES])
    gdal.VectorTranslate("labels.geojson", "labels.gpkg", dstSRS="EPSG:4326")
    yield Path("labels.geojson")
    points = [
        (*gdal.ApplyGeoTransform(TRANSFORM, x + 0.5, y + 0.5), codes[y, x]) for y, x in np.argwhere(codes).tolist()
    ]
    Path("plain.csv").write_text("x,y,class\n" + "".join("{},{},{}\n".format(*point) for point in points))
    yield Path("plain.csv")
    rows = "".join("{};{};{}\r\n".format(*point).replace(".", ",") for point in points)
    Path("spreadsheet.csv").write_text("\ufeffX;Y;Class\r\n" + rows + ";;\r\n\r\n")
    yield Path("spreadsheet.csv")


def test_every_form_of_the_same_labels_trains_the_same_model(place):
    chances = []
    for labels in label_files():
        log = train(place, labels, "--method", "supervised", "--probability", "p.tif")
        assert re.search(r"Labelled pixels: \S+ 50, \S+ 40, \S+ 50\n", log), labels
        chances.append(read("p.tif"))
        assert np.array_equal(chances[-1], chances[0]), labels


def test_a_stray_colour_is_listed_before_training(place):
    rgb = np.moveaxis(COLOURS[place.classes], -1, 0).copy()
    rgb[:, 5, 5:8] = np.array([1, 2, 3])[:, None]
    log = train(place, write(Path("rgb.tif"), rgb))
    assert log.index("#010203 (3 pixels)") < log.index("step")
    assert len(classes()) == 4


@pytest.mark.parametrize("codes", [(0, 255), (1, 2)])
def test_the_higher_of_two_codes_is_change(place, codes):
    labels = write(Path("labels.tif"), np.array(codes, "u1")[place.changed])
    log = fewmap("change", place.before, place.after, "map.tif", "--labels", labels, *QUICK, 1)
    assert f", changed {place.changed.sum()}\n" in log


def test_other_change_classes_need_naming(place):
    labels = write_features(Path("labels.gpkg"), [(box(0, 0, 9, 9), "same"), (box(50, 50, 5, 5), "felled")])
    command = ("change", place.before, place.after, "map.tif", "--labels", labels, *QUICK, 1)
    assert "--changed" in refusal(*command)
    assert "unchanged 81, changed 25" in fewmap(*command, "--changed", "Felled")


@pytest.mark.parametrize(
    ("codes", "kind", "nodata"),
    [((10, 20, 95, 95), "Byte", 255), ((311, 311, 512, 512), "UInt16", 255), ((0, 0, 255, 255), "Byte", 254)],
)
def test_a_map_carries_the_users_codes(place, codes, kind, nodata):
    labels = np.array(codes, "u2")[place.classes]
    train(place, write(Path("labels.tif"), labels), steps=30)
    band = describe("map.tif")["bands"][0]
    assert (band["type"], band["noDataValue"]) == (kind, nodata)
    assert set(np.unique(read("map.tif"))) == set(codes)
    assert (read("map.tif") == labels).mean() > 0.8


def test_six_polygons_with_a_rare_class(place):
    squares = [
        (*pure_squares(place.classes, k, 16)[i], 16, 16, k) for k, i in ((0, 0), (0, -1), (1, 0), (1, -1), (2, 3))
    ]
    squares.append((*pure_squares(place.classes, 3, 16)[2], 4, 4, 3))
    log = train(place, write_features(Path("labels.gpkg"), [(box(*s[:4]), s[4]) for s in squares]), steps=100)
    assert "Labelled pixels: 0 512, 1 512, 2 256, 3 16\n" in log
    assert report("evaluate", "map.tif", "--reference", place.cover)["classes"][3]["recall"] > 0.9
    assert (read("map.tif") == place.classes).mean() > 0.95


def test_points_alone_are_enough(place):
    spots = [(x + 4, y + 4, k) for k in range(4) for x, y in pure_squares(place.classes, k, 8)[::40]]
    points = [("POINT({} {})".format(*gdal.ApplyGeoTransform(TRANSFORM, x, y)), k) for x, y, k in spots]
    train(place, write_features(Path("points.gpkg"), points), steps=100)
    assert (read("map.tif") == place.classes).mean() > 0.95


def test_footprints_need_a_background(place):
    labels = write_features(Path("houses.gpkg"), [(box(10, 10, 10, 10), "a"), (box(100, 50, 10, 10), "b")], field="id")
    assert "--background" in refused(place, labels)
    log = train(place, labels, "--background", "other")
    assert "other 4800, labels 200" in log and "2.002 ha" in log
    area = write_features(Path("area.gpkg"), [(box(0, 0, 200, 100), 1)])
    assert "other 19800" in train(place, labels, "--background", "other", "--labelled-area", area)


def test_text_classes_a_null_class_and_a_self_crossing_polygon(place):
    names = ["Forêt", "Fore\u0302t", "水体", "Water", "water ", "<script>", "=1+1", None]
    features = [(box(20 * i, 0, 10, 10), name) for i, name in enumerate(names)]
    features.append(("POLYGON((500100 6651000,500140 6651040,500140 6651000,500100 6651040,500100 6651000))", "bow"))
    log = train(place, write_features(Path("labels.gpkg"), features))
    assert sorted(classes().values()) == ["<script>", "=1+1", "Forêt", "Water", "bow", "水体"]
    assert "Forêt 200" in log and "Water 200" in log and re.search(r"bow (19|20|21)\d", log)
    assert re.search(r"labels.gpkg: 1 features have no class.*feature 8", log)


def test_labels_without_a_crs_are_taken_in_the_images(place):
    features = [(box(0, 0, 10, 10), 1), (box(50, 0, 10, 10), 2)]
    assert "1 100, 2 100" in train(place, write_features(Path("own.shp"), features, crs=None))
    gdal.VectorTranslate("degrees.shp", write_features(Path("own.gpkg"), features), dstSRS="EPSG:4326")
    Path("degrees.prj").unlink()
    assert re.search("degrees.shp.*CRS", refused(place, "degrees.shp", "--overwrite"))


def test_several_layers_or_a_wrong_field_get_the_choices(place):
    for layer in ("spring", "autumn"):
        labels = write_features(
            Path("l.gpkg"), [(box(0, 0, 9, 9), 1), (box(50, 0, 9, 9), 2)], layer=layer, field="kind"
        )
    assert re.search("l.gpkg.*spring, autumn.*--layer", refused(place, labels))
    assert "kind" in refused(place, labels, "--layer", "autumn", "--field", "type")
    assert "1 81, 2 81" in train(place, labels, "--layer", "autumn", "--field", "Kind")


def test_footprints_are_one_class_whatever_their_layers_are_called(place):
    outlines = [(box(0, 0, 30, 30), ""), (box(60, 60, 30, 30), "")]
    for name in ("north", "south"):
        write(Path(f"images/{name}.tif"), place.image[:, :96, :96])
        Path("labels").mkdir(exist_ok=True)
        write_features(Path(f"labels/{name}.gpkg"), outlines, field="id", layer=name)
    options = ("--background", "other")
    assert "other 12600, labelled 3600" in fewmap(
        "segment", "images", "maps", "--labels", "labels", *options, *QUICK, 1
    )
    scores = report("evaluate", "maps/north.tif", "--reference", "labels/south.gpkg", *options)
    assert [sum(row) for row in scores["confusion"]] == [6300, 1800]
