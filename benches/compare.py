"""Compare funjin's speed with its peers', on one thread, per CPU-second.

    python3 benches/compare.py [--rounds 5] [--seconds 2] [--games chu tai] [--pgx]

It builds funjin, installs the peers into a virtual environment under target/, and runs them and funjin in turn,
round after round, so that a busy machine slows both alike. Self-play is compared with HaChu, if that is installed.
The Python rows need the package in .venv, which scripts/test makes.
"""

from __future__ import annotations

import argparse
import json
import os
import random
import shutil
import statistics
import subprocess
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
TARGET = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target"))
FUNJIN = TARGET / "release" / "funjin"
PEERS_PYTHON = TARGET / "peers" / "bin" / "python"
OWN_PYTHON = ROOT / ".venv" / "bin" / "python"
RIVALS = ("cshogi", "openspiel-shogi")
HACHU = "hachu nodes"
HACHU_DEPTH = 5
NOTE = """
The peers play 9x9 shogi, a far smaller game, from a Python loop. pgx is built for accelerators, which this does not
use. Each ratio is taken within a round, against the faster of cshogi and OpenSpiel for steps and against HaChu's
alpha-beta nodes in Chu for simulations."""

Measure = Callable[[], float]


def last_json(*command: object) -> Any:
    output = subprocess.run([str(word) for word in command], check=True, stdout=subprocess.PIPE, text=True).stdout
    return json.loads(output.splitlines()[-1])


def figure(key: str, *command: object) -> float:
    return float(last_json(*command)[key])


def set_up(with_pgx: bool) -> None:
    subprocess.run(["cargo", "build", "--release"], cwd=ROOT, check=True)
    if not PEERS_PYTHON.exists():
        subprocess.run([sys.executable, "-m", "venv", str(TARGET / "peers")], check=True)
    packages = ["numpy", "cshogi", "open-spiel", *(["pgx"] if with_pgx else [])]
    subprocess.run(
        [str(PEERS_PYTHON), "-m", "pip", "install", "-q", "--disable-pip-version-check", *packages], check=True
    )


def hachu_nodes(program: str, seconds: float) -> float:
    """HaChu's nodes per CPU-second, searching on from the start of Chu until the time is spent."""
    with subprocess.Popen([program], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, bufsize=1) as engine:
        assert engine.stdin and engine.stdout
        engine.stdin.write(f"xboard\nprotover 2\nmemory 16\nnew\nvariant chu\nforce\nsd {HACHU_DEPTH}\nst 60\npost\n")
        nodes, centiseconds = 0, 0
        while centiseconds < 100 * seconds:
            engine.stdin.write("time 6000\ngo\n")
            thought = ["0"] * 4
            for line in engine.stdout:
                if line.startswith("move") and not line.rstrip().endswith(","):
                    break
                if line[:1].isdigit():
                    thought = line.split()
            centiseconds += max(1, int(thought[2]))
            nodes += int(thought[3])
        engine.stdin.write("quit\n")
        engine.stdin.close()
        usage = os.wait4(engine.pid, 0)[2]
    return nodes / (usage.ru_utime + usage.ru_stime)


def measures(games: list[str], seconds: float, with_pgx: bool) -> dict[str, Measure]:
    steps = partial(figure, "steps_per_cpu_second")
    found: dict[str, Measure] = {
        peer: partial(steps, PEERS_PYTHON, ROOT / "benches" / "peer_speed.py", peer, seconds)
        for peer in [*RIVALS, *(["pgx-shogi"] if with_pgx else [])]
    }
    options = ["--seconds", seconds, "--threads", 1, "--json"]
    for game in games:
        found[f"{game} steps"] = partial(steps, FUNJIN, "bench", "env", "--game", game, *options)
    for game in games if OWN_PYTHON.exists() else []:
        found[f"{game} steps, Python"] = partial(steps, OWN_PYTHON, ROOT / "benches" / "python_speed.py", game, seconds)
    if hachu := shutil.which("hachu", path=os.environ.get("PATH", "") + os.pathsep + "/usr/games"):
        found[HACHU] = partial(hachu_nodes, hachu, seconds)
    else:
        print("HaChu is not installed (Debian package `hachu`), so simulations get no ratio.", file=sys.stderr)
    for game in games:
        command = [FUNJIN, "bench", "selfplay", "--game", game, "--width", 64, *options]
        found[f"{game} simulations"] = partial(figure, "simulations_per_cpu_second", *command)
    return found


def ratios(name: str, rounds: list[dict[str, float]]) -> list[float]:
    if " steps" in name:
        return [one[name] / max(one[rival] for rival in RIVALS) for one in rounds]
    return [one[name] / one[HACHU] for one in rounds if name.endswith("simulations") and HACHU in one]


def spread(values: list[float], style: str) -> str:
    return f"{statistics.median(values):{style}} ({min(values):{style}} to {max(values):{style}})" if values else ""


def main() -> None:
    parser = argparse.ArgumentParser(description="Compare funjin's speed with its peers'.")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--seconds", type=float, default=2.0, help="for each measurement")
    parser.add_argument("--games", nargs="+", help="default: every rule set")
    parser.add_argument("--pgx", action="store_true", help="also install and time pgx, which brings JAX")
    args = parser.parse_args()
    if args.rounds < 1 or not 0 < args.seconds <= 60:
        parser.error("--rounds must be 1 or more, and --seconds over 0 and at most 60")
    set_up(args.pgx)
    games = args.games or [game["name"] for game in last_json(FUNJIN, "games", "--json")]
    found = measures(games, args.seconds, args.pgx)
    rounds = []
    for number in range(args.rounds):
        print(f"round {number + 1} of {args.rounds}", file=sys.stderr)
        rounds.append({name: found[name]() for name in random.Random(number).sample(list(found), len(found))})
    print(f"{'':32}{'per CPU-second: median (range)':<40}ratio")
    for name in found:
        speeds = spread([one[name] for one in rounds], ",.0f")
        print(f"{name:32}{speeds:<40}{spread(ratios(name, rounds), '.2f')}".rstrip())
    print(NOTE)


if __name__ == "__main__":
    main()
