"""Simulations a second of `SelfPlay` and of a tournament, as shares of `Search.run`'s, with an instant network.

python benches/workbench_speed.py --game chu --rounds 5
"""

import argparse
import functools
import statistics
import time
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

import funjin

GAMES = 64
PLIES = 60
SETTINGS: dict[str, Any] = {"kind": "gumbel", "simulations": 32, "mate_nodes": 0}


class InstantNetwork:
    """It knows nothing, and counts the leaves that it is shown."""

    def __init__(self) -> None:
        self.leaves = 0

    def __call__(self, planes: NDArray[np.uint8], legal: NDArray[np.int64]) -> tuple[NDArray[Any], NDArray[Any]]:
        self.leaves += len(planes)
        return np.zeros(legal.shape, np.float32), np.zeros(len(planes), np.float32)


def search(network: InstantNetwork, game: str) -> None:
    env = funjin.BatchEnv(game, num_envs=GAMES, seed=0, threads=1)
    searcher = funjin.Search(network, **SETTINGS)
    for _ in range(PLIES):
        env.step(searcher.run(env).actions)


def self_play(network: InstantNetwork, game: str) -> None:
    funjin.SelfPlay(network, game, GAMES, **SETTINGS).run(PLIES)


def match_of_one_network(network: InstantNetwork, game: str) -> None:
    play_match(network, network, game)


def match_of_two_networks(network: InstantNetwork, game: str) -> None:
    play_match(network, functools.partial(network), game)


def play_match(one: Callable[..., Any], other: Callable[..., Any], game: str) -> None:
    players = {"one": funjin.Search(one, **SETTINGS), "other": funjin.Search(other, **SETTINGS)}
    funjin.tournament(game, players, GAMES, max_plies=PLIES, num_envs=GAMES, threads=1, progress=False)


def leaves_per_second(work: Callable[[InstantNetwork, str], None], game: str) -> float:
    network = InstantNetwork()
    start = time.perf_counter()
    work(network, game)
    return network.leaves / (time.perf_counter() - start)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--game", default="chu")
    parser.add_argument("--rounds", type=int, default=5)
    args = parser.parse_args()

    peer = []
    shares: dict[Callable[[InstantNetwork, str], None], list[float]] = {
        self_play: [],
        match_of_one_network: [],
        match_of_two_networks: [],
    }
    for _ in range(args.rounds):
        peer.append(leaves_per_second(search, args.game))
        for work, figures in shares.items():
            figures.append(leaves_per_second(work, args.game) / peer[-1])

    print(f"Search.run: {statistics.median(peer):,.0f} a second ({min(peer):,.0f} to {max(peer):,.0f})")
    for work, figures in shares.items():
        print(f"{work.__name__}: {statistics.median(figures):.2f} ({min(figures):.2f} to {max(figures):.2f})")


if __name__ == "__main__":
    main()
