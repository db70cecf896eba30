"""Many games stepped together in Rust."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _arguments as check
from ._arguments import Form, GameLike, ResetMode, Rules, Seeds, Starts
from ._funjin import Batch, Game, State

Info = dict[str, Any]


class BatchEnv:
    """A batch of games in which you play both sides, always from the mover's seat.

    Observations and masks are read-only views of Rust's memory. There are two sets, used in turn, so
    a view lasts through the next `step` or `reset`, and the one after that overwrites it. Every other
    array is yours to keep. A copy or a pickle goes on with the same games and the same random numbers.

    Args:
        game: A rule set's name, the path of a game file, or a `Game`.
        num_envs: The number of games.
        seed: Fixes the start positions and `sample_legal`. Environment `i` behaves as a batch of one
            seeded with `seed + i`, so seeds 0 and 1 share all but one game. A list has a seed for each.
        threads: The threads to step on; 0 is one for each core. It changes no result.
        rules: Named options of the game, each "KEY" or "KEY=VALUE".
        max_plies: Truncates each episode; by default the game's own cap.
        starts: Positions, as text or states. Each episode starts from one at random.
        autoreset_mode: "same-step", "next-step", "disabled", or Gymnasium's `AutoresetMode`.
        observation: "planes", uint8 [envs, planes, ranks, files]; "attacks", which adds the attack planes
            after them; or "board", int16 [envs, ranks, files].
        masks: Whether `info` has the dense "action_mask". `legal_actions` works either way.
        staged: Whether an action is one square of a move. `info["to_move"]` then says whose turn it is.
        copy: Whether to return copies of observations and masks, not views.

    Attributes:
        game: The game being played.
        num_envs: The number of games.
        num_actions: The size of the action space.
        observation_shape: The shape of one environment's observation.
    """

    def __init__(
        self,
        game: GameLike,
        num_envs: int = 1,
        seed: Seeds = 0,
        threads: int = 1,
        *,
        rules: Rules = None,
        max_plies: int | None = None,
        starts: Starts = None,
        autoreset_mode: ResetMode = "same-step",
        observation: Form = "planes",
        masks: bool = True,
        staged: bool = False,
        copy: bool = False,
    ) -> None:
        self.game = Game(game, rules)
        self.num_envs = check.whole_number("num_envs", num_envs, 1)
        self.num_actions = self.game.num_staged_actions if staged else self.game.num_actions
        self._copy = copy
        self._settings = {
            "threads": check.thread_count(threads),
            "max_plies": max_plies,
            "starts": check.start_states(self.game, starts),
            "auto_reset": check.reset_mode(autoreset_mode),
            "observation": check.observation_form(observation),
            "masks": bool(masks),
            "staged": bool(staged),
        }

        seeds: int | list[int]
        if check.is_list(seed):
            seeds = [check.seed_number(each) for each in check.seed_list(seed, self.num_envs)]
        else:
            seeds = check.seed_number(seed)
        self._batch = Batch(self.game, self.num_envs, seeds, self._settings)

        observations, _ = self._batch.show()
        self.observation_shape: tuple[int, ...] = observations.shape[1:]

    def reset(self, *, seed: Seeds = None, options: Mapping[str, Any] | None = None) -> tuple[NDArray[Any], Info]:
        """Restart the environments, and return the observations and `info`.

        `seed` reseeds the whole batch; in a list, None leaves that environment's generator as it is.
        `options` may hold either "reset_mask", a boolean for each environment, or "positions", a
        position for each, with None to leave that one as it is.
        """
        options = options or {}
        if len(options) > 1 or options.keys() - {"reset_mask", "positions"}:
            raise ValueError(f"options may hold either 'reset_mask' or 'positions', not {list(options)}")

        seeds: int | list[int | None] | None = None
        if check.is_list(seed):
            seeds = check.seed_list(seed, self.num_envs)
        elif seed is not None:
            seeds = check.seed_number(seed)

        if "positions" in options:
            self._batch.reset_to(seeds, check.reset_positions(self.game, options["positions"], self.num_envs))
        else:
            self._batch.reset_where(seeds, check.reset_mask(options.get("reset_mask"), self.num_envs))

        observations, info = self._batch.show()
        if self._copy:
            return observations.copy(), _with_own_mask(info)
        return observations, info

    def step(
        self, actions: ArrayLike
    ) -> tuple[NDArray[Any], NDArray[np.float32], NDArray[np.bool_], NDArray[np.bool_], Info]:
        """Take one action in each environment; return obs, reward, terminated, truncated and `info`.

        The reward belongs to the side that moved: 1 for a win, -1 for a loss, else 0. If any episode
        ended, `info` has "final_obs" and "final_info", which hold None for the other environments.

        Raises:
            IllegalActionError, TypeError, ValueError: An action is illegal, or of the wrong type or
                shape. The message names the environment, and no environment has changed.
        """
        # The batch takes an int64 array as it is, and answers None to anything else.
        result = self._batch.step(actions)
        if result is None:
            result = self._batch.step(check.action_array(actions, self.num_envs))
            assert result is not None

        if self._copy:
            observations, rewards, terminated, truncated, info = result
            return observations.copy(), rewards, terminated, truncated, _with_own_mask(info)
        return result

    def sample_legal(self) -> NDArray[np.int64]:
        """A uniformly random legal action for each environment; 0 where the episode has ended."""
        return self._batch.sample_legal()

    def legal_actions(self, index: int | None = None) -> NDArray[np.int64]:
        """One environment's legal actions, in no useful order, or a row for each, padded with -1."""
        if index is None:
            return self._batch.all_legal_actions()
        return self._batch.legal_actions(index)

    def position(self, index: int) -> str:
        """One environment's position, as text."""
        return self._batch.position(index)

    def move_text(self, index: int, action: int | np.integer[Any]) -> str:
        """An action as text, such as "7i7h", if the side to move in that environment took it."""
        return self._batch.move_text(index, action)

    def action(self, index: int, text: str) -> int:
        """The legal action that this text stands for in one environment."""
        return self._batch.action(index, text)

    def state(self, index: int) -> State:
        """A copy of one environment, with its history."""
        return self._batch.state(index)

    def __len__(self) -> int:
        return self.num_envs

    def __repr__(self) -> str:
        return f"<funjin.BatchEnv of {self.num_envs} games of {self.game.name}>"

    def __getstate__(self) -> dict[str, Any]:
        states = [self.state(index) for index in range(self.num_envs)]
        return {**vars(self), "_batch": (states, self._batch.generators())}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        states, generators = state["_batch"]
        self._batch = Batch(self.game, self.num_envs, 0, self._settings)
        self._batch.resume(states, generators)


def _with_own_mask(info: Info) -> Info:
    if "action_mask" in info:
        info["action_mask"] = info["action_mask"].copy()
    return info
