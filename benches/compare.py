"""Compare funjin's speed with its peers', on one thread, per CPU-second.

    python3 benches/compare.py [--rounds 5] [--seconds 2] [--games chu tai] [--pgx] [--release OLD_FUNJIN]

It builds funjin, installs the peers into a virtual environment under target/, and runs them and funjin in turn,
round after round, so that a busy machine slows both alike. Self-play is compared with HaChu, if that is installed.
The Python rows need the package in .venv, which scripts/test makes.
With --release it compares steps, self-play and training with an earlier release's binary instead.
"""

from __future__ import annotations

import argparse
import os
import random
import shutil
import subprocess
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import IO, NamedTuple

import against_release
from reporting import last_json, spread

ROOT = Path(__file__).resolve().parent.parent
BENCHES = ROOT / "benches"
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
Round = dict[str, float]


def figure(key: str, *command: object) -> float:
    return float(last_json(*command)[key])


def set_up(with_pgx: bool) -> None:
    if not PEERS_PYTHON.exists():
        subprocess.run([sys.executable, "-m", "venv", str(TARGET / "peers")], check=True)

    packages = ["numpy", "cshogi", "open-spiel"]
    if with_pgx:
        packages.append("pgx")
    pip = [str(PEERS_PYTHON), "-m", "pip", "--disable-pip-version-check"]
    subprocess.run([*pip, "install", "--quiet", *packages], check=True)


class Thought(NamedTuple):
    centiseconds: int
    nodes: int


def last_thought(output: IO[str]) -> Thought:
    """Read XBoard's thinking output up to a move. A leg that ends in a comma is only a part of one."""
    thought = Thought(centiseconds=0, nodes=0)
    for line in output:
        if line.startswith("move") and not line.rstrip().endswith(","):
            break
        if line[:1].isdigit():
            words = line.split()
            thought = Thought(centiseconds=int(words[2]), nodes=int(words[3]))
    return thought


def hachu_nodes(program: str, seconds: float) -> float:
    """HaChu's nodes per CPU-second, searching on from the start of Chu until the time is spent."""
    with subprocess.Popen([program], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, bufsize=1) as engine:
        assert engine.stdin and engine.stdout
        engine.stdin.write(f"xboard\nprotover 2\nmemory 16\nnew\nvariant chu\nforce\nsd {HACHU_DEPTH}\nst 60\npost\n")

        nodes = 0
        centiseconds = 0
        while centiseconds < 100 * seconds:
            engine.stdin.write("time 6000\ngo\n")
            thought = last_thought(engine.stdout)
            centiseconds += max(1, thought.centiseconds)
            nodes += thought.nodes

        engine.stdin.write("quit\n")
        engine.stdin.close()
        _, _, usage = os.wait4(engine.pid, 0)
    return nodes / (usage.ru_utime + usage.ru_stime)


def measures(games: list[str], seconds: float, with_pgx: bool) -> dict[str, Measure]:
    steps = partial(figure, "steps_per_cpu_second")
    options = ["--seconds", seconds, "--threads", 1, "--json"]
    found: dict[str, Measure] = {}

    peers = [*RIVALS, "pgx-shogi"] if with_pgx else RIVALS
    for peer in peers:
        found[peer] = partial(steps, PEERS_PYTHON, BENCHES / "peer_speed.py", peer, seconds)
    for game in games:
        found[f"{game} steps"] = partial(steps, FUNJIN, "bench", "env", "--game", game, *options)
    if OWN_PYTHON.exists():
        for game in games:
            found[f"{game} steps, Python"] = partial(steps, OWN_PYTHON, BENCHES / "python_speed.py", game, seconds)

    hachu = shutil.which("hachu", path=os.environ.get("PATH", "") + os.pathsep + "/usr/games")
    if hachu:
        found[HACHU] = partial(hachu_nodes, hachu, seconds)
    else:
        print("HaChu is not installed (Debian package `hachu`), so simulations get no ratio.", file=sys.stderr)
    for game in games:
        command = [FUNJIN, "bench", "selfplay", "--game", game, "--width", 64, *options]
        found[f"{game} simulations"] = partial(figure, "simulations_per_cpu_second", *command)
    return found


def ratios(name: str, rounds: list[Round]) -> list[float]:
    """A speed against that of its rival, in each round. The rivals themselves have none."""
    if " steps" in name:
        return [speeds[name] / max(speeds[rival] for rival in RIVALS) for speeds in rounds]
    if name.endswith("simulations") and HACHU in rounds[0]:
        return [speeds[name] / speeds[HACHU] for speeds in rounds]
    return []


def main() -> None:
    parser = argparse.ArgumentParser(description="Compare funjin's speed with its peers'.")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--seconds", type=float, default=2.0, help="for each measurement")
    parser.add_argument("--games", nargs="+", help="default: every rule set")
    parser.add_argument("--pgx", action="store_true", help="also install and time pgx, which brings JAX")
    parser.add_argument("--release", type=Path, help="an earlier funjin binary, as the only peer")
    args = parser.parse_args()
    if args.rounds < 1 or not 0 < args.seconds <= 60:
        parser.error("--rounds must be 1 or more, and --seconds over 0 and at most 60")

    subprocess.run(["cargo", "build", "--release", "--locked"], cwd=ROOT, check=True)
    games = args.games or [game["name"] for game in last_json(args.release or FUNJIN, "games", "--json")]
    if args.release:
        against_release.compare(args.release.resolve(), FUNJIN, games, args.rounds, args.seconds)
        return

    set_up(args.pgx)
    found = measures(games, args.seconds, args.pgx)

    rounds = []
    for number in range(args.rounds):
        print(f"round {number + 1} of {args.rounds}", file=sys.stderr)
        order = random.Random(number).sample(list(found), len(found))
        rounds.append({name: found[name]() for name in order})

    print(f"{'':32}{'per CPU-second: median (range)':<40}ratio")
    for name in found:
        speeds = spread([one[name] for one in rounds], ",.0f")
        print(f"{name:32}{speeds:<40}{spread(ratios(name, rounds), '.2f')}".rstrip())
    print(NOTE)


if __name__ == "__main__":
    main()
