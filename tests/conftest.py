import os
from pathlib import Path
from types import SimpleNamespace

import pytest
from support.command import QUICK, fewmap
from support.encoders import resnet18_stages, tiny_dinov2
from support.files import write, write_marks
from support.synthetic import developed, landscape


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if "data" in item.fixturenames:
            item.add_marker("real_data")


@pytest.fixture(autouse=True)
def _work_in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def data():
    if not os.environ.get("FEWMAP_DATA"):
        pytest.skip("FEWMAP_DATA is not set")
    return Path(os.environ["FEWMAP_DATA"])


@pytest.fixture(scope="session")
def place(tmp_path_factory):
    """Two dates of one synthetic place and its labels: as arrays, and as files in `folder`."""
    folder = tmp_path_factory.mktemp("place")
    image, classes = landscape(640, 560)
    later, changed = developed(image, 40, (12, 40))
    return SimpleNamespace(
        folder=folder,
        image=image,
        classes=classes,
        later=later,
        changed=changed,
        before=write(folder / "before.tif", image),
        after=write(folder / "after.tif", later),
        cover=write(folder / "cover.tif", classes),
        change=write(folder / "change.tif", changed),
    )


@pytest.fixture(scope="session")
def cover_model(place):
    model = place.folder / "cover.safetensors"
    fewmap("train", "segment", "--image", place.before, "--labels", place.cover, *QUICK, 100, "-o", model)
    return model


@pytest.fixture(scope="session")
def change_model(place):
    model = place.folder / "change.safetensors"
    dates = ("--before", place.before, "--after", place.after)
    fewmap("train", "change", *dates, "--labels", place.change, *QUICK, 80, "-o", model)
    return model


@pytest.fixture(scope="session")
def cover_map(place, cover_model):
    fewmap("segment", place.before, place.folder / "map.tif", "--model", cover_model)
    return place.folder / "map.tif"


@pytest.fixture(scope="session")
def encoders(place):
    """The options that give a probe both kinds of encoder without a download."""
    files = resnet18_stages(place.folder / "resnet.safetensors"), tiny_dinov2(place.folder / "dinov2.safetensors")
    return "--encoder", files[0], "--encoder", files[1]


@pytest.fixture(scope="session")
def cover_probe(place, encoders):
    """A probe from five marks of each class, and the map and log of the run that fitted it."""
    probe = SimpleNamespace(model=place.folder / "probe.safetensors", map=place.folder / "probe.tif")
    probe.marks = write_marks(place.folder / "marks.gpkg", place.classes, 5)
    probe.chances = place.folder / "probe_chances.tif"
    outputs = (probe.map, "--output-model", probe.model, "--probability", probe.chances)
    probe.log = fewmap("segment", place.before, *outputs, "--labels", probe.marks, *encoders)
    return probe
