import json

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from support import ROOT, SHO, WIN_IN_ONE, command, overrides, python

from funjin import ENCODING_VERSION, Game, State

MOVES = ["1l2l", "1a1b", "12l12a"]


def record(**fields):
    return {"format": 1, "game": "chu", "start": WIN_IN_ONE, "moves": MOVES, **fields}


def target(score, *policy):
    return {"value": {"score": score, "draw": 0}, "policy": policy}


def export(folder, records, *options, check=True):
    (folder / "games.jsonl").write_text("".join(json.dumps(each) + "\n" for each in records))
    return command("export", "dataset", folder / "games.jsonl", "--out", folder / "data", *options, check=check)


def read(folder):
    manifest = json.loads((folder / "manifest.json").read_text(encoding="utf-8"))
    return manifest, [dict(np.load(folder / shard["file"])) for shard in manifest["shards"]]


def test_the_spec_names_the_planes_and_numbers_the_actions():
    spec = json.loads(command("export", "spec", "--game", "chu", "--table").stdout)
    game = Game("chu")
    table = spec["actions"].pop("table")
    assert spec == game.spec() and spec["encoding_version"] == ENCODING_VERSION
    assert [plane["name"] for plane in spec["planes"]] == game.plane_names
    assert {"name": "opponent:+P", "piece": "+P", "side": "opponent"} in spec["planes"]
    assert spec["planes"][-1] == {"name": "progress", "piece": None, "side": None}
    assert table[State(game).action("7i7h")] == {"cells": [8 * 12 + 5, 7 * 12 + 5], "promotes": False}
    rows = game.action_table().tolist()
    assert table == [{"cells": [cell for cell in row[:4] if cell >= 0], "promotes": bool(row[4])} for row in rows]
    assert [rows[first][0] for first in spec["actions"]["first_by_origin"]] == list(range(144))


def test_a_dataset_shows_each_position_as_the_environment_does(tmp_path):
    games = tmp_path / "games.jsonl"
    command("selfplay", "--player", "untrained,sims=8,kind=gumbel", "--games", 3, "--max-plies", 44, "--out", games)
    command("export", "dataset", games, "--out", tmp_path / "data", "--shard-mb", 1)
    manifest, shards = read(tmp_path / "data")
    records = list(map(json.loads, games.read_text().splitlines()))
    assert [shard["positions"] for shard in manifest["shards"]] == [86, 34] and manifest["positions"] == 120
    assert Game.from_definition(manifest["definition"]) == Game("chu")
    for shard in shards:
        assert shard.keys() == manifest["arrays"].keys() and shard["searched"].all()
        assert all(manifest["arrays"][name].startswith(str(array.dtype)) for name, array in shard.items())
        for row, (game, ply) in enumerate(zip(shard["game"], shard["ply"], strict=True)):
            moves = records[game]["moves"]
            searched = records[game]["targets"][ply]
            state = State("chu", " ".join(["startpos", "moves", *moves[:ply]]), max_plies=44)
            own = slice(*shard["legal_offsets"][row : row + 2])
            assert_array_equal(shard["planes"][row], state.planes())
            assert_array_equal(shard["legal_actions"][own], state.legal_actions())
            assert state.move_text(shard["action"][row]) == moves[ply]
            policy = dict(zip(map(state.move_text, state.legal_actions()), shard["policy"][own], strict=True))
            assert sum(policy.values()) == pytest.approx(1, abs=1e-5)
            assert all(policy[move] == pytest.approx(share, abs=1e-5) for move, share in searched["policy"])
    assert "120 positions from 3 games" in python(ROOT / "examples" / "read_dataset.py", tmp_path / "data").stdout


def test_values_and_outcomes_are_the_movers(tmp_path):
    targets = [target(0.2, ["1l2l", 0.46]), target(-0.4, ["1a1b", 1]), target(1, ["12l12a", 1])]
    forfeit = {"result": "b", "reason": "crash"}
    capped = {"result": "truncated", "reason": "ply-cap"}
    records = [
        record(targets=targets),
        record(),
        record(moves=MOVES[:2], targets=targets[:2], max_plies=2, ending=capped),
        record(moves=MOVES[:1], ending=forfeit),
    ]
    export(tmp_path, records, "--lambda", 0.5)
    manifest, [shard] = read(tmp_path / "data")
    assert_allclose(shard["value"], [0.45, -0.7, 1, 1, -1, 1, 0.3, -0.4, 0], atol=1e-6)
    assert shard["outcome"].tolist() == [1, -1, 1, 1, -1, 1, 0, 0, 1]
    assert [manifest["endings"][code] for code in shard["ending"]] == ["won"] * 6 + ["truncated"] * 2 + ["forfeited"]
    assert shard["searched"].tolist() == [True] * 3 + [False] * 3 + [True] * 2 + [False]
    policies = np.split(shard["policy"], shard["legal_offsets"][1:-1])
    assert_allclose(sorted(policies[0]), [0.02] * 27 + [0.46], atol=1e-6)
    assert sorted(policies[3]) == [0] * 27 + [1]


def test_a_list_of_moves_is_exported_as_the_game_given(tmp_path):
    (tmp_path / "moves.txt").write_text("7l7k\n")
    command("export", "dataset", tmp_path / "moves.txt", "--game", "tenjiku", "--out", tmp_path / "data")
    assert read(tmp_path / "data")[1][0]["action"].tolist() == [State("tenjiku").action("7l7k")]


def test_a_run_folder_is_exported(tmp_path):
    sizes = [*overrides("evaluation.every=0", "selfplay.games=2", "selfplay.plies=24"), "--max-plies", 10]
    command("train", SHO, "--out", tmp_path / "run", "--generations", 1, "--threads", 1, *sizes)
    size = json.loads(command("export", "dataset", tmp_path / "run", "--out", tmp_path / "data", "--json").stdout)
    manifest, [shard] = read(tmp_path / "data")
    assert shard["planes"].shape == (size["positions"], *Game(SHO).plane_shape) and manifest["game"] == "sho"


@pytest.mark.parametrize(
    ("last", "message"),
    [
        (record(moves=["1l1a"]), "line 41: move 1, 1l1a"),
        (record(format=99), "format 99"),
        (record(game="dai", start="startpos", moves=[]), "game 41: it is of dai, but the first is of chu"),
        (record(targets=[target(7), None, None]), "line 41: the target of move 1: `score` must be -1 to 1"),
    ],
)
def test_a_bad_record_is_named_and_leaves_no_shards(tmp_path, last, message):
    done = export(tmp_path, [record()] * 40 + [last], "--shard-mb", 1, check=False)
    assert (done.returncode, list((tmp_path / "data").glob("*"))) == (2, [])
    assert message in done.stderr


def test_nothing_to_export_is_an_error(tmp_path):
    for source, message in [(tmp_path, "no finished games"), (tmp_path / "nonesuch", "nonesuch")]:
        done = command("export", "dataset", source, "--out", tmp_path / "data", check=False)
        assert done.returncode == 2 and message in done.stderr
    assert "no moves to export" in export(tmp_path, [], check=False).stderr


def test_an_earlier_dataset_is_not_overwritten(tmp_path):
    export(tmp_path, [record()])
    done = export(tmp_path, [record()] * 2, check=False)
    assert done.returncode == 2 and "not an empty folder" in done.stderr
    assert read(tmp_path / "data")[0]["games"] == 1
