//! Keeping an array of planes equal to a position.

use super::layout::FILLED_PLANES;
use crate::lanes::for_each_difference;
use crate::{Cell, Position, Timeline};
use fearless_simd::Simd;

/// Brings the planes of pieces from showing `shown` to showing a position. `edit` is given where to clear a cell and
/// where to set one, and an empty square has no such place.
#[inline(always)]
pub(crate) fn edit_piece_planes<S: Simd>(
    simd: S,
    shown: &[Cell],
    position: &Position,
    mut edit: impl FnMut(Option<usize>, Option<usize>),
) {
    let cells = position.cells();
    let game = position.game();
    let place = |cell: Cell, square: usize| game.plane_of(cell).map(|plane| plane * cells.len() + square);
    for_each_difference(
        simd,
        shown,
        cells,
        #[inline(always)]
        |square| edit(place(shown[square], square), place(cells[square], square)),
    );
}

/// Remembers what the planes after those of the pieces show, so as to change only the cells that differ.
#[derive(Debug, Clone, Default)]
pub(crate) struct StatePlanes {
    /// The index of the lion mark in the planes after the pieces.
    mark: Option<usize>,
    /// How many cells are set in each of the filled planes.
    levels: [usize; FILLED_PLANES.len()],
}

impl StatePlanes {
    #[inline(always)]
    pub fn write(&mut self, timeline: &Timeline, plies: u32, max_plies: Option<u32>, planes: &mut [u8]) {
        let position = timeline.position();
        let game = position.game();
        let squares = game.squares();

        let after_pieces = &mut planes[2 * game.kinds().len() * squares..];
        let (marks, filled) = after_pieces.split_at_mut(game.mark_planes().len() * squares);
        self.write_mark(position.marked_cell(), marks);

        let [once, twice, thrice] = [1, 2, 3].map(|times| squares * usize::from(timeline.occurrences() > times));
        let white_to_move = squares * position.side.index();
        let progress = match max_plies {
            Some(cap) => u64::from(plies.min(cap)) * squares as u64 / u64::from(cap.max(1)),
            None => 0,
        };
        self.write_levels([once, twice, thrice, white_to_move, progress as usize], squares, filled);
    }

    #[inline(always)]
    fn write_mark(&mut self, mark: Option<usize>, planes: &mut [u8]) {
        if let Some(old) = self.mark {
            planes[old] = 0;
        }
        if let Some(new) = mark {
            planes[new] = 1;
        }
        self.mark = mark;
    }

    #[inline(always)]
    fn write_levels(&mut self, levels: [usize; FILLED_PLANES.len()], squares: usize, planes: &mut [u8]) {
        for (plane, (shown, level)) in self.levels.iter_mut().zip(levels).enumerate() {
            if *shown != level {
                let changed = level.min(*shown)..level.max(*shown);
                planes[plane * squares..][changed].fill(u8::from(level > *shown));
                *shown = level;
            }
        }
    }
}
