import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env, data_equivalence
from gymnasium.vector import AutoresetMode
from numpy.testing import assert_array_equal
from pettingzoo.test import api_test, seed_test
from support import GAMES, SKIRMISHES, WIN_IN_ONE, first_legal, python

import funjin
from funjin import IllegalActionError, State

IDS = [name for name in gymnasium.registry if name.startswith("funjin/")]
VARIED = {"starts": SKIRMISHES, "max_plies": 9}
ILLEGAL = 1

pytestmark = [
    pytest.mark.filterwarnings("error"),
    pytest.mark.filterwarnings("ignore:an illegal action forfeits", "ignore:Action mask numpy array is all zeros"),
]


def random_action(random, mask):
    return random.choice(np.flatnonzero(mask)) if mask.any() else ILLEGAL


@pytest.mark.parametrize("staged", [False, True])
@pytest.mark.parametrize("game", GAMES)
def test_pettingzoos_own_tests(game, staged):
    api_test(funjin.aec_env(game, staged=staged, max_plies=5), num_cycles=10)
    seed_test(lambda: funjin.aec_env(game, staged=staged), num_cycles=4)


@pytest.mark.parametrize("observation", ["planes", "board"])
def test_pettingzoos_own_tests_on_games_that_end(observation):
    api_test(funjin.aec_env("chu", starts=SKIRMISHES, observation=observation, render_mode="ansi"), num_cycles=200)
    seed_test(lambda: funjin.aec_env("chu", starts=SKIRMISHES, observation=observation), num_cycles=50)


def test_pettingzoo_rewards_both_players():
    env = funjin.aec_env("chu")
    env.reset(options={"position": WIN_IN_ONE})
    with pytest.raises(IllegalActionError):
        env.step(ILLEGAL)
    env.step(env.game_state.action("12l12a"))
    results = {}
    for agent in env.agent_iter():
        results[agent] = env.last()[1:4]
        env.step(None)
    assert results == {"player_0": (1, True, False), "player_1": (-1, True, False)}


def test_pettingzoos_info_lists_only_numbers_and_still_tells_the_ending():
    env = funjin.aec_env("chu", starts=WIN_IN_ONE)
    before = env.infos["player_0"]
    env.step(env.game_state.action("12l12a"))
    after = env.infos["player_0"]

    assert [list(before.items()), list(after.items())] == [[("to_move", 0)], [("to_move", 1)]]
    assert before["ending"] is None and "ending" in before
    assert after["ending"] == after.get("ending") == after.copy()["ending"] == env.game_state.ending
    assert after.get("nonesuch", 7) == 7
    with pytest.raises(KeyError):
        after["nonesuch"]


@pytest.mark.parametrize("observation", ["planes", "board"])
def test_the_waiting_player_sees_the_board_from_its_own_seat(observation):
    env = funjin.aec_env("chu", observation=observation, max_plies=10)
    env.step(env.game_state.action("7i7h"))
    seen = env.observe("player_0")
    expected = getattr(State("chu", env.game_state.position.replace(" w ", " b ")), observation)()
    if observation == "planes":
        expected[-2:] = env.game_state.planes()[-2:]
    assert_array_equal(seen["observation"], expected)
    assert not seen["action_mask"].any()


def test_every_rule_set_is_registered():
    assert [gymnasium.spec(name).kwargs["game"] for name in IDS] == GAMES
    assert {"funjin/Chu-v0", "funjin/DaiDai-v0", "funjin/TaiStandard-v0"} < set(IDS)


@pytest.mark.parametrize("options", [{}, {"staged": True, "side": "random"}, {"observation": "board", "staged": True}])
@pytest.mark.parametrize("name", IDS)
def test_gymnasiums_own_check(name, options):
    check_env(gymnasium.make(name, opponent="random", **options).unwrapped)


@pytest.mark.parametrize("limit", [{}, {"max_episode_steps": 3}])
@pytest.mark.parametrize("staged", [False, True])
@pytest.mark.parametrize("opponent", ["random", first_legal])
@pytest.mark.parametrize("mode", list(AutoresetMode))
def test_a_vector_equals_separate_environments(mode, opponent, staged, limit):
    options = {"opponent": opponent, "side": "random", "staged": staged, **VARIED, **limit}
    ours = gymnasium.make_vec("funjin/Chu-v0", 4, autoreset_mode=mode, threads=2, **options)
    theirs = gymnasium.make_vec("funjin/Chu-v0", 4, "sync", {"autoreset_mode": mode}, **options)
    assert isinstance(ours, funjin.gymnasium.VectorEnv)
    assert ours.autoreset_mode == ours.metadata["autoreset_mode"] == mode
    assert data_equivalence(ours.reset(seed=3), theirs.reset(seed=3), exact=True)
    random = np.random.default_rng(0)
    rewards = set()
    for turn in range(60):
        actions = [random_action(random, mask) for mask in ours.action_masks()]
        if turn % 20 == 0:
            actions = [ILLEGAL] * 4
        step = ours.step(actions)
        assert data_equivalence(step, theirs.step(np.array(actions)), exact=True)
        rewards.update(step[1])
        done = step[2] | step[3]
        if mode == AutoresetMode.DISABLED and done.any():
            ours_reset = ours.reset(options={"reset_mask": done})
            assert data_equivalence(ours_reset, theirs.reset(options={"reset_mask": done}), exact=True)
    assert rewards == {-1, 0, 1}


@pytest.mark.parametrize("seeds", [[5, 9], (5, 9), np.array([5, 9])])
def test_a_vector_takes_a_seed_for_each_environment(seeds):
    options = {"side": "white", "observation": "board"}
    together, _ = gymnasium.make_vec("funjin/Chu-v0", 2, **options).reset(seed=seeds)
    alone = [gymnasium.make("funjin/Chu-v0", **options).reset(seed=seed)[0] for seed in (5, 9)]
    assert_array_equal(together, alone)


def test_an_illegal_action_forfeits_and_warns():
    env = gymnasium.make("funjin/Chu-v0")
    env.reset()
    with pytest.warns(UserWarning, match="forfeits"):
        _, reward, terminated, truncated, info = env.step(ILLEGAL)
    assert (reward, terminated, truncated, info["illegal_action"]) == (-1, True, False, True)
    assert info["ending"] == {"result": "w", "reason": "illegal-move"}
    with pytest.raises(RuntimeError, match="reset it first"):
        env.step(ILLEGAL)


def test_an_illegal_action_can_raise_and_change_nothing():
    env = gymnasium.make_vec("funjin/Chu-v0", 2, illegal_action="raise")
    masks = env.reset()[1]["action_mask"]
    with pytest.raises(IllegalActionError, match="environment 1: action 1 "):
        env.step([masks[0].argmax(), ILLEGAL])
    assert_array_equal(env.action_masks(), masks)


@pytest.mark.parametrize("staged", [False, True])
@pytest.mark.parametrize("opponent", ["material,depth=1", "untrained,sims=4"])
def test_a_player_takes_a_king_that_is_left_to_it(opponent, staged):
    env = gymnasium.make("funjin/Chu-v0", opponent=opponent, side="white", staged=staged).unwrapped
    env.reset(options={"position": WIN_IN_ONE.replace(" b ", " w ")})
    for action in env.game_state.stages("1a1b") if staged else [env.game_state.action("1a1b")]:
        _, reward, terminated, _, info = env.step(action)
    assert (reward, terminated, info["ending"]["reason"]) == (-1, True, "royals-lost")


def test_a_truncated_game_is_shown_from_the_learners_seat():
    env = gymnasium.make("funjin/Chu-v0", max_plies=1, observation="board").unwrapped
    before, _ = env.reset()
    after, reward, terminated, truncated, _ = env.step(env.game_state.action("7i7h"))
    assert (reward, terminated, truncated) == (0, False, True)
    assert np.argwhere(before != after).tolist() == [[7, 5], [8, 5]]


def test_a_function_is_asked_once_for_all_games_and_can_be_replaced():
    env = gymnasium.make_vec("funjin/Chu-v0", 3)
    asked = []
    env.reset()
    env.step(env.action_masks().argmax(axis=1))

    def opponent(observations, masks):
        asked.append(observations)
        return first_legal(observations, masks)

    env.set_opponent(opponent)
    env.step(env.action_masks().argmax(axis=1))
    assert [batch.shape for batch in asked] == [(3, 84, 12, 12)] and asked[0][:, -2].all()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"opponent": "materal"}, "did you mean `material`"),
        ({"opponent": 3}, "an opponent is a player"),
        ({"opponent": lambda *_: [1], "side": "white"}, "the opponent's action is illegal"),
        ({"opponent": lambda *_: None, "side": "white"}, "the opponent must return an integer"),
        ({"side": "white", "max_plies": 1}, "ends before the learner's first move"),
        ({"side": "sente"}, "side must be one of"),
    ],
)
def test_bad_options_are_named(options, message):
    with pytest.raises((TypeError, ValueError), match=message):
        gymnasium.make("funjin/Chu-v0", **options).reset()


@pytest.mark.parametrize(("steps", "error"), [(0, ValueError), (2.5, TypeError)])
def test_a_bad_step_limit_is_named(steps, error):
    with pytest.raises(error, match="max_episode_steps must be"):
        gymnasium.make_vec("funjin/Chu-v0", 2, max_episode_steps=steps)


def test_only_numpy_is_required():
    script = """
import sys
sys.modules.update(gymnasium=None, pettingzoo=None)
import funjin
funjin.BatchEnv("chu").reset()
funjin.aec_env("chu")
"""
    assert "install funjin with the extra [pettingzoo]" in python("-c", script, check=False).stderr
