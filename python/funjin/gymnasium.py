"""Gymnasium environments in which you play one side against an opponent."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import gymnasium
import numpy as np
from gymnasium.utils import seeding
from gymnasium.vector import AutoresetMode
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from . import _arguments as check
from ._arguments import GameLike, ResetMode, Seeds
from ._copying import Copyable
from ._funjin import State
from ._scenario import RENDER_FPS, RENDER_MODES
from ._single_agent import Opponent, SingleAgentBatch

__all__ = ["Env", "VectorEnv"]

Info = dict[str, Any]

_METADATA = {"render_modes": RENDER_MODES, "render_fps": RENDER_FPS}
_AUTORESET_MODES = {
    "same-step": AutoresetMode.SAME_STEP,
    "next-step": AutoresetMode.NEXT_STEP,
    "disabled": AutoresetMode.DISABLED,
}


class Env(Copyable, gymnasium.Env[NDArray[Any], Any]):
    """One game against an opponent. Observations and rewards are the learner's, and are copies.

    `info` has "action_mask", "to_move", "illegal_action", and at the end "ending".
    `reset(options={"position": text})` starts from a given position.

    Args:
        game: A rule set's name, the path of a game file, or a `Game`.
        **options: `rules`, `max_plies`, `starts`, `observation`, `staged` and `threads`, as for
            `BatchEnv`, and:

            - `opponent`: a player, such as "random", "material,depth=2" or "runs/chu,sims=50"; an `Agent`;
              a `Search`; or a function from batches of observations and masks to actions, in the
              learner's own spaces.
            - `side`: the learner's; "black", "white" or "random".
            - `illegal_action`: "forfeit", which loses the game and warns, or "raise".
            - `max_episode_steps`: truncates an episode after so many of the learner's actions.
            - `render_mode`: "ansi", "human" or "rgb_array".
    """

    metadata = _METADATA

    def __init__(self, game: GameLike = "chu", **options: Any) -> None:
        self._batch = SingleAgentBatch(game, 1, **options)
        self._episode = self._batch.episodes[0]
        self.observation_space = self._batch.scenario.observation_space()
        self.action_space = self._batch.scenario.action_space()
        self.render_mode = self._batch.scenario.render_mode

    @property
    def game_state(self) -> State:
        """A copy of the game in progress."""
        return self._episode.state.clone()

    def set_opponent(self, opponent: Opponent) -> None:
        """Replace the opponent, from its next move on."""
        self._batch.set_opponent(opponent)

    def action_masks(self) -> NDArray[np.bool_]:
        """True for each legal action, as MaskablePPO asks."""
        return self._episode.action_mask().view(np.bool_)

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[NDArray[Any], Info]:
        super().reset(seed=seed)
        self._episode.random = self.np_random
        self._batch.reset([0], options)
        return self._show(), self._episode.info()

    def step(self, action: Any) -> tuple[NDArray[Any], float, bool, bool, Info]:
        self._batch.step([action])
        episode = self._episode
        return self._show(), episode.reward, episode.terminated, episode.truncated, episode.info()

    def _show(self) -> NDArray[Any]:
        if self.render_mode == "human":
            self.render()
        return self._batch.observe(0)

    def render(self) -> Any:
        return self._batch.scenario.render(self._episode.state)

    def close(self) -> None:
        self._batch.close()


class VectorEnv(Copyable, gymnasium.vector.VectorEnv[NDArray[Any], Any, NDArray[Any]]):
    """Many games against one opponent, which moves in all of them at once.

    It behaves as a `SyncVectorEnv` of `Env`s, whose options it takes.
    """

    def __init__(
        self, game: GameLike = "chu", num_envs: int = 1, autoreset_mode: ResetMode = "next-step", **options: Any
    ) -> None:
        self.autoreset_mode = _AUTORESET_MODES[check.reset_mode(autoreset_mode)]
        self._batch = SingleAgentBatch(game, num_envs, **options)
        self.num_envs = len(self._batch)
        self.metadata = {**_METADATA, "autoreset_mode": self.autoreset_mode}
        self.render_mode = self._batch.scenario.render_mode

        self.single_observation_space = self._batch.scenario.observation_space()
        self.single_action_space = self._batch.scenario.action_space()
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)

    def set_opponent(self, opponent: Opponent) -> None:
        """Replace the opponent in every game, from its next move on."""
        self._batch.set_opponent(opponent)

    def action_masks(self) -> NDArray[np.bool_]:
        """[envs, actions]: True for each legal action."""
        return self._batch.action_masks()

    def reset(self, *, seed: Seeds = None, options: Info | None = None) -> tuple[NDArray[Any], Info]:
        seeds = self._seed_list(seed)
        chosen = check.reset_mask((options or {}).get("reset_mask"), self.num_envs)
        indices = [index for index in range(self.num_envs) if chosen[index]]
        for index in indices:
            if seeds[index] is not None:
                self._batch.episodes[index].random, _ = seeding.np_random(seeds[index])

        self._batch.reset(indices, options)
        return self._show(), self._add_infos({}, indices)

    def _seed_list(self, seed: Any) -> list[int | None]:
        if seed is None:
            return [None] * self.num_envs
        if check.is_list(seed):
            check.check_length("seeds", len(seed), self.num_envs)
            return [None if each is None else int(each) for each in seed]
        return [int(seed) + index for index in range(self.num_envs)]

    def step(self, actions: ArrayLike) -> tuple[NDArray[Any], NDArray[Any], NDArray[Any], NDArray[Any], Info]:
        batch = self._batch
        restarting = batch.ended() if self.autoreset_mode == AutoresetMode.NEXT_STEP else []
        batch.step(actions, skip=restarting)
        batch.reset(restarting)

        rewards = np.array([episode.reward for episode in batch.episodes])
        terminated = np.array([episode.terminated for episode in batch.episodes])
        truncated = np.array([episode.truncated for episode in batch.episodes])

        info: Info = {}
        if self.autoreset_mode == AutoresetMode.SAME_STEP:
            ended = batch.ended()
            for index in ended:
                final = {"final_obs": batch.observe(index), "final_info": batch.episodes[index].info()}
                info = self._add_info(info, final, index)
            batch.reset(ended)
        return self._show(), rewards, terminated, truncated, self._add_infos(info, range(self.num_envs))

    def _add_infos(self, info: Info, indices: Sequence[int]) -> Info:
        for index in indices:
            info = self._add_info(info, self._batch.episodes[index].info(), index)
        return info

    def _show(self) -> NDArray[Any]:
        if self.render_mode == "human":
            self.render()
        return self._batch.observe_all()

    def render(self) -> tuple[Any, ...]:
        """A frame for each environment."""
        return tuple(self._batch.render_all())

    def close_extras(self, **kwargs: Any) -> None:
        self._batch.close()
