"""Networks that `funjin train` made."""

from __future__ import annotations

import os
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from . import _arguments as check
from ._arguments import GameLike
from ._callback import Floats
from ._funjin import Game, Network
from ._games import Games, native_games, shaped_like
from ._search import Search, SearchResult


class Evaluation(NamedTuple):
    """A network's opinion: a row for each game, or no such axis if it was given one `State`."""

    legal_actions: NDArray[np.int64]
    """[games, most legal]: ascending, then padded with -1."""
    policy: Floats
    """A probability for each of `legal_actions`."""
    logits: Floats
    """The policy before its softmax, padded with -inf."""
    values: Floats
    """The mover's chance of winning less its chance of losing, calibrated to real results."""
    draws: Floats
    """The chance of a draw."""


def _softmax(logits: Floats) -> Floats:
    """Of each row. One that is all padding, as an ended game's is, gives zeros."""
    highest = logits.max(axis=1, keepdims=True, initial=np.finfo(np.float32).min)
    weights = np.exp(logits - highest)
    policy: Floats = weights / np.maximum(weights.sum(axis=1, keepdims=True), 1)
    return policy


class Agent:
    """A frozen network of funjin's own. Get one from `load`, `pretrained` or `untrained`.

    `device` is where a resnet runs, spelled as for `--device`. A sparse network stays on the CPU, and so
    does a pickled copy.
    """

    def __init__(self, network: Network | Agent, device: str | None = None) -> None:
        if isinstance(network, Agent):
            network = network._network
        if not isinstance(network, Network):
            raise TypeError("use Agent.load(path), Agent.pretrained(game) or Agent.untrained(game)")
        self._network: Network = network if device is None else network.on(device)

    @classmethod
    def load(cls, path: str | os.PathLike[str], device: str = "cpu") -> Agent:
        """Load a checkpoint file, or a run folder's newest checkpoint."""
        return cls(Network.load(path).on(device))

    @classmethod
    def pretrained(cls, game: GameLike, device: str = "cpu") -> Agent:
        """The agent that is shipped for a game; `ValueError` if there is none."""
        return cls(Network.of_player("pretrained", Game(game), 0).on(device))

    @classmethod
    def untrained(cls, game: GameLike, seed: int | None = 0, device: str = "cpu") -> Agent:
        """A sparse network for the game, with random weights."""
        return cls(Network.of_player("untrained", Game(game), check.seed_number(seed)).on(device))

    @property
    def device(self) -> str:
        """The name of the adapter that it runs on, or "the CPU"."""
        return self._network.device

    @property
    def game(self) -> Game:
        """The game that it learned. It plays another with a warning, if planes and actions match."""
        return self._network.game

    @property
    def generation(self) -> int:
        """The generation of training that made it; 0 if untrained."""
        return self._network.generation

    @property
    def run(self) -> str | None:
        """The name of the run that made it, if it has one."""
        return self._network.run

    def evaluate(self, games: Games) -> Evaluation:
        """The policy and value, without search, of a `BatchEnv`, a list of states or one `State`.

        A game that the rules have ended gets its result for a value.
        """
        legal, logits, values, draws = self._network.evaluate(native_games(games))
        return Evaluation(*shaped_like(games, [legal, _softmax(logits), logits, values, draws]))

    def search(self, games: Games, **settings: Any) -> SearchResult:
        """Search once, as in a match but for the `settings` given, which are those of `Search`."""
        return self.searcher(**settings).run(games)

    def searcher(self, **settings: Any) -> Search:
        """A `Search` that is tuned as in a match, and keeps its trees between moves."""
        batching = {"leaves": self._network.leaves}
        return Search.for_matches(self, self.game, **(batching | settings))

    def __repr__(self) -> str:
        return f"<funjin.Agent for {self.game.name}, generation {self.generation}>"
