//! The network's pass as a GPU wants it. Channels come last, which is how burn's convolutions read them, and the
//! board can be in half precision, which on Vulkan is the only way to the tensor cores.

use super::inputs::{Padded, upload};
use super::layout::{Layout, QUERY, SINGLES};
use super::logits::Logits;
use super::net::{Block, Layer, ResNet};
use burn::tensor::activation::relu;
use burn::tensor::module::conv2d;
use burn::tensor::ops::ConvOptions;
use burn::tensor::{FloatDType, Int, Tensor};

/// Tensor cores work on tiles of this side.
const TILE: usize = 16;

/// Adds rows of zeros up to a whole number of tiles.
fn whole_tiles(matrix: Tensor<2>) -> Tensor<2> {
    let [rows, columns] = matrix.dims();
    match rows.next_multiple_of(TILE) - rows {
        0 => matrix,
        missing => {
            let zeros = Tensor::zeros([missing, columns], &matrix.device());
            Tensor::cat(vec![matrix, zeros], 0)
        }
    }
}

struct Dense {
    /// `[outputs, inputs]`
    weight: Tensor<2>,
    bias: Tensor<2>,
}

impl Dense {
    fn new(layer: &Layer, scale: f32, precision: FloatDType) -> Dense {
        Dense {
            weight: (layer.weight.val() * scale).cast(precision),
            bias: (layer.bias.val() * scale).cast(precision),
        }
    }

    fn apply(&self, input: Tensor<2>) -> Tensor<2> {
        input.matmul(self.weight.clone().transpose()) + self.bias.clone()
    }
}

struct Convolution {
    /// `[outputs, inputs, 3, 3]`, with the inputs last in memory.
    kernel: Tensor<4>,
    bias: Tensor<4>,
}

impl Convolution {
    fn new(layer: &Layer, scale: f32, precision: FloatDType) -> Convolution {
        let Dense { weight, bias } = Dense::new(layer, scale, precision);
        let [width, _] = weight.dims();
        // Only a copy can flatten the swapped axes, which is what moves them in memory.
        let flat = weight
            .reshape([width, width, 9])
            .swap_dims(1, 2)
            .reshape([width * 9 * width]);
        Convolution {
            kernel: flat.reshape([width, 3, 3, width]).permute([0, 3, 1, 2]),
            bias: bias.reshape([1, 1, 1, width]),
        }
    }

    fn apply(&self, board: Tensor<4>) -> Tensor<4> {
        let options = ConvOptions::new([1, 1], [1, 1], [1, 1], 1);
        let sums = conv2d(board.permute([0, 3, 1, 2]), self.kernel.clone(), None, options);
        sums.permute([0, 2, 3, 1]) + self.bias.clone()
    }
}

struct GpuBlock {
    first: Convolution,
    second: Convolution,
    pooled: Dense,
}

impl GpuBlock {
    fn new(block: &Block, scale: f32, precision: FloatDType) -> GpuBlock {
        GpuBlock {
            first: Convolution::new(&block.first, 1.0, precision),
            second: Convolution::new(&block.second, scale, precision),
            pooled: Dense::new(&block.pooled, scale, precision),
        }
    }

    fn apply(&self, board: Tensor<4>) -> Tensor<4> {
        let [positions, .., width] = board.dims();
        let inner = relu(self.first.apply(relu(board.clone())));
        let anywhere = self.pooled.apply(pool(inner.clone())).reshape([positions, 1, 1, width]);
        self.second.apply(inner) + anywhere + board
    }
}

pub(super) struct GpuNet {
    precision: FloatDType,
    /// A row for each code, and at least one of zeros for the empty square.
    pieces: Tensor<2>,
    flags: Tensor<2>,
    squares: Tensor<4>,
    blocks: Vec<GpuBlock>,
    policy: Dense,
    // The value's last layers are small, and so in full precision.
    army: Tensor<2>,
    hidden: Dense,
    outcome: Dense,
    shortcut: Dense,
}

impl GpuNet {
    pub fn new(net: &ResNet, layout: &Layout, precision: FloatDType) -> GpuNet {
        let stem = net.stem(layout);
        let empty_square = Tensor::zeros([1, layout.width], &layout.device.burn);
        let pieces = whole_tiles(Tensor::cat(vec![stem.pieces.transpose(), empty_square], 0));
        let board = [1, layout.game.ranks(), layout.game.files(), layout.width];
        let block = |block| GpuBlock::new(block, layout.block_scale(), precision);
        GpuNet {
            precision,
            pieces: pieces.clone().cast(precision),
            flags: whole_tiles(stem.flags.transpose()).cast(precision),
            squares: stem.squares.transpose().reshape(board).cast(precision),
            blocks: net.blocks.iter().map(block).collect(),
            policy: Dense {
                weight: whole_tiles(net.policy.weight.val()).cast(precision),
                bias: whole_tiles(net.policy.bias.val().transpose())
                    .transpose()
                    .cast(precision),
            },
            army: pieces * layout.army_scale,
            hidden: Dense::new(&net.hidden, 1.0, FloatDType::F32),
            outcome: Dense::new(&net.outcome, 1.0, FloatDType::F32),
            shortcut: Dense::new(&net.shortcut, 1.0, FloatDType::F32),
        }
    }

    pub fn forward(&self, layout: &Layout, inputs: Padded) -> Logits {
        let device = &layout.device.burn;
        let cells = upload(inputs.cells, device);
        let flags = upload(inputs.flags, device);
        let moves = upload(inputs.moves, device);
        let [positions, _, squares] = cells.dims();

        // Products with planes, since the gradient of a look-up is added up one index at a time.
        let pieces = planes(cells, &self.pieces, |cells, code| cells.equal(code).int());
        let flags = planes(flags, &self.flags, |flags, bit| {
            flags.bitwise_right_shift(bit).bitwise_and_scalar(1)
        });
        let counts = pieces
            .clone()
            .float()
            .reshape([positions as i64, squares as i64, -1])
            .sum_dim(1);
        let army = counts.squeeze_dim::<2>(1).matmul(self.army.clone());
        let [pieces, flags] = [pieces, flags].map(|planes| planes.cast(self.precision));
        let board = pieces.matmul(self.pieces.clone()) + flags.matmul(self.flags.clone());

        let [_, ranks, files, width] = self.squares.dims();
        let mut board = board.reshape([positions, ranks, files, width]) + self.squares.clone();
        for block in &self.blocks {
            board = block.apply(board);
        }
        let board = relu(board);

        let hidden = relu(self.hidden.apply(pool(board.clone().cast(FloatDType::F32))));
        let global = self.outcome.apply(hidden) + self.shortcut.apply(army);
        let heads = self.policy.apply(board.reshape([positions * squares, width]));
        let heads = heads
            .cast(FloatDType::F32)
            .reshape([positions as i64, squares as i64, -1]);
        Logits::new(global, heads.swap_dims(1, 2).narrow(1, 0, 2 * QUERY + SINGLES), moves)
    }
}

/// A row for each square of the batch, and a column for each row of `table`, whose index `cell_of` is given.
fn planes(
    numbers: Tensor<3, Int>,
    table: &Tensor<2>,
    cell_of: impl Fn(Tensor<2, Int>, Tensor<2, Int>) -> Tensor<2, Int>,
) -> Tensor<2, Int> {
    let [planes, _] = table.dims();
    let shape = [numbers.shape().num_elements(), planes];
    let indices = Tensor::<1, Int>::arange(0..planes as i64, &numbers.device());
    cell_of(
        numbers.reshape([-1, 1]).expand(shape),
        indices.unsqueeze::<2>().expand(shape),
    )
}

/// Each channel's mean and maximum over the board.
fn pool(board: Tensor<4>) -> Tensor<2> {
    let [positions, ranks, files, width] = board.dims();
    let flat = board.reshape([positions, ranks * files, width]);
    let both = [flat.clone().mean_dim(1), flat.max_dim(1)];
    Tensor::cat(both.map(|pooled| pooled.reshape([positions, width])).into(), 1)
}
