//! Features that are kept for a backward pass.

use super::moves::{MoveRows, MoveSink};
use super::piece::PieceFeatures;
use super::summary::GLOBALS;
use funjin_env::Action;
use std::ops::Range;

/// The features of several samples, end to end.
#[derive(Default)]
pub(in crate::sparse) struct FeatureList {
    /// One for each sample.
    pub globals: Vec<[f32; GLOBALS]>,
    /// Each with its cell.
    pub pieces: Vec<(usize, PieceFeatures)>,
    /// One for each of the `moves`.
    pub actions: Vec<Action>,
    pub moves: Vec<ListedMove>,
    /// Indices into the table of tactics.
    pub tactics: Vec<u32>,
    /// Where each sample's pieces and moves end.
    ends: Vec<Offsets>,
}

pub(in crate::sparse) struct ListedMove {
    pub rows: MoveRows,
    tactics_end: usize,
}

#[derive(Clone, Copy, Default)]
struct Offsets {
    pieces: usize,
    moves: usize,
}

impl FeatureList {
    pub fn clear(&mut self) {
        self.globals.clear();
        self.pieces.clear();
        self.actions.clear();
        self.moves.clear();
        self.tactics.clear();
        self.ends.clear();
    }

    /// Makes a sample of the pieces and moves that have come since the last.
    #[inline(always)]
    pub fn end_sample(&mut self, globals: [f32; GLOBALS]) {
        self.globals.push(globals);
        self.ends.push(Offsets {
            pieces: self.pieces.len(),
            moves: self.moves.len(),
        });
    }

    #[inline(always)]
    fn start_of(&self, sample: usize) -> Offsets {
        match sample {
            0 => Offsets::default(),
            _ => self.ends[sample - 1],
        }
    }

    #[inline(always)]
    pub fn pieces_of(&self, sample: usize) -> &[(usize, PieceFeatures)] {
        &self.pieces[self.start_of(sample).pieces..self.ends[sample].pieces]
    }

    /// The indices of a sample's moves.
    #[inline(always)]
    pub fn moves_of(&self, sample: usize) -> Range<usize> {
        self.start_of(sample).moves..self.ends[sample].moves
    }

    #[inline(always)]
    pub fn tactics_of(&self, move_index: usize) -> &[u32] {
        let start = match move_index {
            0 => 0,
            _ => self.moves[move_index - 1].tactics_end,
        };
        &self.tactics[start..self.moves[move_index].tactics_end]
    }
}

impl MoveSink for FeatureList {
    #[inline(always)]
    fn tactic(&mut self, index: usize) {
        self.tactics.push(index as u32);
    }

    #[inline(always)]
    fn finish(&mut self, rows: MoveRows) {
        let tactics_end = self.tactics.len();
        self.moves.push(ListedMove { rows, tactics_end });
    }
}
