"""A PettingZoo environment in which you play both sides."""

from __future__ import annotations

from typing import Any

import numpy as np
import pettingzoo
from gymnasium import spaces
from gymnasium.utils import EzPickle
from numpy.typing import NDArray

from ._arguments import GameLike
from ._funjin import State
from ._setting import RENDER_MODES, Setting

__all__ = ["AECEnv"]


class AECEnv(pettingzoo.AECEnv, EzPickle):  # type: ignore[misc, type-arg, unused-ignore]
    """A game between "player_0", who is Black, and "player_1".

    An observation is {"observation": ..., "action_mask": ...}, from that player's seat. With
    `staged`, a player acts several times in a row. An illegal action raises `IllegalActionError`
    and changes nothing. `reset(options={"position": text})` starts from a given position.

    Args:
        game: A rule set's name, the path of a game file, or a `Game`.
        **options: `rules`, `max_plies`, `starts`, `observation` and `staged`, as for `BatchEnv`, and
            `render_mode`, "ansi" or "human".
    """

    metadata = {"name": "funjin_v0", "render_modes": RENDER_MODES, "is_parallelizable": False}  # noqa: RUF012

    def __init__(self, game: GameLike = "chu", **options: Any) -> None:
        EzPickle.__init__(self, game, **options)
        super().__init__()
        self._setting = setting = Setting(game, **options)
        self._random = np.random.default_rng()
        self.render_mode = setting.render_mode
        self.possible_agents = ["player_0", "player_1"]
        self.action_spaces = {agent: setting.action_space() for agent in self.possible_agents}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=setting.observation_space(), action_mask=spaces.Box(0, 1, (int(actions.n),), np.int8)
            )
            for agent, actions in self.action_spaces.items()
        }
        self.reset()

    @property
    def game_state(self) -> State:
        """A copy of the game in progress."""
        return self._state.clone()

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        given = self._setting.given_start(options)
        if seed is not None:
            self._random = np.random.default_rng(seed)
        self._state = given or self._setting.start(self._random)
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
        state, ending = self._state, self._state.ending
        truncated = ending is not None and ending["result"] == "truncated"
        self.agent_selection = self.agents[state.to_move]
        self.rewards = dict(zip(self.agents, state.returns, strict=True))
        self.terminations = dict.fromkeys(self.agents, state.done and not truncated)
        self.truncations = dict.fromkeys(self.agents, truncated)
        self.infos = {agent: {"to_move": state.to_move, "ending": state.ending} for agent in self.agents}

    def observe(self, agent: str) -> dict[str, NDArray[Any]]:
        side, mask = self.possible_agents.index(agent), self._state.action_mask()
        if side != self._state.to_move:
            mask.fill(0)
        return {"observation": self._setting.observe(self._state, side), "action_mask": mask}

    def render(self) -> str | None:
        return self._setting.render(self._state)

    def close(self) -> None:
        """There is nothing to release."""
