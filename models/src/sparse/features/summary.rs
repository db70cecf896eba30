//! The network's dense inputs: what a sum over the pieces cannot give, such as a ratio or a maximum.

use funjin_env::Position;

/// The number of dense inputs. The first is the bias.
pub(in crate::sparse) const GLOBALS: usize = 11;

/// The two greatest gains that one side threatens.
#[derive(Debug, Clone, Copy, Default)]
pub(in crate::sparse) struct Gains([f32; 2]);

impl Gains {
    #[inline(always)]
    pub(super) fn add(&mut self, gain: f32) {
        let [best, second] = self.0;
        self.0 = if gain > best {
            [gain, best]
        } else {
            [best, if gain > second { gain } else { second }]
        };
    }
}

/// The rules' own state, the other inputs being 0.
#[inline(always)]
pub(super) fn plain(position: &Position, occurrences: u32) -> [f32; GLOBALS] {
    let flags = [true, occurrences >= 2, occurrences >= 3, position.lion_mark().is_some()];
    std::array::from_fn(|index| f32::from(flags.get(index).is_some_and(|&flag| flag)))
}

/// The same with the balance of material, and what the opponent's and the mover's pieces risk.
#[inline(always)]
pub(super) fn full(position: &Position, occurrences: u32, [mine, theirs]: [Gains; 2], start: f32) -> [f32; GLOBALS] {
    let mover = position.side_to_move();
    let [own, enemy] = [mover, mover.opponent()].map(|side| position.material(side) as f32);
    // The root makes a piece count for more as the board empties.
    let (total, unit) = (own + enemy + 1.0, 0.05 / (own + enemy + 1.0).sqrt());
    let soft = |amount: f32| amount / (1.0 + 0.25 * amount.abs());
    let balance = [
        soft(2.0 * unit * (own - enemy)),
        2.0 * (own - enemy) / total,
        2.0 * (total / start).sqrt() - 1.0,
    ];
    let mut inputs = plain(position, occurrences);
    inputs[4..7].copy_from_slice(&balance);
    for (input, gain) in inputs[7..].iter_mut().zip(theirs.0.into_iter().chain(mine.0)) {
        *input = soft(5.0 * unit * gain);
    }
    inputs
}
