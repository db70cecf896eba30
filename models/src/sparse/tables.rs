//! The tables that positions and moves are looked up in, and the arithmetic on their rows.

use super::features::{GLOBALS, MoveRows, PieceFeatures};
use super::lanes::{Block, LANES, Rows, add_scaled, end_of_block};
use std::ops::{Index, IndexMut};

/// The length of the policy's vectors.
pub(super) const QUERY: usize = 32;
pub(super) const QUERY_BLOCKS: usize = QUERY / LANES;
pub(super) type Query = [Block; QUERY_BLOCKS];

#[derive(Debug, Clone, Copy)]
pub(super) enum Table {
    /// A row for each dense input.
    Globals,
    // A row for each piece and class:
    Threats,
    Nearness,
    Freedom,
    // The two factors of a piece on a square:
    Pieces,
    Squares,
    // The vectors of a move:
    Movers,
    Origins,
    Destinations,
    /// A move's single weights.
    Tactics,
}

pub(super) const TABLES: usize = Table::Tactics as usize + 1;

/// One `T` for each [`Table`]: a tensor, its rows in memory, or its gradient.
#[derive(Debug, Clone)]
pub(super) struct Tables<T>(pub [T; TABLES]);

impl<T> Tables<T> {
    pub fn map<U>(&self, convert: impl FnMut(&T) -> U) -> Tables<U> {
        Tables(self.0.each_ref().map(convert))
    }

    /// Several different tables at once.
    #[inline(always)]
    pub fn several_mut<const N: usize>(&mut self, tables: [Table; N]) -> [&mut T; N] {
        let indices = tables.map(|table| table as usize);
        self.0.get_disjoint_mut(indices).expect("the tables differ")
    }
}

impl<T> Index<Table> for Tables<T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, table: Table) -> &T {
        &self.0[table as usize]
    }
}

impl<T> IndexMut<Table> for Tables<T> {
    #[inline(always)]
    fn index_mut(&mut self, table: Table) -> &mut T {
        &mut self.0[table as usize]
    }
}

/// The two factors of a move's logit that do not depend on the position.
pub(super) struct MoveVectors {
    pub mover: Query,
    /// The sum of the origin's vector and the destination's.
    pub path: Query,
}

impl Tables<Rows> {
    /// The units in the first layer.
    #[inline(always)]
    pub fn width(&self) -> usize {
        self[Table::Globals].shape()[1]
    }

    /// Combines one piece's term of the first layer into `sum`, block by block.
    #[inline(always)]
    pub fn apply_piece(
        &self,
        sum: &mut [Block],
        cell: usize,
        piece: PieceFeatures,
        combine: impl Fn(Block, Block) -> Block,
    ) {
        let blocks = sum.len();
        let threat = self[Table::Threats].row(piece.threat_row(), blocks);
        let nearness = self[Table::Nearness].row(piece.nearness_row(), blocks);
        let freedom = self[Table::Freedom].row(piece.freedom_row(), blocks);
        let vector = self[Table::Pieces].row(piece.code(), blocks);
        let square = self[Table::Squares].row(piece.square_row(cell), blocks);
        for block in 0..blocks {
            let term = threat[block] + nearness[block] + freedom[block] + vector[block] * square[block];
            sum[block] = combine(sum[block], term);
            end_of_block();
        }
    }

    /// Adds the dense inputs' term of the first layer to `sum`.
    #[inline(always)]
    pub fn add_globals(&self, sum: &mut [Block], inputs: &[f32; GLOBALS]) {
        for (row, &input) in inputs.iter().enumerate() {
            if input != 0.0 {
                add_scaled(sum, self[Table::Globals].row(row, sum.len()), input);
            }
        }
    }

    #[inline(always)]
    pub fn move_vectors(&self, rows: MoveRows) -> MoveVectors {
        let mover = self[Table::Movers].row(rows.mover, QUERY_BLOCKS);
        let from = self[Table::Origins].row(rows.from, QUERY_BLOCKS);
        let to = self[Table::Destinations].row(rows.to, QUERY_BLOCKS);
        MoveVectors {
            mover: [mover[0], mover[1]],
            path: [from[0] + to[0], from[1] + to[1]],
        }
    }

    #[inline(always)]
    pub fn move_product(&self, query: &Query, rows: MoveRows) -> f32 {
        let MoveVectors { mover, path } = self.move_vectors(rows);
        (query[0] * mover[0] * path[0] + query[1] * mover[1] * path[1]).sum()
    }
}
