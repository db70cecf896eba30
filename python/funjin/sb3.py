"""A Stable-Baselines3 `VecEnv`, which sb3-contrib's MaskablePPO can train on."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray
from stable_baselines3.common.vec_env import base_vec_env

from ._arguments import GameLike
from ._copying import Copyable
from ._scenario import RENDER_FPS
from ._single_agent import Episode, Opponent, SingleAgentBatch

__all__ = ["VecEnv"]


def _step_info(episode: Episode) -> dict[str, Any]:
    return {**episode.info(), "TimeLimit.truncated": episode.truncated and not episode.terminated}


class VecEnv(Copyable, base_vec_env.VecEnv):  # type: ignore[misc, unused-ignore]
    """Many games against one opponent. It takes the options of `funjin.gymnasium.Env`."""

    def __init__(self, game: GameLike = "chu", num_envs: int = 1, **options: Any) -> None:
        self._batch = SingleAgentBatch(game, num_envs, **options)
        scenario = self._batch.scenario
        self.render_mode = scenario.render_mode
        super().__init__(len(self._batch), scenario.observation_space(), scenario.action_space())
        self.metadata["render_fps"] = RENDER_FPS

    def set_opponent(self, opponent: Opponent) -> None:
        """Replace the opponent in every game, from its next move on."""
        self._batch.set_opponent(opponent)

    def action_masks(self) -> NDArray[np.bool_]:
        """[envs, actions]: True for each legal action."""
        return self._batch.action_masks()

    def reset(self) -> NDArray[Any]:
        for index, episode in enumerate(self._batch.episodes):
            if self._seeds[index] is not None:
                episode.random = np.random.default_rng(self._seeds[index])
            self._batch.reset([index], self._options[index])
            self.reset_infos[index] = episode.info()
        self._reset_seeds()
        self._reset_options()
        return self._batch.observe_all()

    def step_async(self, actions: NDArray[Any]) -> None:
        self._actions = actions

    def step_wait(self) -> tuple[NDArray[Any], NDArray[Any], NDArray[Any], list[dict[str, Any]]]:
        batch = self._batch
        batch.step(self._actions)
        rewards = np.array([episode.reward for episode in batch.episodes], np.float32)
        dones = np.array([episode.done for episode in batch.episodes])
        infos = [_step_info(episode) for episode in batch.episodes]

        ended = batch.ended()
        for index in ended:
            infos[index]["terminal_observation"] = batch.observe(index)
        batch.reset(ended)
        for index in ended:
            self.reset_infos[index] = batch.episodes[index].info()
        return batch.observe_all(), rewards, dones, infos

    def get_images(self) -> list[NDArray[np.uint8] | None]:
        """A picture of each game, if `render_mode` is "rgb_array"."""
        if self.render_mode != "rgb_array":
            return [None] * len(self._batch)
        return self._batch.render_all()

    def render(self, mode: str | None = None) -> Any:
        """All the games, tiled into one picture or joined into one text."""
        if self.render_mode == "rgb_array":
            return super().render(mode)
        frames = self._batch.render_all()
        return "\n\n".join(frames) if self.render_mode == "ansi" else None

    def close(self) -> None:
        self._batch.close()

    # There are no environments inside this one, so it answers for each of them.

    def get_attr(self, attr_name: str, indices: base_vec_env.VecEnvIndices = None) -> list[Any]:
        return [getattr(self, attr_name) for _ in self._get_indices(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: base_vec_env.VecEnvIndices = None) -> None:
        self._need_all(attr_name, indices)
        setattr(self, attr_name, value)

    def env_method(
        self, method_name: str, *method_args: Any, indices: base_vec_env.VecEnvIndices = None, **method_kwargs: Any
    ) -> list[Any]:
        episodes = [self._batch.episodes[index] for index in self._get_indices(indices)]
        if method_name == "action_masks":
            return [episode.action_mask().view(np.bool_) for episode in episodes]
        if method_name == "render":
            return [self._batch.scenario.render(episode.state) for episode in episodes]

        self._need_all(method_name, indices)
        result = getattr(self, method_name)(*method_args, **method_kwargs)
        return [result] * len(episodes)

    def _need_all(self, name: str, indices: base_vec_env.VecEnvIndices) -> None:
        if set(self._get_indices(indices)) != set(range(self.num_envs)):
            raise ValueError(f"`{name}` is shared by all the environments; leave out `indices`")

    def env_is_wrapped(self, wrapper_class: type, indices: base_vec_env.VecEnvIndices = None) -> list[bool]:
        return [False for _ in self._get_indices(indices)]
