//! Adding the gradients of first-layer sums to the rows of pieces that made them.

use super::lanes::{Block, LANES, Rows, zero};
use super::tables::{BLOCKS_AT_ONCE, Table, Tables, Term};
use fearless_simd::{Level, Simd, dispatch};

/// They are large, so a shard keeps no gradient of its own for them. One thread takes each, for the whole batch.
pub(super) const PIECE_TABLES: [Table; 5] = [
    Table::Threats,
    Table::Nearness,
    Table::Freedom,
    Table::Pieces,
    Table::Squares,
];

/// Of some samples.
pub(super) struct FirstLayerGradients<'a> {
    /// Their pieces, end to end.
    pub terms: &'a [Term],
    pub term_counts: &'a [usize],
    /// The gradients of their sums, end to end.
    pub sums: &'a [Block],
}

impl FirstLayerGradients<'_> {
    /// `table` is one of the [`PIECE_TABLES`].
    pub fn scatter(&self, table: Table, tables: &Tables<Rows>, gradients: &mut Rows) {
        let width = tables.width() / LANES;
        let mut destination = Destination {
            table,
            // Two of the tables are multiplied, so each one's gradient has the other in it.
            factor: match table {
                Table::Pieces => Some((Table::Squares, tables[Table::Squares].blocks())),
                Table::Squares => Some((Table::Pieces, tables[Table::Pieces].blocks())),
                _ => None,
            },
            blocks: gradients.blocks_mut(),
            width,
        };
        let mut later_terms = self.terms;
        dispatch!(Level::new(), simd => {
            for (sum, &count) in self.sums.chunks(width).zip(self.term_counts) {
                let terms = later_terms.split_off(..count).expect("they were counted");
                let (groups, rest) = sum.as_chunks::<BLOCKS_AT_ONCE>();
                for (index, group) in groups.iter().enumerate() {
                    destination.add(simd, group, index * BLOCKS_AT_ONCE, terms);
                }
                for (block, first) in rest.iter().zip(groups.len() * BLOCKS_AT_ONCE..) {
                    destination.add(simd, std::array::from_ref(block), first, terms);
                }
            }
        });
    }
}

struct Destination<'a> {
    table: Table,
    factor: Option<(Table, &'a [Block])>,
    blocks: &'a mut [Block],
    /// In blocks.
    width: usize,
}

impl Destination<'_> {
    /// Adds `N` blocks of a gradient, from number `first` on, to each term's row.
    #[inline(always)]
    fn add<S: Simd, const N: usize>(&mut self, simd: S, blocks: &[Block; N], first: usize, terms: &[Term]) {
        let mut gradient = [zero(simd); N];
        for block in 0..N {
            gradient[block] = blocks[block].load(simd);
        }
        for term in terms {
            let mut added = gradient;
            if let Some((table, factors)) = self.factor {
                let factors = &factors[term.row(table) * self.width + first..][..N];
                for block in 0..N {
                    added[block] *= factors[block].load(simd);
                }
            }
            let row = &mut self.blocks[term.row(self.table) * self.width + first..][..N];
            for block in 0..N {
                row[block].add(added[block]);
            }
        }
    }
}
