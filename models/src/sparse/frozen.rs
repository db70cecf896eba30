//! A network's weights, laid out for the hand-written passes.

use super::heads::{Head, Heads};
use super::lanes::Rows;
use super::net::{Layout, Part};
use super::tables::Tables;
use crate::architecture::Architecture;
use burn::tensor::Tensor;

pub(crate) struct FrozenSparse {
    pub(super) architecture: Architecture,
    pub(super) tables: Tables<Rows>,
    pub(super) heads: Heads<Rows>,
}

impl FrozenSparse {
    pub fn new(layout: &Layout, parameters: &[Tensor<2>]) -> FrozenSparse {
        let head_rows = |head: Head| {
            let matrix = layout.assemble(Part::Head(head), parameters);
            Rows::of(&if head.is_transposed() {
                matrix.transpose()
            } else {
                matrix
            })
        };
        FrozenSparse {
            architecture: layout.architecture.clone(),
            tables: Tables::in_parallel(|table| Rows::of(&layout.assemble(Part::Table(table), parameters))),
            heads: Heads(Head::ALL.map(head_rows)),
        }
    }
}
