"""What needs PyTorch. `scripts/test --torch` installs it."""

import json
import shlex
import sys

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
    ours, theirs = funjin.sb3_env("chu", 3, **options), DummyVecEnv([lambda: Env("chu", **options)] * 3)
    assert is_masking_supported(ours) and ours.seed(2) == theirs.seed(2)
    assert_array_equal(ours.reset(), theirs.reset())
    random, truncations = np.random.default_rng(0), set()
    for _ in range(100):
        assert_array_equal(get_action_masks(ours), get_action_masks(theirs))
        actions = np.array([random.choice(np.flatnonzero(mask)) for mask in get_action_masks(ours)])
        step = ours.step(actions)
        np.testing.assert_equal(step, theirs.step(actions))
        truncations.update(info["TimeLimit.truncated"] for info in step[3] if "terminal_observation" in info)
    assert truncations == {False, True}


def test_maskable_ppo_trains():
    done = python(ROOT / "examples" / "maskable_ppo.py", "--steps", 512)
    assert "trained for 1024 steps" in done.stdout and "forfeits" not in done.stderr


def test_alphazero_trains_and_enters_a_tournament(tmp_path):
    script, weights = ROOT / "examples" / "alphazero.py", tmp_path / "net.pt"
    sizes = ["--generations", 2, "--envs", 4, "--plies", 4, "--simulations", 4]
    assert np.isfinite(float(python(script, *sizes, "--out", weights).stdout.split("generation 2: loss")[1]))
    engine = "usi:" + shlex.join([sys.executable, str(script), "--usi", str(weights), "--simulations", "4"])
    engine += ",timeout=120"
    done = command("tournament", engine, "random", "--games", 2, "--max-plies", 20, "--threads", 1, "--json")
    assert json.loads(done.stdout)["pairings"][0]["truncated"] == 2
