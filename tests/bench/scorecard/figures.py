"""The figures of a row, from the maps in its trial's folder. The first is the row's score."""

from collections.abc import Callable

import numpy as np
from bench.scorecard import objects
from bench.scorecard.methods import SMALLEST_BUILDING, map_file
from bench.scorecard.rasters import map_of, scored_ground, truth_of
from bench.scorecard.scores import METRICS, confusion, iou, ratio
from bench.scorecard.sets import Place
from bench.scorecard.trial import Trial
from osgeo import gdal
from support.synthetic import Array

Figures = dict[str, float]
Scorer = Callable[[Trial, list[Place]], Figures]


def matrices(trial: Trial, places: list[Place]) -> dict[str, Array]:
    return {place.name: confusion(truth_of(place), map_of(place, map_file(trial, place))) for place in places}


def pooled(*metrics: str) -> Scorer:
    """Of all places' pixels together."""

    def score(trial: Trial, places: list[Place]) -> Figures:
        matrix = np.sum(list(matrices(trial, places).values()), axis=0)
        return {metric: METRICS[metric](matrix) for metric in metrics}

    return score


def averaged(metric: str) -> Scorer:
    """The mean of the places' scores, and then each of them."""

    def score(trial: Trial, places: list[Place]) -> Figures:
        each = {name: METRICS[metric](matrix) for name, matrix in matrices(trial, places).items()}
        return {f"mean {metric}": float(np.mean(list(each.values()))), **each}

    return score


def buildings(trial: Trial, places: list[Place]) -> Figures:
    """Pooled over the towns. True footprints are cut to the scored ground, as the mapped ones are."""
    matched, counted, corners, pixels = 0, 0, [], []
    for place in places:
        truth, polygons = truth_of(place), map_file(trial, place, "gpkg")
        pixels.append(confusion(truth, map_of(place, map_file(trial, place))))
        ground = scored_ground(place, truth)
        with gdal.Open(place.images[0]) as image:
            crs = image.GetProjection()
        cut = [outline.Intersection(ground) for outline in objects.outlines(place.truth, crs)]
        # The towns are near the equator, where Web Mercator's areas are true to about 1%.
        true = [part for part in cut if part.GetDimension() == 2 and part.GetArea() >= SMALLEST_BUILDING]
        mapped = objects.outlines(polygons, crs, "code = 1") if polygons.exists() else []
        matched += objects.matches(mapped, true)
        counted += len(mapped) + len(true)
        corners += [objects.corners(outline) for outline in mapped]
    return {
        "object F1": 100 * ratio(2 * matched, counted),
        "IoU": iou(np.sum(pixels, axis=0)),
        "corners": float(np.median(corners or [0])),
    }
