//! The network's dense inputs: what a sum over the pieces cannot give, such as a ratio or a maximum.

use crate::sparse::lanes::{Vector, zero};
use fearless_simd::prelude::*;
use funjin_env::Position;

/// The number of dense inputs.
pub(in crate::sparse) const GLOBALS: usize = 11;

/// The two greatest gains that one side threatens.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Gains {
    best: f32,
    second: f32,
}

/// The two greatest gains so far in each lane.
#[derive(Clone, Copy)]
pub(super) struct GainLanes<S: Simd> {
    best: Vector<S>,
    second: Vector<S>,
}

impl<S: Simd> GainLanes<S> {
    #[inline(always)]
    pub fn new(simd: S) -> GainLanes<S> {
        GainLanes {
            best: zero(simd),
            second: zero(simd),
        }
    }

    #[inline(always)]
    pub fn add(&mut self, gains: Vector<S>) {
        self.second = self.second.max(self.best.min(gains));
        self.best = self.best.max(gains);
    }

    #[inline(always)]
    pub fn of_all_lanes(self) -> Gains {
        let best = self.best.reduce_max();
        let is_best = self.best.simd_eq(best);
        let runner_up = is_best.select(self.second, self.best).reduce_max();
        let is_tied = is_best.to_bitmask().count_ones() > 1;
        Gains {
            best,
            second: if is_tied { best } else { runner_up },
        }
    }
}

/// The bias and the rules' own state, the other inputs being 0.
#[inline(always)]
pub(super) fn plain(position: &Position, occurrences: u32) -> [f32; GLOBALS] {
    let mut inputs = [0.0; GLOBALS];
    inputs[0] = 1.0;
    inputs[1] = f32::from(occurrences >= 2);
    inputs[2] = f32::from(occurrences >= 3);
    inputs[3] = f32::from(position.lion_mark().is_some());
    inputs
}

/// The same with the balance of material, and what the opponent's and the mover's pieces risk.
#[inline(always)]
pub(super) fn full(
    position: &Position,
    occurrences: u32,
    [own_risks, enemy_risks]: [Gains; 2],
    starting_material: f32,
) -> [f32; GLOBALS] {
    let mover = position.side_to_move();
    let own = position.material(mover) as f32;
    let enemy = position.material(mover.opponent()) as f32;
    let total = own + enemy + 1.0;
    // The root makes a piece count for more as the board empties.
    let unit = 0.05 / total.sqrt();

    let mut inputs = plain(position, occurrences);
    inputs[4] = squash(2.0 * unit * (own - enemy));
    inputs[5] = 2.0 * (own - enemy) / total;
    inputs[6] = 2.0 * (total / starting_material).sqrt() - 1.0;
    let gains = [enemy_risks.best, enemy_risks.second, own_risks.best, own_risks.second];
    for (input, gain) in inputs[7..].iter_mut().zip(gains) {
        *input = squash(5.0 * unit * gain);
    }
    inputs
}

/// Keeps an amount within 4 of zero.
#[inline(always)]
fn squash(amount: f32) -> f32 {
    amount / (1.0 + 0.25 * amount.abs())
}
