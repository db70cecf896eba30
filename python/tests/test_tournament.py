"""`funjin.tournament` and `funjin.read_records`."""

import functools
import json
import pickle
import sys
import time

import gymnasium
import numpy as np
import pandas as pd
import pytest
from support import ROOT, SHO, command, python, uniform

import funjin
from funjin import Agent, Search

SHORT = {"max_plies": 20, "adjudicate": True}


def untimed(result):
    return [{key: row[key] for key in ["wins", "draws", "losses", "truncated", "score"]} for row in result["pairings"]]


def moves_in(path):
    return sorted(record.moves for record in funjin.read_records(path))


def test_it_plays_the_commands_games(tmp_path):
    players = ["pretrained,sims=8", "material,depth=1", "random"]
    flags = ["--games", 4, "--seed", 5, "--max-plies", 20, "--adjudicate", "material", "--json"]
    printed = json.loads(command("tournament", *players, *flags, "--out", tmp_path / "command").stdout)
    result = funjin.tournament("chu", players, games=4, seed=5, out=tmp_path / "python", **SHORT)

    assert result.keys() == printed.keys() and untimed(result) == untimed(printed)
    assert moves_in(tmp_path / "python") == moves_in(tmp_path / "command")
    assert list(pd.DataFrame(result["players"])["elo"]) == [row["elo"] for row in printed["players"]]


def test_an_agent_plays_as_its_spelling_does(tmp_path):
    agent = Agent.pretrained("chu")
    for name, player in {"spelt": "pretrained,sims=8", "given": agent.searcher(sims=8)}.items():
        funjin.tournament("chu", {"ours": player, "random": "random"}, games=2, out=tmp_path / name, **SHORT)
    assert moves_in(tmp_path / "spelt") == moves_in(tmp_path / "given")
    result = funjin.tournament("chu", [agent, "random"], games=2, max_plies=2)
    assert any(row["name"].endswith(f"@{agent.generation}") for row in result["players"])


def test_the_leaves_of_many_games_share_a_batch_and_its_size_changes_nothing(tmp_path):
    sizes = []

    def evaluate(planes, legal):
        sizes.append(len(planes))
        time.sleep(0.001)  # As in a real network, during which the other games hand in their leaves.
        return (legal % 7).astype(float), np.tanh(planes[:, :3].sum(axis=(1, 2, 3)) / 50)

    for games_at_once in [1, 16]:
        sizes.clear()
        players = [Search(evaluate, simulations=4), "random"]
        funjin.tournament(SHO, players, games=16, num_envs=games_at_once, out=tmp_path / str(games_at_once), **SHORT)
    assert 4 < np.mean(sizes) < max(sizes) <= 16
    assert moves_in(tmp_path / "1") == moves_in(tmp_path / "16")


def raises(planes, legal):
    raise LookupError("mine")


FAULTS = [
    (raises, LookupError, "mine"),
    (lambda planes, legal: (np.zeros(3), np.zeros(len(legal))), ValueError, "logits of shape"),
    (lambda planes, legal: (np.zeros(legal.shape), np.full(len(legal), np.nan)), ValueError, "value .nan"),
]


@pytest.mark.parametrize(("fault", "kind", "words"), FAULTS)
def test_a_faulty_network_is_named_and_loses_no_saved_game(tmp_path, fault, kind, words):
    def play(folder, calls_before_the_fault):
        calls = iter(range(calls_before_the_fault))

        def evaluate(planes, legal):
            return (fault if next(calls, None) is None else uniform)(planes, legal)

        players = [Search(evaluate, simulations=4), "random"]
        return funjin.tournament(SHO, players, games=6, num_envs=1, out=tmp_path / folder, **SHORT)

    with pytest.raises(kind, match=words):
        play("broken", 120)
    saved = list(funjin.read_records(tmp_path / "broken"))
    assert 0 < len(saved) < 6 and all(record.note is None for record in saved)
    assert untimed(play("broken", 10**6)) == untimed(play("whole", 10**6))
    assert moves_in(tmp_path / "broken") == moves_in(tmp_path / "whole")


def test_new_weights_are_not_credited_with_old_games(tmp_path):
    def network(value):
        return Search(lambda planes, legal: (np.zeros(legal.shape), np.full(len(legal), value)), simulations=2)

    for value in [0.0, 0.5]:
        result = funjin.tournament(SHO, {"mine": network(value), "r": "random"}, games=2, out=tmp_path, **SHORT)
    assert sum(untimed(result)[0][key] for key in ["wins", "draws", "losses"]) == 2
    assert len(moves_in(tmp_path)) == 4


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot send Ctrl-C to one process")
@pytest.mark.parametrize("player", ["'pretrained,sims=100000000,stop_early=false'", "funjin.Search(slow, sims=10**8)"])
def test_ctrl_c_stops_it(player):
    script = f"""
import os, signal, threading, numpy as np, funjin
signal.signal(signal.SIGINT, signal.default_int_handler)
slow = lambda planes, legal: (np.zeros(legal.shape), np.zeros(len(legal)))
threading.Timer(0.5, os.kill, (os.getpid(), signal.SIGINT)).start()
try:
    funjin.tournament("chu", [{player}, "random"], games=2)
except KeyboardInterrupt:
    print("stopped")
"""
    assert python("-c", script).stdout == "stopped\n"


@pytest.mark.parametrize(
    ("players", "options", "words"),
    [
        ("random", {}, "list or a dict"),
        ([uniform, "random"], {}, r"funjin.Search\(evaluate\)"),
        (["random"], {}, "2 to 500 players"),
        (["random", "materiel"], {}, "material"),
        (["random", "material"], {"games": 0}, "games"),
        (["random", "material"], {"anchor": "nobody"}, "nobody"),
    ],
)
def test_bad_arguments_are_refused_by_name(players, options, words):
    with pytest.raises((ValueError, TypeError), match=words):
        funjin.tournament("chu", players, **options)


@pytest.mark.parametrize("opponent", [Agent.untrained("chu"), Search(uniform, simulations=2, observation="attacks")])
def test_an_agent_or_a_search_is_a_gymnasium_opponent_and_pickles_with_it(opponent):
    def play(env):
        return [env.step(env.action_masks().argmax(axis=1))[0].copy() for _ in range(3)]

    env = gymnasium.make_vec("funjin/Chu-v0", 2, opponent=opponent, side="white")
    env.reset(seed=0)
    twin = pickle.loads(pickle.dumps(env))
    np.testing.assert_equal(play(twin), play(env))


def test_records_give_their_moves_endings_and_states(tmp_path):
    funjin.tournament(SHO, ["material,depth=1", "random"], games=2, out=tmp_path)
    records = list(funjin.read_records(tmp_path / "games.jsonl"))
    for record in records:
        states = list(record.states())
        assert [len(state.moves) for state in states] == list(range(len(record.moves) + 1))
        assert states[-1].moves == record.moves and states[-1].ending == record.ending
    assert set(pd.DataFrame(records)["black"]) == {"material,depth=1", "random"}


def test_records_are_whatever_replay_reads(tmp_path):
    (tmp_path / "list.txt").write_text("1. 7i7h 7d7e\n")
    assert [record.moves for record in funjin.read_records(tmp_path / "list.txt")] == [["7i7h", "7d7e"]]
    assert next(funjin.read_records(tmp_path / "list.txt")).ending is None
    old = sorted((ROOT / "tests" / "fixtures" / "0.1").rglob("games.jsonl"))
    assert old and all(list(funjin.read_records(path)) for path in old)


def test_a_faulty_record_is_refused_by_file_and_line(tmp_path):
    funjin.tournament("chu", ["material,depth=1", "random"], games=2, out=tmp_path, **SHORT)
    first, second = map(json.loads, (tmp_path / "games.jsonl").read_text().splitlines())
    second["moves"][5] = "7i7a"
    (tmp_path / "bad.jsonl").write_text(f"{json.dumps(first)}\n{json.dumps(second)}\n")
    records = funjin.read_records(tmp_path / "bad.jsonl")
    assert next(records).moves == first["moves"]
    with pytest.raises(ValueError, match=r"bad.jsonl.*line 2.*7i7a"):
        next(records)


def test_players_of_one_function_play_as_if_apart(tmp_path):
    def evaluate(planes, legal):
        return (legal % 7).astype(float), np.tanh(planes[:, :3].sum(axis=(1, 2, 3)) / 50)

    for folder, other in [("shared", evaluate), ("apart", lambda planes, legal: evaluate(planes, legal))]:
        players = {"few": Search(evaluate, simulations=4), "many": Search(other, simulations=9)}
        funjin.tournament(SHO, players, games=8, out=tmp_path / folder, **SHORT)
    assert moves_in(tmp_path / "shared") == moves_in(tmp_path / "apart")


def test_players_of_one_function_share_a_batch():
    def largest_batch(other_of):
        sizes = []

        def evaluate(planes, legal):
            sizes.append(len(planes))
            time.sleep(0.002)
            return uniform(planes, legal)

        players = {"one": Search(evaluate, simulations=40), "other": Search(other_of(evaluate), simulations=40)}
        # In half of the games each player has the only move, so apart neither sees them all.
        funjin.tournament(SHO, players, games=24, num_envs=24, max_plies=1, progress=False)
        return max(sizes)

    assert largest_batch(functools.partial) <= 12 < largest_batch(lambda evaluate: evaluate)
