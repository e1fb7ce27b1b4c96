from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from bench.scorecard import cli, objects, scores, tables
from bench.scorecard.marks import draw_marks, write_marks
from bench.scorecard.rasters import map_of, rasterised
from bench.scorecard.results import Result
from bench.scorecard.rows import ROWS
from bench.scorecard.sets import Place
from osgeo import ogr
from support.files import TRANSFORM, write
from support.synthetic import Array

RESULT = Result(
    {"mean IoU": 30.0, "lake": 60.0, "fire": 0.0}, 2, {"fire": "No."}, 12.0, {"lake": 400}, "", "x", "c", ""
)


def rectangle(x: int, width: int) -> ogr.Geometry:
    return ogr.CreateGeometryFromWkt(f"POLYGON(({x} 0,{x + width} 0,{x + width} 1,{x} 1,{x} 0))")


def stripes() -> Array:
    """Unchanged, changed and unlabelled ground, and a class too narrow for a square."""
    return np.tile(np.repeat(np.array([0, 1, 255, 2], np.uint8), [30, 12, 15, 2]), (40, 1))


def test_scores_match_a_worked_example() -> None:
    truth = np.repeat([1, 1, 0, 0, 255], [20, 5, 10, 15, 9])
    matrix = scores.confusion(truth, np.repeat([1, 0, 1, 0, 1], [20, 5, 10, 15, 9]))
    assert scores.iou(matrix) == pytest.approx(100 * 20 / 35)
    assert scores.f1(matrix) == pytest.approx(100 * 40 / 55)
    assert scores.miou(matrix) == pytest.approx(50 * (20 / 35 + 15 / 30))
    assert scores.kappa(matrix) == pytest.approx(0.4)


def test_a_class_that_only_the_map_has_is_an_error_but_no_term_of_miou() -> None:
    assert scores.miou(scores.confusion(np.array([1, 1, 2, 2]), np.array([1, 7, 2, 2]))) == 75


@pytest.mark.parametrize("metric", scores.METRICS)
def test_no_answer_scores_zero(metric: str) -> None:
    assert scores.METRICS[metric](scores.confusion(np.array([0, 0, 1]), np.full(3, 255))) == 0


def test_a_cropped_map_lands_on_its_ground(tmp_path: Path) -> None:
    image = write(tmp_path / "image.tif", np.zeros((4, 5), np.uint8))
    x, dx, _, y, _, dy = TRANSFORM
    cropped = write(
        tmp_path / "map.tif", np.array([[1, 9]], np.uint8), transform=(x + 2 * dx, dx, 0, y + dy, 0, dy), nodata=9
    )
    assert np.argwhere(map_of(Place("a", (image,), image, False), cropped) != 255).tolist() == [[1, 2]]


def test_objects_match_only_above_half() -> None:
    true = [rectangle(0, 10), rectangle(10, 10)]
    assert objects.matches([rectangle(0, 6), rectangle(11, 10), rectangle(40, 10)], true) == 2
    assert objects.matches([rectangle(0, 20)], true) == 0
    assert objects.matches([rectangle(0, 5), rectangle(5, 5)], true) == 0
    assert objects.matches([rectangle(0, 10)], [rectangle(0, 10), rectangle(1, 10)]) == 1


def test_corners_include_those_of_holes() -> None:
    assert objects.corners(ogr.CreateGeometryFromWkt("POLYGON((0 0,9 0,9 9,0 9,0 0),(1 1,2 1,2 2,1 1))")) == 7


@pytest.mark.parametrize(("change", "codes"), [(True, [0] * 10 + [1] * 5), (False, [0] * 5 + [1] * 5)])
def test_marks_are_pure_squares(tmp_path: Path, change: bool, codes: list[int]) -> None:
    truth = stripes()
    marks = draw_marks(truth, 9, 5, change, "a", 0)
    assert [code for _, _, code in marks] == codes
    expected = np.full_like(truth, 255)
    for x, y, code in marks:
        assert truth[y : y + 9, x : x + 9].tolist() == [[code] * 9] * 9
        expected[y : y + 9, x : x + 9] = code
    image = write(tmp_path / "image.tif", truth, transform=None)
    written = write_marks(tmp_path / "marks.csv", marks, 9)
    assert (rasterised(Place("a", (image,), image, change), written) == expected).all()


def test_draws_repeat_differ_and_nest() -> None:
    def drawn(count: int, name: str, draw: int) -> set[tuple[int, int, int]]:
        return set(draw_marks(stripes(), 3, count, True, name, draw))

    assert drawn(5, "a", 0) == drawn(5, "a", 0)
    assert drawn(5, "a", 1) != drawn(5, "a", 0) != drawn(5, "b", 0)
    assert drawn(2, "a", 0) < drawn(5, "a", 0)


def test_tables_show_refusals_and_keep_what_was_not_run() -> None:
    def page(*lines: str) -> str:
        table = "\n".join(["| Row | Fewmap | Forest | Cost |", "|---|---|---|---|", *lines])
        return f"Prose\n\n<!-- scorecard -->\n\n{table}\n\n<!-- /scorecard -->\n"

    results = {"a": [RESULT], "b": [replace(RESULT, figures={"IoU": score}, refused={}) for score in (1, 3)]}
    before = page("| `a` | 1 | 2 | 3 |", "| `a`, `fire` | 1 | 2 |  |", "| `b` |  |  |  |")
    assert tables.filled_page(before, lambda name: results.get(name, [])) == page(
        "| `a` | 30.0 (1 of 2 refused) | 2 | 12 s, 400 steps |",
        "| `a`, `fire` | refused | 2 |  |",
        "| `b` | 2.0 ± 1.0 |  | 12 s, 400 steps, 2 runs |",
    )


def test_the_manual_shows_every_row_and_no_other() -> None:
    asked: set[str] = set()

    def lookup(name: str) -> list[Result]:
        asked.add(name)
        return []

    page = cli.PAGE.read_text()
    assert tables.filled_page(page, lookup) == page
    names = {row.name for row in ROWS}
    assert names <= asked
    assert {name.split(":")[0] for name in asked} <= names


def test_a_result_is_kept_until_the_command_changes(tmp_path: Path, capsys: pytest.CaptureFixture[str]) -> None:
    for name in ("2000TM", "labels.tif"):
        write(tmp_path / "taizhou" / name, stripes())
    command, calls = tmp_path / "fewmap", tmp_path / "calls"
    arguments = ["taizhou/none", f"--data={tmp_path}", f"--folder={tmp_path}", f"--fewmap={command}"]
    for message in ("First", "First", "Second"):
        command.write_text(f"#!/bin/sh\necho {message} >> calls\necho 'ERROR 1: {message}' >&2\nexit 1\n")
        command.chmod(0o755)
        cli.main(arguments)
        printed = capsys.readouterr().out
        assert "kappa refused" in printed
        assert message in printed
    assert calls.read_text().split() == ["First", "Second"]
