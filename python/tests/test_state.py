import copy
import json
import pickle
from xml.etree import ElementTree

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from support import GAMES, ROOT, SHO, WIN_IN_ONE, command, played

from funjin import BatchEnv, Game, IllegalActionError, State

SHUFFLE = ["12l11l", "12a11a", "11l12l", "11a12a"]
COPIERS = [State.clone, copy.copy, copy.deepcopy, lambda state: pickle.loads(pickle.dumps(state))]


def test_a_state_plays_to_the_end():
    state = State("chu", WIN_IN_ONE)
    win = state.action("12l12a")
    assert state.child(win).done and not state.done
    assert state.step(np.int16(win)) == 1
    assert (state.ending, state.returns) == ({"result": "b", "reason": "royals-lost"}, (1, -1))
    assert (state.moves, state.plies, state.legal_actions().size) == (["12l12a"], 1, 0)
    assert "Black wins" in str(state) and state.position in repr(state)


@pytest.mark.parametrize("copier", COPIERS)
def test_a_copy_is_independent_and_remembers_repetitions(copier):
    state = State("chu", "k10p/12/12/12/12/12/12/12/12/12/12/G10K b - 1", max_plies=50)
    for move in SHUFFLE * 2:
        state.play(move)
    twin = copier(state)
    assert_array_equal(twin.planes(), state.planes())
    for move in SHUFFLE:
        twin.play(move)
    assert (twin.ending, state.ending) == ({"result": "draw", "reason": "repetition"}, None)


def test_a_pickle_holds_a_users_game_and_a_partial_move(tmp_path):
    path = tmp_path / "game.toml"
    path.write_bytes(SHO.read_bytes())
    env = BatchEnv(path, staged=True)
    for _ in range(5):
        env.step(env.sample_legal())
    pickled = pickle.dumps(env.state(0))
    path.unlink()
    state = pickle.loads(pickled)
    assert (state.game, state.plies, len(state.chosen)) == (env.game, 2, 1)
    assert_array_equal(state.planes(), env.state(0).planes())


def test_a_pickle_of_another_encoding_is_refused():
    state = State("chu")
    with pytest.raises(ValueError, match="encoding version 99"):
        state.__setstate__((99, *state.__getstate__()[1:]))


@pytest.mark.parametrize("staged", [False, True])
@pytest.mark.parametrize("action", [1, -1, 10**6, 10**30])
def test_an_illegal_action_changes_nothing(action, staged):
    state = State("chu", staged=staged)
    with pytest.raises(IllegalActionError, match=f"action {action}") as raised:
        state.step(action)
    assert state.refusal(action) == str(raised.value)
    assert (state.plies, state.chosen, state.refusal(state.legal_actions()[0])) == (0, [], None)


@pytest.mark.parametrize("action", [1.0, "7i7h", None, True, np.array([1, 2]), np.array(1.0)])
def test_an_action_is_an_integer(action):
    with pytest.raises(TypeError, match="an action is an integer"):
        State("chu").step(action)


def test_a_bad_move_in_a_position_is_numbered():
    with pytest.raises(ValueError, match="move 2, 7h7g"):
        State("chu", "startpos moves 7i7h 7h7g")


@pytest.mark.parametrize("game", GAMES)
def test_planes_and_boards_show_the_position(game):
    state = played(game, 31)
    planes = state.planes()
    kinds = len(state.game.pieces)
    assert State.from_planes(game, planes).key == state.key
    assert_array_equal(state.board(), np.tensordot(np.arange(1, 2 * kinds + 1), planes[: 2 * kinds], 1))


def staged_moves(state):
    """Every sequence of choices that makes a move, with the state after it."""
    for choice in state.legal_actions().tolist():
        child = state.child(choice)
        if child.plies > state.plies:
            yield [*state.chosen, choice], child
        else:
            assert child.to_move == state.to_move and child.legal_actions().size > 0
            yield from staged_moves(child)


@pytest.mark.parametrize("family", ["chu", "dai", "tenjiku", "daidai", "tai"])
def test_staged_sequences_and_legal_moves_correspond_one_to_one(family):
    lines = (ROOT / "tests" / "cases" / f"{family}.jsonl").read_text(encoding="utf-8").splitlines()
    for case in map(json.loads, lines):
        whole = State(case["game"], case["position"])
        staged = State(case["game"], case["position"], staged=True)
        found = [(child.moves[0], sequence, child.key) for sequence, child in staged_moves(staged)]
        moves = [(whole.move_text(action), whole.child(action).key) for action in whole.legal_actions()]
        assert sorted(found) == sorted((move, whole.stages(move), key) for move, key in moves), case["name"]


@pytest.mark.parametrize(
    ("move", "choices"),
    [
        ("7g5g", ["7g", "5g"]),
        ("7g7f", ["7g", "7f", "stop"]),
        ("7g7f7g", ["7g", "7f", "7g"]),
        ("1e1d", ["1e", "1d", "stop"]),
        ("1e1d+", ["1e", "1d", "promote"]),
        ("pass", ["pass"]),
    ],
)
def test_how_a_move_is_staged(move, choices):
    state = State("chu", "k11/12/12/12/11P/5p6/5N6/12/12/12/12/11K b - 1", staged=True)
    for stage, choice in enumerate(choices):
        shown = [np.flatnonzero(plane).tolist() for plane in state.planes()[-4:]]
        assert shown == [[cell] for cell in state.chosen] + [[]] * (4 - stage)
        state.step(state.action(choice))
    assert (state.moves, state.num_actions) == ([move], 147)


@pytest.mark.parametrize("kanji", [False, True])
def test_svg_draws_every_piece_whatever_its_name(kanji):
    game = Game.from_definition(Game(SHO).definition.replace("Drunk Elephant", "<Drunk & Elephant>"))
    state = State(game, "startpos moves 7g7f")
    picture = ElementTree.fromstring(state.svg(kanji=kanji))
    titles = [title.text for title in picture.iterfind(".//{*}title")]
    assert len(titles) == 42 and "White <Drunk & Elephant>" in titles
    tinted = {(rect.get("x"), rect.get("y")) for rect in picture.iterfind("{*}rect[@x]")}
    assert tinted == {(str(24 + 2 * 36), str(24 + row * 36)) for row in (5, 6)}
    assert state._repr_svg_() == state.svg()


def test_the_command_draws_the_same_svg():
    assert command("show", "--game", "dai", "--svg", "--kanji").stdout == State("dai").svg(kanji=True) + "\n"


def test_a_state_that_the_first_release_pickled_opens():
    state = pickle.loads((ROOT / "tests" / "fixtures" / "0.1" / "state.pickle").read_bytes())
    assert (state.game.name, state.moves) == ("pocket", ["5e3c", "2a1b", "3c2b1b", "5a5e"])
