"""How well an agent's stated chances match its results, in games against itself.

    funjin selfplay --game chu --player pretrained,sims=100 --games 1000 --out games.jsonl
    python3 benches/calibration.py games.jsonl

A game that reached the ply cap scores a half, as in a tournament.
"""

import argparse
import json
from collections.abc import Iterator
from pathlib import Path
from statistics import fmean

BINS = 10
BLACK_SCORES = {"b": 1.0, "w": 0.0, "draw": 0.5, "truncated": 0.5}


def stated_and_real(path: Path) -> Iterator[tuple[float, float]]:
    """For each searched position, its mover's expected score and its real one."""
    with path.open(encoding="utf-8") as lines:
        for game in map(json.loads, lines):
            score = BLACK_SCORES[game["ending"]["result"]]
            if game["start"].split()[1] == "w":
                score = 1 - score
            for target in game["targets"]:
                if target:
                    yield target.get("chance", (1 + target["value"]["score"]) / 2), score
                score = 1 - score


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("games", type=Path)
    bins: list[list[tuple[float, float]]] = [[] for _ in range(BINS)]
    for stated, real in stated_and_real(parser.parse_args().games):
        bins[min(int(stated * BINS), BINS - 1)].append((stated, real))

    print("stated   real  positions")
    error = 0.0
    for pairs in filter(None, bins):
        stated, real = map(fmean, zip(*pairs, strict=True))
        error += len(pairs) * abs(stated - real)
        print(f"{stated:6.3f} {real:6.3f} {len(pairs):10,}")
    print(f"weighted mean error: {error / sum(map(len, bins)):.3f}")


if __name__ == "__main__":
    main()
