"""Score the installed command on the labelled sets, beside simple baselines. docs/accuracy.md describes the rows."""

import argparse
import shlex
import shutil
import subprocess
from dataclasses import replace
from fnmatch import fnmatchcase
from pathlib import Path

from bench.scorecard.cells import cost_cell, figure_cell
from bench.scorecard.marks import USUAL_COUNT
from bench.scorecard.results import Result, load, result_file
from bench.scorecard.rows import ROWS, Row
from bench.scorecard.running import run_row
from bench.scorecard.tables import filled_page
from bench.scorecard.trial import LENGTHS, Settings

ROOT = Path(__file__).parents[3]
PAGE = ROOT / "docs/accuracy.md"
#: Enough to show that a training learns. A count of steps, unlike a time, gives the same score on a busy machine.
QUICK_STEPS = 100


def command_line() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="python -m bench.scorecard", description=__doc__)
    add = parser.add_argument
    add("rows", nargs="*", help="names or patterns, such as 'marks/*'; by default all")
    add("--data", required=True, help="the folder of labelled sets")
    add("--folder", type=Path, required=True, help="results, maps and models are kept in its scorecard/")
    add("--fewmap", default="fewmap", help="the command; by default the one on the PATH")
    add("--commit", help="the commit it was built from; by default the one checked out")
    add("--python", type=Path, help="of the peers' environment; without it, baselines are not run")
    add("--quick", action="store_true", help=f"fewer rows and places, and trainings of {QUICK_STEPS} steps")
    add("--limit", type=int, metavar="N", help="score at most N places of each row")
    add("--seeds", type=int, nargs="+", default=[0], metavar="SEED", help="a run for each; by default 0")
    add("--draws", type=int, default=0, metavar="N", help="score N draws of marks on the training splits")
    add("--marks", type=int, metavar="N", help=f"squares of each class, by default {USUAL_COUNT}; 0 for all labels")
    add("--train-args", default="", metavar="WORDS", help="for every training, as in --train-args='--steps 400'")
    add("--time-scale", type=float, default=1, metavar="X", help="multiplies the rows' time limits")
    add("--again", action="store_true", help="run rows whose results are kept; models are still reused")
    add("--list", action="store_true", help="print the rows' kept results, and run nothing")
    add("--page", action="store_true", help="then write the kept results into docs/accuracy.md")
    return parser


def settings_from(parser: argparse.ArgumentParser, options: argparse.Namespace) -> Settings:
    if not options.data or not Path(options.data).is_dir():
        parser.error("--data, or FEWMAP_DATA for make, must name the folder of labelled sets")
    if not (fewmap := shutil.which(options.fewmap)):
        parser.error(f"there is no command {options.fewmap}")
    extra = tuple(shlex.split(options.train_args))
    if options.quick and not any(word.startswith(LENGTHS) for word in extra):
        extra += ("--steps", str(QUICK_STEPS))
    settings = Settings(
        data=Path(options.data).resolve(),
        folder=options.folder.resolve() / "scorecard",
        fewmap=Path(fewmap).absolute(),
        python=options.python and options.python.absolute(),
        quick=options.quick,
        limit=options.limit,
        draws=options.draws or int(options.marks is not None),
        marks=USUAL_COUNT if options.marks is None else options.marks,
        train_arguments=extra,
        time_scale=options.time_scale,
    )
    if options.page and settings.form != "full":
        parser.error("--page takes whole test sets: leave out --quick, --limit, --draws and --marks")
    return settings


def chosen_rows(parser: argparse.ArgumentParser, options: argparse.Namespace, settings: Settings) -> list[Row]:
    rows = [row for row in ROWS if (row.quick or not settings.quick) and (row.has_marks or not settings.draws)]
    rows = [row for row in rows if settings.python or options.list or not row.is_baseline]
    for pattern in options.rows:
        if not any(fnmatchcase(row.name, pattern) for row in rows):
            parser.error(f"{pattern} names no row of this form; --list shows them, and baselines need --python")
    return [row for row in rows if any(fnmatchcase(row.name, pattern) for pattern in options.rows or ["*"])]


def runs_of(settings: Settings, seeds: list[int]) -> list[tuple[int, int | None]]:
    return [(seed, draw) for seed in seeds for draw in range(settings.draws) or [None]]


def kept(settings: Settings, row: Row, seeds: list[int]) -> list[Result]:
    """The runs with these options for training, or else those with the row's own."""
    for variant in (settings, replace(settings, train_arguments=(), time_scale=1)):
        files = [result_file(variant, row, seed, draw) for seed, draw in runs_of(settings, seeds)]
        if runs := [run for run in map(load, files) if run]:
            return runs
    return []


def summary(row: Row, runs: list[Result]) -> str:
    if not runs:
        return row.name
    figures = ", ".join(f"{figure} {figure_cell(runs, figure)}" for figure in runs[0].figures)
    messages = dict.fromkeys(message.splitlines()[0] for run in runs for message in run.refused.values() if message)
    return "\n    ".join([f"{row.name:40}{figures}; {cost_cell(runs)}", *messages])


def checked_out() -> str:
    described = subprocess.run(["git", "describe", "--always", "--dirty"], cwd=ROOT, capture_output=True, text=True)
    return described.stdout.strip() or "unknown"


def main(arguments: list[str] | None = None) -> None:
    parser = command_line()
    options = parser.parse_intermixed_args(arguments)
    settings = settings_from(parser, options)
    commit = options.commit or checked_out()
    for row in chosen_rows(parser, options, settings):
        if options.list:
            runs = kept(settings, row, options.seeds)
        else:
            runs = [run_row(settings, row, *run, commit, options.again) for run in runs_of(settings, options.seeds)]
        print(summary(row, runs), flush=True)
    if options.page:
        results = {row.name: kept(settings, row, options.seeds) for row in ROWS}
        PAGE.write_text(filled_page(PAGE.read_text(), lambda name: results.get(name, [])))
