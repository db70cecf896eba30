"""The forms in which `Search` and `Agent` take their games."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any, TypeAlias

from numpy.typing import NDArray

from ._batch import BatchEnv
from ._funjin import Batch, State

Games: TypeAlias = BatchEnv | State | Sequence[State]


def native_games(games: Games) -> Batch | Sequence[State]:
    if isinstance(games, BatchEnv):
        return games._batch
    if isinstance(games, State):
        return [games]
    return games


def shaped_like(games: Games, arrays: Iterable[NDArray[Any]]) -> list[Any]:
    """Arrays with a row for each game, which lose that axis if `games` is one state."""
    if isinstance(games, State):
        return [array[0] for array in arrays]
    return list(arrays)
