import json
import os
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from support.command import fewmap, run
from support.files import box, point, read, read_features, write, write_features

MODEL = (".safetensors", Path.read_bytes)
FILES = {
    "train": MODEL,
    "adapt": MODEL,
    "export": (".onnx", Path.read_bytes),
    "suggest": (".gpkg", lambda path: [patch["score"] for patch in read_features(path)]),
}


@pytest.fixture(scope="module")
def qgis_process(tmp_path_factory):
    settings = {"QT_QPA_PLATFORM": "offscreen", "QGIS_CUSTOM_CONFIG_PATH": str(tmp_path_factory.mktemp("profile"))}

    def call(*arguments, **options):
        return subprocess.run(
            ["qgis_process", *arguments], env=os.environ | settings, capture_output=True, text=True, **options
        )

    assert call("plugins", "enable", "fewmap").returncode == 0
    return call


def results(qgis_process, algorithm, inputs):
    result = qgis_process("run", algorithm, "-", input=json.dumps({"inputs": inputs}, default=str))
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout)["results"]


def test_every_algorithm_gives_what_the_shell_gives(qgis_process, place, cover_model, change_model):
    before = Path(shutil.copy(place.before, "Thüringen 测试 a,b $(c).tif")).resolve()
    clicks = write_features(Path("clicks.gpkg").resolve(), [(point(9, 9), 2)])
    for date in (place.before, place.after):
        write(place.folder / "dates" / date.name, read(date))
    quick = {"encoder": "none", "steps": 2}
    cases = {
        "change": {
            "before": before,
            "after": place.after,
            "model": change_model,
            "bbox": "500100,6650500,500700,6651100",
        },
        "segment": {"image": before, "labels": place.cover, "method": "lsst", "seed": 3, **quick},
        "train_change": {"before": before, "after": place.after, "labels": place.change, **quick},
        "train_segment": {"image": before, "labels": place.cover, **quick},
        "reflectance": {"product": before, "gain": "0.0001", "bands": "red,nir"},
        "composite": {"input": place.folder / "dates"},
        "align": {"input": place.after, "reference": before},
        "normalize": {"input": place.after, "reference": before, "method": "histogram"},
        "evaluate": {"map": place.change, "reference": place.change, "format": "json"},
        "info": {"model": cover_model},
        "export": {"model": cover_model},
        "adapt": {"source": before, "labels": place.cover, "target": place.after, **quick},
        "translate": {"image": before, "model": Path("adapt.safetensors").resolve()},
        "refine": {"image": before, "model": cover_model, "clicks": clicks},
        "suggest": {"image": before, "model": cover_model, "count": 5},
        "transitions": {"map1": place.cover, "map2": place.change},
    }
    listed = json.loads(qgis_process("--json", "list").stdout)["providers"]["fewmap"]["algorithms"]
    assert set(listed) == {f"fewmap:{name}" for name in cases}
    for name, options in cases.items():
        command = [*name.split("_"), *(f"--{key}={value}" for key, value in options.items())]
        inputs = {key.upper(): value for key, value in options.items()}
        if "bbox" in options:
            inputs["BBOX"] = "500100,500700,6650500,6651100 [EPSG:32633]"
        if name in ("evaluate", "info"):
            assert results(qgis_process, f"fewmap:{name}", inputs)["OUTPUT_STRING"] == run(*command).stdout
            continue
        ending, content = FILES.get(name.split("_")[0], (".tif", read))
        fewmap(*command, "--output", name + ending)
        output = results(qgis_process, f"fewmap:{name}", inputs | {"OUTPUT": Path(f"qgis_{name}{ending}").resolve()})[
            "OUTPUT"
        ]
        np.testing.assert_array_equal(content(Path(output)), content(Path(name + ending)), name)


def test_the_example_model_feeds_a_trained_model_to_the_next_step(qgis_process, place):
    labels = write_features(Path("labels.gpkg").resolve(), [(box(0, 0, 9, 9), 4), (box(50, 50, 9, 9), 7)])
    other = write(Path("other.tif").resolve(), place.later[:, :100, :120])
    example = Path(__file__).parents[2] / "qgis_plugin/train_and_map.model3"
    inputs = {"IMAGE": place.before, "LABELS": labels, "SECONDS": 2, "ENCODER": "none", "OTHER": other}
    results(qgis_process, str(example), inputs | {"landcover_map": Path("map.tif").resolve()})
    assert read("map.tif").shape == (100, 120) and set(np.unique(read("map.tif"))) <= {4, 7}
