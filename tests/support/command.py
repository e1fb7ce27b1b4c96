"""The installed `fewmap`, run as a user would."""

import json
import re
import shutil
import subprocess
from pathlib import Path
from typing import Any

FEWMAP = shutil.which("fewmap") or "fewmap"
#: Options for a short, repeatable training that needs no download.
QUICK = ("--encoder", "none", "--steps")


def run(*arguments: object, **options: Any) -> "subprocess.CompletedProcess[str]":
    return subprocess.run([FEWMAP, *map(str, arguments)], capture_output=True, text=True, **options)


def fewmap(*arguments: object, **options: Any) -> str:
    """Runs a command that must succeed, and returns its log."""
    result = run(*arguments, **options)
    assert result.returncode == 0, result.stderr
    return result.stderr


def refusal(*arguments: object, **options: Any) -> str:
    """Runs a command that must fail with one message, and returns that."""
    result = run(*arguments, **options)
    assert result.returncode == 1, result.stderr
    assert len(re.findall("^ERROR", result.stderr, re.MULTILINE)) == 1, result.stderr
    return result.stderr[result.stderr.index("ERROR") :]


def report(*arguments: object) -> Any:
    """The JSON output of `evaluate` or `info`."""
    result = run(*arguments, "--format", "json")
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout)


def logged_shift(log: str) -> tuple[float, float]:
    found = re.search(r"Shift of \((\S+), (\S+)\)", log)
    assert found, log
    return float(found[1]), float(found[2])


def peak_mib(*command: str | Path | int) -> float:
    """Runs a program that must succeed, and returns its peak resident memory."""
    # A child inherits the peak of its parent, so the parent must be small.
    script = "import resource as r, subprocess as s, sys; s.check_call(sys.argv[1:]); print(r.getrusage(-1).ru_maxrss)"
    output = subprocess.check_output(["python", "-S", "-c", script, *map(str, command)])
    return int(output.split()[-1]) / 1024
