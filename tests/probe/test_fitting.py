import re
from pathlib import Path

import numpy as np
import pytest
from support.command import fewmap, refusal, report, run
from support.files import box, pure_squares, read, write, write_features, write_marks


def iou(path, truth):
    mapped = read(path) == 1
    return (mapped & (truth == 1)).sum() / (mapped | (truth == 1)).sum()


def test_few_marks_choose_a_probe_and_get_no_score(place, cover_probe):
    assert (read(cover_probe.map) == place.classes).mean() > 0.93
    history = report("info", cover_probe.model)["history"]
    assert (history["method"], history["validation"]) == ("probe", {})
    assert history["labels"] == [{"patches": 5, "pixels": 180}] * 4
    assert "too few to validate" in cover_probe.log and "IoU" not in cover_probe.log
    assert re.search(r"More labels of \d would help most", cover_probe.log)


def test_log_report_and_info_give_one_cross_validated_figure(place, encoders):
    # A third of class 3's marks lie on class 2, which no fit can get right when they are held out.
    wrong = [(box(x + 1, y + 1, 6, 6), 3) for x, y in pure_squares(place.classes, 2, 8)[3::60][:5]]
    labels = (
        "--labels",
        write_marks(Path("a.gpkg"), place.classes, 10),
        "--labels",
        write_features(Path("b.shp"), wrong),
    )
    log = fewmap("train", "segment", "--image", place.before, *labels, *encoders, "-o", "m", "--report", "r.html")
    figure = re.search(r"Validation (mIoU \d+\.\d),", log)[1]
    assert figure in run("info", "m").stdout and figure in Path("r.html").read_text()
    assert 50 < float(figure.split()[1]) < 95
    assert re.search("More labels of [23] would", log)
    assert sum(report("info", "m")["history"]["confusion"]) == 45 * 36


@pytest.mark.parametrize("count", [5, 40])
def test_change_is_learnt_from_marks(place, encoders, count):
    marks = write_marks(Path("marks.gpkg"), place.changed, count)
    fewmap("change", place.before, place.after, "map.tif", "--labels", marks, *encoders)
    assert iou("map.tif", place.changed) > 0.75


def test_label_free_change_is_kept_until_a_mark_contradicts_it(place, encoders):
    later = place.later.copy()
    later[:, 300:340, 300:340] = later[:, 100:140, 500:540] = 50
    dates = place.before, write(Path("later.tif"), later)
    marks = ("--labels", write_marks(Path("marks.gpkg"), place.changed[:280, :480], 5))
    assert "what it finds is kept" in fewmap("change", *dates, "all.tif", *marks, *encoders)
    assert read("all.tif")[100:140, 500:540].mean() > 0.9
    unwanted = write_features(Path("no.gpkg"), [(box(x, 310, 6, 6), 0) for x in (305, 325)])
    assert "is kept" not in fewmap("change", *dates, "some.tif", *marks, "--labels", unwanted, *encoders)
    assert read("some.tif")[100:140, 500:540].mean() < 0.1


def test_dates_in_unlike_units_are_learnt_and_mapped_again(place, encoders):
    dates = [
        write(Path(f"{i}.tif"), pixels, transform=None) for i, pixels in enumerate((place.image, place.later / 1e4))
    ]
    labels = write(Path("labels.tif"), place.changed, transform=None)
    fewmap("change", *dates, "map.tif", "--labels", labels, *encoders, "--output-model", "m")
    assert iou("map.tif", place.changed) > 0.85
    assert "was trained on" in refusal("change", *dates[::-1], "x.tif", "--model", "m")


def test_dense_labels_of_a_rare_class_fit_a_probe_with_its_share(place, encoders):
    log = fewmap("change", place.before, place.after, "map.tif", "--labels", place.change, *encoders)
    assert iou("map.tif", place.changed) > 0.85
    assert float(re.search(r"Validation IoU (\S+),", log)[1]) == pytest.approx(
        100 * iou("map.tif", place.changed), abs=8
    )


def test_a_few_huge_polygons_fit_a_probe_and_as_many_dense_labels_train_a_network(place, encoders):
    halves = write_features(Path("halves.gpkg"), [(box(0, 0, 640, 278), "a"), (box(0, 282, 640, 278), "b")])
    command = ("train", "segment", "--image", place.before, "-o", "m", *encoders[2:], "--labels")
    assert "starts from a ResNet-18" in refusal(*command, place.cover)
    fewmap(*command, halves)
    assert report("info", "m")["history"]["method"] == "probe"


def test_a_probe_without_encoders_needs_no_file(place, cover_probe):
    fewmap("segment", place.before, "map.tif", "--labels", cover_probe.marks, "--method", "probe", "--encoder", "none")
    assert (read("map.tif") == place.classes).mean() > 0.93


def test_the_fit_is_repeatable(place, encoders, cover_probe):
    fewmap("train", "segment", "--image", place.before, "--labels", cover_probe.marks, *encoders, "-o", "m")
    assert Path("m").read_bytes() == cover_probe.model.read_bytes()


def test_a_spent_time_limit_still_learns_every_class(place, encoders, cover_probe):
    log = fewmap("segment", place.before, "map.tif", "--labels", cover_probe.marks, *encoders, "--time-limit", 0.001)
    assert "The time limit allowed for" in log
    assert set(np.unique(read("map.tif"))) == {0, 1, 2, 3}


def test_a_tiny_image_with_two_points_is_mapped(encoders):
    image = write(Path("tiny.tif"), np.array([[1, 1, 1, 9, 9, 9]] * 3, "u1"), transform=None)
    Path("marks.csv").write_text("x,y,class\n0.5,1.5,1\n5.5,1.5,2\n")
    fewmap("segment", image, "map.tif", "--labels", "marks.csv", *encoders)
    assert read("map.tif").tolist() == [[1, 1, 1, 2, 2, 2]] * 3


def test_missing_marks_are_named(place, encoders):
    def message(command, name, features):
        return refusal(*command, "map.tif", "--labels", write_features(Path(name), features), *encoders)

    inside, outside = box(5, 5, 9, 9), box(9000, 5, 9, 9)
    assert "Add marks of forest" in message(
        ("segment", place.before), "a.gpkg", [(inside, "water"), (outside, "forest")]
    )
    assert "mark two classes within" in message(("segment", place.before), "b.gpkg", [(outside, 1), (outside, 2)])
    assert "Add a few marks of unchanged" in message(
        ("change", place.before, place.after), "c.gpkg", [(inside, "changed")]
    )


def test_encoders_and_methods_that_do_not_go_together_are_refused(place, encoders, cover_probe):
    command = ("segment", place.before, "map.tif", "--labels", cover_probe.marks)
    assert "starts from a ResNet-18" in refusal(*command, *encoders[2:], "--method", "supervised")
    assert "at most" in refusal(*command, *encoders, *encoders[2:])
    assert "takes no --network" in refusal(*command, "--method", "probe", "--network", "fine")
    assert "is a probe" in refusal(*command, "--from-model", cover_probe.model, "--method", "lsst")


def test_the_default_encoders_learn_real_change_from_marks(data):
    name = "radar_san_francisco"
    dates = [data / f"events/{date}/{name}.tif" for date in ("before", "after")]
    assert "probe" in fewmap("change", *dates, "map.tif", "--labels", data / f"marks/events/{name}.csv")
    assert iou("map.tif", read(data / f"events/labels/{name}.tif")) > 0.6
