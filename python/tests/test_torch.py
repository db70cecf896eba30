"""What needs PyTorch. `scripts/test --torch` installs it."""

import copy
import json
import pickle
import shlex
import sys

import gymnasium
import numpy as np
import pytest
from numpy.testing import assert_array_equal
from support import ROOT, SKIRMISHES, command, python

import funjin

pytest.importorskip("sb3_contrib", reason="PyTorch is not installed; `scripts/test --torch` runs these")


def test_the_vec_env_equals_sb3s_own_over_separate_environments():
    from sb3_contrib.common.maskable.utils import get_action_masks, is_masking_supported
    from stable_baselines3.common.vec_env import DummyVecEnv

    from funjin.gymnasium import Env

    options = {"starts": SKIRMISHES, "max_plies": 9, "side": "random", "staged": True}
    ours = funjin.sb3_env("chu", 3, **options)
    theirs = DummyVecEnv([lambda: Env("chu", **options)] * 3)
    assert is_masking_supported(ours) and ours.seed(2) == theirs.seed(2)
    assert_array_equal(ours.reset(), theirs.reset())
    random = np.random.default_rng(0)
    truncations = set()
    for _ in range(100):
        assert_array_equal(get_action_masks(ours), get_action_masks(theirs))
        actions = np.array([random.choice(np.flatnonzero(mask)) for mask in get_action_masks(ours)])
        step = ours.step(actions)
        np.testing.assert_equal(step, theirs.step(actions))
        truncations.update(info["TimeLimit.truncated"] for info in step[3] if "terminal_observation" in info)
    assert truncations == {False, True}


@pytest.mark.parametrize("copier", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
def test_a_copy_of_the_vec_env_goes_on_alike(copier):
    def play(env):
        return [env.step(env.action_masks().argmax(axis=1)) for _ in range(12)]

    env = funjin.sb3_env("chu", 2, side="random", max_episode_steps=7)
    env.reset()
    play(env)
    np.testing.assert_equal(play(copier(env)), play(env))


def test_the_vec_env_draws_every_game_as_sb3s_own_does():
    from stable_baselines3.common.env_util import make_vec_env

    ours = funjin.sb3_env("chu", 3, side="white", render_mode="rgb_array")
    ours.seed(0)
    theirs = make_vec_env("funjin/Chu-v0", 3, seed=0, env_kwargs={"side": "white"})
    assert_array_equal(ours.reset(), theirs.reset())
    assert_array_equal(ours.render(), theirs.render())
    assert_array_equal(ours.env_method("render", indices=[2]), theirs.env_method("render", indices=[2]))
    assert funjin.sb3_env("chu", 3, render_mode="ansi").render().count("Black to move") == 3


def test_torchrl_plays_both_sides_to_the_end():
    from torchrl.envs import PettingZooWrapper, check_env_specs

    env = PettingZooWrapper(funjin.aec_env("chu", staged=True, max_plies=6), use_mask=True, categorical_actions=True)
    check_env_specs(env)
    assert env.rollout(100)["next", "truncated"][-1].item()


@pytest.mark.filterwarnings("ignore:an illegal action forfeits")
@pytest.mark.parametrize("mode", [None, "same-step", "disabled"])
def test_torchrl_plays_one_game_or_many(mode):
    from torchrl.envs import GymWrapper, check_env_specs

    options = {"staged": True, "max_plies": 6}
    if mode is None:
        inner = gymnasium.make("funjin/Chu-v0", **options)
    else:
        inner = gymnasium.make_vec("funjin/Chu-v0", 3, autoreset_mode=mode, **options)
    env = GymWrapper(inner, categorical_action_encoding=True)
    check_env_specs(env)
    assert env.rollout(20, break_when_any_done=False)["next", "done"].any()


def test_torchrl_takes_pictures():
    from torchrl.envs import GymEnv

    assert GymEnv("funjin/Chu-v0", staged=True, from_pixels=True).reset()["pixels"].shape == (448, 448, 3)


def test_maskable_ppo_trains():
    done = python(ROOT / "examples" / "maskable_ppo.py", "--steps", 512)
    assert "trained for 1024 steps" in done.stdout and "forfeits" not in done.stderr


def test_alphazero_trains_and_enters_a_tournament(tmp_path):
    script = ROOT / "examples" / "alphazero.py"
    weights = tmp_path / "net.pt"
    sizes = ["--generations", 2, "--envs", 4, "--plies", 4, "--simulations", 4, "--games", 2]
    *_, last_generation, match = python(script, *sizes, "--out", weights).stdout.splitlines()
    assert np.isfinite(float(last_generation.removeprefix("generation 2: loss")))
    assert match.startswith("against its untrained self")
    engine = "usi:" + shlex.join([sys.executable, str(script), "--usi", str(weights), "--simulations", "4"])
    engine += ",timeout=120"
    done = command("tournament", engine, "random", "--games", 2, "--max-plies", 20, "--threads", 1, "--json")
    assert json.loads(done.stdout)["pairings"][0]["truncated"] == 2
