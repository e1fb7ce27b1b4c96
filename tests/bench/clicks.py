"""Measure what clicks gain, and how well suggestions find errors."""

import argparse
import tempfile
import time
from pathlib import Path
from typing import Any

import numpy as np
from osgeo import gdal, ogr
from support.command import fewmap, report
from support.files import read
from support.synthetic import Array

CLICKS = 10
METHODS = ("entropy", "mc-dropout", "confidnet", "odin")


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


def main(options: Any, folder: Path) -> None:
    seconds = dict.fromkeys(("retrain", *METHODS), 0.0)
    counts = {method: np.zeros((2, 2)) for method in METHODS}
    files = sorted(options.labels.glob(options.names))
    for file in files:
        truth = read(file)
        image, *later = (next(source.glob(f"{file.stem}.*")) for source in options.images)
        common = (image, "--model", options.model, "--overwrite", *(["--after", *later] if later else []))
        clicks, lines = folder / "clicks.csv", ["WKT,class"]
        for number in range(CLICKS + 1):
            clicks.write_text("\n".join(lines) + "\n")
            output = folder / ("clicks" if number else "plain") / file.name
            fewmap("refine", *common, "--clicks", clicks, "-o", output)
            if place := deepest((read(output) != truth) & (truth != 255)):
                lines.append(f"POINT({place[0] + 0.5} {place[1] + 0.5}),{truth[place[::-1]]}")
        errors = (read(folder / "plain" / file.name) != truth) & (truth != 255)
        for task in seconds:
            started = time.perf_counter()
            if task == "retrain":
                retrain = ["--retrain"] if len(lines) > 1 else []
                fewmap("refine", *common, "--clicks", clicks, *retrain, "-o", folder / "retrained" / file.name)
            else:
                fewmap("suggest", *common, "--method", task, "-o", folder / "patches.gpkg")
            seconds[task] += (time.perf_counter() - started) / len(files)
            if task in counts:
                ranked = patch_errors(folder / "patches.gpkg", errors, truth != 255)
                counts[task] += [np.sum(ranked[: round(len(ranked) / 10)], axis=0), np.sum(ranked, axis=0)]
    for name in ("plain", "clicks", "retrained"):
        scores = report("evaluate", folder / name, "--reference", options.labels)
        print(f"{name}: {100 * (scores['classes'][1]['iou'] if len(options.images) > 1 else scores['miou']):.1f}")
    print(f"refine --retrain: {seconds['retrain']:.2f} s an image")
    for method, (top, every) in counts.items():
        print(
            f"{method}: {top[0] / top[1] / (every[0] / every[1]):.2f} times the error, {seconds[method]:.2f} s an image"
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path)
    parser.add_argument("labels", type=Path)
    parser.add_argument("images", type=Path, nargs="+", help="folders of images without georeferencing")
    parser.add_argument("--names", default="*")
    with tempfile.TemporaryDirectory() as scratch:
        main(parser.parse_args(), Path(scratch))
