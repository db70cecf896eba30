"""Tree search over a batch of games."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from . import _arguments as check
from ._funjin import Network, Searcher, State
from ._network import Evaluate, Floats, Games, checked, native_games, settings_json

if TYPE_CHECKING:
    from ._agent import Agent


class SearchResult(NamedTuple):
    """What a search found: a row for each game, or no such axis if it was given one `State`.

    A game that has ended gets action 0, value 0 and no legal actions.
    """

    actions: NDArray[np.int64]
    """The chosen move."""
    values: Floats
    """The mover's prospects after it, -1 to 1."""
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
        **settings: As in a config: `kind` ("puct" or "gumbel"), `simulations`, `temperature`,
            `considered`, `q_scale`, `exploration`, `first_play_reduction`, `noise`, `value_cutoff`,
            `policy_temperature`, `greed`, `focus`, `reuse_tree` and `tree_mb`. The default is plain PUCT
            with 200 simulations. For self-play use `kind="gumbel"`; `temperature=0` always takes the best move.
    """

    def __init__(self, evaluate: Evaluate | Agent, *, seed: int | None = 0, threads: int = 1, **settings: Any) -> None:
        network: Any = getattr(evaluate, "_network", None)
        self._network = network if isinstance(network, Network) else checked(evaluate)  # type: ignore[arg-type]
        self._searcher = Searcher(settings_json(settings), check.seed_number(seed), check.thread_count(threads))

    def run(self, games: Games) -> SearchResult:
        """Search a `BatchEnv`, a list of states or one `State`. The games do not change."""
        arrays = self._searcher.run(self._network, native_games(games))
        return SearchResult(*(array[0] if isinstance(games, State) else array for array in arrays))

    def clear(self) -> None:
        """Forget the trees that PUCT keeps from move to move. Call it when the weights change."""
        self._searcher.clear()
