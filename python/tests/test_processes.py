"""Forked children and signals."""

import gc
import multiprocessing
import signal
import sys
import time

import gymnasium
import pytest
from support import OUTSIDE_ENGINE, SHO, command, overrides, uniform

from funjin import Agent, BatchEnv, Search, State, solve

pytestmark = [
    pytest.mark.skipif(sys.platform == "win32", reason="Windows has neither fork nor an interval timer"),
    pytest.mark.filterwarnings("ignore:This process .* is multi-threaded"),
]

# Far longer than anything here takes, and far shorter than the searches that are interrupted.
DEADLINE_SECONDS = 60
# The search soon needs its network no more.
EVERY_LINE_REPEATS = "k11/12/p5R5/12/11g/12/12/12/12/12/12/1R9K b - 1 moves 6c6a 12a12b 6a6b 12b12a 6b6a"


def in_forked_child(work):
    """What `work` returns there."""
    context = multiprocessing.get_context("fork")
    receiver, sender = context.Pipe(duplex=False)
    child = context.Process(target=lambda: sender.send(work()))
    child.start()
    sender.close()
    try:
        assert receiver.poll(DEADLINE_SECONDS), "the child hangs"
        return receiver.recv()
    finally:
        child.kill()
        child.join()


def assert_child_does_the_same(work):
    work()
    assert in_forked_child(work) == work()


@pytest.mark.parametrize("first", ["step", "reset", "reset to positions"])
def test_a_child_steps_a_batch(first):
    env = BatchEnv("chu", 16, threads=2)

    def play():
        if first != "step":
            env.reset(options={"positions": "startpos"} if first == "reset to positions" else None)
        env.step(env.sample_legal())
        return [env.position(index) for index in range(16)]

    assert_child_does_the_same(play)


@pytest.mark.parametrize("network", [uniform, Agent.untrained("chu")])
def test_a_child_searches(network):
    search = Search(network, threads=2, kind="gumbel", simulations=8)
    assert_child_does_the_same(lambda: search.run([State("chu")] * 4).actions.tolist())


def test_a_child_runs_a_resnet(tmp_path):
    sizes = ["model.kind=resnet", "model.width=16", "selfplay.games=2", "selfplay.plies=2", "search.simulations=2"]
    command("train", SHO, "--generations", 1, "--out", tmp_path, *overrides(*sizes, "evaluation.every=0"))
    assert_child_does_the_same(lambda: Agent.load(tmp_path).evaluate(State(SHO)).logits.tolist())


@pytest.mark.parametrize("opponent", ["random", "material,depth=1", "untrained,sims=8"])
def test_a_child_plays_on_against_the_same_opponent(opponent):
    env = gymnasium.make_vec("funjin/Chu-v0", 3, opponent=opponent, threads=2, observation="board")
    env.reset(seed=0)
    assert_child_does_the_same(lambda: env.step(env.action_masks().argmax(axis=1))[0].tolist())


@pytest.mark.parametrize("child_plays", [False, True])
def test_a_child_leaves_its_parents_engine_alone(child_plays):
    envs = [gymnasium.make("funjin/Chu-v0", opponent=OUTSIDE_ENGINE).unwrapped]
    envs[0].reset()

    def play():
        envs[0].step(envs[0].action_masks().argmax())
        return envs[0].game_state.plies

    def play_and_let_go():
        plies = play() if child_plays else 4
        envs.clear()
        gc.collect()
        return plies

    play()
    assert in_forked_child(play_and_let_go) == 4
    assert play() == 4
    envs[0].close()


def assert_ctrl_c_stops(work):
    previous = signal.signal(signal.SIGALRM, signal.default_int_handler)
    began = time.monotonic()
    try:
        with pytest.raises(KeyboardInterrupt):
            signal.setitimer(signal.ITIMER_REAL, 0.2)
            work()
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, previous)
    assert time.monotonic() - began < DEADLINE_SECONDS


@pytest.mark.parametrize("threads", [1, 2])
@pytest.mark.parametrize("network", [uniform, Agent.untrained("chu")])
@pytest.mark.parametrize("position", ["startpos", EVERY_LINE_REPEATS])
def test_ctrl_c_stops_a_search(position, network, threads):
    search = Search(network, threads=threads, simulations=10**9, tree_mb=4096)
    assert_ctrl_c_stops(lambda: search.run([State("chu", position)] * 3))


@pytest.mark.parametrize("threads", [1, 2])
@pytest.mark.parametrize("opponent", ["material,ms=600000", "untrained,sims=1000000000,tree_mb=4096"])
def test_ctrl_c_stops_an_opponent_and_the_environment_can_be_reset(opponent, threads):
    env = gymnasium.make_vec("funjin/Chu-v0", 3, opponent=opponent, threads=threads)
    env.reset()
    actions = env.action_masks().argmax(axis=1)
    assert_ctrl_c_stops(lambda: env.step(actions))
    with pytest.raises(RuntimeError, match="reset it first"):
        env.step(actions)

    env.set_opponent("random")
    env.reset()
    assert not env.step(actions)[2].any()


def test_ctrl_c_stops_the_wait_for_an_outside_engine():
    env = gymnasium.make("funjin/Chu-v0", opponent=OUTSIDE_ENGINE.replace("random", "material") + ",ms=600000")
    _, info = env.reset()
    assert_ctrl_c_stops(lambda: env.step(info["action_mask"].argmax()))
    env.close()


def test_ctrl_c_stops_the_solver():
    open_board = State("chu", "12/12/12/5k6/12/12/12/12/3q8/2r9/12/Q7+G2B b - 1")
    assert_ctrl_c_stops(lambda: solve(open_board, seconds=10_000, memory_mb=4096))
