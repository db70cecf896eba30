//! Move lists that are updated rather than rebuilt.
//!
//! A plain slider's moves change only if a square within its reach does, and the list has them in the order of their
//! origins. So most of a list can be copied from that of two plies before.

use crate::geometry::MAX_EDGE;
use crate::lanes::{count_below, for_each_difference};
use crate::move_list::Writer;
use crate::seat::squares_in;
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
        let mut stale = Stale::default();
        for &square in changes.get(..count)? {
            // A piece that would be burned may not promote, and that reaches beyond its lines.
            if tables.has_burners && (burns(earlier[square]) || burns(self.cells()[square])) {
                return None;
            }
            stale[square / 64] |= 1 << (square % 64);
            self.mark_sliders_to(square, &mut stale);
        }
        Some(stale)
    }

    /// Marks the mover's pieces that slide as far as a square.
    #[inline(always)]
    fn mark_sliders_to(&self, square: usize, stale: &mut Stale) {
        let sight = self.sight(self.side);
        let last_kind = sight.kinds.len() - 1;
        for direction in 0..8 {
            // With no piece that way this is an empty square, or `square` itself.
            let distance = sight.span(square, direction);
            let from = sight.geometry.walk(square, direction, distance);
            let cell = sight.seat.cells[from];
            let range = sight.kinds[cell.kind().min(last_kind)].movement.ranges[direction ^ 4];
            stale[from / 64] |= u64::from(cell.is_own() & (usize::from(range) >= distance)) << (from % 64);
        }
    }
}
