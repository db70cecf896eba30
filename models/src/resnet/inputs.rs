//! Positions and their legal moves, in the form that goes to the device.
//!
//! The planes of pieces are sent as one number a square: for Tai that is 2.5 KB in place of 650.

use burn::tensor::{Device, Int, Tensor, TensorData};
use funjin_env::{Action, Game, Position};

/// A move's origin and destination, and where its three single numbers are looked up: for promoting,
/// and for each capture in passing.
pub(super) type Places = [i32; 5];

/// The places beyond the board's last square, in order.
#[derive(Clone, Copy)]
pub(super) enum Beyond {
    /// The logit of the pass.
    Pass,
    /// Zero.
    Nothing,
    /// A logit so low that its chance is zero.
    Padding,
}

impl Beyond {
    fn alone(self, game: &Game) -> Places {
        let [place, nothing] = [self, Beyond::Nothing].map(|beyond| (game.squares() + beyond as usize) as i32);
        [0, 0, place, nothing, nothing]
    }
}

pub(super) fn padding(game: &Game) -> Places {
    Beyond::Padding.alone(game)
}

pub(super) fn places(game: &Game, action: Action) -> Places {
    let Some(route) = game.route(action) else {
        return Beyond::Pass.alone(game);
    };
    let mut via = route.via();
    let singles = [route.promotes().then(|| route.from()), via.next(), via.next()];
    let [promotion, first, second] = singles.map(|cell| cell.unwrap_or(game.squares() + Beyond::Nothing as usize));
    [route.from(), route.to(), promotion, first, second].map(|place| place as i32)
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
        self.cells
            .extend(position.cells().iter().map(|cell| cell.code().min(empty) as i32));
        self.state.extend(position.state_planes(occurrences).map(f32::from));
        self.moves.extend(actions.iter().map(|&action| places(game, action)));
        self.counts.push(actions.len());
    }

    /// The length to which the lists of moves are padded.
    pub fn most_moves(&self) -> usize {
        self.counts.iter().fold(1, |most, &count| most.max(count))
    }

    pub fn upload(self, game: &Game, device: &Device) -> Tensors {
        let (positions, most, padding) = (self.counts.len(), self.most_moves(), padding(game));
        let (mut moves, mut rest) = (Vec::with_capacity(positions * padding.len() * most), &self.moves[..]);
        for &count in &self.counts {
            let own;
            (own, rest) = rest.split_at(count);
            for (part, &filler) in padding.iter().enumerate() {
                moves.extend(
                    own.iter()
                        .map(|places| places[part])
                        .chain(std::iter::repeat_n(filler, most - count)),
                );
            }
        }
        let planes = self.state.len() / self.cells.len();
        Tensors {
            cells: Tensor::from_data(TensorData::new(self.cells, [positions, 1, game.squares()]), device),
            state: Tensor::from_data(TensorData::new(self.state, [positions, planes, game.squares()]), device),
            moves: Tensor::from_data(TensorData::new(moves, [positions, padding.len(), most]), device),
        }
    }
}
