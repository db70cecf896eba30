//! How safe a piece is on a square, judged from the attack maps alone.

use crate::sparse::lanes::{Vector, zero};
use fearless_simd::prelude::*;
use fearless_simd::{mask32x16, u32x16};
use funjin_env::inspect::AttackerLanes;

/// The first two are not attacked; from [`Threat::Outnumbered`] on, the attacker stands to gain.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Threat {
    Loose,
    Defended,
    /// Attacked, but defended well enough.
    Held,
    Outnumbered,
    ByCheaper,
    ByMuchCheaper,
    Hanging,
    /// Within a Lion's capture in passing, which no defender can answer.
    InPassing,
}

/// The number of kinds of [`Threat`].
pub(in crate::sparse) const THREATS: usize = 8;

impl Threat {
    /// What an undefended piece faces though nothing on the map attacks it. An enemy Emperor can take it from
    /// anywhere, and only an own Emperor could answer that.
    pub fn when_loose(has_emperor: bool, faces_emperor: bool) -> Threat {
        match (faces_emperor, has_emperor) {
            (false, _) => Threat::Loose,
            (true, true) => Threat::Outnumbered,
            (true, false) => Threat::Hanging,
        }
    }
}

/// How sixteen pieces are defended.
#[derive(Clone, Copy)]
pub(super) struct Defence<S: Simd> {
    pub once: mask32x16<S>,
    pub twice: mask32x16<S>,
}

impl<S: Simd> Defence<S> {
    #[inline(always)]
    pub fn by(defenders: AttackerLanes<S>) -> Defence<S> {
        Defence {
            once: defenders.any(),
            twice: defenders.several(),
        }
    }
}

/// The threats to sixteen pieces. `cheaper` gives each one's tier, as `Attackers::cheaper_than` does, and
/// `loose` is what it faces if nothing attacks or defends it.
#[inline(always)]
pub(super) fn threats<S: Simd>(
    attackers: AttackerLanes<S>,
    defence: Defence<S>,
    cheaper: u32x16<S>,
    loose: u32x16<S>,
) -> u32x16<S> {
    let simd = cheaper.token();
    let mut attacked = u32x16::splat(simd, Threat::Held as u32);
    for (holds, threat) in [
        (attackers.several() & !defence.twice, Threat::Outnumbered),
        (attackers.has_cheaper(cheaper, 0), Threat::ByCheaper),
        (attackers.has_cheaper(cheaper, 1), Threat::ByMuchCheaper),
        (!defence.once, Threat::Hanging),
        (attackers.in_passing(), Threat::InPassing),
    ] {
        attacked = holds.select(u32x16::splat(simd, threat as u32), attacked);
    }
    let unattacked = defence.once.select(u32x16::splat(simd, Threat::Defended as u32), loose);
    attackers.any().select(attacked, unattacked)
}

/// Roughly what the attackers would gain. Each tier is worth about 0.6 of the next.
#[inline(always)]
pub(super) fn gains<S: Simd>(threats: u32x16<S>, worths: Vector<S>) -> Vector<S> {
    let simd = threats.token();
    let mut shares = zero(simd);
    for (least, share) in [
        (Threat::Outnumbered, 0.15),
        (Threat::ByCheaper, 0.4),
        (Threat::ByMuchCheaper, 0.8),
        (Threat::Hanging, 1.0),
    ] {
        shares = threats.simd_ge(least as u32).select(Vector::splat(simd, share), shares);
    }
    shares * worths
}
