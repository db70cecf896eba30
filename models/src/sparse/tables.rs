//! The tables that positions and moves are looked up in, and the arithmetic on their rows.

use super::QUERY;
use super::features::{GLOBALS, MoveRows, PieceFeatures};
use super::lanes::{Block, LANES, Rows};
use crate::weights::floats;
use burn::tensor::Tensor;

pub(super) const QUERY_BLOCKS: usize = QUERY / LANES;
pub(super) type Query = [Block; QUERY_BLOCKS];

/// One `T` for each table: a tensor, its rows in memory, or its gradient.
#[derive(Debug, Clone)]
pub(crate) struct Tables<T> {
    pub globals: T,
    pub threats: T,
    pub nearness: T,
    pub freedom: T,
    pub pieces: T,
    pub squares: T,
    pub movers: T,
    pub origins: T,
    pub destinations: T,
    pub tactics: T,
}

impl<T> Tables<T> {
    pub fn each(&self) -> [&T; 10] {
        let Tables {
            globals,
            threats,
            nearness,
            freedom,
            pieces,
            squares,
            movers,
            origins,
            destinations,
            tactics,
        } = self;
        [
            globals,
            threats,
            nearness,
            freedom,
            pieces,
            squares,
            movers,
            origins,
            destinations,
            tactics,
        ]
    }

    pub fn each_mut(&mut self) -> [&mut T; 10] {
        let Tables {
            globals,
            threats,
            nearness,
            freedom,
            pieces,
            squares,
            movers,
            origins,
            destinations,
            tactics,
        } = self;
        [
            globals,
            threats,
            nearness,
            freedom,
            pieces,
            squares,
            movers,
            origins,
            destinations,
            tactics,
        ]
    }

    pub fn map<U>(&self, convert: impl FnMut(&T) -> U) -> Tables<U> {
        let [
            globals,
            threats,
            nearness,
            freedom,
            pieces,
            squares,
            movers,
            origins,
            destinations,
            tactics,
        ] = self.each().map(convert);
        Tables {
            globals,
            threats,
            nearness,
            freedom,
            pieces,
            squares,
            movers,
            origins,
            destinations,
            tactics,
        }
    }
}

pub(crate) fn rows_of(tensor: &Tensor<2>) -> Rows {
    Rows::new(tensor.dims(), &floats(tensor.clone()))
}

#[inline(always)]
pub(super) fn add_scaled(sum: &mut [Block], row: &[Block], scale: f32) {
    for (sum, &row) in sum.iter_mut().zip(row) {
        *sum += row * Block::splat(scale);
        std::hint::black_box(());
    }
}

impl Tables<Rows> {
    /// Combines one piece's term of the first layer into `sum`, block by block.
    #[inline(always)]
    pub(super) fn apply_piece(
        &self,
        sum: &mut [Block],
        cell: usize,
        piece: PieceFeatures,
        combine: impl Fn(Block, Block) -> Block,
    ) {
        let blocks = sum.len();
        let (threat, nearness) = (
            self.threats.row(piece.threat_row(), blocks),
            self.nearness.row(piece.nearness_row(), blocks),
        );
        let freedom = self.freedom.row(piece.freedom_row(), blocks);
        let (vector, square) = (
            self.pieces.row(piece.code(), blocks),
            self.squares.row(piece.square_row(cell), blocks),
        );
        for block in 0..blocks {
            sum[block] = combine(
                sum[block],
                threat[block] + nearness[block] + freedom[block] + vector[block] * square[block],
            );
            // Keeps the compiler from vectorising across blocks, with gathers, instead of within them.
            std::hint::black_box(());
        }
    }

    /// Adds the dense inputs' term of the first layer to `sum`.
    #[inline(always)]
    pub(super) fn add_globals(&self, sum: &mut [Block], inputs: &[f32; GLOBALS]) {
        for (row, &input) in inputs.iter().enumerate().filter(|(_, input)| **input != 0.0) {
            add_scaled(sum, self.globals.row(row, sum.len()), input);
        }
    }

    /// A move's mover vector, and the sum of its origin and destination vectors.
    #[inline(always)]
    pub(super) fn move_vectors(&self, rows: MoveRows) -> (Query, Query) {
        let mover = self.movers.row(rows.mover, QUERY_BLOCKS);
        let (from, to) = (
            self.origins.row(rows.from, QUERY_BLOCKS),
            self.destinations.row(rows.to, QUERY_BLOCKS),
        );
        ([mover[0], mover[1]], [from[0] + to[0], from[1] + to[1]])
    }

    #[inline(always)]
    pub(super) fn move_product(&self, query: &Query, rows: MoveRows) -> f32 {
        let (mover, path) = self.move_vectors(rows);
        (query[0] * mover[0] * path[0] + query[1] * mover[1] * path[1]).sum()
    }
}
