"""Matches and tournaments."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Mapping, Sequence
from typing import Any, Literal, TypeAlias

from . import _arguments as check
from . import _funjin
from ._agent import Agent
from ._arguments import GameLike, Path, Rules
from ._callback import Callback
from ._funjin import Game
from ._progress import Progress
from ._search import Search

Player: TypeAlias = Path | Agent | Search

_MOST_GAMES = 10_000_000
_MOST_ENVS = 1024
_MOST_OPENING_PLIES = 100


def tournament(
    game: GameLike,
    players: Sequence[Player] | Mapping[str, Player] = (),
    games: int | None = None,
    seed: int | None = 0,
    *,
    out: Path | None = None,
    checkpoints: Path | Sequence[Path] | None = None,
    rules: Rules = None,
    max_plies: int | None = None,
    adjudicate: bool | Literal["material"] | None = None,
    openings: Path | None = None,
    opening_plies: int = 4,
    gauntlet: bool = False,
    fixed_sides: bool = False,
    sprt: str | Sequence[float] | None = None,
    anchor: str | None = None,
    threads: int = 0,
    num_envs: int = 64,
    progress: bool | None = None,
) -> dict[str, Any]:
    """Play a match or a tournament, and return what `funjin tournament --json` prints.

    The arguments that are not listed here are the command's flags. With `out`, each game is saved as it
    ends, so Ctrl-C or an exception in a network loses none, and the same call resumes.

    Args:
        players: A list, or a dict by name. A player is a spelling such as "material,depth=2", an `Agent`,
            which plays as its checkpoint would, or a `Search`, whose own trees and seed are left alone.
        games: For each pairing; by default 100, or with `sprt` up to 100,000.
        threads: The games played at once; 0 is one for each core.
        num_envs: The same if a `Search` has a function of yours, which gets the leaves of all of them in a
            batch. It does not apply if another player is limited by time, or is an outside engine.
        progress: Whether to draw a bar; by default in a terminal or a notebook.
    """
    if isinstance(players, (str, os.PathLike, Agent, Search)):
        raise TypeError(f"players are a list or a dict, not the single {players!r}")
    named = players.items() if isinstance(players, Mapping) else [(None, player) for player in players]
    if games is None:
        games = 100 if sprt is None else 100_000
    if isinstance(adjudicate, str):
        check.one_of("adjudicate", adjudicate, ["material"])

    loaded = Game(game, rules)
    arguments = {
        "players": [_entry(name, player, loaded) for name, player in named],
        "checkpoints": [os.fspath(run) for run in check.listed(checkpoints)],
        "games": check.whole_number("games", games, 1, _MOST_GAMES),
        "seed": check.seed_number(seed),
        "out": out,
        "max_plies": max_plies,
        "adjudicate": bool(adjudicate),
        "openings": openings,
        "opening_plies": check.whole_number("opening_plies", opening_plies, 0, _MOST_OPENING_PLIES),
        "gauntlet": bool(gauntlet),
        "fixed_sides": bool(fixed_sides),
        "sprt": sprt if sprt is None or isinstance(sprt, str) else ",".join(map(str, sprt)),
        "anchor": anchor,
        "threads": check.thread_count(threads),
        "num_envs": check.whole_number("num_envs", num_envs, 1, _MOST_ENVS),
    }
    with contextlib.closing(Progress(loaded.name, progress)) as bar:

        def report(finished: int, total: int) -> None:
            bar.describe(f"{finished} of {total} games")
            bar.move_to(finished / total)

        return _funjin.tournament(loaded, arguments, report)


def _entry(name: object, player: object, game: Game) -> tuple[str | None, object]:
    """The name, and a spelling or a network with its search."""
    label = None if name is None else str(name)
    if isinstance(player, (str, os.PathLike)):
        return label, os.fspath(player)
    if isinstance(player, Agent):
        player = Search.for_matches(player, game)
    if not isinstance(player, Search):
        hint = "; give it as funjin.Search(evaluate)" if callable(player) else ""
        raise TypeError(f"a player is a spelling, an Agent or a Search, not {player!r}{hint}")

    network = player._network
    if isinstance(network, Callback):
        own_name = network.name
    else:
        own_name = f"{network.run or network.game.name}@{network.generation}"
    return label or own_name, (network, player._search)
