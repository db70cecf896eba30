//! The arithmetic that both kinds of search share.

use rand::{Rng, RngExt};
use std::f32::consts::{LN_2, LOG2_E};

/// `e` to a power of 0 or less, within 0.01%. Unlike the library's, it vectorises, and it never
/// reaches the slow subnormal numbers.
#[inline(always)]
pub(crate) fn exp(power: f32) -> f32 {
    // Adding this leaves the nearest whole number in the lowest bits.
    const ROUND: f32 = 12_582_912.0;
    let power = if power > -60.0 { power } else { -60.0 };
    let binary = power * LOG2_E;
    let rounded = binary + ROUND;
    let x = binary - (rounded - ROUND);
    let fraction = 1.0 + x * (LN_2 + x * (0.240_226_5 + x * (0.055_504_11 + x * 0.009_618_13)));
    f32::from_bits(fraction.to_bits().wrapping_add(rounded.to_bits() << 23))
}

/// A draw from the standard Gumbel distribution.
pub(crate) fn gumbel_noise(rng: &mut impl Rng) -> f32 {
    let uniform = rng.random::<f32>().max(1e-10);
    -(-uniform.ln()).ln()
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_quick_exponential_is_close() {
        for power in (0..600).map(|tenths| tenths as f32 / -10.0) {
            assert!((super::exp(power) / power.exp() - 1.0).abs() < 1e-4, "{power}");
        }
        assert!(super::exp(f32::NEG_INFINITY).is_normal());
    }
}
