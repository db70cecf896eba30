"""What several test files share."""

import os
import shlex
import subprocess
import sys
from pathlib import Path

import numpy as np

import funjin

ROOT = Path(__file__).parents[2]
GAMES = funjin.Game.names()
SHO = ROOT / "examples" / "sho.toml"

# Black's Rook takes the King with 12l12a.
WIN_IN_ONE = "k10p/12/12/12/12/12/12/12/12/12/12/R10K b - 1"
# Few pieces, close together, so that random games end within a few plies.
SKIRMISHES = [
    WIN_IN_ONE,
    "12/12/12/12/4k1p5/4g7/5N6/4K7/12/12/12/12 w - 1",
    "12/12/12/5k6/4n7/4PG6/5K6/12/12/12/12/12 b - 1",
]

# A player that is another process.
OUTSIDE_ENGINE = "usi:" + shlex.join([sys.executable, "-m", "funjin", "usi", "--player", "random"]) + ",timeout=120"


def overrides(*settings):
    """The command line's words for these settings."""
    return [word for setting in settings for word in ("--set", setting)]


TINY_RUN = overrides("evaluation.every=0", "selfplay.games=2", "selfplay.plies=8")


def first_legal(observations, masks):
    """An opponent."""
    return masks.argmax(axis=1)


def uniform(planes, legal):
    """A network that knows nothing."""
    return np.zeros(legal.shape), np.zeros(len(legal))


def python(*arguments, check=True, **options):
    """Runs Python on one thread, and returns the finished process."""
    command = [sys.executable, *map(str, arguments)]
    environment = {**os.environ, "OMP_NUM_THREADS": "1"}
    done = subprocess.run(command, capture_output=True, text=True, timeout=300, env=environment, **options)
    assert not check or done.returncode == 0, done.stderr
    return done


def command(*arguments, **options):
    return python("-m", "funjin", *arguments, **options)


def played(game, plies, seed=0, **options):
    """A state after random actions, which is still on."""
    state = funjin.State(game, **options)
    random = np.random.default_rng(seed)
    for _ in range(plies):
        child = state.child(random.choice(state.legal_actions()))
        if not child.done:
            state = child
    return state
