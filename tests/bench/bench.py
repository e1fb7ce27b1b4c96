"""Time whole commands beside their peers, from disk to disk, and print the table of docs/performance.md."""

import argparse
import shutil
import subprocess
import time
from pathlib import Path

import numpy as np
from osgeo import gdal
from support.command import FEWMAP, QUICK, fewmap, peak_mib
from support.files import read, write

PEERS = Path(__file__).parent / "peers"
Command = list[str | Path | int]


def mosaic(path: Path, sources: list[Path], side: int, bands: int) -> Path:
    """A tiled, compressed square made of real images."""
    if not path.exists():
        images = [read(source) for source in sources]
        step = min(min(image.shape[1:]) for image in images)
        count = -(-side // step)
        cells = [images[i % len(images)][:bands, :step, :step] for i in range(count * count)]
        pixels = np.block([cells[row * count : (row + 1) * count] for row in range(count)])[:, :side, :side]
        write(path, pixels, options=["TILED=YES", "COMPRESS=DEFLATE", "ZLEVEL=1", "NUM_THREADS=ALL_CPUS"])
    return path


def pair(folder: Path, data: Path, side: int, bands: int) -> list[Path]:
    return [
        mosaic(folder / f"{date}{side}.tif", sorted((data / date).iterdir()), side, bands)
        for date in ("before", "after")
    ]


def measure(command: Command, runs: int) -> tuple[float, float]:
    """The seconds and peak MiB of the fastest run."""
    results = []
    for _ in range(runs):
        started = time.perf_counter()
        memory = peak_mib(*command)
        results.append((time.perf_counter() - started, memory))
    return min(results)


def row(task: str, runs: int, own: Command, peer: tuple[str, Command] | None = None) -> None:
    seconds, memory = measure([FEWMAP, *own, "-q", "--overwrite"], runs)
    text = f"| {task} | {seconds:.2f} s | {memory:.0f} MiB |"
    if peer:
        other, _ = measure(peer[1], runs)
        text += f" {peer[0]} | {other:.1f} s | {other / seconds:.1f} |"
    print(text if peer else text + " | | |", flush=True)


def networks(data: Path, folder: Path, python: Path, runs: int) -> None:
    model, output = folder / "model.safetensors", folder / "out.tif"
    small, medium, large = (pair(folder, data / "levir/test", side, 3) for side in (4096, 6144, 12288))
    if not model.exists():
        dates = ("--before", data / "levir/train/before", "--after", data / "levir/train/after")
        fewmap("train", "change", *dates, "--labels", data / "levir/train/labels", *QUICK, 100, "-o", model)
    change: Command = ["change", *medium, output, "--model", model]
    torch: Command = [python, PEERS / "tiled_torch.py", *medium, folder / "peer.tif", model]
    row("Model, 6144² RGB pair", runs, change, ("PyTorch", torch))
    assert (read(output) == read(folder / "peer.tif")).mean() > 0.98, "the peer's map differs"
    row("The same in fp32", runs, [*change, "--precision", "fp32"])
    row("The same, with co-registration and normalisation", runs, [*change, "--align", "on", "--normalize", "irmad"])
    row("Model, 4096² RGB pair", runs, ["change", *small, output, "--model", model])
    row("Model, 12,288² RGB pair", 1, ["change", *large, output, "--model", model])


def label_free(data: Path, folder: Path, _python: Path, runs: int) -> None:
    before, after = pair(folder, data / "oscd/train", 10980, 4)
    otb: Command = ["otbcli_MultivariateAlterationDetector", "-in1", before, "-in2", after, "-out", folder / "peer.tif"]
    # OTB is the system's, and must not load this environment's GDAL plugins.
    peer = ("OTB", ["env", "-i", "PATH=/usr/bin", *otb]) if shutil.which(str(otb[0])) else None
    row("Label-free, 10,980² four-band pair", runs, ["change", before, after, folder / "out.tif"], peer)


def alignment(data: Path, folder: Path, python: Path, runs: int) -> None:
    reference, moved = data / "sentinel2_landsat8/sentinel2.tif", folder / "moved.tif"
    with gdal.Translate(moved, data / "sentinel2_landsat8/landsat8.tif") as dataset:
        x, dx, _, y, _, dy = dataset.GetGeoTransform()
        dataset.SetGeoTransform((x + 7.3 * dx, dx, 0, y - 11.6 * dy, 0, dy))
    proj = f"PROJ_DATA={python.parents[1] / 'share/proj'}"
    arosics: Command = ["env", "-i", proj, python, PEERS / "arosics_shift.py", moved, folder / "peer.tif", reference]
    row(
        "`align` Landsat to Sentinel-2",
        runs,
        ["align", moved, folder / "out.tif", "--reference", reference],
        ("AROSICS", arosics),
    )


def main() -> None:
    parts = {part.__name__: part for part in (networks, label_free, alignment)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--folder", type=Path, required=True, help="for inputs, which are kept between runs")
    parser.add_argument("--python", type=Path, required=True, help="of the peers' environment")
    parser.add_argument("--runs", type=int, default=2)
    parser.add_argument("--only", choices=parts)
    arguments = parser.parse_args()
    arguments.folder.mkdir(parents=True, exist_ok=True)
    started = time.perf_counter()
    for _ in range(20):
        subprocess.run([FEWMAP, "--help"], check=True, stdout=subprocess.DEVNULL)
    print("| Task | Fewmap | Peak memory | Peer | Peer's time | Ratio |\n|---|---|---|---|---|---|")
    print(f"| `fewmap --help` | {(time.perf_counter() - started) / 20:.2f} s | | | | |")
    for name in [arguments.only] if arguments.only else parts:
        parts[name](arguments.data, arguments.folder, arguments.python, arguments.runs)


if __name__ == "__main__":
    main()
