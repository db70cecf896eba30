//! Which planes a game has, and in what order.

use crate::definition::CounterStrike;
use crate::{Cell, Game, Position};
use serde::Serialize;

/// The version of the planes and the action numbers. It rises whenever their meaning changes.
pub const ENCODING_VERSION: u32 = 1;

/// The last planes, whose cells are set from the first on. All but `progress` are empty or full.
pub(super) const FILLED_PLANES: [&str; 5] = [
    "repeated-once",
    "repeated-twice",
    "repeated-thrice",
    "white-to-move",
    "progress",
];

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
    pub(super) fn mark_planes(&self) -> &'static [&'static str] {
        match self.tables.definition.lions.counter_strike {
            CounterStrike::Off => &[],
            CounterStrike::NonLion => &["lion-mark"],
            CounterStrike::Any => &["lion-mark", "lion-mark-by-lion"],
        }
    }

    /// The planes in order: the mover's pieces, the opponent's, the lion mark if the game has one,
    /// three for repetition, `white-to-move`, and `progress`, whose cells fill up in order as the
    /// episode nears its cap.
    pub fn planes(&self) -> Vec<Plane> {
        let mut planes = Vec::new();
        for (owner, word) in [(Owner::Mover, "mover"), (Owner::Opponent, "opponent")] {
            for kind in self.kinds() {
                planes.push(Plane {
                    name: format!("{word}:{}", kind.id()),
                    piece: Some(kind.id().to_owned()),
                    side: Some(owner),
                });
            }
        }
        for &name in self.mark_planes().iter().chain(&FILLED_PLANES) {
            planes.push(Plane {
                name: name.into(),
                piece: None,
                side: None,
            });
        }
        planes
    }

    /// The shape of an observation: planes, ranks and files.
    pub fn plane_shape(&self) -> [usize; 3] {
        let planes = 2 * self.kinds().len() + self.mark_planes().len() + FILLED_PLANES.len();
        [planes, self.ranks(), self.files()]
    }

    /// The plane that shows a cell's piece, or `None` if it is empty.
    #[inline(always)]
    pub fn plane_of(&self, cell: Cell) -> Option<usize> {
        let owner = cell.code() & 1;
        let plane = owner * self.kinds().len() + cell.kind();
        (!cell.is_empty()).then_some(plane)
    }
}

impl Position {
    /// The index of the lion mark, counted from the first plane after the pieces.
    #[inline(always)]
    pub(super) fn marked_cell(&self) -> Option<usize> {
        let mark = self.mark?;
        let plane = usize::from(mark.by_lion);
        Some(plane * self.game.squares() + self.seat_square(self.side, mark.square))
    }
}
