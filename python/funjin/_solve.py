"""The mate solver."""

from __future__ import annotations

from numbers import Real
from typing import Literal, TypedDict

from . import _arguments as check
from . import _funjin
from ._funjin import State

_MAX_SECONDS = 1_000_000
_MAX_MEMORY_MB = 32_768


class Solution(TypedDict):
    """What `funjin solve --json` prints."""

    position: str
    result: Literal["mate", "no-mate", "unknown"]
    line: list[str]
    nodes: int


def solve(state: State, seconds: float = 10, *, memory_mb: int = 768) -> Solution:
    """Look for a mate by checks alone, for the side to move, which may have no royal.

    `line` is the checks and the longest defence, and ends with the mating check. The `result` is
    "unknown" if the time or the memory ran out.
    """
    if not isinstance(state, State):
        raise TypeError(f"solve takes a State, such as State('chu', position), not {type(state).__name__}")
    if not isinstance(seconds, Real) or not 0 < float(seconds) <= _MAX_SECONDS:
        raise ValueError(f"seconds must be above 0 and at most {_MAX_SECONDS}, not {seconds!r}")
    megabytes = check.whole_number("memory_mb", memory_mb, 1, _MAX_MEMORY_MB)
    solution: Solution = _funjin.solve(state, float(seconds), megabytes)
    return solution
