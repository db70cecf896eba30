"""A PettingZoo environment in which you play both sides."""

from __future__ import annotations

import copy
from typing import Any

import numpy as np
import pettingzoo
from gymnasium import spaces
from numpy.typing import NDArray

from ._arguments import GameLike
from ._copying import Copyable
from ._funjin import State
from ._scenario import RENDER_FPS, RENDER_MODES, Scenario

__all__ = ["AECEnv"]

_METADATA = {"name": "funjin_v0", "render_modes": RENDER_MODES, "render_fps": RENDER_FPS, "is_parallelizable": False}


class _Info(dict[str, Any]):
    """A player's `info`, in which "ending" can be looked up but is not listed.

    TorchRL makes a tensor of each item that is listed, and an ending is None or text.
    """

    def __init__(self, state: State) -> None:
        super().__init__(to_move=state.to_move)
        self._unlisted = {"ending": state.ending}

    def __missing__(self, key: str) -> Any:
        return self._unlisted[key]

    def __contains__(self, key: object) -> bool:
        return super().__contains__(key) or key in self._unlisted

    def get(self, key: str, default: Any = None, /) -> Any:
        return super().get(key, self._unlisted.get(key, default))

    def copy(self) -> _Info:
        return copy.copy(self)


class AECEnv(Copyable, pettingzoo.AECEnv):  # type: ignore[misc, type-arg, unused-ignore]
    """A game between "player_0", who is Black, and "player_1".

    An observation is {"observation": ..., "action_mask": ...}, from that player's seat. With
    `staged`, a player acts several times in a row. An illegal action raises `IllegalActionError`
    and changes nothing. `reset(options={"position": text})` starts from a given position.
    `info` has "to_move", and `info["ending"]` is as `State.ending`.

    Args:
        game: A rule set's name, the path of a game file, or a `Game`.
        **options: `rules`, `max_plies`, `starts`, `observation` and `staged`, as for `BatchEnv`, and
            `render_mode`: "ansi", "human" or "rgb_array".
    """

    metadata = _METADATA

    def __init__(self, game: GameLike = "chu", **options: Any) -> None:
        super().__init__()
        self._scenario = Scenario(game, **options)
        self._random = np.random.default_rng()
        self.render_mode = self._scenario.render_mode
        self.possible_agents = ["player_0", "player_1"]
        self.action_spaces = {agent: self._scenario.action_space() for agent in self.possible_agents}
        self.observation_spaces = {agent: self._new_observation_space() for agent in self.possible_agents}
        self.reset()

    def _new_observation_space(self) -> spaces.Dict:
        num_actions = int(self._scenario.action_space().n)
        mask_space = spaces.Box(0, 1, (num_actions,), np.int8)
        return spaces.Dict(observation=self._scenario.observation_space(), action_mask=mask_space)

    @property
    def game_state(self) -> State:
        """A copy of the game in progress."""
        return self._state.clone()

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        given = self._scenario.given_start(options)
        if seed is not None:
            self._random = np.random.default_rng(seed)
        self._state = given or self._scenario.random_start(self._random)
        self.agents = list(self.possible_agents)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self._report()

    def step(self, action: int | np.integer[Any] | None) -> None:
        if not self.agents:
            raise RuntimeError("the game is over and both players have left; call reset()")
        if self._state.done:
            self._was_dead_step(action)
            return

        self._state.step(action)  # type: ignore[arg-type]
        self._report()
        self._accumulate_rewards()
        if self.render_mode == "human":
            self.render()

    def _report(self) -> None:
        state = self._state
        truncated = state.ending is not None and state.ending["result"] == "truncated"
        self.agent_selection = self.agents[state.to_move]
        self.rewards = dict(zip(self.agents, state.returns, strict=True))
        self.terminations = dict.fromkeys(self.agents, state.done and not truncated)
        self.truncations = dict.fromkeys(self.agents, truncated)
        self.infos = {agent: _Info(state) for agent in self.agents}

    def observe(self, agent: str) -> dict[str, NDArray[Any]]:
        side = self.possible_agents.index(agent)
        mask = self._state.action_mask()
        if side != self._state.to_move:
            mask.fill(0)
        return {"observation": self._scenario.observe(self._state, side), "action_mask": mask}

    def render(self) -> Any:
        return self._scenario.render(self._state)

    def close(self) -> None:
        """There is nothing to release."""
