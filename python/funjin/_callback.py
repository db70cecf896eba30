"""A user's network, as Rust calls it."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Protocol, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._funjin import Network

Evaluate: TypeAlias = Callable[[NDArray[np.uint8], NDArray[np.int64]], tuple[ArrayLike, ArrayLike]]
Floats: TypeAlias = NDArray[np.float32]


class Callback:
    """Wraps `evaluate`, so that its answers reach Rust as arrays of floats or not at all."""

    def __init__(self, evaluate: object, observation: str) -> None:
        if not callable(evaluate):
            raise TypeError(f"expected a function evaluate(planes, legal_actions), not {evaluate!r}")
        self.evaluate = evaluate
        self.observation = observation
        self.name: str = getattr(evaluate, "__name__", type(evaluate).__name__)

    def __call__(self, planes: NDArray[np.uint8], legal: NDArray[np.int64]) -> tuple[Floats, Floats]:
        """The logits and the values. Rust checks their shapes and ranges, in a fraction of NumPy's time."""
        answer = self.evaluate(planes, legal)
        if not isinstance(answer, (tuple, list)) or len(answer) != 2:
            raise TypeError(f"evaluate must return (logits, values), not {type(answer).__name__}")
        return _floats(answer[0]), _floats(answer[1])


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
