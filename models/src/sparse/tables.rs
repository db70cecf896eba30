//! The tables that positions and moves are looked up in, and the arithmetic on their rows.

use super::features::{MoveFeatures, PieceFeatures};
use super::lanes::{Block, LANES, Rows, Vector, on_grid, total, zero};
use fearless_simd::Simd;
use rayon::prelude::*;
use std::ops::{Index, IndexMut};

/// The length of the policy's vectors.
pub(super) const QUERY: usize = 32;
pub(super) const QUERY_BLOCKS: usize = QUERY / LANES;
pub(super) type Query<S> = [Vector<S>; QUERY_BLOCKS];
/// So many blocks of the first layer are summed at once, in registers.
pub(super) const BLOCKS_AT_ONCE: usize = 4;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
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

impl Table {
    pub const ALL: [Table; TABLES] = [
        Table::Globals,
        Table::Threats,
        Table::Nearness,
        Table::Freedom,
        Table::Pieces,
        Table::Squares,
        Table::Movers,
        Table::Origins,
        Table::Destinations,
        Table::Tactics,
    ];
}

/// One `T` for each [`Table`]: a tensor, its rows in memory, or its gradient.
#[derive(Debug, Clone)]
pub(super) struct Tables<T>(pub [T; TABLES]);

impl<T> Tables<T> {
    /// Makes each on a thread of the current rayon pool.
    pub fn in_parallel(make: impl Fn(Table) -> T + Sync + Send) -> Tables<T>
    where
        T: Send,
    {
        let made: Vec<T> = Table::ALL.into_par_iter().with_max_len(1).map(make).collect();
        let mut made = made.into_iter();
        Tables(Table::ALL.map(|_| made.next().expect("there is one for each")))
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

/// A piece on a cell of the mover's seat, to be added to the first layer or taken off it.
#[derive(Debug, Clone, Copy)]
pub(super) struct Term {
    pub piece: PieceFeatures,
    pub cell: u32,
    /// 1 or -1.
    pub sign: f32,
}

impl Term {
    /// Its row in one of the tables of pieces.
    #[inline(always)]
    pub fn row(self, table: Table) -> usize {
        match table {
            Table::Threats => self.piece.threat_row(),
            Table::Nearness => self.piece.nearness_row(),
            Table::Freedom => self.piece.freedom_row(),
            Table::Squares => self.piece.square_row(self.cell as usize),
            _ => self.piece.code(),
        }
    }
}

impl Tables<Rows> {
    /// The units in the first layer.
    #[inline(always)]
    pub fn width(&self) -> usize {
        self[Table::Globals].shape()[1]
    }

    /// Adds pieces' terms of the first layer to `sum`. With `ON_GRID` each is rounded first.
    #[inline(always)]
    pub fn add_pieces<S: Simd, const ON_GRID: bool>(&self, simd: S, sum: &mut [Block], terms: &[Term]) {
        let width = sum.len();
        let (groups, rest) = sum.as_chunks_mut::<BLOCKS_AT_ONCE>();
        for (index, group) in groups.iter_mut().enumerate() {
            self.add_blocks::<S, ON_GRID, _>(simd, group, index * BLOCKS_AT_ONCE, width, terms);
        }
        for (block, first) in rest.iter_mut().zip(groups.len() * BLOCKS_AT_ONCE..) {
            self.add_blocks::<S, ON_GRID, 1>(simd, std::array::from_mut(block), first, width, terms);
        }
    }

    /// The same for `N` blocks from number `first` on, of rows that have `width`.
    #[inline(always)]
    fn add_blocks<S: Simd, const ON_GRID: bool, const N: usize>(
        &self,
        simd: S,
        sum: &mut [Block; N],
        first: usize,
        width: usize,
        terms: &[Term],
    ) {
        let mut change = [zero(simd); N];
        for &term in terms {
            let blocks = |table: Table| &self[table].blocks()[term.row(table) * width + first..][..N];
            let threat = blocks(Table::Threats);
            let nearness = blocks(Table::Nearness);
            let freedom = blocks(Table::Freedom);
            let piece = blocks(Table::Pieces);
            let square = blocks(Table::Squares);
            for block in 0..N {
                let classes = threat[block].load(simd) + nearness[block].load(simd) + freedom[block].load(simd);
                let value = classes + piece[block].load(simd) * square[block].load(simd);
                change[block] += if ON_GRID { on_grid(value) * term.sign } else { value };
            }
        }
        for block in 0..N {
            sum[block].add(change[block]);
        }
    }

    /// Adds the dense inputs' term of the first layer to `sum`. Inputs for which it has no row are left out.
    #[inline(always)]
    pub fn add_globals<S: Simd>(&self, simd: S, sum: &mut [Block], inputs: &[f32]) {
        let width = sum.len();
        let (groups, rest) = sum.as_chunks_mut::<BLOCKS_AT_ONCE>();
        for (index, group) in groups.iter_mut().enumerate() {
            self.add_global_blocks(simd, group, index * BLOCKS_AT_ONCE, width, inputs);
        }
        for (block, first) in rest.iter_mut().zip(groups.len() * BLOCKS_AT_ONCE..) {
            self.add_global_blocks(simd, std::array::from_mut(block), first, width, inputs);
        }
    }

    #[inline(always)]
    fn add_global_blocks<S: Simd, const N: usize>(
        &self,
        simd: S,
        sum: &mut [Block; N],
        first: usize,
        width: usize,
        inputs: &[f32],
    ) {
        let mut running = [zero(simd); N];
        for block in 0..N {
            running[block] = sum[block].load(simd);
        }
        for (row, &input) in self[Table::Globals].blocks().chunks_exact(width).zip(inputs) {
            let row = &row[first..][..N];
            for block in 0..N {
                running[block] += row[block].load(simd) * input;
            }
        }
        for block in 0..N {
            sum[block].store(running[block]);
        }
    }

    /// A row of one of the tables of moves.
    #[inline(always)]
    pub fn vector<S: Simd>(&self, simd: S, table: Table, row: u16) -> Query<S> {
        let blocks = self[table].row(row.into(), QUERY_BLOCKS);
        [blocks[0].load(simd), blocks[1].load(simd)]
    }

    /// Writes each move's logit: its single weights, and the product of the query with its vectors.
    #[inline(always)]
    pub fn score_moves<S: Simd>(&self, simd: S, query: Query<S>, features: &MoveFeatures, logits: &mut [f32]) {
        let weights = self[Table::Tactics].values();
        for (listed, logit) in features.moves.iter().zip(&mut *logits) {
            *logit = match listed.tactics() {
                Some(tactics) => tactics.iter().fold(0.0, |sum, &tactic| sum + weights[tactic]),
                None => 0.0,
            };
        }
        for victim in &features.victims {
            logits[victim.move_index as usize] += weights[victim.tactic as usize];
        }
        for (listed, logit) in features.moves.iter().zip(logits) {
            let mover = self.vector(simd, Table::Movers, listed.mover);
            let from = self.vector(simd, Table::Origins, listed.from);
            let to = self.vector(simd, Table::Destinations, listed.to);
            *logit += total(query[0] * mover[0] * (from[0] + to[0]) + query[1] * mover[1] * (from[1] + to[1]));
        }
    }
}
