import subprocess
import sys
from pathlib import Path

from support.files import read

ROOT = Path(__file__).parents[2]


def test_another_project_finds_and_uses_the_core(place):
    subprocess.run(
        ["cmake", "-S", ROOT / "docs/example", "-B", "build", "-G", "Ninja", f"-DCMAKE_PREFIX_PATH={sys.prefix}"],
        check=True,
    )
    subprocess.run(["cmake", "--build", "build"], check=True)
    subprocess.run(["build/example", place.before, place.after, "map.tif"], check=True)
    assert (read("map.tif") == place.changed).mean() > 0.97


def test_the_command_reference_is_current():
    generated = subprocess.check_output([sys.executable, ROOT / "docs/make_reference.py"], text=True)
    assert (ROOT / "docs/reference.md").read_text() == generated, "run make docs"
