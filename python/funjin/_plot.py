"""Figures of runs and tournaments."""

from __future__ import annotations

import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

from ._adapters import require
from ._run import Metrics, read_metrics

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

Source: TypeAlias = str | os.PathLike[str] | Mapping[str, Any]

_CURVES = {
    "elo": "Elo on the run's own scale",
    "value_loss": "value loss",
    "policy_loss": "policy loss",
    "game_length": "plies a game",
}
_MARKERS = "os^Dv"
_PANEL_INCHES = (5.2, 3.4)


class _Series(NamedTuple):
    label: str
    rows: list[Metrics]
    """A run's generations, or a tournament's players."""
    is_run: bool


def plot(*sources: Source, labels: list[str] | None = None, out: str | os.PathLike[str] | None = None) -> Figure:
    """Draw runs' curves and tournaments' Elo, with their intervals, and return the matplotlib figure.

    Args:
        *sources: `Run`s, run folders, tournament folders, or results of `tournament`. A tournament between
            `checkpoints` is drawn against their CPU time.
        labels: One for each source; by default its folder's name.
        out: A file to save it in, such as "elo.svg".
    """
    if not sources:
        raise ValueError("give at least one run or tournament to draw")
    if labels is not None and len(labels) != len(sources):
        raise ValueError(f"got {len(labels)} labels for {len(sources)} runs and tournaments")
    series = [_read(source) for source in sources]
    if labels is not None:
        series = [each._replace(label=label) for each, label in zip(series, labels, strict=True)]

    require("matplotlib", "plot")
    import matplotlib.pyplot as plt

    # Names are text, whatever dollar signs they hold.
    with plt.rc_context({"text.parse_math": False, "svg.fonttype": "none"}):
        figure = _draw(series)
        if out is not None:
            figure.savefig(os.fspath(out))
    return figure


def _read(source: Source) -> _Series:
    if isinstance(source, Mapping):
        return _Series("tournament", source["players"], is_run=False)
    folder = Path(source).absolute()
    standings = folder / "standings.json"
    if standings.is_file():
        return _Series(folder.name, json.loads(standings.read_text(encoding="utf-8"))["players"], is_run=False)
    metrics = read_metrics(folder)
    if not metrics:
        raise ValueError(f"{folder} is neither a run that has had a generation nor a tournament's folder")
    return _Series(folder.name, metrics, is_run=True)


def _draw(series: list[_Series]) -> Figure:
    import matplotlib.pyplot as plt

    runs = [each for each in series if each.is_run]
    ladders = [each for each in series if not each.is_run and _having("total_cpu_seconds", each.rows)]
    tables = [each for each in series if not each.is_run and each not in ladders]
    curves = [key for key in _CURVES if any(_having(key, run.rows) for run in runs)]

    count = len(curves) + bool(ladders) + len(tables)
    columns = min(count, 2)
    rows = -(-count // columns)
    width, height = _PANEL_INCHES
    figure = plt.figure(figsize=(width * columns, height * rows), layout="constrained")
    panels = (figure.add_subplot(rows, columns, number) for number in range(1, count + 1))

    for key in curves:
        _draw_curves(next(panels), runs, key)
    if ladders:
        _draw_ladders(next(panels), ladders)
    for table in tables:
        _draw_table(next(panels), table)
    for axes in figure.axes:
        axes.grid(alpha=0.3)
    return figure


def _having(key: str, rows: list[Metrics]) -> list[Metrics]:
    return [row for row in rows if row.get(key) is not None]


def _minutes(rows: list[Metrics]) -> list[float]:
    return [row["total_cpu_seconds"] / 60 for row in rows]


def _ratings(rows: list[Metrics]) -> tuple[list[float], list[list[float]]]:
    """Each Elo, and how far its interval reaches below and above."""
    below = [max(row["elo"] - row["elo_low"], 0) for row in rows]
    above = [max(row["elo_high"] - row["elo"], 0) for row in rows]
    return [row["elo"] for row in rows], [below, above]


def _draw_curves(axes: Axes, runs: list[_Series], key: str) -> None:
    lines: list[Any] = []
    for run in runs:
        rows = _having(key, run.rows)
        if key == "elo":
            lines.append(axes.errorbar(_minutes(rows), *_ratings(rows), marker="o", capsize=3, elinewidth=0.8))
        else:
            lines += axes.plot(_minutes(rows), [row[key] for row in rows], marker="." if len(rows) < 30 else "")
    axes.set(xlabel="CPU-minutes", ylabel=_CURVES[key])
    axes.legend(lines, [run.label for run in runs])


def _draw_ladders(axes: Axes, ladders: list[_Series]) -> None:
    lines = []
    for index, ladder in enumerate(ladders):
        rows = sorted(_having("total_cpu_seconds", ladder.rows), key=lambda row: row["total_cpu_seconds"])
        marker = _MARKERS[index % len(_MARKERS)]
        lines.append(axes.errorbar(_minutes(rows), *_ratings(rows), marker=marker, capsize=3, elinewidth=0.8))
    axes.set(xlabel="CPU-minutes", ylabel="Elo over each tournament's anchor")
    axes.legend(lines, [ladder.label for ladder in ladders])


def _draw_table(axes: Axes, table: _Series) -> None:
    rows = sorted(table.rows, key=lambda row: row["elo"])
    ratings, reach = _ratings(rows)
    axes.errorbar(ratings, range(len(rows)), xerr=reach, fmt="o", capsize=3, elinewidth=0.8)
    axes.set_yticks(range(len(rows)), [row["name"] for row in rows])
    axes.set(xlabel=f"Elo over {rows[0]['anchor']}", title=table.label, ylim=(-0.5, len(rows) - 0.5))
