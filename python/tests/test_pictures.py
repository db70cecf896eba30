"""`render_mode="rgb_array"`, and rendering in vectors."""

import gymnasium
import numpy as np
import pytest
from numpy.testing import assert_array_equal
from support import GAMES, SHO

import funjin
from funjin import Game, State

CELL = 32
TINT = (243, 217, 139)


def picture(game, position="startpos", moves=(), **options):
    env = funjin.aec_env(game, starts=position, render_mode="rgb_array", **options)
    for move in moves:
        env.step(env.game_state.action(move))
    return env.render()


def squares(image):
    """[ranks, files, ...]: the inside of each square."""
    tiles = image.reshape(image.shape[0] // CELL, CELL, -1, CELL, 3).swapaxes(1, 2)
    return tiles[1:-1, 1:-1, 1:, 1:]


def tinted(image):
    return np.argwhere((squares(image)[:, :, 0, 0] == TINT).all(axis=-1)).tolist()


@pytest.mark.parametrize("game", [*GAMES, SHO])
def test_two_squares_look_alike_just_if_they_hold_the_same(game):
    state = State(game)
    image = picture(game)
    assert image.dtype == np.uint8 and image.flags.c_contiguous
    assert image.shape == ((state.game.ranks + 2) * CELL, (state.game.files + 2) * CELL, 3)

    looks = [square.tobytes() for row in squares(image) for square in row]
    numbers = state.board().ravel().tolist()
    assert len(set(looks)) == len(set(numbers)) == len(set(zip(looks, numbers, strict=True)))


def test_black_stays_at_the_bottom_and_the_last_move_is_tinted():
    before = picture("chu")
    after = picture("chu", moves=["7i7h"])
    changed = (squares(before) != squares(after)).any(axis=(2, 3, 4))
    assert np.argwhere(changed).tolist() == tinted(after) == [[7, 5], [8, 5]]
    assert squares(before)[-1].mean() < squares(before)[0].mean()
    assert before[-CELL:, -CELL:].mean() < after[-CELL:, -CELL:].mean()


def test_the_squares_chosen_so_far_are_tinted():
    assert tinted(picture("chu", moves=["7i", "7h", "3d"], staged=True)) == [[3, 9]]


def test_a_promoted_piece_and_a_long_id_are_drawn():
    plain, promoted = squares(picture("chu", "k10p/12/12/12/12/12/12/12/12/12/12/P+P9K b"))[-1, :2]
    assert not np.array_equal(plain, promoted)

    text = SHO.read_text(encoding="utf-8")
    renamed = Game.from_definition(text.replace("G K G", "G KINGSIZE G").replace("\nK = ", "\nKINGSIZE = "))
    assert not np.array_equal(picture(renamed), picture(SHO))


@pytest.mark.parametrize("mode", ["rgb_array", "ansi"])
def test_a_vector_renders_each_environment(mode):
    options = {"side": "white", "render_mode": mode}
    ours = gymnasium.make_vec("funjin/Chu-v0", 3, **options)
    theirs = gymnasium.make_vec("funjin/Chu-v0", 3, "sync", **options)
    ours.reset(seed=0)
    theirs.reset(seed=0)
    frames = ours.render()
    assert isinstance(frames, tuple) and not np.array_equal(frames[0], frames[1])
    assert_array_equal(frames, theirs.render())


def test_a_vector_shows_itself_to_a_human_at_each_step(capsys):
    env = gymnasium.make_vec("funjin/Chu-v0", 2, render_mode="human")
    env.reset()
    env.step(env.action_masks().argmax(axis=1))
    assert capsys.readouterr().out.count("Black to move") == 4
