//! The residual network as a burn module. [`onnx`](super::onnx) spells the same pass again.

use super::inputs::Tensors;
use crate::parameters::{Factored, Pace, RowsOf, Spec, Supply};
use crate::{Device, ModelConfig, traits};
use burn::module::{Module, Param};
use burn::tensor::activation::relu;
use burn::tensor::module::conv2d;
use burn::tensor::ops::ConvOptions;
use burn::tensor::{Int, Tensor};
use funjin_env::Game;

/// The length of a move's origin and destination vectors.
pub(super) const QUERY: usize = 16;
/// The single numbers of a square: promoting from it, and capturing on it first or second in passing.
pub(super) const SINGLES: usize = 3;
/// The logits of [`Beyond::Nothing`](super::inputs::Beyond) and `Padding`.
pub(super) const FIXED_LOGITS: [f32; 2] = [0.0, -1e4];
/// The most planes that a game has between the pieces and `progress`. One with fewer uses the last rows.
const STATE_PLANES: usize = 6;
/// Win, draw, loss and the pass.
const GLOBAL_LOGITS: usize = 4;

/// All that is fixed by the game and the config.
#[derive(Clone)]
pub(super) struct Layout {
    pub game: Game,
    pub width: usize,
    pub blocks: usize,
    pub device: Device,
    piece_traits: Tensor<2>,
    square_traits: Tensor<2>,
    /// Keeps the sum over a whole army as large in Tai as in a small game.
    pub army_scale: f32,
}

impl Layout {
    pub fn new(game: &Game, config: &ModelConfig, device: &Device) -> Layout {
        Layout {
            game: game.clone(),
            width: config.width,
            blocks: config.blocks,
            device: device.clone(),
            piece_traits: traits::pieces(game, 0.5).tensor(&device.burn),
            square_traits: traits::cells(game).tensor(&device.burn),
            army_scale: 1.0 / (game.start().pieces().count() as f32).sqrt(),
        }
    }

    pub fn block_scale(&self) -> f32 {
        1.0 / (self.blocks as f32).sqrt()
    }

    /// Every parameter, in the order that [`ResNet::new`] takes them.
    pub fn specs(&self) -> Vec<Spec> {
        let width = self.width;
        // At a gain of 1, a layer after a rectifier keeps the variance.
        let weights = |name: String, outputs: usize, inputs: usize, gain: f32| {
            Spec::new(name, [outputs, inputs], 0.0, gain * (6.0 / inputs as f32).sqrt())
        };
        let layer = |name: &str, outputs, inputs, gain, bias| {
            [
                weights(format!("{name}.weight"), outputs, inputs, gain),
                Spec::new(format!("{name}.bias"), [1, outputs], bias, 0.0),
            ]
        };
        let mut specs = Vec::new();
        specs.extend(Factored::specs(
            "pieces",
            &self.piece_traits,
            width,
            [0.4, 0.4],
            RowsOf::Pieces,
            Pace::Row,
        ));
        specs.extend(Factored::specs(
            "squares",
            &self.square_traits,
            width,
            [0.0, 0.1],
            RowsOf::Squares,
            Pace::Row,
        ));
        specs.push(Spec::new("state", [STATE_PLANES, width], 0.0, 0.05));
        for block in 0..self.blocks {
            specs.extend(layer(&format!("blocks.{block}.first"), width, 9 * width, 1.0, 0.0));
            specs.extend(layer(&format!("blocks.{block}.second"), width, 9 * width, 0.3, 0.0));
            specs.extend(layer(&format!("blocks.{block}.pooled"), width, 2 * width, 0.05, 0.0));
        }
        specs.extend(layer("policy", 2 * QUERY + SINGLES, width, 0.3, 0.3));
        specs.extend(layer("hidden", width, 2 * width, 0.5, 0.0));
        specs.extend(layer("outcome", GLOBAL_LOGITS, width, 0.05, 0.0));
        specs.extend(layer("shortcut", GLOBAL_LOGITS, width, 0.02, 0.0));
        specs
    }
}

/// A convolution or a dense layer: a row of weights for each output.
#[derive(Module, Debug)]
pub(super) struct Layer {
    pub weight: Param<Tensor<2>>,
    pub bias: Param<Tensor<2>>,
}

impl Layer {
    fn new(supply: &mut Supply) -> Layer {
        Layer {
            weight: supply.next(),
            bias: supply.next(),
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

/// Each channel's mean and maximum over the board.
fn pool(features: Tensor<4>) -> Tensor<2> {
    let [positions, channels, ranks, files] = features.dims();
    let flat = features.reshape([positions * channels, ranks * files]);
    let both = [flat.clone().mean_dim(1), flat.max_dim(1)];
    Tensor::cat(both.map(|pooled| pooled.reshape([positions, channels])).into(), 1)
}

/// The columns of `values` at `places`, which has one row for all of a position's rows, or one for each.
fn pick(values: Tensor<3>, places: Tensor<3, Int>) -> Tensor<3> {
    let ([positions, rows, columns], count) = (values.dims(), places.dims()[2]);
    // burn's CPU backend gathers much faster in two dimensions.
    let places = places
        .expand([positions, rows, count])
        .reshape([positions * rows, count]);
    values
        .reshape([positions * rows, columns])
        .gather(1, places)
        .reshape([positions, rows, count])
}

impl ResNet {
    pub fn new(layout: &Layout, parameters: &[Tensor<2>]) -> ResNet {
        let supply = &mut Supply::new(parameters);
        let block = |supply: &mut Supply| Block {
            first: Layer::new(supply),
            second: Layer::new(supply),
            pooled: Layer::new(supply),
        };
        ResNet {
            pieces: Factored::new(supply),
            squares: Factored::new(supply),
            state: supply.next(),
            blocks: (0..layout.blocks).map(|_| block(supply)).collect(),
            policy: Layer::new(supply),
            hidden: Layer::new(supply),
            outcome: Layer::new(supply),
            shortcut: Layer::new(supply),
        }
    }

    pub fn stem(&self, layout: &Layout) -> Stem {
        // The last plane, `progress`, is not shown: a truncated game has no result for it to foretell.
        let planes = layout.game.plane_shape()[0] - 2 * layout.game.kinds().len() - 1;
        Stem {
            pieces: self.pieces.rows(&layout.piece_traits).transpose(),
            state: self.state.val().narrow(0, STATE_PLANES - planes, planes).transpose(),
            squares: self.squares.rows(&layout.square_traits).transpose(),
        }
    }

    /// The logits of win, draw and loss, and those of the moves.
    pub fn forward(&self, layout: &Layout, inputs: Tensors) -> (Tensor<2>, Tensor<2>) {
        let (device, width, [positions, _, squares]) = (&layout.device.burn, layout.width, inputs.cells.dims());
        let stem = self.stem(layout);
        let table = Tensor::cat(vec![stem.pieces, Tensor::zeros([width, 1], device)], 1);
        let codes = table.dims()[1];
        let pieces = pick(table.unsqueeze::<3>().expand([positions, width, codes]), inputs.cells);
        let army = pieces.clone().sum_dim(2).reshape([positions, width]) * layout.army_scale;
        let board = pieces + stem.state.unsqueeze::<3>().matmul(inputs.state) + stem.squares.unsqueeze::<3>();

        let mut board = board.reshape([positions, width, layout.game.ranks(), layout.game.files()]);
        for block in &self.blocks {
            let inner = relu(block.first.convolve(relu(board.clone()), 3));
            let anywhere = block
                .pooled
                .dense(pool(inner.clone()))
                .reshape([positions, width, 1, 1]);
            board = board + (block.second.convolve(inner, 3) + anywhere) * layout.block_scale();
        }
        let board = relu(board);
        let global = self.outcome.dense(relu(self.hidden.dense(pool(board.clone())))) + self.shortcut.dense(army);

        let heads = self
            .policy
            .convolve(board, 1)
            .reshape([positions, 2 * QUERY + SINGLES, squares]);
        let vectors = |end: usize| {
            pick(
                heads.clone().narrow(1, end * QUERY, QUERY),
                inputs.moves.clone().narrow(1, end, 1),
            )
        };
        let products = (vectors(0) * vectors(1)).sum_dim(1);
        let fixed = Tensor::<2>::from_data([FIXED_LOGITS], device).expand([positions, FIXED_LOGITS.len()]);
        let beyond = Tensor::cat(vec![global.clone().narrow(1, 3, 1), fixed], 1).unsqueeze_dim::<3>(1);
        let beyond = beyond.expand([positions, SINGLES, 1 + FIXED_LOGITS.len()]);
        let singles = Tensor::cat(vec![heads.narrow(1, 2 * QUERY, SINGLES), beyond], 2);
        let logits = products + pick(singles, inputs.moves.narrow(1, 2, SINGLES)).sum_dim(1);
        (global.narrow(1, 0, 3), logits.squeeze_dim(1))
    }
}
