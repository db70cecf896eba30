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
from ._picture import picture

RENDER_MODES = ["ansi", "human", "rgb_array"]
RENDER_FPS = 2

# In a staged board, four bits mark the squares chosen.
_ALL_CHOSEN = 0b1111


class Scenario:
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
        form = check.observation_form(observation)
        self._is_board = form == "board"
        self._planes = "attacks" if form == "attacks" else "planes"
        self._staged = bool(staged)
        self._max_plies = max_plies
        self._kinds = len(self.game.pieces)
        self._starts = [self._episode_from(state) for state in check.start_states(self.game, starts)]

    def _episode_from(self, state: State) -> State:
        return State(
            self.game, state.position, max_plies=self._max_plies, staged=self._staged, observation=self._planes
        )

    def given_start(self, options: Mapping[str, Any] | None) -> State | None:
        """The start that `reset`'s options ask for, if they do."""
        position = (options or {}).get("position")
        if position is None:
            return None
        return self._episode_from(check.start_state(self.game, position, "position"))

    def random_start(self, random: np.random.Generator) -> State:
        return self._starts[random.integers(len(self._starts))].clone()

    def observation_space(self) -> spaces.Box:
        example = self.observe(self._starts[0], self._starts[0].to_move)
        most = 1
        if self._is_board:
            most = max(2 * self._kinds, _ALL_CHOSEN if self._staged else 0)
        return spaces.Box(0, most, example.shape, example.dtype.type)

    def action_space(self) -> spaces.Discrete[np.int64]:
        return spaces.Discrete(self._starts[0].num_actions)

    def observe(self, state: State, side: int) -> NDArray[Any]:
        """The state from one side's seat, even if the other is to move."""
        if side == state.to_move:
            return state.board() if self._is_board else state.planes()
        return self._turned_board(state) if self._is_board else self._turned_planes(state)

    def _turned_board(self, state: State) -> NDArray[np.int16]:
        board = state.board()[..., ::-1, ::-1].copy()
        pieces = board[0] if self._staged else board
        occupied = pieces > 0
        pieces[occupied] = (pieces[occupied] + self._kinds - 1) % (2 * self._kinds) + 1
        return board

    def _turned_planes(self, state: State) -> NDArray[np.uint8]:
        planes = state.planes()
        turned = planes[:, ::-1, ::-1].copy()
        pieces = slice(2 * self._kinds)
        turned[pieces] = np.roll(turned[pieces], self._kinds, axis=0)

        if self._planes == "attacks":
            count = len(self.game.attack_plane_names)
            turned[-count:] = np.roll(turned[-count:], count // 2, axis=0)

        # `progress` is a gauge, not a picture of the board.
        progress = self.game.plane_shape[0] - 1
        turned[progress] = planes[progress]
        return turned

    def render(self, state: State) -> str | NDArray[np.uint8] | None:
        match self.render_mode:
            case "ansi":
                return str(state)
            case "rgb_array":
                return picture(state)
            case "human":
                print(state)
        return None
