import gc
import re
import sys
import threading

import numpy as np
import pytest
from gymnasium.vector import AutoresetMode
from numpy.testing import assert_array_equal
from support import GAMES, SHO, SKIRMISHES, WIN_IN_ONE

import funjin
from funjin import BatchEnv, IllegalActionError, State

MODES = ["same-step", "next-step", "disabled"]


def unaligned(array):
    return np.frombuffer(b"\0" + array.tobytes(), array.dtype, offset=1)


def test_the_first_example():
    env = BatchEnv("chu", num_envs=3, seed=0, threads=1)
    obs, info = env.reset()
    assert (obs.dtype, obs.shape) == (np.uint8, (3, 84, 12, 12))
    assert (info["action_mask"].dtype, info["action_mask"].shape) == (np.int8, (3, 15965))
    action = env.action(0, "7i7h")
    assert env.move_text(0, action) == "7i7h"
    obs, reward, terminated, truncated, info = env.step([action] * 3)
    assert env.position(0) == env.position(-1) == State("chu", "startpos moves 7i7h").position
    assert [array.dtype for array in (reward, terminated, truncated)] == [np.float32, bool, bool]
    assert info["to_move"].tolist() == [1, 1, 1]


@pytest.mark.parametrize("staged", [False, True])
@pytest.mark.parametrize("observation", ["planes", "board"])
@pytest.mark.parametrize("game", [*GAMES, SHO])
def test_a_batch_shows_what_states_show(game, observation, staged):
    env = BatchEnv(game, 2, max_plies=12, observation=observation, staged=staged)
    start = State(game, max_plies=12, staged=staged)
    states = [start.clone(), start.clone()]
    look = getattr(State, observation)
    endings = 0
    env.reset()
    for _ in range(40):
        actions = env.sample_legal()
        obs, reward, _, _, info = env.step(actions)
        for index, state in enumerate(states):
            assert reward[index] == state.step(actions[index])
            if state.done:
                endings += 1
                assert_array_equal(info["final_obs"][index], look(state), strict=True)
                assert info["final_info"][index] == {"position": state.position, "ending": state.ending}
                state = states[index] = start.clone()
            assert np.array_equal(obs[index], look(state)) and obs.shape[1:] == env.observation_shape
            assert np.array_equal(info["action_mask"][index], state.action_mask())
            assert sorted(env.legal_actions(index)) == state.legal_actions().tolist()
            assert info["to_move"][index] == state.to_move
            assert (env.state(index).moves, env.state(index).chosen) == (state.moves, state.chosen)
    assert endings >= 2


@pytest.mark.parametrize("staged", [False, True])
@pytest.mark.parametrize("mode", MODES)
def test_a_batch_equals_separate_environments(mode, staged):
    options = {"starts": SKIRMISHES, "max_plies": 9, "autoreset_mode": mode, "staged": staged}
    batch = BatchEnv("chu", 5, seed=7, threads=2, **options)
    singles = [BatchEnv("chu", 1, seed=7 + index, **options) for index in range(5)]
    ends = np.zeros(2, int)
    for _ in range(120):
        actions = batch.sample_legal()
        *arrays, info = batch.step(actions)
        done = arrays[2] | arrays[3]
        ends += [arrays[2].sum(), arrays[3].sum()]
        for index, single in enumerate(singles):
            assert single.sample_legal()[0] == actions[index]
            *own_arrays, own_info = single.step(actions[index : index + 1])
            assert all(np.array_equal(array[index], own[0]) for array, own in zip(arrays, own_arrays, strict=True))
            assert all(np.array_equal(info[key][index], own_info[key][0]) for key in own_info)
            assert ("final_obs" in own_info) == done[index]
            if mode == "disabled" and done[index]:
                single.reset()
        if mode == "disabled":
            batch.reset(options={"reset_mask": done})
    assert ends.min() > 0


@pytest.mark.parametrize("mode", [*MODES, AutoresetMode.NEXT_STEP])
def test_what_follows_a_win(mode):
    env = BatchEnv("chu", 1, starts=WIN_IN_ONE, autoreset_mode=mode)
    last = State("chu", WIN_IN_ONE + " moves 12l12a")
    obs, reward, terminated, truncated, info = env.step([env.action(0, "12l12a")])
    assert (reward[0], terminated[0], truncated[0]) == (1, True, False)
    assert_array_equal(info["final_obs"][0], last.planes())
    assert env.position(0) == (WIN_IN_ONE if mode == "same-step" else last.position)
    assert_array_equal(obs[0], env.state(0).planes())
    if mode == "disabled":
        with pytest.raises(IllegalActionError, match=r"environment 0: .* reset it first"):
            env.step([0])
    elif mode != "same-step":
        _, reward, terminated, _, info = env.step([-1])
        assert (env.position(0), reward[0], terminated[0], "final_obs" in info) == (WIN_IN_ONE, 0, False, False)


def test_a_view_is_read_only_lasts_one_more_step_and_outlives_its_batch():
    env = BatchEnv("chu", 2)
    first, info = env.reset()
    kept = first.copy()
    for view in (first, info["action_mask"]):
        with pytest.raises(ValueError, match="read-only"):
            view[0] = 1
        with pytest.raises(ValueError, match="WRITEABLE"):
            view.flags.writeable = True
    second = env.step(env.sample_legal())[0]
    assert_array_equal(first, kept)
    third = env.step(env.sample_legal())[0]
    assert np.shares_memory(first, third) and not np.shares_memory(second, third)
    kept = third.copy()
    del env, first, second, info, view
    gc.collect()
    assert_array_equal(third, kept)


def test_copies_are_the_callers_own():
    env = BatchEnv("chu", 2, copy=True)
    obs, info = env.reset()
    obs[:] = info["action_mask"][:] = 7
    for _ in range(2):
        later = env.step(env.sample_legal())[0]
    assert (obs == 7).all() and later.max() == 1


def test_lists_serve_without_masks():
    env = BatchEnv("chu", 2, masks=False)
    _, info = env.reset(options={"positions": [None, WIN_IN_ONE]})
    rows = env.legal_actions()
    assert "action_mask" not in info and rows.shape == (2, 36)
    assert sorted(rows[1]) == [-1] * 8 + State("chu", WIN_IN_ONE).legal_actions().tolist()
    with pytest.raises(IllegalActionError, match="environment 1"):
        env.step([rows[0, 0], 0])


def test_stepping_releases_the_gil():
    env = BatchEnv("tai", 64, masks=False, observation="board")
    ran = threading.Event()
    go = threading.Lock()
    go.acquire()
    other = threading.Thread(target=lambda: (go.acquire(), ran.set()))
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)  # Python then never takes the GIL away.
    try:
        other.start()
        go.release()
        assert any(env.step(env.sample_legal()) and ran.is_set() for _ in range(2000))
    finally:
        sys.setswitchinterval(interval)
        other.join()


@pytest.mark.parametrize(
    "convert",
    [np.ndarray.tolist, tuple, list, lambda a: np.repeat(a, 2)[::2], unaligned]
    + [lambda a, dtype=dtype: a.astype(dtype) for dtype in ["i2", "u2", "i4", "u4", "u8", ">i8", object]],
)
def test_any_integers_are_actions(convert):
    env = BatchEnv("chu", 3)
    reference = BatchEnv("chu", 3)
    actions = env.sample_legal()
    assert_array_equal(env.step(convert(actions))[0], reference.step(actions)[0])


@pytest.mark.parametrize(
    ("spoil", "error", "message"),
    [
        (lambda a: [*a[:2], 1], IllegalActionError, "environment 2: action 1 (12a11a)"),
        (lambda a: [a[0], 15965, a[2]], IllegalActionError, "environment 1: action 15965: actions run from 0 to 15964"),
        (lambda a: [a[0], -1, a[2]], IllegalActionError, "environment 1: there is no action -1"),
        (lambda a: [a[0], 2**32 + int(a[1]), a[2]], IllegalActionError, "environment 1: there is no action 42949"),
        (lambda a: [a[0], 2**70, a[2]], IllegalActionError, "environment 1: there is no action 11805"),
        (lambda a: np.array([a[0], a[1], 2**63], "u8"), IllegalActionError, "environment 2: there is no action 92233"),
        (lambda a: a[:2], ValueError, "got 2 actions for 3 environments: environment 2 has none"),
        (lambda a: [*a, 0], ValueError, "there is no environment 3"),
        (lambda a: [], ValueError, "environment 0 has none"),
        (lambda a: a[:, None], ValueError, "environment 0: expected one action"),
        (lambda a: [a[0], [a[1]], a[2]], ValueError, "environment 1: expected one action"),
        (lambda a: a[0], ValueError, "environment 0: expected a list of 3 actions"),
        (lambda a: None, ValueError, "environment 0: expected a list of 3 actions"),
        (lambda a: a.astype(float), TypeError, "environment 0: an action is an integer"),
        (lambda a: a > 0, TypeError, "environment 0: an action is an integer"),
        (lambda a: [a[0], True, a[2]], TypeError, "environment 1: an action is an integer"),
        (lambda a: [*a[:2], "7i7h"], TypeError, "environment 2: an action is an integer, not '7i7h'"),
        (lambda a: [*a[:2], None], TypeError, "environment 2: an action is an integer, not None"),
    ],
)
def test_bad_actions_name_their_environment_and_change_nothing(spoil, error, message):
    env = BatchEnv("chu", 3)
    obs, _ = env.reset()
    before = obs.copy()
    actions = env.sample_legal()
    with pytest.raises(error, match=re.escape(message)):
        env.step(spoil(actions))
    assert [env.state(index).plies for index in range(3)] == [0, 0, 0]
    env.step(actions)
    assert_array_equal(obs, before)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"game": "tenjku"}, "did you mean `tenjiku`"),
        ({"game": 3}, "a game is a name"),
        ({"num_envs": 0}, "num_envs must be 1 or more"),
        ({"num_envs": 2.0}, "num_envs must be an integer"),
        ({"num_envs": 10**12}, "environments, not 1000000000000"),
        ({"seed": -1}, "seed must be 0 or more"),
        ({"seed": [1.5]}, "seed must be an integer"),
        ({"seed": "7"}, "seed must be an integer"),
        ({"seed": [1, 2]}, "got 2 seeds for 1 environments"),
        ({"threads": 10**6}, "threads must be at most"),
        ({"max_plies": 0}, "max_plies must be 1 to"),
        ({"max_plies": 10**30}, "max_plies must be 1 to"),
        ({"rules": ["nonesuch"]}, "has no rule `nonesuch`"),
        ({"rules": {"a": 1}}, "rules are a list"),
        ({"starts": ["startpos", "12/12 b"]}, "start position 1: bad position"),
        ({"starts": WIN_IN_ONE + " moves 12l12a"}, "start position 0: the game is over"),
        ({"starts": []}, "starts is empty"),
        ({"autoreset_mode": "never"}, "autoreset_mode must be one of"),
        ({"observation": "pixels"}, "observation must be one of"),
    ],
)
def test_bad_settings_are_named(arguments, message):
    with pytest.raises((TypeError, ValueError), match=message):
        BatchEnv(**{"game": "chu", **arguments})


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"positions": ["startpos", "nonsense"]}, "environment 1: bad position"),
        ({"positions": ["startpos"]}, "environment 1 has none"),
        ({"reset_mask": [0, 1]}, "reset_mask must be 2 booleans"),
        ({"position": "startpos"}, "options may hold"),
    ],
)
def test_a_bad_reset_changes_nothing(options, message):
    env = BatchEnv("chu", 2)
    env.step(env.sample_legal())
    with pytest.raises((TypeError, ValueError), match=message):
        env.reset(options=options)
    assert env.state(0).plies == 1


@pytest.mark.parametrize("index", [2, -3])
def test_there_is_no_such_environment(index):
    env = BatchEnv("chu", 2)
    for ask in (env.position, env.state, env.legal_actions, lambda i: env.move_text(i, 1), lambda i: env.action(i, "")):
        with pytest.raises(IndexError, match=f"no environment {index}"):
            ask(index)


def test_a_seed_repeats_a_run():
    env = BatchEnv("chu", 8, starts=SKIRMISHES)

    def run(seed):
        env.reset(seed=seed)
        return [env.position(index) for index in range(8)], env.sample_legal().tolist()

    assert run(1) == run(1) != run(2)


@pytest.mark.parametrize("seeds", [[5, 9, 5], (5, 9, 5), np.array([5, 9, 5], np.uint32)])
def test_each_environment_may_have_a_seed_of_its_own(seeds):
    def draws(env):
        samples = np.stack([env.sample_legal() for _ in range(8)], axis=1)
        return [(env.position(index), samples[index].tolist()) for index in range(len(env))]

    alone = [draws(BatchEnv("chu", seed=seed, starts=SKIRMISHES))[0] for seed in (5, 9, 5)]
    env = BatchEnv("chu", 3, seed=seeds, starts=SKIRMISHES)
    assert draws(env) == alone
    env.reset(seed=seeds)
    assert draws(env) == alone

    env.reset(seed=[None, 9, None])
    first, second, third = draws(env)
    assert second == alone[1]
    assert first == third != alone[0]


def test_named_options_reach_the_rules():
    assert BatchEnv("chu", rules="pawn-waits").game == funjin.Game("chu", ["pawn-waits"]) != funjin.Game("chu")
