//! One position as an array, and back.

use super::writer::StatePlanes;
use crate::error::{Error, Result};
use crate::position::Mark;
use crate::rules::attack_map::AttackMap;
use crate::{Episode, Game, Observation, Piece, Position, Side, Square, Timeline};
use ndarray::{Array2, Array3, ArrayView3};

impl Timeline {
    /// The planes, for an episode that has lasted `plies` of at most `max_plies`.
    pub fn planes(&self, plies: u32, max_plies: Option<u32>) -> Array3<u8> {
        self.observe(Observation::Planes, plies, max_plies)
    }

    /// The same, followed for [`Observation::Attacks`] by the attack planes.
    pub fn observe(&self, observation: Observation, plies: u32, max_plies: Option<u32>) -> Array3<u8> {
        let game = self.position().game();
        let mut planes = Array3::zeros(game.observed_shape(observation));
        let cells = planes.as_slice_mut().expect("a new array is contiguous");
        let (cells, attacks) = cells.split_at_mut(game.plane_shape().iter().product());
        if !attacks.is_empty() {
            self.position().write_attack_planes(&mut AttackMap::default(), attacks);
        }
        for (square, &cell) in self.position().cells().iter().enumerate() {
            if let Some(plane) = game.plane_of(cell) {
                cells[plane * game.squares() + square] = 1;
            }
        }
        StatePlanes::default().write(self, plies, max_plies, cells);
        planes
    }
}

impl Episode {
    /// The current position as [`Game::planes`] describes it.
    pub fn planes(&self) -> Array3<u8> {
        self.timeline().planes(self.plies(), self.max_plies())
    }
}

impl Position {
    /// Decodes planes. Everything comes back but the ply number, which is 1.
    pub fn from_planes(game: &Game, planes: ArrayView3<u8>) -> Result<Position> {
        let shape = game.plane_shape();
        if planes.shape() != shape {
            let cause = format!("{}'s planes are {shape:?}, not {:?}", game.name(), planes.shape());
            return Err(Error::Position(cause));
        }
        let white_to_move = shape[0] - 2;
        let side = if planes[[white_to_move, 0, 0]] == 0 {
            Side::Black
        } else {
            Side::White
        };

        let kinds = game.kinds().len();
        let mut pieces = Vec::new();
        let mut mark = None;
        for ((plane, row, column), &value) in planes.indexed_iter() {
            if value == 0 {
                continue;
            }
            let cell = row * game.files() + column;
            let square = match side {
                Side::Black => Square(cell as u16),
                Side::White => Square(game.tables.geometry.turn(cell) as u16),
            };
            if plane < 2 * kinds {
                let side = if plane < kinds { side } else { side.opponent() };
                let kind = plane % kinds;
                pieces.push((square, Piece { side, kind }));
            } else if plane < 2 * kinds + game.mark_planes().len() {
                let by_lion = plane > 2 * kinds;
                mark = Some(Mark { square, by_lion });
            }
        }

        let mut position = Position::from_pieces(game, pieces, side)?;
        position.mark = mark;
        Ok(position)
    }

    /// The pieces from the mover's seat: 0 for an empty square, else one more than the index of the
    /// plane that would show the piece.
    pub fn board(&self) -> Array2<i16> {
        let mut board = Array2::zeros((self.game.ranks(), self.game.files()));
        self.write_board(board.as_slice_mut().expect("a new array is contiguous"));
        board
    }

    /// The cells of the planes between the pieces and `progress`, for a position that has occurred so often.
    pub fn state_planes(&self, occurrences: u32) -> impl Iterator<Item = bool> + use<> {
        let squares = self.game.squares();
        let marked = self.marked_cell();
        let marks = (0..self.game.mark_planes().len() * squares).map(move |index| Some(index) == marked);
        let flags = [
            occurrences > 1,
            occurrences > 2,
            occurrences > 3,
            self.side == Side::White,
        ];
        let filled = flags
            .into_iter()
            .flat_map(move |is_set| std::iter::repeat_n(is_set, squares));
        marks.chain(filled)
    }

    #[inline(always)]
    pub(crate) fn write_board(&self, board: &mut [i16]) {
        for (number, &cell) in board.iter_mut().zip(self.cells()) {
            *number = self.game.plane_of(cell).map_or(0, |plane| plane as i16 + 1);
        }
    }
}
