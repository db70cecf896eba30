"""A state as an RGB image, in the colours of `State.svg`."""

from __future__ import annotations

import functools
import string
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from ._font import bitmap
from ._funjin import State

Image: TypeAlias = NDArray[np.uint8]
Mask: TypeAlias = NDArray[np.bool_]
Colour: TypeAlias = tuple[int, int, int]

# In pixels. Video encoders want sides that are multiples of 16.
_CELL = 32
# A tile is drawn this many times larger and then averaged, which smooths its edges.
_OVERSAMPLING = 4
_MOST_LABEL_WIDTH = 22

_PAPER = (255, 255, 255)
_TINT = (243, 217, 139)
_GRID = (119, 119, 119)
_INK = (0, 0, 0)
# Black's, then White's.
_FACES = [(43, 43, 43), _PAPER]
_LETTERS = [_PAPER, _INK]
_PROMOTED_LETTERS = [(255, 194, 176), (179, 20, 15)]

# Each sample's place in a tile, in pixels from its centre.
_OFFSETS = (np.arange(_CELL * _OVERSAMPLING) + 0.5) / _OVERSAMPLING - _CELL / 2
_X = _OFFSETS[np.newaxis, :]
_Y = _OFFSETS[:, np.newaxis]


def picture(state: State) -> Image:
    """[height, width, 3], with Black's dark pieces at the bottom.

    The last move, or the squares chosen so far, are tinted. The piece in the corner is of the side to move.
    """
    game = state.game
    # The board has a frame one tile wide, which holds the coordinates.
    tiles = np.full((game.ranks + 2, game.files + 2, _CELL, _CELL, 3), _PAPER, np.uint8)
    tiles[1:-1, 1:-1] = _board_tiles(state)
    for column in range(game.files):
        tiles[0, column + 1] = _coordinate_tile(str(game.files - column))
    for row in range(game.ranks):
        tiles[row + 1, -1] = _coordinate_tile(_rank_name(row))
    tiles[-1, -1] = _turn_tile(state.to_move)

    rows, columns = tiles.shape[:2]
    image = tiles.swapaxes(1, 2).reshape(rows * _CELL, columns * _CELL, 3)
    image[_CELL::_CELL, _CELL : -_CELL + 1] = _GRID
    image[_CELL : -_CELL + 1, _CELL::_CELL] = _GRID
    return image


def _board_tiles(state: State) -> Image:
    board = state.board()[0] if state.staged else state.board()
    pieces = state.game.pieces
    tinted = state._tinted_cells()

    tiles = np.empty((board.size, _CELL, _CELL, 3), np.uint8)
    for cell, number in enumerate(board.ravel().tolist()):
        background = _TINT if cell in tinted else _PAPER
        if number == 0:
            tiles[cell] = background
        else:
            owner, kind = divmod(number - 1, len(pieces))
            tiles[cell] = _piece_tile(pieces[kind], owner ^ state.to_move, background)

    # Cells count from the mover's seat.
    if state.to_move == 1:
        tiles = tiles[::-1]
    return tiles.reshape(*board.shape, _CELL, _CELL, 3)


def _rank_name(row: int) -> str:
    wraps, letter = divmod(row, len(string.ascii_uppercase))
    return "A" * wraps + string.ascii_uppercase[letter]


@functools.lru_cache(maxsize=2048)
def _piece_tile(piece: str, side: int, background: Colour) -> Image:
    letters = _PROMOTED_LETTERS if piece.startswith("+") else _LETTERS
    return _paint(background, [*_blank_piece(side), (_text(piece, scale=2), letters[side])])


@functools.cache
def _turn_tile(side: int) -> Image:
    return _paint(_PAPER, _blank_piece(side))


@functools.cache
def _coordinate_tile(text: str) -> Image:
    return _paint(_PAPER, [(_text(text, scale=1.5), _INK)])


def _blank_piece(side: int) -> list[tuple[Mask, Colour]]:
    return [(_pentagon(side, inset=0), _INK), (_pentagon(side, inset=1), _FACES[side])]


def _pentagon(side: int, inset: float) -> Mask:
    """The shape of a piece, which points at the opponent."""
    across = np.abs(_X)
    back = _Y if side == 0 else -_Y
    above_base = back < 14 - inset
    below_tip = back > -14.5 + inset + 0.3 * across
    within_sides = across < 13.2 - inset + 0.09 * back
    return np.asarray(above_base & below_tip & within_sides)


def _text(text: str, scale: float) -> Mask:
    """Upright and centred, with dots of `scale` pixels, or smaller ones if it would not fit."""
    dots = bitmap(text)
    height, width = dots.shape
    scale = min(scale, _MOST_LABEL_WIDTH / width)
    rows = np.floor(_Y / scale + height / 2).astype(int)
    columns = np.floor(_X / scale + width / 2).astype(int)
    inside = (rows >= 0) & (rows < height) & (columns >= 0) & (columns < width)
    return np.asarray(inside & dots[rows % height, columns % width])


def _paint(background: Colour, layers: list[tuple[Mask, Colour]]) -> Image:
    samples = np.full((_OFFSETS.size, _OFFSETS.size, 3), background, np.uint8)
    for mask, colour in layers:
        samples[mask] = colour
    blocks = samples.reshape(_CELL, _OVERSAMPLING, _CELL, _OVERSAMPLING, 3)
    return np.asarray(blocks.mean(axis=(1, 3)).round(), np.uint8)
