"""What `Search` and `Agent` ask of a batch of games, and of a user's network."""

from __future__ import annotations

import json
from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._batch import BatchEnv
from ._funjin import Batch, Game, State

Games: TypeAlias = BatchEnv | State | Sequence[State]
Evaluate: TypeAlias = Callable[[NDArray[np.uint8], NDArray[np.int64]], tuple[ArrayLike, ArrayLike]]
Floats: TypeAlias = NDArray[np.float32]


def native_games(games: Games) -> Batch | Sequence[State]:
    if isinstance(games, BatchEnv):
        return games._batch
    return [games] if isinstance(games, State) else games


def settings_json(settings: Mapping[str, Any]) -> str:
    plain = {key: value.item() if isinstance(value, np.generic) else value for key, value in settings.items()}
    for key, value in plain.items():
        if not isinstance(value, (str, int, float)) or (isinstance(value, float) and not np.isfinite(value)):
            raise ValueError(f"`{key}` cannot be {value!r}")
    return json.dumps(plain)


def checked(evaluate: Evaluate) -> Callable[[Game, NDArray[np.uint8], NDArray[np.int64]], tuple[Floats, Floats]]:
    """Wrap a user's network, so that its answers reach Rust in one form or not at all."""
    if not callable(evaluate):
        raise TypeError(f"expected a function evaluate(planes, legal_actions), not {evaluate!r}")

    def call(game: Game, planes: NDArray[np.uint8], legal: NDArray[np.int64]) -> tuple[Floats, Floats]:
        answer = evaluate(planes, legal.copy())
        if not isinstance(answer, (tuple, list)) or len(answer) != 2:
            raise TypeError(f"evaluate must return (logits, values), not {type(answer).__name__}")
        return _logits(_floats(answer[0]), legal, game.num_actions), _values(_floats(answer[1]), len(legal))

    return call


def _floats(array: Any) -> Floats:
    if hasattr(array, "detach"):  # A PyTorch tensor, on any device.
        array = array.detach().float().cpu().numpy()
    return np.asarray(array, dtype=np.float32)


def _logits(logits: Floats, legal: NDArray[np.int64], num_actions: int) -> Floats:
    if logits.shape != legal.shape:
        if logits.shape != (len(legal), num_actions):
            shapes = f"{legal.shape}, like legal_actions, or {(len(legal), num_actions)}"
            raise ValueError(f"evaluate must return logits of shape {shapes}, not {logits.shape}")
        logits = np.take_along_axis(logits, legal, axis=1)
    logits = np.where(legal >= 0, logits, np.float32(0))
    if not np.isfinite(logits).all():
        row, column = np.argwhere(~np.isfinite(logits))[0]
        raise ValueError(f"evaluate gave the logit {logits[row, column]} to action {legal[row, column]}, in row {row}")
    return logits


def _values(values: Floats, count: int) -> Floats:
    """A row of score and chance of a draw for each position."""
    if values.shape not in [(count,), (count, 1), (count, 3)]:
        raise ValueError(f"evaluate must return values of shape ({count},) or ({count}, 3), not {values.shape}")
    values = values.reshape(count, -1)
    chances = values.shape[1] == 3
    # Rounding may leave a value a little out of range; anything more is a missing tanh or softmax.
    faulty = ~((values >= (0 if chances else -1) - 0.01) & (values <= 1.01)).all(axis=1)
    if faulty.any():
        bounds = "chances of a win, a draw and a loss are 0 to 1" if chances else "a value is -1 to 1"
        raise ValueError(f"evaluate gave the value {values[faulty.argmax()]} in row {faulty.argmax()}; {bounds}")
    columns = [values[:, 0] - values[:, 2], values[:, 1]] if chances else [values[:, 0], np.zeros(count, np.float32)]
    return np.stack(columns, axis=1)
