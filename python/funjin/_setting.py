"""What the adapters share: how a game starts, and how a player sees it."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from . import _arguments as check
from ._arguments import Form, GameLike, Rules, Starts
from ._funjin import Game, State

RENDER_MODES = ["ansi", "human"]


class Setting:
    """A game with its start positions, ply cap, observation and action space."""

    def __init__(
        self,
        game: GameLike,
        *,
        rules: Rules = None,
        max_plies: int | None = None,
        starts: Starts = None,
        observation: Form = "planes",
        staged: bool = False,
        render_mode: str | None = None,
    ) -> None:
        self.game = Game(game, rules)
        self.render_mode = render_mode and check.one_of("render_mode", render_mode, RENDER_MODES)
        self._board, self._staged, self._max_plies = check.is_board(observation), bool(staged), max_plies
        self._kinds = len(self.game.pieces)
        self._starts = [self._fresh(state) for state in check.start_states(self.game, starts)]

    def _fresh(self, state: State) -> State:
        return State(self.game, state.position, max_plies=self._max_plies, staged=self._staged)

    def given_start(self, options: Mapping[str, Any] | None) -> State | None:
        """The start that `reset`'s options ask for, if they do."""
        position = (options or {}).get("position")
        return None if position is None else self._fresh(check.start_state(self.game, position, "position"))

    def start(self, random: np.random.Generator) -> State:
        return self._starts[random.integers(len(self._starts))].clone()

    def observation_space(self) -> spaces.Box:
        example = self.observe(self._starts[0], self._starts[0].to_move)
        # In a staged board, four bits mark the squares chosen.
        most = max(2 * self._kinds, 15 * self._staged) if self._board else 1
        return spaces.Box(0, most, example.shape, example.dtype.type)

    def action_space(self) -> spaces.Discrete[np.int64]:
        return spaces.Discrete(self._starts[0].num_actions)

    def observe(self, state: State, side: int) -> NDArray[Any]:
        """The state from one side's seat, even if the other is to move."""
        seen: NDArray[Any] = state.board() if self._board else state.planes()
        if side == state.to_move:
            return seen
        kinds, turned = self._kinds, seen[..., ::-1, ::-1].copy()
        if self._board:
            pieces = turned[0] if self._staged else turned
            pieces[pieces > 0] = (pieces[pieces > 0] + kinds - 1) % (2 * kinds) + 1
        else:
            turned[: 2 * kinds] = np.roll(turned[: 2 * kinds], kinds, axis=0)
            progress = self.game.plane_shape[0] - 1
            turned[progress] = seen[progress]  # It is a gauge, not a picture of the board.
        return turned

    def render(self, state: State) -> str | None:
        if self.render_mode == "human":
            print(state)
        return str(state) if self.render_mode == "ansi" else None
