"""A copy or a pickle goes on exactly as its original does, and apart from it."""

import copy
import pickle

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import data_equivalence
from numpy.testing import assert_array_equal
from support import OUTSIDE_ENGINE, ROOT, SHO, SKIRMISHES, TINY_RUN, command, first_legal, uniform

import funjin
import funjin.gymnasium
from funjin import Agent, BatchEnv, Game, Search, State

FIXTURES = ROOT / "tests" / "fixtures"
SHORT_GAMES = {"starts": SKIRMISHES, "max_plies": 9}

pytestmark = pytest.mark.filterwarnings("error")


def through_pickle(original):
    return pickle.loads(pickle.dumps(original))


each_copier = pytest.mark.parametrize("copier", [copy.copy, copy.deepcopy, through_pickle])


def play_batch(env, steps):
    return [copy.deepcopy(env.step(env.sample_legal())) for _ in range(steps)]


def play_aec(env, steps):
    seen = []
    for _ in range(steps):
        if not env.agents:
            env.reset()
        observation, reward, terminated, truncated, info = env.last()
        seen.append((env.agent_selection, observation, reward, terminated, truncated, [str(info["ending"])]))
        legal = np.flatnonzero(observation["action_mask"])
        env.step(None if terminated or truncated else legal[len(legal) // 2])
    return seen


def play_single(env, steps):
    seen = []
    for _ in range(steps):
        legal = np.flatnonzero(env.unwrapped.action_masks())
        seen.append(env.step(legal[len(legal) // 2]) if legal.size else env.reset())
    return seen


def play_vector(env, steps):
    return [env.step(env.action_masks().argmax(axis=1)) for _ in range(steps)]


def assert_goes_on_alike(env, copier, play, steps):
    twin = copier(env)
    assert type(twin) is type(env)
    assert data_equivalence(play(twin, steps), play(env, steps), exact=True)


@each_copier
@pytest.mark.parametrize("mode", ["same-step", "next-step"])
@pytest.mark.parametrize(
    "options",
    [
        {"game": "chu", **SHORT_GAMES},
        {"game": "chu", "staged": True, "threads": 2, **SHORT_GAMES},
        {"game": "tenjiku", "starts": "startpos moves 7l7k", "observation": "board", "masks": False, "copy": True},
    ],
)
def test_a_batch(copier, mode, options):
    env = BatchEnv(num_envs=4, seed=3, autoreset_mode=mode, **options)
    for steps in (0, 7, 20):
        assert_goes_on_alike(env, copier, play_batch, steps)


@each_copier
def test_a_batch_shows_its_repetitions_and_its_ended_games(copier):
    env = BatchEnv("chu", 2, starts="k10p/12/12/12/12/12/12/12/12/12/12/G10K b - 1", autoreset_mode="disabled")
    for move in ["12l11l", "12a11a", "11l12l", "11a12a"] * 3:
        env.step([env.action(0, move)] * 2)
    twin = copier(env)
    assert twin.state(1).moves == env.state(1).moves
    assert twin.state(1).ending == {"result": "draw", "reason": "repetition"}
    first_only = {"reset_mask": np.array([True, False])}
    assert data_equivalence(twin.reset(options=first_only), env.reset(options=first_only), exact=True)


@each_copier
@pytest.mark.parametrize("staged", [False, True])
def test_a_pettingzoo_environment(copier, staged):
    env = funjin.aec_env("chu", staged=staged, **SHORT_GAMES)
    env.reset(seed=0)
    for steps in (1, 2, 3, 5, 8, 40):
        assert_goes_on_alike(env, copier, play_aec, steps)


@pytest.mark.parametrize("copier", [copy.deepcopy, through_pickle])
@pytest.mark.parametrize("opponent", ["random", "material,depth=1", "untrained,sims=12", first_legal])
def test_a_gymnasium_environment_with_its_wrappers_and_its_opponents_choices(copier, opponent):
    env = gymnasium.make("funjin/Chu-v0", opponent=opponent, side="random", max_plies=16)
    env.reset(seed=1)
    for steps in (3, 2, 9, 2):
        assert_goes_on_alike(env, copier, play_single, steps)


@each_copier
def test_a_vector_whose_opponent_came_in_mid_game(copier):
    env = gymnasium.make_vec("funjin/Chu-v0", 3, side="random", staged=True, threads=2, max_episode_steps=20)
    env.reset(seed=1)
    assert_goes_on_alike(env, copier, play_vector, 7)
    env.set_opponent("untrained,sims=4")
    for steps in (4, 4, 12):
        assert_goes_on_alike(env, copier, play_vector, steps)


def test_a_copy_has_an_outside_engine_of_its_own():
    env = gymnasium.make("funjin/Chu-v0", opponent=OUTSIDE_ENGINE).unwrapped
    env.reset()
    play_single(env, 1)
    twin = copy.deepcopy(env)
    env.close()
    play_single(twin, 1)
    assert twin.game_state.plies == 4
    twin.close()


def test_a_copy_keeps_its_opponents_weights_and_a_pickle_warns_if_they_have_changed(tmp_path):
    train = ["train", SHO, "--out", tmp_path, "--threads", 1, *TINY_RUN]
    command(*train, "--generations", 1)
    env = gymnasium.make("funjin/Chu-v0", game=SHO, opponent=f"{tmp_path},sims=8").unwrapped
    env.reset(seed=0)
    pickled = pickle.dumps(env)

    command(*train, "--generations", 2)
    assert_goes_on_alike(env, copy.deepcopy, play_single, 5)
    with pytest.warns(UserWarning, match="has changed since it was pickled"):
        pickle.loads(pickled)


@each_copier
def test_an_agent(copier):
    agent = Agent.untrained("chu", seed=2)
    twin = copier(agent)
    assert twin.game == agent.game
    assert_array_equal(twin.evaluate(State("chu")).logits, agent.evaluate(State("chu")).logits)


@pytest.mark.parametrize("copier", [copy.deepcopy, through_pickle])
@pytest.mark.parametrize("network", [uniform, Agent.untrained("chu")])
def test_a_search_keeps_its_settings_and_its_noise(copier, network):
    states = [State("chu")] * 3
    search = Search(network, seed=4, kind="gumbel", simulations=6)
    first = search.run(states[:2])
    twin = copier(search)
    second = search.run(states)
    assert data_equivalence(tuple(twin.run(states)), tuple(second), exact=True)
    assert first.actions.tolist() != second.actions[:2].tolist()


def test_games_with_the_same_rules_are_one_key():
    text = SHO.read_text(encoding="utf-8")
    relabelled = Game.from_definition(text.replace("Drunk Elephant", "Tipsy Elephant").replace('"sho"', '"small"'))
    assert relabelled.name == "small"
    assert len({Game(SHO), relabelled, through_pickle(Game(SHO)), Game("chu")}) == 2


def test_the_adapters_that_the_first_release_pickled_open_as_new_games():
    both_sides, single = pickle.loads((FIXTURES / "0.2" / "adapters-of-0.1.pickle").read_bytes())
    assert both_sides.game_state.position == State("dai").position
    assert both_sides.action_space("player_0").n == Game("dai").num_staged_actions
    single.reset(seed=0)
    assert single.game_state.to_move == 1


def test_stored_environments_go_on():
    stored = pickle.loads((FIXTURES / "0.2" / "environments.pickle").read_bytes())
    for old, new, play in zip(stored, environments_in_mid_game(), [play_batch, play_aec, play_single], strict=True):
        assert data_equivalence(play(old, 5), play(new, 5), exact=True)


def environments_in_mid_game():
    """What `environments.pickle` holds."""
    options = {"staged": True, "observation": "board"}
    batch = BatchEnv(SHO, 2, **options)
    play_batch(batch, 5)

    both_sides = funjin.aec_env(SHO, **options)
    both_sides.reset(seed=0)
    play_aec(both_sides, 5)

    single = funjin.gymnasium.Env(SHO, **options)
    single.reset(seed=0)
    play_single(single, 5)
    return batch, both_sides, single
