"""The resnet from Python, and its export against onnxruntime."""

import json

import numpy as np
import onnxruntime
import pytest
from support import ROOT, SHO, command, overrides, played

import funjin

SMALL = ["model.kind=resnet", "model.width=16", "selfplay.games=4", "selfplay.plies=4", "search.simulations=4"]
# Many large steps, so that the weights are far from their start.
LEARN = ["learner.batch=4", "learner.reuse=10", "learner.learning_rate=0.01", "evaluation.every=0"]


def exported(game, folder, *settings):
    command("train", game, "--generations", 1, "--out", folder / "run", *overrides(*SMALL, *LEARN, *settings))
    command("export", "onnx", folder / "run", "--out", folder / "net.onnx")
    return funjin.Agent.load(folder / "run"), onnxruntime.InferenceSession(folder / "net.onnx")


def assert_agree(agent, session, states):
    ours = agent.evaluate(states)
    observation = json.loads(session.get_modelmeta().custom_metadata_map["funjin"]).get("observation", "planes")
    planes = np.stack([state.planes(observation=observation) for state in states])
    inputs = {"planes": planes, "actions": ours.legal_actions}
    policy, value, logits, wdl = session.run(["policy", "value", "logits", "wdl"], inputs)
    legal = ours.legal_actions >= 0
    np.testing.assert_allclose(policy, ours.policy, atol=1e-4, rtol=0)
    np.testing.assert_allclose(logits[legal], ours.logits[legal], atol=1e-4, rtol=0)
    np.testing.assert_allclose(value, ours.values, atol=1e-4, rtol=0)
    np.testing.assert_allclose(wdl[:, 1], ours.draws, atol=1e-4, rtol=0)
    assert np.ptp(value) > 1e-3 and np.ptp(logits[legal]) > 0.1


@pytest.mark.parametrize("game", [SHO, "tenjiku", "tai"])
def test_onnxruntime_gives_the_same_policy_and_value(game, tmp_path):
    agent, session = exported(game, tmp_path)
    assert_agree(agent, session, [played(game, plies, seed=plies) for plies in (0, 1, 30, 101, 200)])
    about = json.loads(session.get_modelmeta().custom_metadata_map["funjin"])
    assert (about["format"], about["encoding"], about["generation"]) == (1, funjin.ENCODING_VERSION, 1)


def test_a_model_with_attack_planes_says_that_it_takes_them(tmp_path):
    agent, session = exported("chu", tmp_path, "model.attack_planes=true")
    assert session.get_inputs()[0].shape[1] == len(funjin.State("chu").planes()) + 20
    assert_agree(agent, session, [played("chu", plies, seed=plies) for plies in (0, 1, 30, 101)])


def test_an_agent_takes_a_device(tmp_path):
    agent, _ = exported(SHO, tmp_path)
    assert funjin.Agent.load(tmp_path / "run", device="cpu").device == "the CPU"
    state = played(SHO, 5)
    assert funjin.Agent(agent, device="CPU").evaluate(state).values == agent.evaluate(state).values
    with pytest.raises(ValueError, match="gpu:N"):
        funjin.Agent.pretrained("chu", device="tpu")


def test_it_does_so_for_marks_repetitions_passes_and_captures_in_passing(tmp_path):
    agent, session = exported("chu", tmp_path)
    states = [funjin.State("chu", "kg10/12/12/2pp8/2N9/6n5/6G5/12/12/12/12/10GK b")]
    for move in ["6g6f", *["11a11b", "2l2k", "11b11a", "2k2l"] * 2]:
        states.append(states[-1].child(states[-1].action(move)))
    assert 0 in states[0].legal_actions()
    assert_agree(agent, session, states)
    assert agent.search(states[0], sims=8).actions in states[0].legal_actions()


def test_the_first_releases_model_has_the_interface_of_todays(tmp_path):
    stored = ROOT / "tests" / "fixtures" / "0.1"
    command("export", "onnx", stored / "run", "--out", tmp_path / "net.onnx")
    agent = funjin.Agent.load(stored / "run")
    states = [played(agent.game, plies) for plies in (0, 3, 8)]
    for model in (stored / "net.onnx", tmp_path / "net.onnx"):
        assert_agree(agent, onnxruntime.InferenceSession(model), states)


def test_it_gives_the_calibrated_chances_of_a_run_whose_games_have_ended(tmp_path):
    pocket = ROOT / "tests" / "fixtures" / "0.1" / "game.toml"
    settings = overrides(*SMALL, "selfplay.plies=100", "learner.batch=64", "evaluation.every=0")
    command("train", pocket, "--generations", 1, "--out", tmp_path / "run", *settings)
    command("export", "onnx", tmp_path / "run", "--out", tmp_path / "net.onnx")
    assert b"Atanh" in (tmp_path / "net.onnx").read_bytes()
    states = [played(pocket, plies, seed=plies) for plies in (0, 1, 2, 3)]
    assert_agree(funjin.Agent.load(tmp_path / "run"), onnxruntime.InferenceSession(tmp_path / "net.onnx"), states)
