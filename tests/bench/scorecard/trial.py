"""One run of one row: its settings, and its use of the installed command."""

import hashlib
import json
import re
import subprocess
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from bench.scorecard.marks import USUAL_COUNT

LENGTHS = ("--steps", "--time-limit")


class Refusal(Exception):
    """The command ended with a message and no result."""


@dataclass(frozen=True)
class Settings:
    data: Path
    folder: Path
    fewmap: Path
    #: The interpreter of the peers' environment.
    python: Path | None = None
    quick: bool = False
    #: The most places that a row scores.
    limit: int | None = None
    #: The draws of marks that replace the data's own, and the squares of each class in them.
    draws: int = 0
    marks: int = USUAL_COUNT
    train_arguments: tuple[str, ...] = ()
    time_scale: float = 1

    @property
    def form(self) -> str:
        """Names what is scored. Results of different forms cannot be compared, and are kept apart."""
        parts = ["quick" if self.quick else "full"]
        parts += [f"limit{self.limit}"] if self.limit else []
        parts += [f"marks{self.marks}"] if self.draws else []
        return "-".join(parts)

    @property
    def training(self) -> str:
        """Names how trainings depart from the rows' own options, as the end of a file's name."""
        words = [*self.train_arguments, *([f"time{self.time_scale:g}"] if self.time_scale != 1 else [])]
        return "".join("_" + re.sub(r"[^\w.]+", "-", word).strip("-") for word in words)

    @cached_property
    def build(self) -> str:
        """A digest of the command and its libraries, which tells whether kept results and models are its own."""
        command = self.fewmap.resolve()
        files = [command, *sorted(command.parents[1].glob("lib/libfewmap*"))]
        return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()[:16]


@dataclass(frozen=True)
class Model:
    """A training that rows may share. Paths in its arguments are relative to the data."""

    name: str
    arguments: tuple[str, ...]
    seconds: int


@dataclass
class Trial:
    settings: Settings
    #: An empty folder for maps.
    folder: Path
    seed: int
    draw: int | None = None
    #: The steps of each model, and the message for each place that was refused.
    steps: dict[str, int] = field(default_factory=dict)
    refused: dict[str, str] = field(default_factory=dict)
    #: The models that were refused, which are not tried again for each place.
    untrainable: dict[str, Refusal] = field(default_factory=dict)
    #: The time that went into models which an earlier row trained.
    borrowed_seconds: float = 0

    @property
    def data(self) -> Path:
        return self.settings.data

    def fewmap(self, *arguments: object) -> str:
        """Returns standard output. Status 1 is a refusal; any other failure is a crash, and stops the scorecard."""
        command = [str(word) for word in (self.settings.fewmap, *arguments)]
        result = subprocess.run(command, capture_output=True, text=True, cwd=self.data)
        if result.returncode == 1:
            raise Refusal(result.stderr[max(result.stderr.find("ERROR"), 0) :].strip())
        if result.returncode:
            raise RuntimeError(f"{' '.join(command)} ended with status {result.returncode}:\n{result.stderr}")
        return result.stdout

    def training_options(self, seconds: int | None = None) -> Sequence[object]:
        """A length among the extra arguments replaces the row's, as the command takes only one."""
        extra = self.settings.train_arguments
        if seconds and not any(word.startswith(LENGTHS) for word in extra):
            extra += ("--time-limit", f"{seconds * self.settings.time_scale:g}")
        return (*extra, "--seed", self.seed)

    def count_steps(self, name: str, model: Path) -> None:
        """The model may be an early checkpoint, while its curve goes on to the last step made."""
        history = json.loads(self.fewmap("info", model, "--format", "json"))["history"]
        self.steps[name] = max([history["steps"], *(point["step"] for point in history.get("curve", []))])

    def trained(self, model: Model) -> Path:
        """The model's file, which is trained unless this build has already done so with the same options."""
        stem = f"{model.name}.seed{self.seed}{self.settings.training}"
        file, note = (self.settings.folder / "models" / f"{stem}.{suffix}" for suffix in ("safetensors", "json"))
        if model.name in self.steps:
            return file
        if model.name in self.untrainable:
            raise self.untrainable[model.name]
        arguments = [str(word) for word in (*model.arguments, *self.training_options(model.seconds))]
        origin = [self.settings.build, *arguments]
        if file.exists() and note.exists() and (kept := json.loads(note.read_text()))["origin"] == origin:
            self.borrowed_seconds += kept["seconds"]
        else:
            file.parent.mkdir(parents=True, exist_ok=True)
            started = time.perf_counter()
            try:
                self.fewmap(*arguments, "--output", file, "--overwrite")
            except Refusal as refusal:
                self.untrainable[model.name] = refusal
                raise
            note.write_text(json.dumps({"origin": origin, "seconds": time.perf_counter() - started}))
        self.count_steps(model.name, file)
        return file
