"""Stored games."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterator

from ._arguments import GameLike, Path, Rules
from ._funjin import Game, RecordFiles, State


@dataclasses.dataclass(frozen=True)
class Record:
    """One game, whose moves have been checked. `pandas.DataFrame` makes a row of it.

    Attributes:
        game: The rules.
        start: The position before the first move, as text.
        moves: Each move, as text.
        ending: {"result": "b" | "w" | "draw" | "truncated", "reason": ...}, or None if it is unfinished.
        black: The player's name, or "".
        white: The same.
        values: For each move, the mover's search value from -1 to 1, or None.
        opening_plies: How many of the first moves the players did not choose.
        max_plies: The ply cap, if it had one.
        round: In a tournament, the number of its opening.
        run: The name of the training run that played it.
        note: The details of a forfeit.
    """

    game: Game
    start: str = dataclasses.field(repr=False)
    moves: list[str] = dataclasses.field(repr=False)
    ending: dict[str, str] | None
    black: str
    white: str
    values: list[float | None] = dataclasses.field(repr=False)
    opening_plies: int
    max_plies: int | None
    round: int | None
    run: str | None
    note: str | None

    def states(self) -> Iterator[State]:
        """A `State` before each move, and then the last."""
        # People's games have no cap, and may be longer than the usual one.
        cap = self.max_plies or max(self.game.max_plies, len(self.moves) + 1)
        state = State(self.game, self.start, max_plies=cap)
        for move in self.moves:
            yield state.clone()
            state.play(move)
        yield state


def read_records(path: Path, game: GameLike = "chu", *, rules: Rules = None) -> Iterator[Record]:
    """The games of whatever `funjin replay` reads, or of a run, a tournament or a folder of such files.

    `game` serves for files that do not name theirs. A faulty game raises `ValueError`, with its file and line.
    """
    return (Record(game=its_game, **fields) for its_game, fields in RecordFiles(path, Game(game, rules)))
