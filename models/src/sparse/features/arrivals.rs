//! How safe moving pieces are where they arrive, worked out sixteen moves at a time.

use super::threat::{Defence, Threat, threats};
use crate::sparse::lanes::LANES;
use fearless_simd::prelude::*;
use fearless_simd::{mask32x16, u32x16};
use funjin_env::inspect::{AttackerLanes, Attackers};

/// One move's destination, as the attack maps have it before the move.
pub(super) struct Arrival {
    pub attackers: Attackers,
    pub defenders: Attackers,
    /// Whether the mover is itself one of those defenders.
    pub counts_itself: bool,
    pub tier: u8,
}

#[derive(Clone, Default)]
#[repr(align(64))]
pub(super) struct Arrivals {
    attackers: [Attackers; LANES],
    defenders: [Attackers; LANES],
    counts_itself: [u32; LANES],
    cheaper: [u32; LANES],
}

impl Arrivals {
    #[inline(always)]
    pub fn set(&mut self, lane: usize, arrival: Arrival) {
        self.attackers[lane] = arrival.attackers;
        self.defenders[lane] = arrival.defenders;
        self.counts_itself[lane] = arrival.counts_itself.into();
        self.cheaper[lane] = Attackers::cheaper_than(arrival.tier);
    }

    /// The number of each mover's [`Threat`].
    #[inline(always)]
    pub fn threats<S: Simd>(&self, simd: S, loose: Threat) -> [u32; LANES] {
        let defenders = AttackerLanes::load(simd, &self.defenders);
        let one_will_do = u32x16::load_array_ref(simd, &self.counts_itself).simd_eq(0);
        let defence = Defence {
            once: defenders.several() | (defenders.any() & one_will_do),
            // The maps cannot tell.
            twice: mask32x16::splat(simd, false),
        };
        let attackers = AttackerLanes::load(simd, &self.attackers);
        let cheaper = u32x16::load_array_ref(simd, &self.cheaper);
        threats(attackers, defence, cheaper, u32x16::splat(simd, loose as u32)).to_array()
    }
}
