"""Tree search over a batch of games."""

from __future__ import annotations

import json
import math
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from . import _arguments as check
from ._arguments import GameLike, Planes
from ._callback import AgentLike, Evaluate, Floats, native_network
from ._funjin import BatchSearch, Game, match_settings
from ._games import Games, native_games, shaped_like


class SearchResult(NamedTuple):
    """What a search found: a row for each game, or no such axis if it was given one `State`.

    A game that has ended gets action 0, value 0 and no legal actions.
    """

    actions: NDArray[np.int64]
    """The chosen move."""
    values: Floats
    """The mover's prospects after it, -1 to 1. An `Agent`'s are calibrated to real results."""
    legal_actions: NDArray[np.int64]
    """[games, most legal]: ascending, then padded with -1."""
    policy: Floats
    """The policy target: a probability for each of `legal_actions`."""
    simulations: NDArray[np.int64]
    """The simulations run; fewer than asked once a result is proven."""


class Search:
    """Gumbel search or PUCT over a batch of games, with your own network.

    Each game's search goes down to a leaf, and `evaluate(planes, legal_actions)` is called once for
    all the leaves. `planes` is uint8 [leaves, planes, ranks, files]. `legal_actions` is int64
    [leaves, most legal], in no useful order and padded with -1. It returns `(logits, values)`:

    - logits in the shape of `legal_actions`, whose padding is ignored, or [leaves, all actions];
    - the mover's values, [leaves] from -1 to 1, or [leaves, 3] chances of a win, a draw and a loss.

    Args:
        evaluate: That function, or an `Agent`, which searches without leaving Rust.
        seed: Fixes the noise. Game `i` is searched as a batch of one seeded with `seed + i`.
        threads: The threads that walk the trees; 0 is one for each core. It changes no result.
        observation: "planes", or "attacks" to have the attack planes after them.
        **settings: Any key of a config's `[search]`, such as `kind` ("puct" or "gumbel"), `simulations`,
            `temperature` and `noise`. The default is plain PUCT with 200 simulations. `SelfPlay` has the
            settings for self-play; `temperature=0` always takes the best move.
    """

    def __init__(
        self,
        evaluate: Evaluate | AgentLike,
        *,
        seed: int | None = 0,
        threads: int = 1,
        observation: Planes = "planes",
        **settings: Any,
    ) -> None:
        self._network = native_network(evaluate, check.kind_of_planes(observation))
        self._search = BatchSearch(_as_json(settings), check.seed_number(seed), check.thread_count(threads))

    @classmethod
    def for_matches(cls, evaluate: Evaluate | AgentLike, game: GameLike, **settings: Any) -> Search:
        """A search with the settings and mate solver that funjin's own players have, but for those given."""
        tuned = match_settings(Game(game))
        del tuned["simulations"]  # It is the usual number, and may be given as `sims`.
        return cls(evaluate, **(tuned | settings))

    def run(self, games: Games) -> SearchResult:
        """Search a `BatchEnv`, a list of states or one `State`. The games do not change."""
        arrays = self._search.run(self._network, native_games(games))
        return SearchResult(*shaped_like(games, arrays))

    def clear(self) -> None:
        """Forget the trees that PUCT keeps from move to move. Call it when the weights change."""
        self._search.clear()


def _as_json(settings: Mapping[str, Any]) -> str:
    plain = {}
    for key, given in settings.items():
        value = given.item() if isinstance(given, np.generic) else given
        is_finite_float = isinstance(value, float) and math.isfinite(value)
        if not is_finite_float and not isinstance(value, (str, int)):
            raise ValueError(f"`{key}` cannot be {value!r}")
        plain[key] = value
    return json.dumps(plain)
