"""A learner's games against an opponent: what the single-agent adapters are made of."""

from __future__ import annotations

import os
import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _arguments as check
from ._arguments import GameLike
from ._funjin import IllegalActionError, Seats, State
from ._setting import Setting

Policy: TypeAlias = Callable[[NDArray[Any], NDArray[np.int8]], ArrayLike]
Opponent: TypeAlias = str | os.PathLike[str] | Policy

_SIDES = ["black", "white", "random"]
_MOST_RESTARTS = 100


@dataclass
class Duel:
    """One game, seen by the learner."""

    state: State
    random: np.random.Generator = field(default_factory=np.random.default_rng)
    side: int = 0
    opponent_seed: int = 0
    forfeited: bool = False

    @property
    def done(self) -> bool:
        return self.forfeited or self.state.done

    @property
    def ending(self) -> dict[str, str] | None:
        return {"result": "wb"[self.side], "reason": "illegal-move"} if self.forfeited else self.state.ending

    @property
    def reward(self) -> float:
        return -1.0 if self.forfeited else self.state.returns[self.side]

    @property
    def truncated(self) -> bool:
        return self.ending is not None and self.ending["result"] == "truncated"

    @property
    def terminated(self) -> bool:
        return self.done and not self.truncated

    def action_mask(self) -> NDArray[np.int8]:
        return np.zeros(self.state.num_actions, np.int8) if self.done else self.state.action_mask()

    def info(self) -> dict[str, Any]:
        info = {"action_mask": self.action_mask(), "to_move": self.state.to_move, "illegal_action": self.forfeited}
        return {**info, "ending": self.ending} if self.done else info


class Duels:
    """Games in which the opponent's moves are part of the environment, and are made in batches."""

    def __init__(
        self,
        game: GameLike,
        count: int,
        *,
        opponent: Opponent = "random",
        side: Literal["black", "white", "random"] = "black",
        illegal_action: Literal["forfeit", "raise"] = "forfeit",
        threads: int = 1,
        **options: Any,
    ) -> None:
        self.setting = Setting(game, **options)
        self._side = _SIDES.index(check.one_of("side", side, _SIDES))
        self._raises = check.one_of("illegal_action", illegal_action, ["forfeit", "raise"]) == "raise"
        self._threads = check.thread_count(threads)
        random = np.random.default_rng()
        self.games = [Duel(self.setting.start(random)) for _ in range(check.whole_number("num_envs", count, 1))]
        self._started = False
        self.set_opponent(opponent)

    def set_opponent(self, opponent: Opponent) -> None:
        if not callable(opponent) and not isinstance(opponent, (str, os.PathLike)):
            raise TypeError(f"an opponent is a player such as 'material,depth=2', or a function, not {opponent!r}")
        self._opponent: Seats | Policy = (
            opponent if callable(opponent) else Seats(os.fspath(opponent), self.setting.game, self._threads)
        )
        self._seat(range(len(self.games)))

    def _seat(self, indices: Iterable[int]) -> None:
        if isinstance(self._opponent, Seats):
            for index in indices:
                self._opponent.seat(index, self.games[index].opponent_seed)

    def observe(self, index: int) -> NDArray[Any]:
        return self.setting.observe(self.games[index].state, self.games[index].side)

    def observe_all(self) -> NDArray[Any]:
        return np.stack([self.observe(index) for index in range(len(self.games))])

    def action_masks(self) -> NDArray[np.bool_]:
        return np.stack([duel.action_mask() for duel in self.games]).view(np.bool_)

    def reset(self, indices: Sequence[int], options: Mapping[str, Any] | None = None) -> None:
        """Start these games anew, and play until the learner is to move."""
        given = self.setting.given_start(options)
        for _ in range(_MOST_RESTARTS):
            for index in indices:
                duel = self.games[index]
                duel.state = given.clone() if given else self.setting.start(duel.random)
                duel.side = int(duel.random.integers(2)) if _SIDES[self._side] == "random" else self._side
                duel.opponent_seed, duel.forfeited = int(duel.random.integers(2**63)), False
            self._seat(indices)
            self._let_opponent_move(indices)
            indices = [index for index in indices if self.games[index].done]
            if not indices:
                self._started = True
                return
        raise ValueError("every game ends before the learner's first move; change `side`, `starts` or `max_plies`")

    def step(self, actions: ArrayLike, skip: Sequence[int] = ()) -> None:
        """Take the learner's action in each game but those to skip, and play until it is to move again."""
        numbers = check.action_array(actions, len(self.games))
        if not self._started:
            raise RuntimeError("call reset() before step()")
        indices = sorted(set(range(len(self.games))).difference(skip))
        for index in indices:
            if self.games[index].done:
                raise RuntimeError(f"environment {index}: its episode has ended; reset it first")
            if self.games[index].state.to_move != self.games[index].side:
                raise RuntimeError(f"environment {index}: the opponent failed to move; reset it first")
        faults = self._faults(indices, numbers[indices])
        if faults and self._raises:
            raise IllegalActionError(faults[min(faults)])
        if faults:
            # The text is always the same, so that Python shows it once and not at every step.
            warnings.warn("an illegal action forfeits the game; choose from action_masks()", stacklevel=3)
        for index in indices:
            if index in faults:
                self.games[index].forfeited = True
            else:
                self.games[index].state.step(numbers[index])
        self._let_opponent_move(indices)

    def _faults(self, indices: Sequence[int], actions: NDArray[np.int64]) -> dict[int, str]:
        """Why each illegal action is illegal."""
        reasons = {
            index: self.games[index].state.refusal(action)
            for index, action in zip(indices, actions.tolist(), strict=True)
        }
        return {index: f"environment {index}: {reason}" for index, reason in reasons.items() if reason}

    def _let_opponent_move(self, indices: Sequence[int]) -> None:
        while indices := [index for index in indices if self._awaits_opponent(self.games[index])]:
            states = {index: self.games[index].state for index in indices}
            if isinstance(self._opponent, Seats):
                for index, move in self._opponent.choose(states).items():
                    states[index].play(move)
                continue
            observations = np.stack([self.setting.observe(state, state.to_move) for state in states.values()])
            answer = self._opponent(observations, np.stack([state.action_mask() for state in states.values()]))
            try:
                actions = check.action_array(answer, len(indices))
            except (TypeError, ValueError) as error:
                raise ValueError(f"the opponent must return an integer for each of {len(indices)} rows") from error
            if faults := self._faults(indices, actions):
                raise IllegalActionError(f"the opponent's action is illegal in {faults[min(faults)]}")
            for state, action in zip(states.values(), actions, strict=True):
                state.step(action)

    @staticmethod
    def _awaits_opponent(duel: Duel) -> bool:
        return not duel.done and duel.state.to_move != duel.side

    def close(self) -> None:
        if isinstance(self._opponent, Seats):
            self._opponent.close()
        self._started = False
