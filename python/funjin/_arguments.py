"""Checks of the arguments that several classes share."""

from __future__ import annotations

import operator
import os
import secrets
from collections.abc import Sequence
from enum import Enum
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._funjin import Game, IllegalActionError, State

GameLike: TypeAlias = str | os.PathLike[str] | Game
Rules: TypeAlias = str | Sequence[str] | None
Start: TypeAlias = str | State
Starts: TypeAlias = Start | Sequence[Start] | None
Seeds: TypeAlias = int | Sequence[int | None] | NDArray[np.integer[Any]] | None
Planes: TypeAlias = Literal["planes", "attacks"]
Form: TypeAlias = Planes | Literal["board"]
Path: TypeAlias = str | os.PathLike[str]
ResetMode: TypeAlias = Literal["same-step", "next-step", "disabled"] | Enum

_INT64 = np.iinfo(np.int64)
_MOST_THREADS = 1024


def whole_number(name: str, value: Any, least: int, most: int = _INT64.max) -> int:
    if isinstance(value, bool) or not hasattr(value, "__index__"):
        raise TypeError(f"{name} must be an integer, not {value!r}")
    number = operator.index(value)
    if number < least:
        raise ValueError(f"{name} must be {least} or more, not {value}")
    if number > most:
        raise ValueError(f"{name} must be at most {most}, not {value}")
    return number


def seed_number(seed: Any) -> int:
    """A 64-bit seed; None draws one from the system."""
    if seed is None:
        return secrets.randbits(64)
    return whole_number("seed", seed, 0, 2**64 - 1)


def is_list(value: object) -> bool:
    if isinstance(value, np.ndarray):
        return value.ndim > 0
    return isinstance(value, Sequence) and not isinstance(value, (str, bytes))


def seed_list(seeds: Any, num_envs: int) -> list[int | None]:
    """A 64-bit seed or None for each environment."""
    check_length("seeds", len(seeds), num_envs)
    return [None if seed is None else seed_number(seed) for seed in seeds]


def step_limit(steps: int | None) -> int | None:
    """`max_episode_steps`, in which Gymnasium also takes -1 for no limit."""
    if steps is None or steps == -1:
        return None
    return whole_number("max_episode_steps", steps, 1)


def thread_count(threads: int) -> int:
    return whole_number("threads", threads, 0, _MOST_THREADS)


def one_of(name: str, value: Any, choices: Sequence[str]) -> str:
    """The choice that `value` spells, so that Gymnasium's `AutoresetMode.SAME_STEP` is "same-step"."""
    spelling = _letters(getattr(value, "value", value))
    for choice in choices:
        if _letters(choice) == spelling:
            return choice
    raise ValueError(f"{name} must be one of {', '.join(map(repr, choices))}, not {value!r}")


def _letters(text: object) -> str:
    return "".join(character for character in str(text).lower() if character.isalpha())


def reset_mode(mode: ResetMode) -> str:
    return one_of("autoreset_mode", mode, ["same-step", "next-step", "disabled"])


def observation_form(form: Form) -> str:
    return one_of("observation", form, ["planes", "board", "attacks"])


def kind_of_planes(form: Planes) -> str:
    return one_of("observation", form, ["planes", "attacks"])


def listed(items: Any) -> list[Any]:
    """None, one text or path, or several."""
    if items is None:
        return []
    return [items] if isinstance(items, (str, os.PathLike)) else list(items)


def start_state(game: Game, start: Start, label: str) -> State:
    """A state of `game` that is still on. `label` says which one, in errors."""
    if not isinstance(start, (str, State)):
        raise TypeError(f"{label}: expected position text or a State, not {start!r}")
    text = start if isinstance(start, str) else start.position
    try:
        state = State(game, text)
    except ValueError as error:
        raise ValueError(f"{label}: {error}") from None
    if state.ending:
        raise ValueError(f"{label}: the game is over already, by {state.ending['reason']}")
    return state


def start_states(game: Game, starts: Starts) -> list[State]:
    if starts is None:
        return [State(game)]
    given = [starts] if isinstance(starts, (str, State)) else list(starts)
    if not given:
        raise ValueError("starts is empty; leave it out to start from the usual set-up")
    return [start_state(game, start, f"start position {index}") for index, start in enumerate(given)]


def reset_positions(game: Game, positions: Any, num_envs: int) -> list[State | None]:
    """A start for each environment, or None to leave it as it is. One position alone is for all."""
    given = [positions] * num_envs if isinstance(positions, (str, State)) else list(positions)
    check_length("positions", len(given), num_envs)
    return [
        None if start is None else start_state(game, start, f"environment {index}") for index, start in enumerate(given)
    ]


def check_length(what: str, length: int, num_envs: int) -> None:
    if length != num_envs:
        fault = f"environment {length} has none" if length < num_envs else f"there is no environment {num_envs}"
        raise ValueError(f"got {length} {what} for {num_envs} environments: {fault}")


def reset_mask(mask: ArrayLike | None, num_envs: int) -> list[bool]:
    if mask is None:
        return [True] * num_envs
    array = np.asarray(mask)
    if array.dtype != bool or array.ndim != 1:
        raise TypeError(f"reset_mask must be {num_envs} booleans, not {array.dtype} of shape {array.shape}")
    check_length("reset flags", len(array), num_envs)
    return [bool(flag) for flag in array]


def action_array(actions: ArrayLike, num_envs: int) -> NDArray[np.int64]:
    """One int64 for each environment. An error names the first environment at fault."""
    items: Any = actions
    # A list is read item by item, since NumPy would turn [1, 2.5] into floats and [1, True] into integers.
    if not isinstance(items, (list, tuple)):
        items = np.asarray(items)
        if items.shape == (num_envs,) and items.dtype.kind in "iu" and np.can_cast(items.dtype, np.int64):
            return items.astype(np.int64)  # type: ignore[no-any-return]
        if items.ndim == 0:
            raise ValueError(f"environment 0: expected a list of {num_envs} actions, one each, not {actions!r}")
    check_length("actions", len(items), num_envs)
    return np.array([_action(index, item) for index, item in enumerate(items)], dtype=np.int64)


def _action(index: int, item: Any) -> int:
    if type(item) is not int:
        if isinstance(item, (list, tuple)) or np.ndim(item):
            raise ValueError(f"environment {index}: expected one action, not a sequence of {len(item)}")
        if np.asarray(item).dtype.kind not in "iu":
            raise TypeError(f"environment {index}: an action is an integer, not {item!r} ({type(item).__name__})")
        item = int(item)
    if item.bit_length() >= _INT64.bits:
        raise IllegalActionError(f"environment {index}: there is no action {item}")
    return item  # type: ignore[no-any-return]
