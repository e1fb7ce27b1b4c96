"""Fills the tables of the manual's page on accuracy from the results.

The page decides what its tables show. Between `<!-- scorecard -->` and `<!-- /scorecard -->`, a line's first cell
names a row in backquotes, perhaps followed by one of its places, and the headings below say what goes in a column.
Other columns are prose. A cell without a result stays as it is, so rows can be measured separately.
"""

import re
from collections.abc import Callable

from bench.scorecard import clicks
from bench.scorecard.cells import cost_cell, figure_cell, origin_cell
from bench.scorecard.results import Result

#: Headings that hold the score of a row, or that of a baseline beside it.
SCORES = {
    "Fewmap": "",
    "Forest": ":forest",
    "Probe, ResNet-18": ":resnet",
    "Probe, with DINOv2": ":dinov2",
    "IR-MAD": ":irmad",
    "Told the kind": ":kind",
    "U-Net": ":unet",
}
#: Headings that hold one of a row's figures.
FIGURES = {
    "IoU": "IoU",
    "Object F1": "object F1",
    "Corners": "corners",
    **{stage.capitalize(): stage for stage in clicks.STAGES},
    **{f"`{method}`": method for method in clicks.METHODS},
}
#: Headings that describe Fewmap's run.
RUNS = {"Cost": cost_cell, "Measured at": origin_cell}

#: The runs of the row with a name; none if it has not been run.
Lookup = Callable[[str], list[Result]]


def cell(heading: str, row: str, place: str | None, lookup: Lookup) -> str:
    runs = lookup(row + SCORES.get(heading, ""))
    if runs and heading in SCORES:
        return figure_cell(runs, place)
    if runs and heading in FIGURES:
        return figure_cell(runs, FIGURES[heading])
    return RUNS[heading](runs) if runs and heading in RUNS and not place else ""


def split(line: str) -> list[str]:
    return [text.strip() for text in line.strip()[1:-1].split("|")]


def filled_table(table: str, lookup: Lookup) -> str:
    header, rule, *body = table.strip().splitlines()
    lines = [header, rule]
    for cells in map(split, body):
        row, *places = re.findall("`([^`]+)`", cells[0])
        pairs = zip(split(header), cells, strict=True)
        texts = (cell(heading, row, places[0] if places else None, lookup) or old for heading, old in pairs)
        lines.append("| " + " | ".join(texts) + " |")
    return "\n".join(lines)


def filled_page(page: str, lookup: Lookup) -> str:
    between = re.compile(r"(?<=<!-- scorecard -->\n).*?(?=<!-- /scorecard -->)", re.DOTALL)
    return between.sub(lambda table: f"\n{filled_table(table[0], lookup)}\n\n", page)
