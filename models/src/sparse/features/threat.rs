//! How safe a piece is on a square, judged from the attack maps alone.

use crate::sparse::lanes::{Vector, zero};
use fearless_simd::prelude::*;
use fearless_simd::u32x16;
use funjin_env::inspect::{AttackerLanes, Attackers};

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

// The facts that decide a threat, as bits.
const DEFENDED: usize = 1;
const ATTACKED: usize = 2;
const OUTNUMBERED: usize = 4;
const BY_CHEAPER: usize = 8;
const BY_MUCH_CHEAPER: usize = 16;
const IN_PASSING: usize = 32;

/// The threat for each set of facts. A look-up is quicker than branches that no CPU can predict.
const BY_FACTS: [Threat; 2 * IN_PASSING] = {
    let mut threats = [Threat::Loose; 2 * IN_PASSING];
    let mut facts = 0;
    while facts < threats.len() {
        threats[facts] = classify(facts);
        facts += 1;
    }
    threats
};

const fn classify(facts: usize) -> Threat {
    let is_defended = facts & DEFENDED != 0;
    if facts & ATTACKED == 0 {
        if is_defended { Threat::Defended } else { Threat::Loose }
    } else if facts & IN_PASSING != 0 {
        Threat::InPassing
    } else if !is_defended {
        Threat::Hanging
    } else if facts & BY_MUCH_CHEAPER != 0 {
        Threat::ByMuchCheaper
    } else if facts & BY_CHEAPER != 0 {
        Threat::ByCheaper
    } else if facts & OUTNUMBERED != 0 {
        Threat::Outnumbered
    } else {
        Threat::Held
    }
}

impl Threat {
    /// To a piece that moves to a square. The maps cannot tell whether it would have two defenders there.
    #[inline(always)]
    pub fn on_arrival(attackers: Attackers, is_defended: bool, tier: u8) -> Threat {
        let cheapest = attackers.cheapest();
        let facts = (DEFENDED * usize::from(is_defended))
            | (ATTACKED * usize::from(attackers.any()))
            | (OUTNUMBERED * usize::from(attackers.several()))
            | (BY_CHEAPER * usize::from(cheapest < tier))
            | (BY_MUCH_CHEAPER * usize::from(cheapest + 1 < tier))
            | (IN_PASSING * usize::from(attackers.in_passing()));
        BY_FACTS[facts]
    }

    /// What an undefended piece faces though nothing on the map attacks it. An enemy Emperor can take it from
    /// anywhere, and only an own Emperor could answer that.
    pub fn when_loose(has_emperor: bool, faces_emperor: bool) -> Threat {
        match (faces_emperor, has_emperor) {
            (false, _) => Threat::Loose,
            (true, true) => Threat::Outnumbered,
            (true, false) => Threat::Hanging,
        }
    }

    #[inline(always)]
    pub fn or_if_loose(self, other: Threat) -> Threat {
        if self == Threat::Loose { other } else { self }
    }

    /// Whether the attacker stands to gain.
    #[inline(always)]
    pub fn is_real(self) -> bool {
        self >= Threat::Outnumbered
    }
}

/// The threats to sixteen pieces where they stand, as [`classify`] has them. `cheaper` gives each one's tier, as
/// [`Attackers::cheaper_than`] does, and `loose` is what it faces if nothing attacks or defends it.
#[inline(always)]
pub(super) fn threats<S: Simd>(
    attackers: AttackerLanes<S>,
    defenders: AttackerLanes<S>,
    cheaper: u32x16<S>,
    loose: u32x16<S>,
) -> u32x16<S> {
    let simd = cheaper.token();
    let mut attacked = u32x16::splat(simd, Threat::Held as u32);
    for (holds, threat) in [
        (attackers.several() & !defenders.several(), Threat::Outnumbered),
        (attackers.has_cheaper(cheaper, 0), Threat::ByCheaper),
        (attackers.has_cheaper(cheaper, 1), Threat::ByMuchCheaper),
        (!defenders.any(), Threat::Hanging),
        (attackers.in_passing(), Threat::InPassing),
    ] {
        attacked = holds.select(u32x16::splat(simd, threat as u32), attacked);
    }
    let unattacked = defenders
        .any()
        .select(u32x16::splat(simd, Threat::Defended as u32), loose);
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
