"""What clicks gain, and how well suggestions find errors. The images must have no georeferencing."""

from pathlib import Path

import numpy as np
from bench.scorecard.figures import Figures, Scorer
from bench.scorecard.methods import map_file
from bench.scorecard.scores import METRICS, NO_DATA, confusion, ratio
from bench.scorecard.sets import Place
from bench.scorecard.trial import Model, Refusal, Trial
from osgeo import gdal, ogr
from support.files import read
from support.synthetic import Array

#: About half a minute's work on an image.
CLICKS = 10
STAGES = ("no clicks", "ten clicks", "retrained")
METHODS = ("entropy", "odin", "confidnet", "mc-dropout")


def deepest(errors: Array) -> tuple[int, int] | None:
    """The column and row furthest inside the errors, where the image's edge counts as right."""
    depth = gdal.GetDriverByName("MEM").Create("", errors.shape[1] + 2, errors.shape[0] + 2, 2, gdal.GDT_Float32)
    depth.GetRasterBand(1).WriteArray(np.pad(errors, 1).astype(np.float32))
    gdal.ComputeProximity(depth.GetRasterBand(1), depth.GetRasterBand(2), ["VALUES=0"])
    row, column = np.unravel_index(depth.GetRasterBand(2).ReadAsArray()[1:-1, 1:-1].argmax(), errors.shape)
    return (int(column), int(row)) if errors.any() else None


def patch_errors(patches: Path, errors: Array, labelled: Array) -> list[tuple[int, int]]:
    """The wrong and the labelled pixels of each patch, in the order of their ranks."""
    with ogr.Open(patches) as dataset:
        boxes = [map(round, feature.geometry().GetEnvelope()) for feature in dataset.GetLayer()]
    return [(errors[y0:y1, x0:x1].sum(), labelled[y0:y1, x0:x1].sum()) for x0, x1, y0, y1 in boxes]


def inputs(trial: Trial, place: Place, model: Model) -> list[object]:
    later = ["--after", place.images[1]] if place.change else []
    return [place.images[0], *later, "--model", trial.trained(model), "--overwrite"]


def clicked(trial: Trial, place: Place, model: Model) -> list[Array]:
    """The confusion matrix of each stage. Each click goes to the deepest point of the remaining error."""
    truth, mapped = read(place.truth), read(map_file(trial, place))
    clicks, output = map_file(trial, place, "csv"), map_file(trial, place, "refined.tif")
    refine = ("refine", *inputs(trial, place, model), "--clicks", clicks, "--output", output)
    plain, lines = confusion(truth, mapped), ["WKT,class"]
    while len(lines) <= CLICKS and (point := deepest((mapped != truth) & (truth != NO_DATA))):
        lines.append(f"POINT({point[0] + 0.5} {point[1] + 0.5}),{truth[point[::-1]]}")
        clicks.write_text("\n".join(lines) + "\n")
        trial.fewmap(*refine)
        mapped = read(output)
    if not clicks.exists():
        return [plain] * len(STAGES)
    trial.fewmap(*refine, "--retrain", "--seed", trial.seed)
    return [plain, confusion(truth, mapped), confusion(truth, read(output))]


def unless_refused(scorer: Scorer, figures: tuple[str, ...]) -> Scorer:
    """These figures compare runs with each other, so one refusal voids them all."""

    def score(trial: Trial, places: list[Place]) -> Figures:
        try:
            if not trial.refused:
                return scorer(trial, places)
        except Refusal as refusal:
            trial.refused = {place.name: str(refusal) for place in places}
        return dict.fromkeys(figures, 0.0)

    return score


def gains(model: Model, metric: str) -> Scorer:
    def score(trial: Trial, places: list[Place]) -> Figures:
        pooled = np.sum([clicked(trial, place, model) for place in places], axis=0)
        return dict(zip(STAGES, map(METRICS[metric], pooled), strict=True))

    return unless_refused(score, STAGES)


def suggestions(model: Model) -> Scorer:
    """For each method, the rate of error in the top tenth of its patches, over that in all of them."""

    def score(trial: Trial, places: list[Place]) -> Figures:
        counts = {method: np.zeros((2, 2)) for method in METHODS}
        for place in places:
            truth, patches = read(place.truth), map_file(trial, place, "gpkg")
            errors = (read(map_file(trial, place)) != truth) & (truth != NO_DATA)
            for method in METHODS:
                trial.fewmap("suggest", *inputs(trial, place, model), "--method", method, "--output", patches)
                ranked = patch_errors(patches, errors, truth != NO_DATA)
                counts[method] += [np.sum(ranked[: round(len(ranked) / 10)], axis=0), np.sum(ranked, axis=0)]
        return {method: ratio(ratio(*top), ratio(*every)) for method, (top, every) in counts.items()}

    return unless_refused(score, METHODS)
