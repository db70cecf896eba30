"""A user's network as a USI engine."""

from __future__ import annotations

import contextlib
import sys
from typing import Any

from . import _funjin
from ._arguments import GameLike, Rules
from ._callback import Evaluate
from ._funjin import Game
from ._search import Search


def serve_usi(
    evaluate: Evaluate, game: GameLike = "chu", *, rules: Rules = None, name: str = "funjin", **settings: Any
) -> None:
    """Play as a USI engine on standard input and output, until `quit` or the end of the input.

    `evaluate` and `settings` are as for `Search`. A bare `go` runs `simulations`; `go nodes`, the
    clock and `go infinite` replace that limit. Whatever `evaluate` prints goes to standard error.
    """
    if not callable(evaluate):
        raise TypeError("expected a function evaluate(planes, legal_actions); for an Agent, run `funjin usi`")

    search = Search(evaluate, **settings)
    output = sys.stdout
    with contextlib.redirect_stdout(sys.stderr):
        _funjin.serve_usi(search._network, search._search, Game(game, rules), name, output)
