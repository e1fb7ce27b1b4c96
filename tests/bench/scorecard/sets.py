"""Where each labelled set keeps its images and its truth."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from bench.scorecard.marks import ALL_LABELS, draw_marks, write_marks
from bench.scorecard.trial import Trial
from support.files import read

TOWNS = ("kampala", "nairobi", "zanzibar")
DATES = ("before", "after")


@dataclass(frozen=True)
class Place:
    name: str
    images: tuple[Path, ...]
    #: A raster on the first image's grid, or polygons.
    truth: Path
    #: Whether the images are two dates to compare.
    change: bool
    #: What a method may learn from, in sets where each place has its own.
    labels: Path | None = None
    #: The ground to score, in sets whose truth is bare footprints.
    area: Path | None = None


Places = Callable[[Trial], list[Place]]


def folders(truth: str, *images: str, names: str = "*", first: int | None = None) -> Places:
    """Files that pair up by name. Two folders of images are dates."""

    def places(trial: Trial) -> list[Place]:
        files = sorted((trial.data / truth).glob(f"{names}.tif"))[:first]
        if not files:
            raise FileNotFoundError(f"{trial.data / truth} holds no labels.")
        return [
            Place(
                file.stem,
                tuple(next((trial.data / folder).glob(f"{file.stem}.*")) for folder in images),
                file,
                change=len(images) == len(DATES),
            )
            for file in files
        ]

    return places


def pairs(folder: str, prefix: str = "", names: str = "*", first: int | None = None) -> Places:
    return folders(f"{folder}/labels", *(f"{folder}/{prefix}{date}" for date in DATES), names=names, first=first)


def marked(name: str, test: Places, training: Places, side: int) -> Places:
    """The test places that have marks, or in a draw, the training places with new ones."""

    def places(trial: Trial) -> list[Place]:
        if trial.draw is None:
            files = {file.stem: file for file in (trial.data / "marks" / name).glob("*.csv")}
            return [replace(place, labels=files[place.name]) for place in test(trial) if place.name in files]
        if trial.settings.marks == ALL_LABELS:
            return [replace(place, labels=place.truth) for place in training(trial)]
        drawn = []
        for place in training(trial):
            marks = draw_marks(read(place.truth), side, trial.settings.marks, place.change, place.name, trial.draw)
            drawn.append(replace(place, labels=write_marks(trial.folder / f"{place.name}.csv", marks, side)))
        return drawn

    return places


def hong_kong(dates: int) -> Places:
    def places(trial: Trial) -> list[Place]:
        folder = trial.data / "hong_kong"
        images = tuple(sorted((folder / "image").glob("*.tif"))[:dates])
        return [Place("hong_kong", images, folder / "test.gpkg", change=False, labels=folder / "train.gpkg")]

    return places


def taizhou(trial: Trial) -> list[Place]:
    folder = trial.data / "taizhou"
    return [Place("taizhou", (folder / "2000TM", folder / "2003TM"), folder / "labels.tif", change=True)]


def towns(*names: str) -> Places:
    def places(trial: Trial) -> list[Place]:
        folder = trial.data / "buildings"
        return [
            Place(
                name,
                (folder / f"{name}.tif",),
                folder / f"{name}.geojson",
                change=False,
                area=folder / f"{name}_test_area.geojson",
            )
            for name in names
        ]

    return places


LEVIR = pairs("levir/test")
OSCD = pairs("oscd/test")
EVENTS = pairs("events")
DUBAI = folders("dubai/test/labels", "dubai/test/image")
DUBAI_OTHER_SENSOR = folders("dubai/test/labels", "dubai_other_sensor/test/image")

# Draws use six training images that are like the six marked ones: one from each of Dubai's first six tiles, and
# LEVIR-CD tiles of which 3 to 11% changed. The events have no training split, so only their marks are new.
DUBAI_MARKS = marked("dubai", DUBAI, folders("dubai/train/labels", "dubai/train/image", names="tile[1-6]_4"), side=9)
LEVIR_MARKS = marked("levir", LEVIR, pairs("levir/train", names="tile0[1-3][37]"), side=9)
EVENT_MARKS = marked("events", EVENTS, EVENTS, side=3)
