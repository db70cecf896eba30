"""Speed against an earlier release's binary, for `compare.py --release`.

Both play the agents of 0.1.0, with the search of 0.1.0, and so make the same moves.
"""

import resource
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

from reporting import last_json, spread

AGENTS = Path(__file__).resolve().parent.parent / "tests" / "fixtures" / "pins-0.1"
QUIET = ["--threads", "1", "--json"]
SIMULATIONS = 200
# In tenths of Chu's.
VALUE_SCALES = {"chu": 10, "dai": 8, "tenjiku": 8, "daidai": 7, "tai": 5}
# Plies of self-play for each second asked for, times the squares of the board.
PLY_SQUARES_PER_SECOND = 100_000

Measure = Callable[[Path], float]


def steps(game: str, seconds: float, binary: Path) -> float:
    report = last_json(binary, "bench", "env", "--game", game, "--seconds", seconds, *QUIET)
    return float(report["steps_per_cpu_second"])


def first_search(game: str) -> str:
    """The keys that give a player the search of 0.1.0."""
    tenths = VALUE_SCALES[game]
    off = "mate_nodes=0,history=0,exploration_growth=0,volatility=0,value_weight=0"
    scaled = f"exploration={tenths / 40},first_play_reduction={tenths / 200},value_cutoff={tenths / 2000}"
    return f"{off},temperature=1,greed=40,focus=0.9,{scaled}"


def has_solver(binary: Path) -> bool:
    return subprocess.run([binary, "solve", "--help"], capture_output=True, check=False).returncode == 0


def children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def selfplay_plies(game: str, seconds: float, scratch: Path, binary: Path) -> float:
    """As in a match, and with starting up counted."""
    player = f"{AGENTS / game}.safetensors,sims={SIMULATIONS}"
    if has_solver(binary):
        player += f",{first_search(game)}"
    spec = last_json(binary, "export", "spec", "--game", game, "--json")
    plies = 1 + int(seconds * PLY_SQUARES_PER_SECOND / (spec["files"] * spec["ranks"]))
    games = scratch / "games.jsonl"
    games.unlink(missing_ok=True)
    options = ["--games", 1 + plies // 300, "--max-plies", min(plies, 300), "--opening-plies", 0, "--out", games]

    before = children_seconds()
    report = last_json(binary, "selfplay", "--game", game, "--player", player, *options, *QUIET)
    return float(report["plies"] / (children_seconds() - before))


def training_plies(begun: Path, binary: Path) -> float:
    """One more generation of a run that the earlier release began, with the learner and the saving."""
    run = begun.with_name("resumed")
    shutil.rmtree(run, ignore_errors=True)
    shutil.copytree(begun, run)
    metrics = last_json(binary, "train", run / "config.toml", "--generations", 3, *QUIET)["metrics"]
    return float(metrics["plies"] / metrics["timings"]["cpu_seconds"])


def measures(release: Path, games: list[str], seconds: float, scratch: Path) -> dict[str, Measure]:
    found: dict[str, Measure] = {}
    for game in games:
        found[f"{game} steps"] = partial(steps, game, seconds)
    for game in games:
        if (AGENTS / f"{game}.safetensors").exists():
            found[f"{game} self-play plies"] = partial(selfplay_plies, game, seconds, scratch)
    if "chu" in games:
        begun = scratch / "begun"
        options = ["--init", AGENTS / "chu.safetensors", "--set", "evaluation.every=0", "--generations", 2]
        last_json(release, "train", "chu", "--out", begun, *options, "--json")
        found["chu training plies"] = partial(training_plies, begun)
    return found


def compare(release: Path, current: Path, games: list[str], rounds: int, seconds: float) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        found = measures(release, games, seconds, Path(scratch))
        print(f"{'per CPU-second':28}{'the release':<34}{'now':<34}ratio: median (range)")
        for name, measure in found.items():
            print(f"measuring {name}", file=sys.stderr)
            speeds: dict[Path, list[float]] = {release: [], current: []}
            for number in range(rounds):
                # Each goes first in turn.
                for binary in [release, current] if number % 2 else [current, release]:
                    speeds[binary].append(measure(binary))
            ratios = [now / then for then, now in zip(speeds[release], speeds[current], strict=True)]
            then, now = (spread(speeds[binary], ",.0f") for binary in (release, current))
            print(f"{name:28}{then:<34}{now:<34}{spread(ratios, '.2f')}")
