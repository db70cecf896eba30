//! Where the pieces stand, and what they see.

use crate::definition::betza::UNLIMITED;
use crate::rules::threats::royals_in_danger;
use crate::seat::squares_in;
use crate::{Position, Side};

/// What the engine already knows about a position.
pub trait InspectPosition {
    /// The cells, from the mover's seat, on which a side's royals stand.
    fn royal_cells(&self, side: Side) -> impl Iterator<Item = usize> + '_;

    /// Visits a side's pieces, each with its kind and its cell number from that side's own seat.
    fn for_each_piece(&self, side: Side, visit: impl FnMut(usize, usize));

    /// For the piece on a cell of `side`'s seat: in each of the [directions](super::DIRECTIONS), the
    /// distance to the nearest piece, or else to the last square of the board.
    fn horizon(&self, side: Side, cell: usize) -> [u8; 8];

    /// Whether every royal of `side` might be captured or burned, if the other side were to move.
    /// This is quick and errs towards yes.
    fn royals_in_danger(&self, side: Side) -> bool;
}

impl InspectPosition for Position {
    #[inline]
    fn royal_cells(&self, side: Side) -> impl Iterator<Item = usize> + '_ {
        let turn = move |square| {
            if side == self.side {
                square
            } else {
                self.game.tables.geometry.turn(square)
            }
        };
        self.seats[side.index()].royals().map(turn)
    }

    #[inline(always)]
    fn for_each_piece(&self, side: Side, mut visit: impl FnMut(usize, usize)) {
        let seat = &self.seats[side.index()];
        for (word, sets) in seat.sets.iter().enumerate() {
            for cell in squares_in(word, sets.all) {
                visit(seat.cells[cell].kind(), cell);
            }
        }
    }

    #[inline(always)]
    fn horizon(&self, side: Side, cell: usize) -> [u8; 8] {
        self.view(side, cell).spans([UNLIMITED; 8])
    }

    fn royals_in_danger(&self, side: Side) -> bool {
        royals_in_danger(self, side)
    }
}
