"""Plots Elo against CPU time, from tournaments between a run's checkpoints.

    funjin tournament --game chu --checkpoints runs/chu,sims=32 --out ladders/chu
    python3 benches/plot_elo.py ladders/* --out elo.svg

It needs matplotlib. Each curve has its tournament's anchor at 0.
"""

from __future__ import annotations

import argparse
import json
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt

MARKERS = "os^Dv"


def checkpoints(folder: Path) -> list[dict[str, Any]]:
    """The players of a tournament that came from a run, earliest first."""
    players = json.loads((folder / "standings.json").read_text(encoding="utf-8"))["players"]
    trained = [player for player in players if player.get("total_cpu_seconds")]
    return sorted(trained, key=lambda player: player["total_cpu_seconds"])


def plot_curve(axes: Any, players: list[dict[str, Any]], label: str, marker: str) -> None:
    minutes = [player["total_cpu_seconds"] / 60 for player in players]
    ratings = [player["elo"] for player in players]
    below = [player["elo"] - player["elo_low"] for player in players]
    above = [player["elo_high"] - player["elo"] for player in players]
    axes.errorbar(minutes, ratings, [below, above], label=label, marker=marker, capsize=3, elinewidth=0.8)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folders", nargs="+", type=Path, help="tournament folders; their names label the curves")
    parser.add_argument("--out", type=Path, required=True, help="an .svg, .png or .pdf file")
    arguments = parser.parse_args()

    plt.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "funjin"})
    figure, axes = plt.subplots(figsize=(7.5, 4.2), layout="constrained")
    for index, folder in enumerate(arguments.folders):
        try:
            players = checkpoints(folder)
        except (OSError, ValueError, KeyError) as error:
            parser.error(f"{folder} is not a tournament folder: {error}")
        if not players:
            parser.error(f"{folder} has no checkpoints; enter them with --checkpoints")
        plot_curve(axes, players, folder.name, MARKERS[index % len(MARKERS)])

    axes.set(xlabel="CPU-minutes of training", ylabel="Elo, each run's anchor being 0", xscale="log")
    axes.xaxis.set_major_formatter("{x:g}")
    axes.grid(alpha=0.3, which="both")
    axes.legend()
    figure.savefig(arguments.out, metadata={"Date": None} if arguments.out.suffix == ".svg" else None)


if __name__ == "__main__":
    main()
