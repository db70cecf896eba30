//! The residual network as a burn module, with the pass that suits the CPU. [`gpu`](super::gpu) and
//! [`onnx`](super::onnx) spell the same pass again.

use super::inputs::{Padded, upload};
use super::layout::{Layout, STATE_ROWS, state_plane_count};
use super::logits::{Logits, pick};
use crate::parameters::{Factored, Loader};
use burn::module::{Module, Param};
use burn::tensor::activation::relu;
use burn::tensor::module::conv2d;
use burn::tensor::ops::ConvOptions;
use burn::tensor::{Tensor, TensorData};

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
    attacks: Option<Param<Tensor<2>>>,
}

/// The first layer's weights, with a column for each piece code, other plane or square.
#[derive(Clone)]
pub(super) struct Stem {
    pub pieces: Tensor<2>,
    /// The state planes, and then any attack planes.
    pub flags: Tensor<2>,
    pub squares: Tensor<2>,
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
            attacks: (layout.attack_planes > 0).then(|| loader.next()),
        }
    }

    pub fn stem(&self, layout: &Layout) -> Stem {
        let planes = state_plane_count(&layout.game);
        let mut flags = vec![self.state.val().narrow(0, STATE_ROWS - planes, planes)];
        flags.extend(self.attacks.as_ref().map(Param::val));
        Stem {
            pieces: self.pieces.rows(&layout.piece_traits).transpose(),
            flags: Tensor::cat(flags, 0).transpose(),
            squares: self.squares.rows(&layout.square_traits).transpose(),
        }
    }

    pub fn forward(&self, layout: &Layout, stem: Stem, inputs: Padded) -> Logits {
        let width = layout.width;
        let device = &layout.device.burn;
        let cells = upload(inputs.cells, device);
        let [positions, _, squares] = cells.dims();

        let empty_square = Tensor::zeros([width, 1], device);
        let table = Tensor::cat(vec![stem.pieces, empty_square], 1);
        let [_, codes] = table.dims();
        let pieces = pick(table.unsqueeze::<3>().expand([positions, width, codes]), cells);
        let army = pieces.clone().sum_dim(2).reshape([positions, width]) * layout.army_scale;
        let planes = unpack(&inputs.flags, layout);
        let board = pieces + stem.flags.unsqueeze::<3>().matmul(planes) + stem.squares.unsqueeze::<3>();

        let mut board = board.reshape([positions, width, layout.game.ranks(), layout.game.files()]);
        for block in &self.blocks {
            board = board.clone() + block.residual(board) * layout.block_scale();
        }
        let board = relu(board);

        let hidden = relu(self.hidden.dense(pool(board.clone())));
        let global = self.outcome.dense(hidden) + self.shortcut.dense(army);
        let heads = self.policy.convolve(board, 1);
        let [_, head_count, ..] = heads.dims();
        let heads = heads.reshape([positions, head_count, squares]);
        Logits::new(global, heads, upload(inputs.moves, device))
    }
}

/// A plane for each bit: `[positions, planes, squares]`.
pub(super) fn unpack(flags: &TensorData, layout: &Layout) -> Tensor<3> {
    let squares = layout.game.squares();
    let boards = flags
        .as_slice::<i32>()
        .expect("they were made of these")
        .chunks(squares);
    let shape = [boards.len(), layout.flag_count(), squares];
    let mut planes = Vec::with_capacity(shape.iter().product());
    for board in boards {
        for bit in 0..layout.flag_count() {
            planes.extend(board.iter().map(|flags| (flags >> bit & 1) as f32));
        }
    }
    Tensor::from_data(TensorData::new(planes, shape), &layout.device.burn)
}

/// Each channel's mean and maximum over the board.
fn pool(features: Tensor<4>) -> Tensor<2> {
    let [positions, channels, ranks, files] = features.dims();
    let flat = features.reshape([positions * channels, ranks * files]);
    let both = [flat.clone().mean_dim(1), flat.max_dim(1)];
    Tensor::cat(both.map(|pooled| pooled.reshape([positions, channels])).into(), 1)
}
