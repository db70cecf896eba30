"""Training runs."""

from __future__ import annotations

import contextlib
import json
import math
import os
from collections.abc import Callable, Mapping, Sequence
from numbers import Real
from pathlib import Path
from typing import Any, TypeAlias

from . import _arguments as check
from . import _funjin
from ._agent import Agent
from ._arguments import GameLike, Rules
from ._funjin import Game
from ._progress import Progress
from ._settings import assignments

Metrics: TypeAlias = dict[str, Any]

_MOST_GENERATIONS = 2**32 - 1


class Run:
    """A training run, as `funjin train` makes it. If its folder holds one already, that is resumed.

    The folder is locked only while it is opened or trained, so commands and other `Run`s may use it in between.

    Args:
        game: A rule set's name, the path of a game file or of a config file, or a `Game`.
        out: The run folder; by default `runs/NAME`.
        seed: Fixes every random choice; by default the run's own, or 0.
        settings: Config keys, such as `{"search.simulations": 64}`.
        rules: Named options of the game.
        init: What a new run begins from: an `Agent`, a checkpoint, a run folder or "pretrained".
        records: Files or folders of stored games to learn from, in place of self-play.
        threads: 0 is one for each core. It changes no result.
        device: Where a resnet runs: "cpu", "gpu" or "gpu:N".

    Attributes:
        folder: The run folder.
        game: The game, with its options.
        settings: Every setting in force, by section.
    """

    def __init__(
        self,
        game: GameLike = "chu",
        out: check.Path | None = None,
        seed: int | None = None,
        settings: Mapping[str, Any] | None = None,
        *,
        rules: Rules = None,
        init: Agent | check.Path | None = None,
        records: check.Path | Sequence[check.Path] | None = None,
        threads: int = 0,
        device: str = "cpu",
    ) -> None:
        sets = assignments(settings)
        if seed is not None:
            sets.append(f"seed={check.seed_number(seed)}")
        self._arguments = {
            "game": game if isinstance(game, Game) else _anchored("game", game, Path.is_file),
            "out": None if out is None else Path(out).absolute(),
            "sets": sets,
            "rules": check.listed(rules),
            "records": [Path(path).absolute() for path in check.listed(records)],
            "init": _first_network(init),
            "device": device,
            "threads": check.thread_count(threads),
        }
        folder, self.settings, network = _funjin.open_run(self._arguments)
        self._arguments["out"] = self.folder = Path(folder).absolute()
        self._opened_with = Agent(network)
        self.game = self._opened_with.game

    @property
    def name(self) -> str | None:
        """What its checkpoints and games call it. A run from 0.1.0 has none."""
        return self.agent().run

    @property
    def metrics(self) -> list[Metrics]:
        """The lines of `metrics.jsonl`: one for each generation."""
        return read_metrics(self.folder)

    @property
    def generation(self) -> int:
        """The generations finished."""
        return self.agent().generation

    def agent(self) -> Agent:
        """The newest network."""
        has_checkpoint = any(self.folder.glob("checkpoints/[0-9]*.safetensors"))
        return Agent.load(self.folder) if has_checkpoint else self._opened_with

    def train(
        self,
        generations: int | None = None,
        *,
        minutes: float | None = None,
        cpu_minutes: float | None = None,
        on_generation: Callable[[Metrics], object] | None = None,
        progress: bool | None = None,
    ) -> Run:
        """Train until a goal, by default the config's `generations`, and return the run.

        Ctrl-C, or an exception in `on_generation`, loses at most the generation in progress.

        Args:
            generations: In the whole run.
            minutes: From now.
            cpu_minutes: In the whole run.
            on_generation: Is given each line of metrics, once its generation is saved.
            progress: Whether to draw a bar; by default in a terminal or a notebook.
        """
        if generations is not None:
            generations = check.whole_number("generations", generations, 0, _MOST_GENERATIONS)
        goals = (generations, _minutes("minutes", minutes), _minutes("cpu_minutes", cpu_minutes))
        if sum(goal is not None for goal in goals) > 1:
            raise ValueError("give only one of generations, minutes and cpu_minutes")
        if on_generation is not None and not callable(on_generation):
            raise TypeError(f"on_generation must be a function, not {on_generation!r}")

        with contextlib.closing(Progress(self.folder.name, progress)) as bar:

            def report(line: Metrics) -> None:
                bar.describe(f"generation {line['generation']}, value loss {line['value_loss']:.3f}")
                if on_generation is not None:
                    on_generation(line)

            _funjin.train_run(self._arguments, goals, bar.move_to, report)
            bar.move_to(1)
        return self

    def __fspath__(self) -> str:
        return os.fspath(self.folder)

    def __repr__(self) -> str:
        return f"<funjin.Run of {self.game.name} in {self.folder}>"


def read_metrics(folder: Path) -> list[Metrics]:
    path = folder / "metrics.jsonl"
    text = path.read_text(encoding="utf-8") if path.exists() else ""
    # A live run may be writing its last line.
    return [json.loads(line) for line in text.split("\n")[:-1] if line.strip()]


def _anchored(name: str, given: object, is_there: Callable[[Path], bool]) -> str:
    """A name as it is, or a path that outlasts a change of the working folder."""
    if not isinstance(given, (str, os.PathLike)):
        raise TypeError(f"{name} cannot be {given!r}")
    text: str = os.fspath(given)
    is_name = text == "pretrained" or text in Game.names()
    return text if is_name or not is_there(Path(text)) else os.path.abspath(text)


def _first_network(init: Agent | check.Path | None) -> object:
    if init is None:
        return None
    return init._network if isinstance(init, Agent) else _anchored("init", init, Path.exists)


def _minutes(name: str, minutes: object) -> float | None:
    if minutes is None:
        return None
    if isinstance(minutes, bool) or not isinstance(minutes, Real) or not 0 < float(minutes) < math.inf:
        raise ValueError(f"{name} must be a number above 0, not {minutes!r}")
    return float(minutes)
