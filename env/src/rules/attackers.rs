//! What attacks a square.

use bytemuck::{Pod, Zeroable};
use fearless_simd::prelude::*;
use fearless_simd::{mask32x16, u32x16};

/// Takes the place of the dearest tier's highest bit, which no count needs.
const IN_PASSING: u32 = 1 << 31;
/// The bits of every count but its lowest.
const TWO_OF_A_TIER: u32 = 0xeeee_eeee;

/// The attackers of one square: a count of four bits for each [tier](crate::inspect::InspectKind::tier).
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct Attackers(u32);

impl Attackers {
    /// Whether there is one.
    #[inline(always)]
    pub fn any(self) -> bool {
        self.0 != 0
    }

    /// Whether there are two or more.
    #[inline(always)]
    pub fn several(self) -> bool {
        let counts = self.0 & !IN_PASSING;
        counts & (counts.wrapping_sub(1) | TWO_OF_A_TIER) != 0
    }

    /// Whether one can capture here without stopping, as a Lion does, so that defenders are no help.
    #[inline(always)]
    pub fn in_passing(self) -> bool {
        self.0 & IN_PASSING != 0
    }

    /// The tier of the cheapest; 8 if there is none.
    #[inline(always)]
    pub fn cheapest(self) -> u8 {
        (self.0.trailing_zeros() / 4) as u8
    }

    /// What [`AttackerLanes::has_cheaper`] takes for a piece of this tier.
    #[inline(always)]
    pub fn cheaper_than(tier: u8) -> u32 {
        (1 << (4 * tier)) - 1
    }

    /// Adds attackers of a tier, or takes some away.
    #[inline(always)]
    pub(super) fn add(&mut self, count: i32, tier: u8) {
        self.0 = self.0.wrapping_add_signed(count << (4 * tier));
    }

    #[inline(always)]
    pub(super) fn set_in_passing(&mut self, is_set: bool) {
        self.0 = self.0 & !IN_PASSING | (IN_PASSING * u32::from(is_set));
    }
}

/// The [`Attackers`] of sixteen squares.
#[derive(Clone, Copy)]
pub struct AttackerLanes<S: Simd>(u32x16<S>);

impl<S: Simd> AttackerLanes<S> {
    /// Of these squares.
    #[inline(always)]
    pub fn load(simd: S, attackers: &[Attackers; 16]) -> Self {
        AttackerLanes(u32x16::load_array_ref(simd, bytemuck::cast_ref(attackers)))
    }

    /// Those of `chosen` where the mask is set, and else those of `otherwise`.
    #[inline(always)]
    pub fn select(simd: S, mask: mask32x16<S>, chosen: &[Attackers; 16], otherwise: &[Attackers; 16]) -> Self {
        AttackerLanes(mask.select(Self::load(simd, chosen).0, Self::load(simd, otherwise).0))
    }

    /// As [`Attackers::any`].
    #[inline(always)]
    pub fn any(self) -> mask32x16<S> {
        self.0.simd_ne(0)
    }

    /// As [`Attackers::several`].
    #[inline(always)]
    pub fn several(self) -> mask32x16<S> {
        let counts = self.0 & !IN_PASSING;
        (counts & ((counts - 1) | TWO_OF_A_TIER)).simd_ne(0)
    }

    /// As [`Attackers::in_passing`].
    #[inline(always)]
    pub fn in_passing(self) -> mask32x16<S> {
        (self.0 & IN_PASSING).simd_ne(0)
    }

    /// Whether one is more than `margin` tiers below a piece, which is given by [`Attackers::cheaper_than`].
    #[inline(always)]
    pub fn has_cheaper(self, cheaper: u32x16<S>, margin: u32) -> mask32x16<S> {
        (self.0 & (cheaper >> (4 * margin))).simd_ne(0)
    }
}
