"""How the adapters are copied and pickled."""

from __future__ import annotations

import copy
from typing import Any, TypeVar

_Self = TypeVar("_Self", bound="Copyable")


class Copyable:
    """An environment whose copies and pickles go on with its games, each on its own."""

    def __copy__(self: _Self) -> _Self:
        # A shallow copy would share the board, but not the rewards or whose turn it is.
        return copy.deepcopy(self)

    def __setstate__(self, state: dict[str, Any]) -> None:
        if "_ezpickle_args" in state:  # 0.1.0 stored only the constructor's arguments.
            state = vars(type(self)(*state["_ezpickle_args"], **state["_ezpickle_kwargs"]))
        vars(self).update(state)
