//! Positions and their legal moves, in the form that goes to the device.
//!
//! The planes of pieces are sent as one number a square: for Tai that is 2.5 KB in place of 650.

use burn::tensor::{Device, Int, Tensor, TensorData};
use funjin_env::{Action, Game, Position};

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
    state: Vec<f32>,
    moves: Vec<Places>,
    /// The number of moves of each position.
    pub counts: Vec<usize>,
}

pub(super) struct Tensors {
    /// `[positions, 1, squares]`
    pub cells: Tensor<3, Int>,
    /// `[positions, state planes, squares]`
    pub state: Tensor<3>,
    /// `[positions, 5, most moves]`
    pub moves: Tensor<3, Int>,
}

impl Inputs {
    pub fn push(&mut self, position: &Position, occurrences: u32, actions: &[Action]) {
        let game = position.game();
        let empty = 2 * game.kinds().len();
        let codes = position.cells().iter().map(|cell| cell.code().min(empty) as i32);
        self.cells.extend(codes);
        self.state.extend(position.state_planes(occurrences).map(f32::from));
        self.moves.extend(actions.iter().map(|&action| places(game, action)));
        self.counts.push(actions.len());
    }

    /// The length to which the lists of moves are padded.
    pub fn most_moves(&self) -> usize {
        self.counts.iter().copied().max().unwrap_or(0).max(1)
    }

    pub fn upload(self, game: &Game, device: &Device) -> Tensors {
        let positions = self.counts.len();
        let most_moves = self.most_moves();
        let padding = padding(game);

        let mut moves = Vec::with_capacity(positions * padding.len() * most_moves);
        let mut start = 0;
        for &count in &self.counts {
            let own = &self.moves[start..][..count];
            start += count;
            for (part, &filler) in padding.iter().enumerate() {
                moves.extend(own.iter().map(|places| places[part]));
                moves.extend(std::iter::repeat_n(filler, most_moves - count));
            }
        }

        let planes = self.state.len() / self.cells.len();
        Tensors {
            cells: Tensor::from_data(TensorData::new(self.cells, [positions, 1, game.squares()]), device),
            state: Tensor::from_data(TensorData::new(self.state, [positions, planes, game.squares()]), device),
            moves: Tensor::from_data(TensorData::new(moves, [positions, padding.len(), most_moves]), device),
        }
    }
}
