"""Gymnasium environments in which you play one side against an opponent."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import gymnasium
import numpy as np
from gymnasium.utils import EzPickle, seeding
from gymnasium.vector import AutoresetMode
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from . import _arguments as check
from ._arguments import GameLike, ResetMode
from ._duels import Duels, Opponent
from ._funjin import State
from ._setting import RENDER_MODES

__all__ = ["Env", "VectorEnv"]

Info = dict[str, Any]

_METADATA = {"render_modes": RENDER_MODES, "render_fps": 2}


class Env(gymnasium.Env[NDArray[Any], Any], EzPickle):
    """One game against an opponent. Observations and rewards are the learner's, and are copies.

    `info` has "action_mask", "to_move", "illegal_action", and at the end "ending".
    `reset(options={"position": text})` starts from a given position.

    Args:
        game: A rule set's name, the path of a game file, or a `Game`.
        **options: `rules`, `max_plies`, `starts`, `observation`, `staged` and `threads`, as for
            `BatchEnv`, and:

            - `opponent`: a player, such as "random", "material,depth=2" or "runs/chu,sims=50"; or a
              function from batches of observations and masks to actions, in the learner's own spaces.
            - `side`: the learner's; "black", "white" or "random".
            - `illegal_action`: "forfeit", which loses the game and warns, or "raise".
            - `render_mode`: "ansi" or "human".
    """

    metadata = _METADATA

    def __init__(self, game: GameLike = "chu", **options: Any) -> None:
        EzPickle.__init__(self, game, **options)
        self._duels = Duels(game, 1, **options)
        self._duel, setting = self._duels.games[0], self._duels.setting
        self.observation_space, self.action_space = setting.observation_space(), setting.action_space()
        self.render_mode = setting.render_mode

    @property
    def game_state(self) -> State:
        """A copy of the game in progress."""
        return self._duel.state.clone()

    def set_opponent(self, opponent: Opponent) -> None:
        """Replace the opponent, from its next move on."""
        self._duels.set_opponent(opponent)

    def action_masks(self) -> NDArray[np.bool_]:
        """True for each legal action, as MaskablePPO asks."""
        return self._duel.action_mask().view(np.bool_)

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[NDArray[Any], Info]:
        super().reset(seed=seed)
        self._duel.random = self.np_random
        self._duels.reset([0], options)
        return self._show(), self._duel.info()

    def step(self, action: Any) -> tuple[NDArray[Any], float, bool, bool, Info]:
        self._duels.step([action])
        return self._show(), self._duel.reward, self._duel.terminated, self._duel.truncated, self._duel.info()

    def _show(self) -> NDArray[Any]:
        if self.render_mode == "human":
            self.render()
        return self._duels.observe(0)

    def render(self) -> Any:
        return self._duels.setting.render(self._duel.state)

    def close(self) -> None:
        self._duels.close()


class VectorEnv(gymnasium.vector.VectorEnv[NDArray[Any], Any, NDArray[Any]]):
    """Many games against one opponent, which moves in all of them at once.

    It behaves as a `SyncVectorEnv` of `Env`s, whose options it takes.
    """

    def __init__(
        self, game: GameLike = "chu", num_envs: int = 1, autoreset_mode: ResetMode = "next-step", **options: Any
    ) -> None:
        self._mode = AutoresetMode[check.reset_mode(autoreset_mode).upper().replace("-", "_")]
        self._duels = Duels(game, num_envs, **options)
        setting = self._duels.setting
        self.num_envs, self.render_mode = len(self._duels.games), setting.render_mode
        self.metadata = {**_METADATA, "autoreset_mode": self._mode}
        self.single_observation_space, self.single_action_space = setting.observation_space(), setting.action_space()
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)

    def set_opponent(self, opponent: Opponent) -> None:
        """Replace the opponent in every game, from its next move on."""
        self._duels.set_opponent(opponent)

    def action_masks(self) -> NDArray[np.bool_]:
        """[envs, actions]: True for each legal action."""
        return self._duels.action_masks()

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: Info | None = None
    ) -> tuple[NDArray[Any], Info]:
        if not isinstance(seed, Sequence):
            seed = [None if seed is None else int(seed) + index for index in range(self.num_envs)]
        check.check_length("seeds", len(seed), self.num_envs)
        indices = np.flatnonzero(check.reset_mask((options or {}).get("reset_mask"), self.num_envs)).tolist()
        for index in indices:
            if seed[index] is not None:
                self._duels.games[index].random = seeding.np_random(seed[index])[0]
        self._duels.reset(indices, options)
        return self._duels.observe_all(), self._infos({}, indices)

    def step(self, actions: ArrayLike) -> tuple[NDArray[Any], NDArray[Any], NDArray[Any], NDArray[Any], Info]:
        duels, info = self._duels, Info()
        restarting = self._ended() if self._mode == AutoresetMode.NEXT_STEP else []
        duels.step(actions, skip=restarting)
        duels.reset(restarting)
        reward = np.array([duel.reward for duel in duels.games])
        terminated = np.array([duel.terminated for duel in duels.games])
        truncated = np.array([duel.truncated for duel in duels.games])
        if self._mode == AutoresetMode.SAME_STEP:
            ended = self._ended()
            for index in ended:
                final = {"final_obs": duels.observe(index), "final_info": duels.games[index].info()}
                info = self._add_info(info, final, index)
            duels.reset(ended)
        return duels.observe_all(), reward, terminated, truncated, self._infos(info, range(self.num_envs))

    def _ended(self) -> list[int]:
        return [index for index, duel in enumerate(self._duels.games) if duel.done]

    def _infos(self, info: Info, indices: Sequence[int]) -> Info:
        for index in indices:
            info = self._add_info(info, self._duels.games[index].info(), index)
        return info

    def render(self) -> tuple[Any, ...]:
        return tuple(self._duels.setting.render(duel.state) for duel in self._duels.games)

    def close_extras(self, **kwargs: Any) -> None:
        self._duels.close()
