"""A Stable-Baselines3 `VecEnv`, which sb3-contrib's MaskablePPO can train on."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray
from stable_baselines3.common.vec_env import base_vec_env

from ._arguments import GameLike
from ._duels import Duels, Opponent

__all__ = ["VecEnv"]


class VecEnv(base_vec_env.VecEnv):  # type: ignore[misc, unused-ignore]
    """Many games against one opponent. It takes the options of `funjin.gymnasium.Env`."""

    def __init__(self, game: GameLike = "chu", num_envs: int = 1, **options: Any) -> None:
        self._duels = Duels(game, num_envs, **options)
        setting = self._duels.setting
        self.render_mode = setting.render_mode
        super().__init__(len(self._duels.games), setting.observation_space(), setting.action_space())

    def set_opponent(self, opponent: Opponent) -> None:
        """Replace the opponent in every game, from its next move on."""
        self._duels.set_opponent(opponent)

    def action_masks(self) -> NDArray[np.bool_]:
        """[envs, actions]: True for each legal action."""
        return self._duels.action_masks()

    def reset(self) -> NDArray[Any]:
        for index, duel in enumerate(self._duels.games):
            if self._seeds[index] is not None:
                duel.random = np.random.default_rng(self._seeds[index])
            self._duels.reset([index], self._options[index])
            self.reset_infos[index] = duel.info()
        self._reset_seeds()
        self._reset_options()
        return self._duels.observe_all()

    def step_async(self, actions: NDArray[Any]) -> None:
        self._actions = actions

    def step_wait(self) -> tuple[NDArray[Any], NDArray[Any], NDArray[Any], list[dict[str, Any]]]:
        duels = self._duels
        duels.step(self._actions)
        rewards = np.array([duel.reward for duel in duels.games], np.float32)
        dones = np.array([duel.done for duel in duels.games])
        infos = [{**duel.info(), "TimeLimit.truncated": duel.truncated} for duel in duels.games]
        ended = np.flatnonzero(dones).tolist()
        for index in ended:
            infos[index]["terminal_observation"] = duels.observe(index)
        duels.reset(ended)
        for index in ended:
            self.reset_infos[index] = duels.games[index].info()
        return duels.observe_all(), rewards, dones, infos

    def render(self, mode: str | None = None) -> Any:
        return self._duels.setting.render(self._duels.games[0].state)

    def close(self) -> None:
        self._duels.close()

    # There are no environments inside this one, so it answers for each of them.

    def get_attr(self, attr_name: str, indices: base_vec_env.VecEnvIndices = None) -> list[Any]:
        return [getattr(self, attr_name) for _ in self._get_indices(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: base_vec_env.VecEnvIndices = None) -> None:
        self._need_all(attr_name, indices)
        setattr(self, attr_name, value)

    def env_method(
        self, method_name: str, *method_args: Any, indices: base_vec_env.VecEnvIndices = None, **method_kwargs: Any
    ) -> list[Any]:
        if method_name == "action_masks":
            return list(self.action_masks()[list(self._get_indices(indices))])
        self._need_all(method_name, indices)
        return [getattr(self, method_name)(*method_args, **method_kwargs)] * self.num_envs

    def _need_all(self, name: str, indices: base_vec_env.VecEnvIndices) -> None:
        if set(self._get_indices(indices)) != set(range(self.num_envs)):
            raise ValueError(f"`{name}` is shared by all the environments; leave out `indices`")

    def env_is_wrapped(self, wrapper_class: type, indices: base_vec_env.VecEnvIndices = None) -> list[bool]:
        return [False for _ in self._get_indices(indices)]
