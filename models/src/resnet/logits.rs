//! From what the network found on each square to the logits of the legal moves.

use super::inputs::FIXED_LOGITS;
use super::layout::{OUTCOMES, QUERY, SINGLES};
use burn::tensor::{Int, Tensor};

/// The network's outputs, with a row for each position.
pub(super) struct Logits {
    /// Win, draw and loss.
    pub outcomes: Tensor<2>,
    pub moves: Tensor<2>,
}

impl Logits {
    /// `global` has the outcomes and the pass. `heads` is `[positions, 2 * QUERY + SINGLES, squares]`.
    pub fn new(global: Tensor<2>, heads: Tensor<3>, moves: Tensor<3, Int>) -> Logits {
        let [positions, ..] = heads.dims();
        let origins = pick(heads.clone().narrow(1, 0, QUERY), moves.clone().narrow(1, 0, 1));
        let destinations = pick(heads.clone().narrow(1, QUERY, QUERY), moves.clone().narrow(1, 1, 1));
        let products = (origins * destinations).sum_dim(1);

        let fixed = Tensor::<2>::from_data([FIXED_LOGITS], &moves.device()).expand([positions, FIXED_LOGITS.len()]);
        let pass = global.clone().narrow(1, OUTCOMES, 1);
        let off_board = Tensor::cat(vec![pass, fixed], 1).unsqueeze_dim::<3>(1);
        let off_board = off_board.expand([positions, SINGLES, 1 + FIXED_LOGITS.len()]);
        let singles = Tensor::cat(vec![heads.narrow(1, 2 * QUERY, SINGLES), off_board], 2);
        let singles = pick(singles, moves.narrow(1, 2, SINGLES)).sum_dim(1);

        Logits {
            outcomes: global.narrow(1, 0, OUTCOMES),
            moves: (products + singles).squeeze_dim(1),
        }
    }
}

/// The columns of `values` at `places`, which has one row for all of a position's rows, or one for each.
pub(super) fn pick(values: Tensor<3>, places: Tensor<3, Int>) -> Tensor<3> {
    let [positions, rows, columns] = values.dims();
    let [_, _, count] = places.dims();
    // burn's CPU backend gathers much faster in two dimensions.
    let places = places
        .expand([positions, rows, count])
        .reshape([positions * rows, count]);
    values
        .reshape([positions * rows, columns])
        .gather(1, places)
        .reshape([positions, rows, count])
}
