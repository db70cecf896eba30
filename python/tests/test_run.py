"""`funjin.Run` and `funjin.plot`."""

import copy
import json
import pickle
import signal
import sys
import threading

import pandas as pd
import pytest
from support import SHO, command, overrides, python

import funjin

SETTINGS = {
    "selfplay.games": 4,
    "selfplay.plies": 16,
    "learner.batch": 32,
    "search.simulations": 4,
    "max_plies": 30,
    "evaluation.every": 2,
    "evaluation.games": 2,
    "evaluation.max_plies": 10,
}
FLAGS = overrides(*(f"{key}={value}" for key, value in SETTINGS.items()))


def checkpoints(folder):
    return {path.name: path.read_bytes() for path in (folder / "checkpoints").iterdir()}


def test_a_run_gives_the_commands_bytes_and_either_resumes_the_other(tmp_path):
    command("train", SHO, "--out", tmp_path / "command", "--seed", 3, "--generations", 4, *FLAGS)
    seen = []
    run = funjin.Run(SHO, tmp_path / "python", seed=3, settings=SETTINGS).train(2, on_generation=seen.append)
    assert seen == run.metrics and [line["generation"] for line in seen] == [1, 2]
    command("train", SHO, "--out", run.folder, "--generations", 3)
    resumed = funjin.Run(SHO, run.folder).train(4)

    assert checkpoints(run.folder) == checkpoints(tmp_path / "command")
    assert (resumed.generation, resumed.settings["seed"]) == (4, 3)
    table = pd.DataFrame(resumed.metrics)
    assert list(table.dropna(subset="elo")["generation"]) == [2, 4]


def test_a_run_has_an_agent_before_it_trains_and_names_what_it_makes(tmp_path):
    run = funjin.Run(SHO, tmp_path, settings=SETTINGS)
    assert (run.generation, run.metrics) == (0, [])
    run.train(3)
    assert run.name.startswith("sho-")
    assert {record.run for record in funjin.read_records(run)} == {run.name}


def test_a_fork_begins_with_its_parents_outputs_and_records_it(tmp_path):
    parent = funjin.Run(SHO, tmp_path / "parent", settings=SETTINGS).train(2)
    fork = funjin.Run(SHO, tmp_path / "fork", settings={**SETTINGS, "model": {"width": 128}}, init=parent.agent())
    state = funjin.State(SHO)
    assert fork.agent().evaluate(state).logits == pytest.approx(parent.agent().evaluate(state).logits, abs=1e-5)
    origin = json.loads((fork.train(1).folder / "origin.json").read_text())
    assert (origin["forked_from"]["run"], origin["forked_from"]["generation"]) == (parent.name, 2)


def test_a_callback_that_raises_loses_no_generation(tmp_path):
    def fail_at_the_second(line):
        if line["generation"] == 2:
            raise LookupError("mine")

    run = funjin.Run(SHO, tmp_path, settings=SETTINGS)
    with pytest.raises(LookupError, match="mine"):
        run.train(5, on_generation=fail_at_the_second)
    assert run.generation == 2
    assert run.train(3).generation == 3


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"settings": {"search.simulation": 4}}, "simulations"),
        ({"settings": {"search.simulations": None}}, "search.simulations"),
        ({"settings": ["seed=1"]}, "are a dict"),
        ({"records": "missing.jsonl"}, "missing.jsonl"),
        ({"init": "missing"}, "missing"),
        ({"device": "tpu"}, "tpu"),
    ],
)
def test_bad_arguments_are_refused_by_name(tmp_path, arguments, words):
    with pytest.raises((ValueError, TypeError, OSError), match=words):
        funjin.Run(SHO, tmp_path / "run", **arguments)
    assert not (tmp_path / "run").exists()


def test_bad_goals_are_refused_by_name(tmp_path):
    run = funjin.Run(SHO, tmp_path, settings=SETTINGS)
    with pytest.raises(ValueError, match="only one of"):
        run.train(1, minutes=1)
    with pytest.raises(ValueError, match="cpu_minutes must be a number above 0"):
        run.train(cpu_minutes=float("nan"))


def test_other_threads_run_while_it_trains(tmp_path):
    run = funjin.Run(SHO, tmp_path, settings={**SETTINGS, "selfplay.plies": 2000, "evaluation.every": 0})
    training = threading.Thread(target=run.train, args=(1,))
    training.start()
    turns = 0
    while training.is_alive():
        training.join(0.001)
        turns += 1
    assert turns > 10 and run.generation == 1


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot send Ctrl-C to one process")
def test_ctrl_c_stops_a_run_that_then_goes_on_exactly(tmp_path):
    script = f"""
import os, signal, threading, funjin
signal.signal(signal.SIGINT, signal.default_int_handler)
run = funjin.Run({str(SHO)!r}, {str(tmp_path / "broken")!r}, settings={SETTINGS!r}).train(1)
threading.Timer(0.1, os.kill, (os.getpid(), {signal.SIGINT.value})).start()
try:
    run.train(1_000_000)
except KeyboardInterrupt:
    print(run.generation)
"""
    goal = int(python("-c", script).stdout) + 1
    folders = [funjin.Run(SHO, tmp_path / name, settings=SETTINGS).train(goal).folder for name in ["broken", "whole"]]
    assert checkpoints(folders[0]) == checkpoints(folders[1])


def test_a_bar_is_drawn_only_if_asked_for_or_watched(tmp_path, capfd):
    run = funjin.Run(SHO, tmp_path, settings=SETTINGS).train(1)
    assert capfd.readouterr() == ("", "")
    run.train(2, progress=True)
    assert "100%" in capfd.readouterr().err


@pytest.mark.parametrize("copier", [copy.deepcopy, lambda run: pickle.loads(pickle.dumps(run))])
def test_a_copy_is_the_same_run(tmp_path, copier):
    run = funjin.Run(SHO, tmp_path, settings=SETTINGS).train(1)
    copier(run).train(2)
    assert run.generation == 2


def test_one_call_draws_runs_ladders_and_tables(tmp_path):
    run = funjin.Run(SHO, tmp_path / "a$run$", settings=SETTINGS).train(4)
    ladder = funjin.tournament(SHO, checkpoints=f"{run.folder},sims=2", games=2, max_plies=10, adjudicate=True)
    table = funjin.tournament(SHO, ["random", "material,depth=1"], games=2, max_plies=10, out=tmp_path / "table")
    figure = funjin.plot(run, ladder, tmp_path / "table", out=tmp_path / "figure.svg")

    elo, *_, checkpoints_elo, players_elo = figure.axes
    assert list(elo.lines[0].get_ydata()) == [line["elo"] for line in run.metrics if "elo" in line]
    assert len(checkpoints_elo.lines[0].get_ydata()) == 4
    assert {label.get_text() for label in players_elo.get_yticklabels()} == {row["name"] for row in table["players"]}
    assert "a$run$" in (tmp_path / "figure.svg").read_text()
    with pytest.raises(ValueError, match="neither a run"):
        funjin.plot(tmp_path)
