"""`funjin.SelfPlay`, and the attack planes."""

import copy
import json
import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from support import SHO, WIN_IN_ONE, command, played, uniform

import funjin
from funjin import Agent, BatchEnv, Search, SelfPlay, State

WHOLE_GAMES = {"selfplay.endgame_share": 0}


def test_samples_are_a_datasets_arrays(tmp_path):
    command("selfplay", "--player", "random", "--games", 1, "--max-plies", 9, "--out", tmp_path / "games.jsonl")
    command("export", "dataset", tmp_path / "games.jsonl", "--out", tmp_path / "data")
    manifest = json.loads((tmp_path / "data" / "manifest.json").read_text())
    stored = np.load(tmp_path / "data" / manifest["shards"][0]["file"])

    samples = SelfPlay(uniform, "chu", num_envs=3, simulations=4).run(plies=5)
    assert {name: (array.dtype, array.shape[1:]) for name, array in samples.items()} == {
        name: (array.dtype, array.shape[1:]) for name, array in stored.items()
    }
    assert_array_equal(samples["game"], np.repeat(range(3), 5))
    assert_allclose(np.add.reduceat(samples["policy"], samples["legal_offsets"][:-1]), 1, atol=1e-4)


def test_rows_follow_the_games_from_one_call_to_the_next():
    play = SelfPlay(uniform, "chu", 1, simulations=4, max_plies=100, observation="attacks", settings=WHOLE_GAMES)
    state = State("chu", max_plies=100, observation="attacks")
    for samples in [play.run(4), play.run(3)]:
        for row, action in enumerate(samples["action"]):
            legal = samples["legal_actions"][slice(*samples["legal_offsets"][row : row + 2])]
            assert_array_equal(samples["planes"][row], state.planes())
            assert_array_equal(legal, sorted(state.legal_actions()))
            assert samples["ply"][row] == len(state.moves)
            state.step(action)
    assert play.observation_shape == state.planes().shape


def test_a_win_is_found_and_is_the_target():
    samples = SelfPlay(uniform, "chu", 2, simulations=2, starts=[WIN_IN_ONE], settings=WHOLE_GAMES).run(2)
    assert_array_equal(samples["action"], State("chu", WIN_IN_ONE).action("12l12a"))
    assert_array_equal(samples["outcome"], 1)
    assert samples["value"].min() > 0.99 and len(set(samples["game"])) == 4


def test_value_targets_are_td_lambda_over_the_search_values():
    targets = {"value_target": {"lambda": 0.5, "discount": 1, "material": 0, "material_floor": 0}}
    samples = SelfPlay(Agent.pretrained("chu"), "chu", 1, simulations=8, settings=targets | WHOLE_GAMES).run(6)
    searched, value = samples["search_value"], samples["value"]
    assert value[-1] == pytest.approx(searched[-1], abs=1e-4)
    assert_allclose(value[:-1], 0.5 * searched[:-1] - 0.5 * value[1:], atol=1e-4)


def test_some_games_start_sparse():
    samples = SelfPlay(uniform, "chu", 32, simulations=2).run(1)
    pieces = samples["planes"][:, :-7].sum(axis=(1, 2, 3))
    assert 0 < (pieces < 50).sum() < 32


def test_the_seed_fixes_it_on_any_number_of_threads():
    def samples(**options):
        return SelfPlay(uniform, SHO, 4, simulations=4, **options).run(12)

    np.testing.assert_equal(samples(seed=1, threads=2), samples(seed=1))
    assert not np.array_equal(samples(seed=7)["action"], samples(seed=1)["action"])


@pytest.mark.parametrize("copier", [copy.deepcopy, lambda play: pickle.loads(pickle.dumps(play))])
def test_a_copy_goes_on_alike(copier):
    play = SelfPlay(uniform, SHO, 3, simulations=4, max_plies=9)
    play.run(5)
    np.testing.assert_equal(copier(play).run(8), play.run(8))


def test_after_a_fault_the_games_stand_where_they_did():
    calls = iter(range(10**6))

    def fails_once(planes, legal):
        logits, values = uniform(planes, legal)
        return logits, values + (np.nan if next(calls) == 9 else 0)

    play = SelfPlay(fails_once, SHO, 2, simulations=4)
    with pytest.raises(ValueError, match=r"value .nan"):
        play.run(6)
    np.testing.assert_equal(play.run(6), SelfPlay(uniform, SHO, 2, simulations=4).run(6))


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"simulation": 4}, "simulations"),
        ({"num_envs": 0}, "num_envs"),
        ({"observation": "board"}, "observation"),
        ({"starts": ["nonsense"]}, "nonsense"),
    ],
)
def test_bad_arguments_are_refused_by_name(options, words):
    with pytest.raises(ValueError, match=words):
        SelfPlay(uniform, "chu", **options)


def test_samples_that_would_not_fit_in_memory_are_refused_at_once():
    with pytest.raises((ValueError, MemoryError), match="plies"):
        SelfPlay(uniform, "tai", 64).run(4_000_000_000)


@pytest.mark.parametrize("game", ["chu", "tenjiku", "tai"])
def test_attack_planes_follow_the_planes_and_are_the_same_everywhere(game):
    plain = played(game, 41)
    state = played(game, 41, observation="attacks")
    count = len(state.game.plane_names)
    assert_array_equal(state.planes()[:count], plain.planes())
    assert len(state.planes()) == count + len(state.game.attack_plane_names)

    env = BatchEnv(game, 1, observation="attacks")
    env.reset()
    for move in state.moves:
        observations = env.step([env.action(0, move)])[0]
    assert_array_equal(observations[0], state.planes())

    shown = []
    Search(lambda *leaves: (shown.append(leaves[0].copy()), uniform(*leaves))[1], sims=1, observation="attacks").run(
        env
    )
    assert_array_equal(shown[0][0, count:], state.planes()[count:])


@pytest.mark.parametrize("side", ["b", "w"])
def test_attack_planes_are_seen_from_the_movers_seat(side):
    state = State("chu", f"k11/12/12/12/12/12/12/12/12/12/P11/11K {side}", observation="attacks")
    names = state.game.plane_names + state.game.attack_plane_names
    planes = dict(zip(names, state.planes(), strict=True))
    blacks = planes["mover-attacks"] if side == "b" else planes["opponent-attacks"][::-1, ::-1]
    assert np.argwhere(blacks).tolist() == [[9, 0], [10, 10], [10, 11], [11, 10]]
    assert funjin.Game("chu").attack_plane_names[0] == "mover-attacks"
