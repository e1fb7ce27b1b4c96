import base64
import shutil
from html.parser import HTMLParser
from pathlib import Path

import numpy as np
import pytest
from support.command import QUICK, fewmap, refusal, report, run
from support.files import box, point, read, write, write_features


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.text, self.pictures = [], [], {}
        self.feed(Path(path).read_text())

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        if source := dict(attributes).get("src"):
            Path("picture.png").write_bytes(
                base64.b64decode(source.removeprefix("data:image/png;base64,"), validate=True)
            )
            self.pictures[dict(attributes)["alt"].split(":")[0]] = read("picture.png")

    def handle_data(self, data):
        self.text.append(data)


def test_the_report_holds_pictures_scores_and_areas(place):
    for date in (place.before, place.after):
        shutil.copy(date, ".")
    fewmap("change", "before.tif", "after.tif", "map.tif")
    scores = report("evaluate", "map.tif", "--reference", place.change, "--report", "r.html")
    page = Page("r.html")
    assert list(page.pictures) == ["Before", "After", "Map", "Errors"]
    assert np.array_equal(page.pictures["Errors"][1] < 100, read("map.tif") != place.changed)
    assert {str(scores["confusion"][0][1]), f"{scores['classes'][1]['area']:.2f}"} <= set(page.text)
    assert not {"script", "link", "a"} & set(page.tags)
    assert "exists" in refusal("evaluate", "map.tif", "--reference", place.change, "--report", "r.html")
    assert "also an input" in refusal(
        "evaluate", "map.tif", "--reference", place.change, "--report", "map.tif", "--overwrite"
    )


def test_class_names_stay_text_in_every_output(place):
    names = ["<script>alert(1)</script>", "=1+1"]
    labels = write_features(Path("l.gpkg"), [(box(0, 0, 640, 280), names[0]), (box(0, 280, 640, 280), names[1])])
    outputs = ("--report", "training.html", "--polygons", "p.csv")
    fewmap("segment", place.before, "map.tif", "--labels", labels, *QUICK, 25, *outputs)
    fewmap("evaluate", "map.tif", "--reference", labels, "--report", "r.html", "--image", place.before)
    for page in (Page("training.html"), Page("r.html")):
        assert set(names) <= set(page.text) and "script" not in page.tags
        assert list(page.pictures) == ["Image", "Map", "Errors"]
    assert Page("training.html").tags.count("polyline") == 2
    assert ",'=1+1," in Path("p.csv").read_text()


def test_a_stratified_sample_gives_adjusted_areas():
    """The worked example of Olofsson et al. (2014), at a hundredth of its area."""
    sizes = [2000, 1500, 32000, 64500]
    counts = [[66, 0, 5, 4], [0, 55, 8, 12], [1, 0, 153, 11], [2, 1, 9, 313]]
    grid = (500000, 30 * 0.9996, 0, 0, 0, -30 * 0.9996)
    write(Path("map.tif"), np.repeat(np.arange(4), sizes).reshape(200, 500).astype("u1"), transform=grid)
    points = [
        (point(*divmod(sum(sizes[:stratum]) + i, 500)[::-1], grid), truth)
        for stratum in range(4)
        for i, truth in enumerate(np.repeat(np.arange(4), counts[stratum]).tolist())
    ]
    classes = report("evaluate", "map.tif", "--reference", write_features(Path("s.geojson"), points))["classes"]
    assert [item["adjusted_area"] for item in classes] == pytest.approx([211.58, 116.86, 2857.70, 5813.86], abs=0.05)
    assert [item["margin"] for item in classes] == pytest.approx([61.58, 37.56, 155.10, 162.82], abs=0.05)
    assert (
        "at least two points"
        in run("evaluate", "map.tif", "--reference", write_features(Path("few.geojson"), points[:80])).stdout
    )
