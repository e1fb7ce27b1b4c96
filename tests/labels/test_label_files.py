"""Labels as other programs save them. A faithful copy of the squares scores the same as they do."""

import json
import re
import shutil
from pathlib import Path

import numpy as np
import pytest
from osgeo import gdal, ogr, osr
from support.command import QUICK, fewmap, refusal, report, run
from support.files import CRS, box, point, read, write, write_features

NAMES = ["field", "forest", "water"]
SQUARES = [(40, 30, 0), (300, 200, 1), (500, 400, 2), (100, 450, 0), (200, 100, 1), (400, 300, 2)]
SIDE = 10


def codes():
    result = np.zeros((560, 640), "u1")
    for x, y, k in SQUARES:
        result[y : y + SIDE, x : x + SIDE] = k + 1
    return result


def named(path, pixels, names=NAMES, **how):
    with gdal.Open(write(Path(path), pixels, **how), gdal.GA_Update) as dataset:
        dataset.GetRasterBand(1).SetCategoryNames(["", *names])
    return path


def right(reference, *options, **how):
    """The pixels of a perfect map that the reference labels, all of which it must find right."""
    scores = report("evaluate", named("map.tif", codes().clip(1), **how), "--reference", reference, *options)
    assert scores["miou"] == 1
    return scores["pixels"]


def in_degrees(wkt):
    source, target = (osr.SpatialReference(osr.GetUserInputAsWKT(crs)) for crs in (CRS, "OGC:CRS84"))
    geometry = ogr.CreateGeometryFromWkt(wkt, source)
    geometry.TransformTo(target)
    return geometry


def training(image, labels, *options):
    return "train", "segment", "--image", image, "--labels", labels, "-o", "m", "--overwrite", *QUICK, 1, *options


@pytest.mark.parametrize("grid", ["-tr 4 4", "-tr 3 3", "-tr 0.7 0.7", "-t_srs EPSG:4326"])
def test_a_sparse_raster_on_another_grid_keeps_its_extent(grid):
    gdal.Warp("other.tif", write(Path("own.tif"), codes(), nodata=0), options=grid)
    back = gdal.Warp("", "other.tif", options=f"-of MEM -et 0 -t_srs {CRS} -tr 2 2 -te 500000 6650280 501280 6651400")
    scores = report("evaluate", write(Path("map.tif"), codes().clip(1)), "--reference", "other.tif")
    assert scores["pixels"] == (back.ReadAsArray() > 0).sum()


def test_every_label_of_a_huge_sparse_raster_is_used():
    side, spots = 26000, np.random.default_rng(0).integers(101, size=(40, 2)) * 256
    for name, bands in (("image.tif", 3), ("labels.tif", 1)):
        with gdal.GetDriverByName("GTiff").Create(
            name, side, side, bands, options=["TILED=YES", "SPARSE_OK=YES"]
        ) as file:
            for i, (x, y) in enumerate(spots.tolist()):
                file.WriteArray(np.full((bands, 2, 2), 1 + i % 2, "u1").squeeze(), x, y)
    log = fewmap(*training("image.tif", "labels.tif", "--unlabelled", 0, "--nodata", "none", "--method", "supervised"))
    assert "Labelled pixels: 1 80, 2 80\n" in log


@pytest.mark.parametrize("blank", [-1, -9999, 0, 255, np.finfo("f4").min])
def test_untagged_ground_that_was_not_sampled_is_no_class(place, blank):
    labels = write(Path("labels.tif"), np.where(codes(), codes(), np.float32(blank)))
    assert right(labels) == 600
    options = ("--unlabelled", blank) if blank >= 0 else ()
    if options:
        assert f"--unlabelled {blank} if it was not sampled, or --background {blank}" in refusal(
            *training(place.before, labels)
        )
        assert f"{blank} 357800" in fewmap(*training(place.before, labels, "--background", blank))
    assert "Labelled pixels: 1 200, 2 200, 3 200\n" in fewmap(*training(place.before, labels, *options))


@pytest.mark.parametrize(("bands", "again"), [(1, False), (3, False), (1, True)])
def test_a_jpeg_mask_has_two_classes(place, bands, again):
    gdal.Translate("mask.jpg", write(Path("mask.tif"), np.tile(255 * place.changed, (bands, 1, 1))))
    labels = write(Path("again.tif"), read("mask.jpg")) if again else "mask.jpg"
    scores = report("evaluate", place.change, "--reference", labels)
    assert len(scores["classes"]) == 2 and scores["miou"] > 0.999 and scores["pixels"] > 0.999 * place.changed.size


TABLES = {
    "geopandas.csv": ("class,geometry", "{name},POINT ({lon} {lat})"),
    "engine.csv": ("system:index,class,.geo", '0,{name},"{{""type"":""Point"",""coordinates"":[{lon},{lat}]}}"'),
    "arcgis.csv": ("POINT_X,POINT_Y,Classname", "{x},{y},{name}"),
    "degrees.csv": ("X,Y,class", "{lon},{lat},{name}"),
    "excel.csv": ("sep=;\nLatitude (deg);Longitude (deg);class", "{lat};{lon};{name}"),
    "titled.csv": ("Survey of May,,\n,,\nlat,lon,class", "{lat},{lon},{name}"),
    "both.txt": ("lat\tlon\teasting\tnorthing\tclass", "{lat}\t{lon}\t{x}\t{y}\t{name}"),
}


def table(path, header, row):
    lines = [header]
    for x, y, k in SQUARES:
        own, degrees = ogr.CreateGeometryFromWkt(point(x + 5, y + 5)), in_degrees(point(x + 5, y + 5))
        lines.append(row.format(x=own.GetX(), y=own.GetY(), lon=degrees.GetX(), lat=degrees.GetY(), name=NAMES[k]))
    Path(path).write_text("\n".join(lines) + "\n")
    return path


@pytest.mark.parametrize("name", TABLES)
def test_tables_of_points(name):
    assert right(table(name, *TABLES[name])) == 6


def test_a_spreadsheet():
    source = gdal.OpenEx(
        table("a.csv", "Latitude,Longitude,class", "{lat},{lon},{name}"), open_options=["AUTODETECT_TYPE=YES"]
    )
    gdal.VectorTranslate("a.xlsx", source).Close()
    assert right("a.xlsx") == 6


def test_a_table_that_cannot_be_read_is_quoted(place, cover_model):
    Path("a.csv").write_text("lat,lon,class\n59°59'N,15°0'E,water\n")
    assert "row 1 (59°59'N, 15°0'E, water)" in refusal(*training(place.before, "a.csv"))
    Path("b.csv").write_text("across,down,class\n1,2,water\n")
    assert '"across,down,class". Call them' in refusal(*training(place.before, "b.csv"))
    clicks = table("c.csv", "x,y,class", "{x},{y},")
    assert "No row of c.csv" in refusal("refine", place.before, "x.tif", "--model", cover_model, "--clicks", clicks)


def of_class(k):
    return [(box(x, y, SIDE, SIDE), "") for x, y, own in SQUARES if own == k]


def test_a_layer_or_a_file_for_each_class():
    Path("classes").mkdir()
    for k, name in enumerate(NAMES):
        write_features(Path("layers.gpkg"), of_class(k), field="id", layer=name)
        write_features(Path(f"classes/{name}.shp"), of_class(k), field="id")
    assert right("layers.gpkg") == right("classes") == right(shutil.make_archive("all", "zip", ".", "classes")) == 600


@pytest.mark.parametrize("in_folders", [True, False])
def test_google_earth(in_folders):
    def marks(k):
        title = "Untitled Polygon" if in_folders else f"{NAMES[k]} {{}}"
        shapes = [in_degrees(wkt).ExportToKML() for wkt, _ in of_class(k)]
        return "".join(
            f"<Placemark><name>{title.format(i)}</name>{shape}</Placemark>" for i, shape in enumerate(shapes)
        )

    body = "".join(f"<Folder><name>{NAMES[k]}</name>{marks(k)}</Folder>" if in_folders else marks(k) for k in range(3))
    Path("a.kml").write_text(f'<kml xmlns="http://www.opengis.net/kml/2.2"><Document>{body}</Document></kml>')
    assert right("a.kml") == 600


def test_labels_on_a_picture(place):
    rings = [[x, y, x + SIDE, y, x + SIDE, y + SIDE, x, y + SIDE] for x, y, _ in SQUARES]
    upturned = [(box(x, y, SIDE, SIDE, (0, 1, 0, 0, 0, -1)), NAMES[k]) for x, y, k in SQUARES]
    assert right(write_features(Path("qgis.shp"), upturned, crs="EPSG:4326"), transform=None) == 600
    shapes = [
        {"label": NAMES[k], "shape_type": "rectangle", "points": [[x, y], [x + SIDE, y + SIDE]]} for x, y, k in SQUARES
    ]
    write(Path("pictures/map.tif"), place.image, transform=None)
    Path("pictures/map.json").write_text(json.dumps({"shapes": shapes, "imagePath": "map.tif"}))
    coco = {
        "images": [{"id": 7, "file_name": "map.png"}, {"id": 8, "file_name": "other.png"}],
        "categories": [{"id": k, "name": name} for k, name in enumerate(NAMES)],
        "annotations": [
            {"id": i, "image_id": 7, "category_id": SQUARES[i][2], "segmentation": [ring]}
            for i, ring in enumerate(rings)
        ],
    }
    Path("coco.json").write_text(json.dumps(coco))
    assert right("pictures/map.json") == right("coco.json", transform=None) == 600
    write(Path("pictures/other.tif"), place.image, transform=None)
    named("masks/map.tif", codes(), nodata=0, transform=None)
    shutil.copy("coco.json", "masks")
    for labels in ("pictures", "coco.json", "masks"):
        assert "field 200, forest 200, water 200" in fewmap(*training("pictures", labels))
    coco["annotations"][0]["segmentation"] = {"counts": "abc"}
    Path("coco.json").write_text(json.dumps(coco))
    assert "Export polygons" in refusal(*training("pictures", "coco.json"))


def test_no_label_is_dropped_in_silence(place):
    features = [(box(5.6, 5.6, 0.3, 0.3), 1), (box(50, 50, 3, 3), 2), (box(9000, 5, 3, 3), 2)]
    log = fewmap(*training(place.before, write_features(Path("a.gpkg"), features)))
    assert "1 1, 2 9\n" in log and "1 polygons of a.gpkg are smaller" in log and "1 features of a.gpkg lie off" in log


def test_messages_name_the_true_cause(place):
    labels = write_features(Path("a.geojson"), [(box(x, y, SIDE, SIDE), NAMES[k]) for x, y, k in SQUARES])
    assert "imagery has no CRS" in refusal(*training(write(Path("bare.tif"), place.image, transform=None), labels))
    assert "has no data" in refusal(*training(write(Path("gaps.tif"), place.image * (codes() == 0), nodata=0), labels))
    assert "no pixels with data" in refusal(*training(write(Path("empty.tif"), 0 * place.image, nodata=0), labels))
    whole = labels.read_text()
    for length in (30, whole.index('{ "type": "Feature"'), len(whole) // 2, whole.rindex("}", 0, -4) + 1):
        labels.write_text(whole[:length])
        message = refusal(*training(place.before, labels))
        assert re.search("Cannot (open|read) a.geojson", message) and "CRS" not in message


def test_a_reference_in_another_order_goes_by_names_or_gets_a_hint():
    turned = np.where(codes(), codes() % 3 + 1, 0).astype("u1")
    assert right(named("named.tif", turned, ["water", "field", "forest"], nodata=0)) == 600
    result = run("evaluate", "map.tif", "--reference", write(Path("bare.tif"), turned, nodata=0))
    assert "numbered in another order" in result.stderr and "would be 100.0" in result.stderr


def test_resuming_refuses_renamed_classes(place):
    squares = [(box(x, y, SIDE, SIDE), NAMES[k]) for x, y, k in SQUARES]
    fewmap(*training(place.before, write_features(Path("a.gpkg"), squares)))
    Path("m").rename("m.checkpoint")
    renamed = write_features(Path("b.gpkg"), [(wkt, name.replace("water", "lake")) for wkt, name in squares])
    assert "the interrupted run had" in refusal(*training(place.before, renamed, "--resume"))
