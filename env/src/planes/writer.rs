//! Keeping an array of planes equal to a position.

use super::layout::FILLED_PLANES;
use crate::geometry::bits;
use crate::lanes::differences;
use crate::prefetch::prefetch;
use crate::{Cell, Game, Position, Timeline};

/// Cells are compared this many at a time.
const CHUNK: usize = 32;

/// Remembers what an array of planes shows, so as to change only the cells that differ.
#[derive(Debug, Clone)]
pub(crate) struct PlaneWriter {
    cells: Box<[Cell]>,
    /// The index of the lion mark in the planes after the pieces.
    mark: Option<usize>,
    /// How many cells are set in each of the filled planes.
    levels: [usize; FILLED_PLANES.len()],
}

impl PlaneWriter {
    /// A writer for planes that are all zero.
    pub fn new(game: &Game) -> PlaneWriter {
        PlaneWriter {
            cells: vec![Cell::EMPTY; game.squares()].into(),
            mark: None,
            levels: Default::default(),
        }
    }

    #[inline(always)]
    pub fn prefetch(&self) {
        prefetch(&self.cells);
    }

    #[inline(always)]
    pub fn write(&mut self, timeline: &Timeline, plies: u32, max_plies: Option<u32>, planes: &mut [u8]) {
        let position = timeline.position();
        let game = position.game();
        let squares = self.cells.len();
        self.write_pieces(position, planes);

        let after_pieces = &mut planes[2 * game.kinds().len() * squares..];
        let (marks, filled) = after_pieces.split_at_mut(game.mark_planes().len() * squares);
        self.write_mark(position.marked_cell(), marks);

        let [once, twice, thrice] = [1, 2, 3].map(|times| squares * usize::from(timeline.occurrences() > times));
        let white_to_move = squares * position.side.index();
        let progress = match max_plies {
            Some(cap) => u64::from(plies.min(cap)) * squares as u64 / u64::from(cap.max(1)),
            None => 0,
        };
        self.write_levels([once, twice, thrice, white_to_move, progress as usize], filled);
    }

    #[inline(always)]
    fn write_pieces(&mut self, position: &Position, planes: &mut [u8]) {
        let game = position.game();
        let squares = self.cells.len();
        // The last chunk overlaps the one before, so that all are whole and compare in one go.
        let last_start = squares.saturating_sub(CHUNK);
        for start in (0..squares / CHUNK).map(|chunk| chunk * CHUNK).chain([last_start]) {
            let shown = &mut self.cells[start..];
            let cells = &position.cells()[start..];
            let changed = match (shown.first_chunk::<CHUNK>(), cells.first_chunk::<CHUNK>()) {
                (Some(shown), Some(cells)) => differences(shown, cells),
                // The board is smaller than a chunk.
                _ => (1 << squares) - 1,
            };
            for index in bits(changed.into()) {
                let old = shown[index];
                let new = cells[index];
                if let Some(plane) = game.plane_of(old) {
                    planes[plane * squares + start + index] = 0;
                }
                if let Some(plane) = game.plane_of(new) {
                    planes[plane * squares + start + index] = 1;
                }
                shown[index] = new;
            }
        }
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
    fn write_levels(&mut self, levels: [usize; FILLED_PLANES.len()], planes: &mut [u8]) {
        let squares = self.cells.len();
        for (plane, (shown, level)) in self.levels.iter_mut().zip(levels).enumerate() {
            if *shown != level {
                let changed = level.min(*shown)..level.max(*shown);
                planes[plane * squares..][changed].fill(u8::from(level > *shown));
                *shown = level;
            }
        }
    }
}
