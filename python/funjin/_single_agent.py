"""A learner's games against an opponent: what the single-agent adapters are made of."""

from __future__ import annotations

import copy
import os
import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _arguments as check
from ._agent import Agent
from ._arguments import GameLike
from ._funjin import IllegalActionError, PlayerOpponent, State
from ._scenario import Scenario
from ._search import Search

Policy: TypeAlias = Callable[[NDArray[Any], NDArray[np.int8]], ArrayLike]
Opponent: TypeAlias = str | os.PathLike[str] | Agent | Search | Policy

_SIDES = ["black", "white"]
_MOST_RESTARTS = 100


@dataclass
class Episode:
    """One environment's game, seen by the learner."""

    state: State
    max_steps: int | None
    random: np.random.Generator = field(default_factory=np.random.default_rng)
    side: int = 0
    opponent_seed: int = 0
    steps: int = 0
    forfeited: bool = False

    def restart(self, state: State, side: str) -> None:
        self.state = state
        self.side = int(self.random.integers(2)) if side == "random" else _SIDES.index(side)
        self.opponent_seed = int(self.random.integers(2**63))
        self.steps = 0
        self.forfeited = False

    @property
    def ending(self) -> dict[str, str] | None:
        """How the game ended. Running out of steps ends only the episode, as under Gymnasium's `TimeLimit`."""
        if self.forfeited:
            return {"result": "w" if self.side == 0 else "b", "reason": "illegal-move"}
        return self.state.ending

    @property
    def game_is_over(self) -> bool:
        return self.forfeited or self.state.done

    @property
    def is_out_of_steps(self) -> bool:
        return self.max_steps is not None and self.steps >= self.max_steps

    @property
    def done(self) -> bool:
        return self.game_is_over or self.is_out_of_steps

    @property
    def terminated(self) -> bool:
        ending = self.ending
        return ending is not None and ending["result"] != "truncated"

    @property
    def truncated(self) -> bool:
        return self.is_out_of_steps or (self.game_is_over and not self.terminated)

    @property
    def reward(self) -> float:
        return -1.0 if self.forfeited else self.state.returns[self.side]

    @property
    def awaits_opponent(self) -> bool:
        return not self.game_is_over and self.state.to_move != self.side

    def action_mask(self) -> NDArray[np.int8]:
        if self.game_is_over:
            return np.zeros(self.state.num_actions, np.int8)
        return self.state.action_mask()

    def info(self) -> dict[str, Any]:
        info: dict[str, Any] = {
            "action_mask": self.action_mask(),
            "to_move": self.state.to_move,
            "illegal_action": self.forfeited,
        }
        if self.game_is_over:
            info["ending"] = self.ending
        return info


class SingleAgentBatch:
    """Games in which the opponent's moves are part of the environment, and are made in batches."""

    def __init__(
        self,
        game: GameLike,
        num_envs: int,
        *,
        opponent: Opponent = "random",
        side: Literal["black", "white", "random"] = "black",
        illegal_action: Literal["forfeit", "raise"] = "forfeit",
        threads: int = 1,
        max_episode_steps: int | None = None,
        **options: Any,
    ) -> None:
        self.scenario = Scenario(game, **options)
        self._side = check.one_of("side", side, [*_SIDES, "random"])
        self._illegal_action = check.one_of("illegal_action", illegal_action, ["forfeit", "raise"])
        self._threads = check.thread_count(threads)
        self._is_reset = False

        count = check.whole_number("num_envs", num_envs, 1)
        max_steps = check.step_limit(max_episode_steps)
        random = np.random.default_rng()
        self.episodes = [Episode(self.scenario.random_start(random), max_steps) for _ in range(count)]
        self.set_opponent(opponent)

    def __len__(self) -> int:
        return len(self.episodes)

    def set_opponent(self, opponent: Opponent) -> None:
        self._opponent: PlayerOpponent | Search | Policy
        if isinstance(opponent, Agent):
            opponent.evaluate(State(self.scenario.game))  # One for another game is refused now.
            self._opponent = opponent.searcher(threads=self._threads)
        elif isinstance(opponent, Search):
            # The user's own trees and random numbers stay as they are.
            self._opponent = copy.copy(opponent)
            self._opponent._search = copy.copy(opponent._search)
        elif callable(opponent):
            self._opponent = opponent
        elif isinstance(opponent, (str, os.PathLike)):
            self._opponent = PlayerOpponent(os.fspath(opponent), self.scenario.game, self._threads)
        else:
            kinds = "a player such as 'material,depth=2', an Agent, a Search or a function"
            raise TypeError(f"an opponent is {kinds}, not {opponent!r}")
        self._seat_opponent(range(len(self)))

    def _seat_opponent(self, indices: Iterable[int]) -> None:
        if isinstance(self._opponent, PlayerOpponent):
            for index in indices:
                episode = self.episodes[index]
                self._opponent.seat(index, episode.opponent_seed, episode.state.plies)

    def observe(self, index: int) -> NDArray[Any]:
        episode = self.episodes[index]
        return self.scenario.observe(episode.state, episode.side)

    def observe_all(self) -> NDArray[Any]:
        return np.stack([self.observe(index) for index in range(len(self))])

    def action_masks(self) -> NDArray[np.bool_]:
        return np.stack([episode.action_mask() for episode in self.episodes]).view(np.bool_)

    def render_all(self) -> list[Any]:
        return [self.scenario.render(episode.state) for episode in self.episodes]

    def ended(self) -> list[int]:
        return [index for index, episode in enumerate(self.episodes) if episode.done]

    def reset(self, indices: Sequence[int], options: Mapping[str, Any] | None = None) -> None:
        """Start these games anew, and play until the learner is to move."""
        given = self.scenario.given_start(options)
        for _ in range(_MOST_RESTARTS):
            for index in indices:
                episode = self.episodes[index]
                start = given.clone() if given else self.scenario.random_start(episode.random)
                episode.restart(start, self._side)
            self._seat_opponent(indices)
            self._let_opponent_move(indices)

            indices = [index for index in indices if self.episodes[index].done]
            if not indices:
                self._is_reset = True
                return
        raise ValueError("every game ends before the learner's first move; change `side`, `starts` or `max_plies`")

    def step(self, actions: ArrayLike, skip: Sequence[int] = ()) -> None:
        """Take the learner's action in each game but those to skip, and play until it is to move again."""
        numbers = check.action_array(actions, len(self))
        indices = sorted(set(range(len(self))).difference(skip))
        self._check_learner_can_move(indices)

        refusals = self._refusals(indices, numbers[indices])
        if refusals and self._illegal_action == "raise":
            raise IllegalActionError(refusals[min(refusals)])
        if refusals:
            # The text is always the same, so that Python shows it once and not at every step.
            warnings.warn("an illegal action forfeits the game; choose from action_masks()", stacklevel=3)

        for index in indices:
            episode = self.episodes[index]
            episode.steps += 1
            if index in refusals:
                episode.forfeited = True
            else:
                episode.state.step(numbers[index])
        self._let_opponent_move(indices)

    def _check_learner_can_move(self, indices: Sequence[int]) -> None:
        if not self._is_reset:
            raise RuntimeError("call reset() before step()")
        for index in indices:
            if self.episodes[index].done:
                raise RuntimeError(f"environment {index}: its episode has ended; reset it first")
            if self.episodes[index].awaits_opponent:
                raise RuntimeError(f"environment {index}: the opponent failed to move; reset it first")

    def _refusals(self, indices: Sequence[int], actions: NDArray[np.int64]) -> dict[int, str]:
        """Why each illegal action is illegal."""
        refusals = {}
        for index, action in zip(indices, actions.tolist(), strict=True):
            reason = self.episodes[index].state.refusal(action)
            if reason:
                refusals[index] = f"environment {index}: {reason}"
        return refusals

    def _let_opponent_move(self, indices: Sequence[int]) -> None:
        # With staged actions, a function is asked several times for one move.
        while True:
            states = {index: self.episodes[index].state for index in indices if self.episodes[index].awaits_opponent}
            if not states:
                return
            if isinstance(self._opponent, PlayerOpponent):
                for index, move in self._opponent.choose(states):
                    states[index].play(move)
            elif isinstance(self._opponent, Search):
                self._ask_search(self._opponent, states)
            else:
                self._ask_policy(self._opponent, states)

    def _ask_search(self, search: Search, states: dict[int, State]) -> None:
        seeded = [(state, self.episodes[index].opponent_seed + state.plies) for index, state in states.items()]
        for state, move in zip(states.values(), search._search.moves(search._network, seeded), strict=True):
            state.play(move)

    def _ask_policy(self, policy: Policy, states: dict[int, State]) -> None:
        observations = np.stack([self.scenario.observe(state, state.to_move) for state in states.values()])
        masks = np.stack([state.action_mask() for state in states.values()])
        answer = policy(observations, masks)
        try:
            actions = check.action_array(answer, len(states))
        except (TypeError, ValueError) as error:
            raise ValueError(f"the opponent must return an integer for each of {len(states)} rows") from error

        refusals = self._refusals(list(states), actions)
        if refusals:
            raise IllegalActionError(f"the opponent's action is illegal in {refusals[min(refusals)]}")
        for state, action in zip(states.values(), actions, strict=True):
            state.step(action)

    def close(self) -> None:
        if isinstance(self._opponent, PlayerOpponent):
            self._opponent.close()
        self._is_reset = False
