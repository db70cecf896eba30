//! Move lists that are updated rather than rebuilt.
//!
//! A plain slider's moves change only if a square within its reach does, and the list has them in the order of their
//! origins. So most of a list can be copied from that of two plies before.

use crate::geometry::MAX_EDGE;
use crate::lanes::{count_below, for_each_difference};
use crate::move_list::Writer;
use crate::seat::{gap, squares_in};
use crate::{Action, Cell, Position};
use fearless_simd::prelude::*;

/// With more squares changed than this, listing afresh is as quick.
const MOST_CHANGES: usize = 8;

/// The moves of some board of the same game, from its mover's seat.
pub(crate) struct EarlierMoves<'a> {
    pub cells: &'a [Cell],
    /// Those of the plain sliders come first, and a vector's worth of anything follows them.
    pub actions: &'a [Action],
    pub sliders: usize,
}

/// The squares whose moves must be listed again, a bit each.
type Stale = [u64; (MAX_EDGE * MAX_EDGE).div_ceil(64)];

impl Position {
    /// Writes the plain sliders' moves. It writes nothing, and returns false, if the earlier list is of no use.
    #[inline(always)]
    pub(super) fn update_sliders<S: Simd>(&self, simd: S, earlier: &EarlierMoves, out: &mut Writer) -> bool {
        let Some(stale) = self.stale_squares(simd, earlier.cells) else {
            return false;
        };
        let origins = &self.game.tables.actions.origins;
        let mut read = 0;
        for (word, sets) in self.seat().sets.iter().enumerate() {
            for from in squares_in(word, stale[word]) {
                let first = origins[from].first_action();
                let end = origins.get(from + 1).map_or(u32::MAX, |next| next.first_action());
                read += out.push_below(simd, &earlier.actions[read..], earlier.sliders - read, first);
                read += count_below(simd, &earlier.actions[read..], earlier.sliders - read, end);
                if (sets.all & !sets.special) >> (from % 64) & 1 == 1 {
                    self.write_slider(simd, from, out);
                }
            }
        }
        out.push_below(simd, &earlier.actions[read..], earlier.sliders - read, u32::MAX);
        true
    }

    #[inline(always)]
    fn stale_squares<S: Simd>(&self, simd: S, earlier: &[Cell]) -> Option<Stale> {
        let mut changes = [0; MOST_CHANGES];
        let mut count = 0;
        for_each_difference(
            simd,
            earlier,
            self.cells(),
            #[inline(always)]
            |square| {
                changes[count % MOST_CHANGES] = square;
                count += 1;
            },
        );

        let tables = &*self.game.tables;
        let burns = |cell: Cell| tables.kinds.get(cell.kind()).is_some_and(|kind| kind.movement.burns);
        let mut found = Found::default();
        for &square in changes.get(..count)? {
            // A piece that would be burned may not promote, and that reaches beyond its lines.
            if tables.has_burners && (burns(earlier[square]) || burns(self.cells()[square])) {
                return None;
            }
            found.push_if(true, square);
            self.find_sliders_to(square, &mut found);
        }

        let mut stale = Stale::default();
        for &square in &found.squares[..found.count] {
            stale[usize::from(square) / 64] |= 1 << (square % 64);
        }
        Some(stale)
    }

    /// Finds the mover's pieces that slide as far as a square.
    #[inline(always)]
    fn find_sliders_to(&self, square: usize, found: &mut Found) {
        let tables = &*self.game.tables;
        let seat = self.seat();
        let spot = &tables.geometry.spots[square];
        for axis in 0..4 {
            let line = seat.lines[usize::from(spot.lines[axis])];
            for direction in [axis, axis + 4] {
                // With no piece that way this is an empty square, or `square` itself.
                let distance = (gap(line, spot.bit(axis), direction) as u8 + 1).min(spot.room[direction]);
                let from = tables.geometry.walk(square, direction, distance.into());
                let ranges = &tables.own_ranges[seat.cells[from].code() & (tables.own_ranges.len() - 1)];
                found.push_if(ranges[direction ^ 4] >= distance, from);
            }
        }
    }
}

/// Squares, with no branch on whether one is added.
struct Found {
    squares: [u16; 128],
    count: usize,
}

impl Default for Found {
    fn default() -> Found {
        Found {
            squares: [0; _],
            count: 0,
        }
    }
}

impl Found {
    #[inline(always)]
    fn push_if(&mut self, wanted: bool, square: usize) {
        self.squares[self.count % self.squares.len()] = square as u16;
        self.count += usize::from(wanted);
    }
}
