//! Positions and their legal moves, in the form that goes to the device.
//!
//! The planes are sent as two numbers a square: for Tai that is 5 KB in place of 650.

use super::layout::Layout;
use burn::tensor::{Device, Int, Tensor, TensorData};
use funjin_env::{Action, Game, Position};

/// A GPU's kernels are tuned and compiled for each shape, so its batches are padded to one of these sizes, or else to a power of two.
const GPU_BATCH_SIZES: [usize; 2] = [32, 256];
/// Its lists of moves are padded to a power of two, from this one on.
const GPU_LEAST_MOVES: usize = 128;

/// A move's origin and destination, and where its three single numbers are looked up: for promoting,
/// and for each capture in passing.
pub(super) type Places = [i32; 5];

/// The logits of [`OffBoard::Nothing`] and [`OffBoard::Padding`].
pub(super) const FIXED_LOGITS: [f32; 2] = [0.0, -1e4];

/// The places after the board's last square, in order.
#[derive(Clone, Copy)]
enum OffBoard {
    /// The logit of the pass.
    Pass,
    /// Zero.
    Nothing,
    /// A logit so low that its chance is zero.
    Padding,
}

impl OffBoard {
    fn place(self, game: &Game) -> usize {
        game.squares() + self as usize
    }

    /// The places of a move that has this number alone.
    fn alone(self, game: &Game) -> Places {
        let nothing = OffBoard::Nothing.place(game) as i32;
        [0, 0, self.place(game) as i32, nothing, nothing]
    }
}

pub(super) fn padding(game: &Game) -> Places {
    OffBoard::Padding.alone(game)
}

pub(super) fn places(game: &Game, action: Action) -> Places {
    let Some(route) = game.route(action) else {
        return OffBoard::Pass.alone(game);
    };
    let nothing = OffBoard::Nothing.place(game);
    let promotion = if route.promotes() { route.from() } else { nothing };
    let mut via = route.via();
    let first_capture = via.next().unwrap_or(nothing);
    let second_capture = via.next().unwrap_or(nothing);
    // Moves that differ only in a third capture in passing are never legal together.
    [route.from(), route.to(), promotion, first_capture, second_capture].map(|place| place as i32)
}

#[derive(Default)]
pub(super) struct Inputs {
    /// Each square's [code](funjin_env::Cell::code), or the number of codes if it is empty.
    cells: Vec<i32>,
    /// For each square, a bit for each of the [other planes](Layout::flag_count).
    flags: Vec<i32>,
    moves: Vec<Places>,
    /// The number of moves of each position.
    pub counts: Vec<usize>,
}

/// The size of a batch with its padding.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Shape {
    pub positions: usize,
    pub moves: usize,
}

/// A batch with its padding.
pub(super) struct Padded {
    /// `[positions, 1, squares]`
    pub cells: TensorData,
    /// The same shape.
    pub flags: TensorData,
    /// `[positions, 5, moves]`
    pub moves: TensorData,
}

impl Inputs {
    pub fn push(&mut self, layout: &Layout, position: &Position, occurrences: u32, actions: &[Action]) {
        let game = position.game();
        let empty = 2 * game.kinds().len();
        let codes = position.cells().iter().map(|cell| cell.code().min(empty) as i32);
        self.cells.extend(codes);

        let mut planes: Vec<u8> = position.state_planes(occurrences).map(u8::from).collect();
        if layout.attack_planes > 0 {
            planes.extend_from_slice(position.attack_planes().as_slice().expect("a new array is contiguous"));
        }
        let first = self.flags.len();
        self.flags.resize(self.cells.len(), 0);
        for (bit, plane) in planes.chunks(game.squares()).enumerate() {
            for (flags, &cell) in self.flags[first..].iter_mut().zip(plane) {
                *flags |= i32::from(cell) << bit;
            }
        }

        self.moves.extend(actions.iter().map(|&action| places(game, action)));
        self.counts.push(actions.len());
    }

    pub fn append(&mut self, other: &Inputs) {
        self.cells.extend_from_slice(&other.cells);
        self.flags.extend_from_slice(&other.flags);
        self.moves.extend_from_slice(&other.moves);
        self.counts.extend_from_slice(&other.counts);
    }

    /// The least shape that holds them.
    pub fn tight_shape(&self) -> Shape {
        Shape {
            positions: self.counts.len(),
            moves: self.counts.iter().copied().max().unwrap_or(0).max(1),
        }
    }

    pub fn pad(mut self, game: &Game, shape: Shape) -> Padded {
        let padding = padding(game);
        let mut moves = Vec::with_capacity(shape.positions * padding.len() * shape.moves);
        let mut start = 0;
        self.counts.resize(shape.positions, 0);
        for &count in &self.counts {
            let own = &self.moves[start..][..count];
            start += count;
            for (part, &filler) in padding.iter().enumerate() {
                moves.extend(own.iter().map(|places| places[part]));
                moves.extend(std::iter::repeat_n(filler, shape.moves - count));
            }
        }

        let board = [shape.positions, 1, game.squares()];
        let empty = 2 * game.kinds().len() as i32;
        self.cells.resize(shape.positions * game.squares(), empty);
        self.flags.resize(self.cells.len(), 0);
        Padded {
            cells: TensorData::new(self.cells, board),
            flags: TensorData::new(self.flags, board),
            moves: TensorData::new(moves, [shape.positions, padding.len(), shape.moves]),
        }
    }
}

impl Shape {
    /// The next of the few shapes that a GPU is given.
    pub fn for_gpu(self) -> Shape {
        let listed = GPU_BATCH_SIZES.into_iter().find(|&size| size >= self.positions);
        Shape {
            positions: listed.unwrap_or(self.positions.next_power_of_two()),
            moves: self.moves.next_power_of_two().max(GPU_LEAST_MOVES),
        }
    }
}

pub(super) fn upload(numbers: TensorData, device: &Device) -> Tensor<3, Int> {
    Tensor::from_data(numbers, device)
}
