//! Positions as planes of zeros and ones, from the mover's seat.

use crate::definition::CounterStrike;
use crate::error::{Error, Result};
use crate::lanes::differences;
use crate::position::Mark;
use crate::{Cell, Episode, Game, Piece, Position, Side, Square, Timeline};
use ndarray::{Array2, Array3, ArrayView3};
use serde::Serialize;

/// The version of the planes and the action numbers. It rises whenever their meaning changes.
pub const ENCODING_VERSION: u32 = 1;

/// Filled when the position has occurred before: at least once, twice, and three times.
const REPEATED: [&str; 3] = ["repeated-once", "repeated-twice", "repeated-thrice"];

/// Whose pieces a plane shows.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Owner {
    /// The side to move.
    Mover,
    /// The other side.
    Opponent,
}

/// What one plane shows.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Plane {
    /// Such as `mover:+P` or `lion-mark`.
    pub name: String,
    /// The id of its pieces, if it shows pieces.
    pub piece: Option<String>,
    /// Their owner.
    pub side: Option<Owner>,
}

impl Game {
    fn mark_planes(&self) -> &'static [&'static str] {
        match self.0.definition.lions.counter_strike {
            CounterStrike::Off => &[],
            CounterStrike::NonLion => &["lion-mark"],
            CounterStrike::Any => &["lion-mark", "lion-mark-by-lion"],
        }
    }

    /// The planes in order: the mover's pieces, the opponent's, the lion mark if the game has one,
    /// three for repetition, `white-to-move`, and `progress`, whose cells fill up in order as the
    /// episode nears its cap.
    pub fn planes(&self) -> Vec<Plane> {
        let pieces = [(Owner::Mover, "mover"), (Owner::Opponent, "opponent")]
            .into_iter()
            .flat_map(|(owner, word)| {
                self.kinds().iter().map(move |kind| Plane {
                    name: format!("{word}:{}", kind.id()),
                    piece: Some(kind.id().to_owned()),
                    side: Some(owner),
                })
            });
        let state = self
            .mark_planes()
            .iter()
            .chain(&REPEATED)
            .chain(&["white-to-move", "progress"]);
        pieces
            .chain(state.map(|&name| Plane {
                name: name.into(),
                piece: None,
                side: None,
            }))
            .collect()
    }

    /// The shape of an observation: planes, ranks and files.
    pub fn plane_shape(&self) -> [usize; 3] {
        [
            2 * self.kinds().len() + self.mark_planes().len() + REPEATED.len() + 2,
            self.ranks(),
            self.files(),
        ]
    }

    /// The plane that shows a cell's piece, or `None` if it is empty.
    #[inline(always)]
    pub fn plane_of(&self, cell: Cell) -> Option<usize> {
        (!cell.is_empty()).then(|| cell.kind() + (cell.code() & 1) * self.kinds().len())
    }
}

/// Cells are compared this many at a time.
const CHUNK: usize = 32;

/// Remembers what an array of planes shows, so as to change only the cells that differ.
#[derive(Debug, Clone)]
pub(crate) struct Painter {
    cells: Box<[Cell]>,
    /// The index of the lion mark in the planes after the pieces.
    mark: Option<usize>,
    /// How many cells are set in each of the last five planes.
    levels: [usize; REPEATED.len() + 2],
}

impl Painter {
    /// A painter for planes that are all zero.
    pub fn new(game: &Game) -> Painter {
        Painter {
            cells: vec![Cell::EMPTY; game.squares()].into(),
            mark: None,
            levels: Default::default(),
        }
    }

    #[inline(always)]
    pub fn warm(&self) {
        crate::warm::warm(&self.cells);
    }

    #[inline(always)]
    pub fn paint(&mut self, timeline: &Timeline, plies: u32, max_plies: Option<u32>, planes: &mut [u8]) {
        let position = timeline.position();
        let (game, squares) = (position.game(), self.cells.len());
        // The last chunk overlaps the one before, so that all are whole and compare in one go.
        let starts = (0..squares / CHUNK)
            .map(|chunk| chunk * CHUNK)
            .chain([squares.saturating_sub(CHUNK)]);
        for start in starts {
            let (shown, cells) = (&mut self.cells[start..], &position.cells()[start..]);
            let differ = match (shown.first_chunk::<CHUNK>(), cells.first_chunk::<CHUNK>()) {
                (Some(shown), Some(cells)) => differences(shown, cells),
                _ => (1 << squares) - 1,
            };
            for index in crate::geometry::bits(differ.into()) {
                for (cell, value) in [(shown[index], 0), (cells[index], 1)] {
                    if let Some(plane) = game.plane_of(cell) {
                        planes[plane * squares + start + index] = value;
                    }
                }
                shown[index] = cells[index];
            }
        }

        let (marks, filled) =
            planes[2 * game.kinds().len() * squares..].split_at_mut(game.mark_planes().len() * squares);
        let mark = position.marked_cell();
        for (index, value) in [(std::mem::replace(&mut self.mark, mark), 0), (mark, 1)] {
            if let Some(index) = index {
                marks[index] = value;
            }
        }
        let [once, twice, thrice] = [1, 2, 3].map(|times| squares * usize::from(timeline.occurrences() > times));
        let progress = max_plies.map_or(0, |cap| {
            u64::from(plies.min(cap)) * squares as u64 / u64::from(cap.max(1))
        });
        let levels = [once, twice, thrice, squares * position.side.index(), progress as usize];
        for (plane, (shown, level)) in self.levels.iter_mut().zip(levels).enumerate() {
            if *shown != level {
                filled[plane * squares..][level.min(*shown)..level.max(*shown)].fill((level > *shown).into());
                *shown = level;
            }
        }
    }
}

impl Timeline {
    /// The planes, for an episode that has lasted `plies` of at most `max_plies`.
    pub fn planes(&self, plies: u32, max_plies: Option<u32>) -> Array3<u8> {
        let game = self.position().game();
        let mut planes = Array3::zeros(game.plane_shape());
        let cells = planes.as_slice_mut().expect("a new array is contiguous");
        Painter::new(game).paint(self, plies, max_plies, cells);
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
            return Err(Error::Position(format!(
                "{}'s planes are {shape:?}, not {:?}",
                game.name(),
                planes.shape()
            )));
        }
        let side = if planes[[shape[0] - 2, 0, 0]] == 0 {
            Side::Black
        } else {
            Side::White
        };
        let kinds = game.kinds().len();
        let (mut pieces, mut mark) = (Vec::new(), None);
        for ((plane, row, column), _) in planes.indexed_iter().filter(|(_, value)| **value != 0) {
            let cell = row * game.files() + column;
            let square = Square(if side == Side::Black {
                cell
            } else {
                game.0.geometry.turn(cell)
            } as u16);
            if plane < 2 * kinds {
                let side = if plane < kinds { side } else { side.opponent() };
                pieces.push((
                    square,
                    Piece {
                        side,
                        kind: plane % kinds,
                    },
                ));
            } else if plane < 2 * kinds + game.mark_planes().len() {
                mark = Some(Mark {
                    square,
                    by_lion: plane > 2 * kinds,
                });
            }
        }
        let mut position = Position::from_pieces(game, pieces, side)?;
        position.mark = mark;
        Ok(position)
    }
}

impl Position {
    /// The pieces from the mover's seat: 0 for an empty square, else one more than the index of the
    /// plane that would show the piece.
    pub fn board(&self) -> Array2<i16> {
        let mut board = Array2::zeros((self.game.ranks(), self.game.files()));
        self.write_board(board.as_slice_mut().expect("a new array is contiguous"));
        board
    }

    /// The index of the lion mark, counted from the first plane after the pieces.
    #[inline(always)]
    fn marked_cell(&self) -> Option<usize> {
        self.mark
            .map(|m| usize::from(m.by_lion) * self.game.squares() + self.seat_square(self.side, m.square))
    }

    /// The cells of the planes between the pieces and `progress`, for a position that has occurred so often.
    pub fn state_planes(&self, occurrences: u32) -> impl Iterator<Item = bool> + use<> {
        let (squares, marked) = (self.game.squares(), self.marked_cell());
        let marks = (0..self.game.mark_planes().len() * squares).map(move |index| Some(index) == marked);
        let filled = [
            occurrences > 1,
            occurrences > 2,
            occurrences > 3,
            self.side == Side::White,
        ];
        marks.chain(
            filled
                .into_iter()
                .flat_map(move |is_set| std::iter::repeat_n(is_set, squares)),
        )
    }

    #[inline(always)]
    pub(crate) fn write_board(&self, board: &mut [i16]) {
        for (number, &cell) in board.iter_mut().zip(self.cells()) {
            *number = self.game.plane_of(cell).map_or(0, |plane| plane as i16 + 1);
        }
    }
}
