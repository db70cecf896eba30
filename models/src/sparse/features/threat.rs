//! How safe a piece is on a square, judged from the attack maps alone.

use funjin_env::PieceKind;
use funjin_env::inspect::Attackers;

/// The first two are not attacked; from [`Threat::Outnumbered`] on, the attacker stands to gain.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Threat {
    Loose,
    Defended,
    Held,
    Outnumbered,
    ByCheaper,
    ByMuchCheaper,
    Hanging,
    InPassing,
}

/// The number of kinds of [`Threat`].
pub(in crate::sparse) const THREATS: usize = 8;

impl Threat {
    #[inline(always)]
    pub fn of(attackers: Attackers, defended: bool, doubly: bool, tier: u8) -> Threat {
        const CLASSES: [Threat; 64] = {
            let (mut classes, mut bits) = ([Threat::Loose; 64], 0);
            while bits < 64 {
                classes[bits] = match (bits & 1 != 0, bits & 2 != 0) {
                    (false, false) => Threat::Loose,
                    (true, false) => Threat::Defended,
                    _ if bits & 32 != 0 => Threat::InPassing,
                    (false, true) => Threat::Hanging,
                    _ if bits & 16 != 0 => Threat::ByMuchCheaper,
                    _ if bits & 8 != 0 => Threat::ByCheaper,
                    _ if bits & 4 != 0 => Threat::Outnumbered,
                    _ => Threat::Held,
                };
                bits += 1;
            }
            classes
        };
        let (cheapest, outnumbered) = (attackers.cheapest(), attackers.several() & !doubly);
        let bits = [
            defended,
            attackers.any(),
            outnumbered,
            cheapest < tier,
            cheapest + 1 < tier,
            attackers.in_passing(),
        ];
        CLASSES[bits.iter().rev().fold(0, |index, &bit| index << 1 | usize::from(bit))]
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

    #[inline(always)]
    pub fn is_real(self) -> bool {
        self >= Threat::Outnumbered
    }

    /// Roughly what the attacker would gain. Each tier is worth about 0.6 of the next.
    #[inline(always)]
    pub fn gain(self, victim: &PieceKind) -> f32 {
        const SHARES: [f32; THREATS] = [0.0, 0.0, 0.0, 0.15, 0.4, 0.8, 1.0, 1.0];
        SHARES[self as usize] * victim.worth() as f32
    }
}
