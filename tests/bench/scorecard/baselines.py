"""The baselines of `bench/peers`, as methods. They run in the peers' environment."""

import json
import os
import subprocess
from collections.abc import Callable
from pathlib import Path

import numpy as np
from bench.scorecard.methods import Method, map_file
from bench.scorecard.rasters import rasterised
from bench.scorecard.sets import DATES, Place
from bench.scorecard.trial import Trial

#: The label-free baseline for each kind of pair.
FOR_KIND = {"optical": "difference", "radar": "log_ratio", "mixed": "residuals"}


def run_peer(trial: Trial, module: str, *arguments: object, text: str = "") -> None:
    # These variables point at this environment's GDAL, whose plugins the peers' GDAL cannot load.
    environment = {name: value for name, value in os.environ.items() if not name.startswith(("GDAL_", "PROJ_"))}
    assert trial.settings.python
    environment["PROJ_DATA"] = str(trial.settings.python.parents[1] / "share/proj")
    environment["PYTHONPATH"] = str(Path(__file__).parents[2])
    command = [str(word) for word in (trial.settings.python, "-m", f"bench.peers.{module}", *arguments)]
    subprocess.run(command, input=text, text=True, env=environment, cwd=trial.data, check=True)


def baseline(name_for: Callable[[Place], str], coarse: bool = False) -> Method:
    def run(trial: Trial, places: list[Place]) -> None:
        jobs = []
        for place in places:
            labels = map_file(trial, place, "npy")
            if place.labels:
                np.save(labels, rasterised(place, place.labels))
            jobs.append(
                {
                    "method": name_for(place),
                    "images": place.images,
                    "labels": place.labels and labels,
                    "change": place.change,
                    "coarse": coarse,
                    "seed": trial.seed,
                    "output": map_file(trial, place),
                }
            )
        run_peer(trial, "baseline", text=json.dumps(jobs, default=str))

    return run


def named(name: str, coarse: bool = False) -> Method:
    return baseline(lambda _: name, coarse)


def told_the_kind(kind: str | None) -> Method:
    """Without a kind, each place's is the first word of its name."""
    return baseline(lambda place: FOR_KIND[kind or place.name.split("_")[0]])


def unet(folder: str, labels: str, seconds: int) -> Method:
    def run(trial: Trial, _: list[Place]) -> None:
        train, test = ([f"{folder}/{split}/{date}" for date in DATES] for split in ("train", "test"))
        inputs = ("--train", *train, f"{folder}/train/{labels}", "--test", *test)
        run_peer(trial, "unet", *inputs, "--output", trial.folder, "--seconds", seconds, "--seed", trial.seed)

    return run
