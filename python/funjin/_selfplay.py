"""Self-play for a network of your own."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from numpy.typing import NDArray

from . import _arguments as check
from ._arguments import GameLike, Planes, Rules, Starts
from ._callback import AgentLike, Evaluate, native_network
from ._funjin import Game, Sampler
from ._settings import assignments

_MOST_ENVS = 65_536
_MOST_PLIES = 2**32 - 1


class SelfPlay:
    """A run's self-play with your network: the preset's search, sparse starts and value targets.

    Args:
        evaluate: A function as for `Search`, or an `Agent`. It may change its weights between calls of `run`.
        game: A rule set's name, the path of a game file, or a `Game`.
        num_envs: The games in progress at once, whose leaves share a batch.
        seed: Fixes the starts and the noise. Game `i` goes as a batch of one seeded with `seed + i`.
        threads: The threads that walk the trees; 0 is one for each core. It changes no result.
        observation: "planes", or "attacks" to have the attack planes after them, in the samples too.
        rules: Named options of the game.
        max_plies: Truncates each game; by default the preset's cap.
        starts: Positions, as text or states, that replace the usual start.
        settings: Config keys, such as `{"value_target.lambda": 0.8, "selfplay.endgame_share": 0}`.
        **search: Any key of a config's `[search]`, such as `simulations`, or `mate_nodes` for the mate solver.

    Attributes:
        game: The game being played.
        num_envs: The number of games.
        observation_shape: The shape of one position's planes.
    """

    def __init__(
        self,
        evaluate: Evaluate | AgentLike,
        game: GameLike = "chu",
        num_envs: int = 64,
        *,
        seed: int | None = 0,
        threads: int = 1,
        observation: Planes = "planes",
        rules: Rules = None,
        max_plies: int | None = None,
        starts: Starts = None,
        settings: Mapping[str, Any] | None = None,
        **search: Any,
    ) -> None:
        self.game = Game(game, rules)
        self.num_envs = check.whole_number("num_envs", num_envs, 1, _MOST_ENVS)
        self._observation = check.kind_of_planes(observation)
        self._network = native_network(evaluate, self._observation)

        planes, ranks, files = self.game.plane_shape
        if self._observation == "attacks":
            planes += len(self.game.attack_plane_names)
        self.observation_shape = (planes, ranks, files)

        sets = [*assignments(settings), *assignments(search, "search."), f"selfplay.games={self.num_envs}"]
        if max_plies is not None:
            sets.append(f"max_plies={check.whole_number('max_plies', max_plies, 1, _MOST_PLIES)}")
        states = [] if starts is None else check.start_states(self.game, starts)
        self._sampler = Sampler.begin(self.game, sets, states, check.seed_number(seed), check.thread_count(threads))

    def run(self, plies: int = 16) -> dict[str, NDArray[Any]]:
        """Play each game on by `plies`, beginning a new one wherever one ends, and return a dataset's arrays.

        There is a row for each game and ply, game by game. The value targets of a game that is still on end in
        its last search value. After an exception or Ctrl-C, the games stand where they did before the call.
        """
        return self._sampler.run(self._network, check.whole_number("plies", plies, 1, _MOST_PLIES), self._observation)

    def __repr__(self) -> str:
        return f"<funjin.SelfPlay of {self.num_envs} games of {self.game.name}>"
