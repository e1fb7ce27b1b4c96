"""Results, kept as one JSON file for each run of a row."""

import json
import os
import re
from dataclasses import asdict, dataclass
from pathlib import Path

from bench.scorecard.rows import Row
from bench.scorecard.trial import Settings

#: The extensions that set a training's speed and precision, by their flags in Linux.
EXTENSIONS = {"avx2": "AVX2", "avx512f": "AVX-512", "avx_vnni": "VNNI", "avx512_vnni": "VNNI", "avx512_bf16": "bf16"}


@dataclass
class Result:
    figures: dict[str, float]
    places: int
    #: The command's message for each place that it refused.
    refused: dict[str, str]
    #: Training, mapping and scoring. A shared model counts in every row that uses it.
    seconds: float
    #: For each model.
    steps: dict[str, int]
    #: How its trainings departed from the row's own options.
    options: str
    cpu: str
    commit: str
    #: `Settings.build`, or empty for a baseline.
    build: str


def cpu() -> str:
    text = Path("/proc/cpuinfo").read_text()
    name = re.findall(r"model name\s*: (.*)", text)[0]
    extensions = dict.fromkeys(shown for flag, shown in EXTENSIONS.items() if flag in text.split())
    return ", ".join([f"{len(os.sched_getaffinity(0))} cores of {name}", *extensions])


def result_file(settings: Settings, row: Row, seed: int, draw: int | None) -> Path:
    run = f"seed{seed}" + ("" if draw is None else f".draw{draw}") + (settings.training if row.trains else "")
    return settings.folder / settings.form / row.name.replace("/", ".").replace(":", ".") / f"{run}.json"


def load(file: Path) -> Result | None:
    return Result(**json.loads(file.read_text())) if file.exists() else None


def save(file: Path, result: Result) -> None:
    partial = file.with_suffix(".partial")
    partial.write_text(json.dumps(asdict(result), indent=1) + "\n")
    partial.replace(file)
