"""A user's network, as Rust calls it."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Protocol, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._funjin import Game, Network

Evaluate: TypeAlias = Callable[[NDArray[np.uint8], NDArray[np.int64]], tuple[ArrayLike, ArrayLike]]
Floats: TypeAlias = NDArray[np.float32]

# Rounding may leave a value this far out of range; anything more is a missing tanh or softmax.
_TOLERANCE = 0.01


class Callback:
    """Wraps `evaluate`, so that its answers reach Rust in one form or not at all."""

    def __init__(self, evaluate: object, observation: str) -> None:
        if not callable(evaluate):
            raise TypeError(f"expected a function evaluate(planes, legal_actions), not {evaluate!r}")
        self.evaluate = evaluate
        self.observation = observation
        self.name: str = getattr(evaluate, "__name__", type(evaluate).__name__)

    def __call__(self, game: Game, planes: NDArray[np.uint8], legal: NDArray[np.int64]) -> tuple[Floats, Floats]:
        """Logits in the shape of `legal`, and a row of score and chance of a draw for each position."""
        answer = self.evaluate(planes, legal.copy())
        if not isinstance(answer, (tuple, list)) or len(answer) != 2:
            raise TypeError(f"evaluate must return (logits, values), not {type(answer).__name__}")

        logits = _legal_logits(_floats(answer[0]), legal, game.num_actions)
        values = _scores_and_draws(_floats(answer[1]), len(legal))
        return logits, values


class AgentLike(Protocol):
    """What a search needs of an `Agent`."""

    _network: Network


def native_network(evaluate: Evaluate | AgentLike, observation: str) -> Network | Callback:
    network = getattr(evaluate, "_network", None)
    return network if isinstance(network, Network) else Callback(evaluate, observation)


def _floats(array: Any) -> Floats:
    if hasattr(array, "detach"):  # A PyTorch tensor, on any device.
        array = array.detach().float().cpu().numpy()
    return np.asarray(array, dtype=np.float32)


def _legal_logits(logits: Floats, legal: NDArray[np.int64], num_actions: int) -> Floats:
    if logits.shape != legal.shape:
        dense_shape = (len(legal), num_actions)
        if logits.shape != dense_shape:
            shapes = f"{legal.shape}, like legal_actions, or {dense_shape}"
            raise ValueError(f"evaluate must return logits of shape {shapes}, not {logits.shape}")
        logits = np.take_along_axis(logits, legal, axis=1)

    is_sound = np.isfinite(logits) | (legal < 0)
    if not is_sound.all():
        row, column = np.argwhere(~is_sound)[0]
        raise ValueError(f"evaluate gave the logit {logits[row, column]} to action {legal[row, column]}, in row {row}")
    return logits


def _scores_and_draws(values: Floats, count: int) -> Floats:
    if values.shape == (count, 3):
        _check_range(values, 0, "chances of a win, a draw and a loss are 0 to 1")
        wins, draws, losses = values.T
        return np.stack([wins - losses, draws], axis=1)

    if values.shape in [(count,), (count, 1)]:
        scores = values.reshape(count, 1)
        _check_range(scores, -1, "a value is -1 to 1")
        without_draws = np.zeros((count, 2), np.float32)
        without_draws[:, :1] = scores
        return without_draws

    raise ValueError(f"evaluate must return values of shape ({count},) or ({count}, 3), not {values.shape}")


def _check_range(values: Floats, least: float, rule: str) -> None:
    in_range = (values >= least - _TOLERANCE) & (values <= 1 + _TOLERANCE)
    if not in_range.all():
        row = in_range.all(axis=1).argmin()
        raise ValueError(f"evaluate gave the value {values[row]} in row {row}; {rule}")
