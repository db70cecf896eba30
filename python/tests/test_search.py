import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from support import SHO, SKIRMISHES, TINY_RUN, WIN_IN_ONE, command, played, uniform

from funjin import Agent, BatchEnv, Game, Search, State

SETTINGS = [
    {"kind": "gumbel", "simulations": 24, "temperature": 1},
    {"kind": "puct", "simulations": 24},
    {"kind": "puct", "simulations": 24, "noise": 0.25, "temperature": 1},
]


def as_function(agent):
    """An agent's network, seen as a user's own: from planes and padded actions."""

    def evaluate(planes, legal):
        found = agent.evaluate([State.from_planes(agent.game, each) for each in planes])
        dense = np.zeros((len(planes), agent.game.num_actions + 1), np.float32)
        np.put_along_axis(dense, found.legal_actions, found.logits, axis=1)
        return np.take_along_axis(dense, legal, axis=1), found.values

    return evaluate


@pytest.mark.parametrize("settings", SETTINGS)
@pytest.mark.parametrize("game", ["chu", "tenjiku"])
def test_it_chooses_the_same_moves_as_the_rust_search(game, settings):
    agent = Agent.untrained(game, seed=3)
    states = [played(game, plies, seed=plies) for plies in (0, 30, 101)]
    python = Search(as_function(agent), seed=5, **settings)
    rust = Search(agent, seed=5, threads=2, **settings)
    for _ in range(4):
        ours = python.run(states)
        theirs = rust.run(states)
        assert_array_equal(ours.actions, theirs.actions)
        assert_allclose(ours.policy, theirs.policy, atol=1e-5)
        assert_allclose(ours.values, theirs.values, atol=1e-5)
        states = [state if state.done else state.child(a) for state, a in zip(states, ours.actions, strict=True)]


def test_the_network_is_called_once_for_each_batch_of_leaves():
    env = BatchEnv("chu", 6, max_plies=4)
    batches = []
    root = env.step(env.sample_legal())[0]

    def evaluate(planes, legal):
        batches.append(planes)
        return uniform(planes, legal)

    found = Search(evaluate, kind="gumbel", simulations=10).run(env)
    assert [len(batch) for batch in batches] == [6] * 11
    assert_array_equal(batches[0], root)
    assert batches[1][:, -1].sum(axis=(1, 2)).tolist() == [144 // 2] * 6
    assert_allclose(found.policy.sum(axis=1), 1, atol=1e-5)
    assert found.simulations.tolist() == [10] * 6
    env.step(found.actions)


def test_threads_change_no_result_of_a_users_network():
    states = [played("chu", plies, seed=plies) for plies in (0, 9, 30)]
    one, two = (Search(uniform, threads=threads, **SETTINGS[0]).run(states) for threads in (1, 2))
    assert_array_equal(one.actions, two.actions)
    assert_array_equal(one.policy, two.policy)


def test_each_game_is_searched_as_if_alone():
    states = [State("chu", text) for text in ["startpos", *SKIRMISHES]]
    settings = SETTINGS[0]
    together = Search(uniform, seed=4, **settings).run(states)
    for index, state in enumerate(states):
        alone = Search(uniform, seed=4 + index, **settings).run(state)
        assert alone.actions == together.actions[index]
        assert_array_equal(alone.legal_actions, state.legal_actions())
        assert_array_equal(alone.policy, together.policy[index, : len(alone.policy)])


def test_a_win_is_found_and_an_ended_game_is_passed_over():
    state = State("chu", WIN_IN_ONE)
    win = state.action("12l12a")
    found = Search(uniform).run([state, state.child(win)])
    assert (found.actions.tolist(), found.values.tolist()) == ([win, 0], [1, 0])
    assert_array_equal(found.policy, [found.legal_actions[0] == win, np.zeros(found.policy.shape[1])])


@pytest.mark.parametrize("kind", ["gumbel", "puct"])
def test_dense_logits_and_chances_are_read_and_a_sure_network_gives_a_sound_policy(kind):
    state = State("chu")
    favourite = state.action("7i7h")

    def evaluate(planes, legal):
        logits = np.full((len(legal), state.num_actions), -1e9)
        logits[:, favourite] = 0
        return logits, np.tile([0.5, 0.3, 0.2], (len(legal), 1))

    found = Search(evaluate, kind=kind, simulations=1).run(state)
    assert found.actions == favourite and found.values == pytest.approx(-0.3)
    assert_allclose(found.policy, found.legal_actions == favourite, atol=1e-6)


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        (lambda logits, values: logits, r"must return \(logits, values\)"),
        (lambda logits, values: (logits[:, :3], values), r"logits of shape \(1, 36\)"),
        (lambda logits, values: (logits, logits), r"values of shape \(1,\)"),
        (lambda logits, values: (logits + np.nan, values), "the logit nan"),
        (lambda logits, values: (logits, values + np.nan), "the value"),
        (lambda logits, values: (logits, values + 3), "a value is -1 to 1"),
    ],
)
def test_a_bad_answer_is_named(answer, message):
    with pytest.raises((TypeError, ValueError), match=message):
        Search(lambda *question: answer(*uniform(*question))).run(State("chu"))


def test_a_search_works_on_after_its_network_raised():
    calls = []

    def evaluate(planes, legal):
        calls.append(1)
        if len(calls) == 5:
            raise KeyboardInterrupt
        return uniform(planes, legal)

    search = Search(evaluate, simulations=8)
    with pytest.raises(KeyboardInterrupt):
        search.run(State("chu"))
    assert search.run(State("chu")).simulations == search.run(State("dai")).simulations == 8


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"simulation": 3}, "unknown field `simulation`"),
        ({"simulations": 0}, "`simulations` must be 1 to"),
        ({"simulations": -1}, "`simulations`"),
        ({"simulations": 3, "sims": 4}, "give only one"),
        ({"kind": "mcts"}, "expected `gumbel` or `puct`"),
        ({"temperature": float("nan")}, "`temperature` cannot be nan"),
    ],
)
def test_bad_settings_are_named(settings, message):
    with pytest.raises(ValueError, match=message):
        Search(uniform, **settings)


@pytest.mark.parametrize(
    ("games", "message"),
    [
        ([], "no states"),
        ([State("chu"), "startpos"], "environment 1 is .* not a State"),
        ([State("chu"), State("dai")], "environment 1 is of dai"),
        (BatchEnv("chu", staged=True), "staged"),
    ],
)
def test_bad_games_are_named(games, message):
    for ask in (Search(uniform).run, Agent.untrained("chu").evaluate):
        with pytest.raises((TypeError, ValueError), match=message):
            ask(games)


def test_an_agent_evaluates_a_state_or_a_batch():
    agent = Agent.untrained("chu")
    env = BatchEnv("chu", 3, autoreset_mode="disabled")
    env.reset(options={"positions": ["startpos", WIN_IN_ONE, WIN_IN_ONE]})
    env.step([env.action(0, "7i7h"), env.action(1, "12l11l"), env.action(2, "12l12a")])
    batch = agent.evaluate(env)
    single = agent.evaluate(env.state(1))
    assert_allclose(batch.policy.sum(axis=1), [1, 1, 0], atol=1e-5)
    assert_array_equal(single.legal_actions, env.state(1).legal_actions())
    assert_allclose(single.policy, batch.policy[1, : len(single.policy)], atol=1e-6)
    assert (single.values, batch.values[2]) == (batch.values[1], -1)
    assert agent.evaluate(env.state(2)).policy.size == 0


def test_a_trained_agent_loads_and_plays(tmp_path):
    command("train", SHO, "--out", tmp_path, "--generations", 1, "--threads", 1, *TINY_RUN)
    agent = Agent.load(tmp_path)
    state = State(SHO)
    assert (agent.game, agent.generation) == (Game(SHO), 1)
    assert agent.search(state, simulations=8).actions in state.legal_actions()
    with pytest.raises(ValueError, match="trained on sho"):
        agent.evaluate(State("chu"))
    with pytest.raises(ValueError, match="nonesuch"):
        Agent.load(tmp_path / "nonesuch")


def test_an_agent_warns_of_other_rules():
    with pytest.warns(UserWarning, match="trained on chu, but is playing"):
        Agent.untrained("chu").evaluate(State("chu", rules="pawn-waits"))


def test_a_shipped_agent_loads_and_searches_as_in_a_match():
    agent = Agent.pretrained("chu")
    state = played("chu", 30, seed=1)
    tuned = agent.search(state, sims=300)
    plain = Search(agent, sims=300).run(state)
    assert agent.generation > 0
    assert not np.array_equal(tuned.policy, plain.policy)
    advice = r'funjin.Run\("maka-tsa", init="pretrained"\).*funjin train maka-tsa --init pretrained'
    with pytest.raises(ValueError, match=advice):
        Agent.pretrained("maka-tsa")
