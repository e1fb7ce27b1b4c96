"""Map scenes with simple baselines. Standard input is a JSON list of jobs, as `scorecard/baselines.py` writes it."""

import json
import sys
from collections.abc import Callable

import numpy as np
from bench.peers import label_free
from bench.peers.forest import forest
from bench.peers.scene import UNLABELLED, Array, Scene
from osgeo import gdal


def method(name: str) -> Callable[[Scene], Array]:
    if name in ("resnet", "dinov2"):
        # PyTorch takes longer to load than the other baselines take to run.
        from bench.peers.probe import probe

        return probe(with_dinov2=name == "dinov2")
    methods = (forest, label_free.difference, label_free.log_ratio, label_free.residuals, label_free.irmad)
    return {function.__name__: function for function in methods}[name]


def main() -> None:
    gdal.UseExceptions()
    for job in json.load(sys.stdin):
        dates = [np.array(gdal.Open(path).ReadAsArray(), ndmin=3) for path in job["images"]]
        height, width = dates[0].shape[1:]
        labels = np.load(job["labels"]) if job["labels"] else np.full((height, width), UNLABELLED, np.uint8)
        classes = method(job["method"])(Scene(dates, labels, job["change"], job["coarse"], job["seed"]))
        with gdal.GetDriverByName("GTiff").Create(job["output"], width, height) as output:
            output.WriteArray(classes.astype(np.uint8))


if __name__ == "__main__":
    main()
