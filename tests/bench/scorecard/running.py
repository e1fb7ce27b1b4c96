"""Runs a row, unless its result is already kept."""

import shutil
import time

from bench.scorecard.results import Result, cpu, load, result_file, save
from bench.scorecard.rows import Row
from bench.scorecard.sets import Place
from bench.scorecard.trial import Settings, Trial


def spread(places: list[Place], limit: int | None) -> list[Place]:
    """Evenly over the names, whose neighbours are alike."""
    count = min(limit or len(places), len(places))
    return [places[(2 * number + 1) * len(places) // (2 * count)] for number in range(count)]


def departures(settings: Settings) -> str:
    scale = [f"--time-scale {settings.time_scale:g}"] if settings.time_scale != 1 else []
    return " ".join([*settings.train_arguments, *scale])


def run_row(settings: Settings, row: Row, seed: int, draw: int | None, commit: str, again: bool) -> Result:
    """The maps stay beside the result, in a folder of its name."""
    file, build = result_file(settings, row, seed, draw), "" if row.is_baseline else settings.build
    if not again and (kept := load(file)) and kept.build == build:
        return kept
    trial = Trial(settings, file.with_suffix(""), seed, draw)
    shutil.rmtree(trial.folder, ignore_errors=True)
    trial.folder.mkdir(parents=True)
    places = spread(row.places(trial), settings.limit or (row.quick if settings.quick else None))
    started = time.perf_counter()
    row.method(trial, places)
    figures = row.scorer(trial, places)
    seconds = round(time.perf_counter() - started + trial.borrowed_seconds, 1)
    options = departures(settings) if row.trains else ""
    result = Result(figures, len(places), trial.refused, seconds, trial.steps, options, cpu(), commit, build)
    save(file, result)
    return result
