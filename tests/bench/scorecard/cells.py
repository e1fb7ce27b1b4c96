"""The runs of a row, as text."""

from statistics import mean

from bench.scorecard.results import Result


def figure_cell(runs: list[Result], figure: str | None = None) -> str:
    """The mean of a figure, by default the score, and half its range over several runs."""
    first = runs[0]
    score = next(iter(first.figures))
    figure = figure or score
    if figure not in first.figures:
        return ""
    refused = {name for run in runs for name in run.refused}
    if all(figure in run.refused or len(run.refused) == run.places for run in runs):
        return "refused"
    digits = 0 if figure == "corners" else 2 if "kappa" in score else 1
    values = [run.figures[figure] for run in runs]
    text = f"{mean(values):.{digits}f}"
    if len(runs) > 1:
        text += f" ± {(max(values) - min(values)) / 2:.{digits}f}"
    return text + (f" ({len(refused)} of {first.places} refused)" if refused and figure == score else "")


def cost_cell(runs: list[Result]) -> str:
    """The seconds of a run, and the steps of one of its models."""
    steps = [count for run in runs for count in run.steps.values() if count]
    parts = [f"{mean(run.seconds for run in runs):,.0f} s"]
    parts += [f"{mean(steps):,.0f} steps"] if steps else []
    parts += [f"`{runs[0].options}`"] if runs[0].options else []
    return ", ".join(parts + ([f"{len(runs)} runs"] if len(runs) > 1 else []))


def origin_cell(runs: list[Result]) -> str:
    return "; ".join(dict.fromkeys(f"{run.commit}, {run.cpu}" for run in runs))
