//! The residual network as a burn module. [`onnx`](super::onnx) spells the same pass again.

use super::inputs::{FIXED_LOGITS, Tensors};
use super::layout::{Layout, OUTCOMES, QUERY, SINGLES, STATE_ROWS, state_plane_count};
use crate::parameters::{Factored, Loader};
use burn::module::{Module, Param};
use burn::tensor::activation::relu;
use burn::tensor::module::conv2d;
use burn::tensor::ops::ConvOptions;
use burn::tensor::{Int, Tensor};

/// A network's weights, ready for inference.
pub(crate) struct FrozenResnet {
    pub(super) net: ResNet,
    pub(super) layout: Layout,
}

impl FrozenResnet {
    pub fn new(layout: &Layout, parameters: &[Tensor<2>]) -> FrozenResnet {
        FrozenResnet {
            net: ResNet::new(layout, parameters),
            layout: layout.clone(),
        }
    }
}

/// A convolution or a dense layer: a row of weights for each output.
#[derive(Module, Debug)]
pub(super) struct Layer {
    pub weight: Param<Tensor<2>>,
    pub bias: Param<Tensor<2>>,
}

impl Layer {
    fn load(loader: &mut Loader) -> Layer {
        Layer {
            weight: loader.next(),
            bias: loader.next(),
        }
    }

    fn convolve(&self, input: Tensor<4>, side: usize) -> Tensor<4> {
        let [outputs, inputs] = self.weight.dims();
        let kernel = self.weight.val().reshape([outputs, inputs / (side * side), side, side]);
        let options = ConvOptions::new([1, 1], [side / 2; 2], [1, 1], 1);
        conv2d(input, kernel, Some(self.bias.val().reshape([outputs])), options)
    }

    fn dense(&self, input: Tensor<2>) -> Tensor<2> {
        input.matmul(self.weight.val().transpose()) + self.bias.val()
    }
}

#[derive(Module, Debug)]
pub(super) struct Block {
    pub first: Layer,
    pub second: Layer,
    /// From what the first layer found anywhere on the board.
    pub pooled: Layer,
}

impl Block {
    fn load(loader: &mut Loader) -> Block {
        Block {
            first: Layer::load(loader),
            second: Layer::load(loader),
            pooled: Layer::load(loader),
        }
    }

    /// What it adds to the board.
    fn residual(&self, board: Tensor<4>) -> Tensor<4> {
        let [positions, width, ..] = board.dims();
        let inner = relu(self.first.convolve(relu(board), 3));
        let anywhere = self.pooled.dense(pool(inner.clone())).reshape([positions, width, 1, 1]);
        self.second.convolve(inner, 3) + anywhere
    }
}

#[derive(Module, Debug)]
pub(super) struct ResNet {
    pieces: Factored,
    squares: Factored,
    state: Param<Tensor<2>>,
    pub blocks: Vec<Block>,
    pub policy: Layer,
    pub hidden: Layer,
    pub outcome: Layer,
    /// Lets the sum of the pieces reach the value directly, as material does.
    pub shortcut: Layer,
}

/// The first layer's weights, with a column for each piece code, state plane or square.
pub(super) struct Stem {
    pub pieces: Tensor<2>,
    pub state: Tensor<2>,
    pub squares: Tensor<2>,
}

/// The network's outputs, with a row for each position.
pub(super) struct Logits {
    /// Win, draw and loss.
    pub outcomes: Tensor<2>,
    pub moves: Tensor<2>,
}

impl ResNet {
    pub fn new(layout: &Layout, parameters: &[Tensor<2>]) -> ResNet {
        let loader = &mut Loader::new(parameters);
        ResNet {
            pieces: Factored::load(loader),
            squares: Factored::load(loader),
            state: loader.next(),
            blocks: (0..layout.blocks).map(|_| Block::load(loader)).collect(),
            policy: Layer::load(loader),
            hidden: Layer::load(loader),
            outcome: Layer::load(loader),
            shortcut: Layer::load(loader),
        }
    }

    pub fn stem(&self, layout: &Layout) -> Stem {
        let planes = state_plane_count(&layout.game);
        Stem {
            pieces: self.pieces.rows(&layout.piece_traits).transpose(),
            state: self.state.val().narrow(0, STATE_ROWS - planes, planes).transpose(),
            squares: self.squares.rows(&layout.square_traits).transpose(),
        }
    }

    pub fn forward(&self, layout: &Layout, inputs: Tensors) -> Logits {
        let width = layout.width;
        let [positions, _, _] = inputs.cells.dims();

        let stem = self.stem(layout);
        let empty_square = Tensor::zeros([width, 1], &layout.device.burn);
        let table = Tensor::cat(vec![stem.pieces, empty_square], 1);
        let [_, codes] = table.dims();
        let pieces = pick(table.unsqueeze::<3>().expand([positions, width, codes]), inputs.cells);
        let army = pieces.clone().sum_dim(2).reshape([positions, width]) * layout.army_scale;
        let board = pieces + stem.state.unsqueeze::<3>().matmul(inputs.state) + stem.squares.unsqueeze::<3>();

        let mut board = board.reshape([positions, width, layout.game.ranks(), layout.game.files()]);
        for block in &self.blocks {
            board = board.clone() + block.residual(board) * layout.block_scale();
        }
        let board = relu(board);

        let hidden = relu(self.hidden.dense(pool(board.clone())));
        let global = self.outcome.dense(hidden) + self.shortcut.dense(army);
        Logits {
            moves: self.move_logits(layout, board, &global, inputs.moves),
            outcomes: global.narrow(1, 0, OUTCOMES),
        }
    }

    fn move_logits(&self, layout: &Layout, board: Tensor<4>, global: &Tensor<2>, moves: Tensor<3, Int>) -> Tensor<2> {
        let [positions, ..] = board.dims();
        let heads = self.policy.convolve(board, 1);
        let heads = heads.reshape([positions, 2 * QUERY + SINGLES, layout.game.squares()]);

        let origins = pick(heads.clone().narrow(1, 0, QUERY), moves.clone().narrow(1, 0, 1));
        let destinations = pick(heads.clone().narrow(1, QUERY, QUERY), moves.clone().narrow(1, 1, 1));
        let products = (origins * destinations).sum_dim(1);

        let fixed = Tensor::<2>::from_data([FIXED_LOGITS], &layout.device.burn).expand([positions, FIXED_LOGITS.len()]);
        let pass = global.clone().narrow(1, OUTCOMES, 1);
        let off_board = Tensor::cat(vec![pass, fixed], 1).unsqueeze_dim::<3>(1);
        let off_board = off_board.expand([positions, SINGLES, 1 + FIXED_LOGITS.len()]);
        let singles = Tensor::cat(vec![heads.narrow(1, 2 * QUERY, SINGLES), off_board], 2);
        let singles = pick(singles, moves.narrow(1, 2, SINGLES)).sum_dim(1);

        (products + singles).squeeze_dim(1)
    }
}

/// Each channel's mean and maximum over the board.
fn pool(features: Tensor<4>) -> Tensor<2> {
    let [positions, channels, ranks, files] = features.dims();
    let flat = features.reshape([positions * channels, ranks * files]);
    let both = [flat.clone().mean_dim(1), flat.max_dim(1)];
    Tensor::cat(both.map(|pooled| pooled.reshape([positions, channels])).into(), 1)
}

/// The columns of `values` at `places`, which has one row for all of a position's rows, or one for each.
fn pick(values: Tensor<3>, places: Tensor<3, Int>) -> Tensor<3> {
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
