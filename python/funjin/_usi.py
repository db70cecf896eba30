"""A user's network as a USI engine."""

from __future__ import annotations

import contextlib
import math
import queue
import sys
import threading
import time
from typing import Any, TextIO

from ._arguments import GameLike, Rules
from ._funjin import Game, State
from ._network import Evaluate
from ._search import Search

_UNLIMITED = 2**32 - 1
_MOVES_AHEAD = 50
# The share of a fixed time that is spent; the rest covers the last evaluation and the answer's way back.
_SAFE_SHARE = 0.85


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
    engine = _Engine(search, Game(game, rules), sys.stdout, needs_count=settings.get("kind") == "gumbel")
    with contextlib.redirect_stdout(sys.stderr):
        engine.serve(name)


class _Go:
    """One `go` command."""

    def __init__(self, words: list[str]) -> None:
        self.words = words
        self.open_ended = "infinite" in words or "ponder" in words
        self.stop = threading.Event()

    def number(self, key: str) -> int | None:
        try:
            return min(max(int(self.words[self.words.index(key) + 1]), 0), _UNLIMITED)
        except (IndexError, ValueError):
            return None

    def seconds(self, side: int) -> float:
        letter = "bw"[side]
        left, increment, byoyomi = (self.number(key) for key in (f"{letter}time", f"{letter}inc", "byoyomi"))
        limits = [] if (fixed := self.number("movetime")) is None else [fixed * _SAFE_SHARE]
        if (left, increment, byoyomi) != (None, None, None):
            share = min((left or 0) / _MOVES_AHEAD + (increment or 0) * _SAFE_SHARE, (left or 0) / 2)
            limits.append(share + (byoyomi or 0) * _SAFE_SHARE)
        return math.inf if self.open_ended else min(limits, default=math.inf) / 1000


class _Engine:
    def __init__(self, search: Search, game: Game, output: TextIO, needs_count: bool) -> None:
        self._search, self._game, self._output = search, game, output
        self._needs_count = needs_count  # Gumbel search plans for a number of simulations.
        self._commands: queue.Queue[list[str] | _Go] = queue.Queue()
        self._state: State | None = State(game, max_plies=_UNLIMITED)

    def _say(self, line: str) -> None:
        self._output.write(line + "\n")
        self._output.flush()

    def _listen(self) -> None:
        """Queue the commands, but for those that cannot wait for a search to end."""
        go = _Go([])
        # A buffered reader would still hold its lock if Python exits first, which is a fatal error.
        with open(sys.stdin.fileno(), "rb", buffering=0, closefd=False) as lines:
            for line in lines:
                words = line.decode("utf-8-sig", "replace").split() or [""]
                if words[0] == "quit":
                    break
                if words[0] in ("go", "stop", "ponderhit", "gameover") and (go.open_ended or words[0] != "go"):
                    go.stop.set()
                if words[0] == "go":
                    self._commands.put(go := _Go(words))
                elif words[0] == "isready" and go.open_ended and not go.stop.is_set():
                    self._say("readyok")
                else:
                    self._commands.put(words)
        if go.open_ended:
            go.stop.set()
        self._commands.put(["quit"])

    def serve(self, name: str) -> None:
        threading.Thread(target=self._listen, daemon=True).start()
        while (command := self._commands.get()) != ["quit"]:
            match command:
                case _Go():
                    self._say(self._think(command))
                case ["usi", *_]:
                    self._say(f"id name {name}\nusiok")
                case ["isready", *_]:
                    self._say("readyok")
                case ["usinewgame", *_]:
                    self._search.clear()
                case ["position", *words]:
                    self._set_position(" ".join(words))
                case [word, *_] if word not in ("", "stop", "ponderhit", "gameover", "setoption", "debug"):
                    self._say(f"info string unknown command {word[:40]!a}")

    def _set_position(self, text: str) -> None:
        try:
            self._state = State(self._game, text, max_plies=_UNLIMITED)
        except ValueError as error:
            self._state = None  # A move in the position before would be a wrong answer.
            self._say(f"info string error: {error}")

    def _think(self, go: _Go) -> str:
        state = self._state
        if "mate" in go.words:
            return "checkmate notimplemented"
        if state is None or state.done:
            return "bestmove resign"
        deadline = time.monotonic() + go.seconds(state.to_move)
        until_stopped = (go.open_ended or deadline < math.inf) and not self._needs_count
        actions, _, _, _, spent = self._search._searcher.run(
            self._search._network,
            [state],
            go.number("nodes") or (_UNLIMITED if until_stopped else None),
            lambda: not go.stop.is_set() and time.monotonic() < deadline,
        )
        if go.open_ended:
            go.stop.wait()
        move = state._usi_text(actions[0])
        return f"info nodes {spent[0]} pv {move}\nbestmove {move}"
