//! The arithmetic that both kinds of search share.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x8};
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

/// A softmax of the logits times `coldness`, but for its division by the total.
#[inline(always)]
pub(crate) fn exponentiate<S: Simd>(simd: S, logits: &mut [f32], coldness: f32) {
    let (chunks, rest) = logits.as_chunks();
    let mut lanes = f32x8::splat(simd, f32::MIN);
    for chunk in chunks {
        lanes = f32x8::load_array_ref(simd, chunk).max_precise(lanes);
    }
    let most = rest.iter().copied().fold(lanes.reduce_max(), f32::max);
    for logit in logits {
        *logit = exp(coldness * (*logit - most).min(0.0));
    }
}

/// The index of the item with the greatest key, or of the last of several.
#[inline]
pub(crate) fn last_greatest<T>(items: &[T], key: impl Fn(&T) -> i32) -> Option<usize> {
    // With the index below the key, one maximum finds both, and that is a loop of vector instructions.
    let keys = items
        .iter()
        .enumerate()
        .map(|(index, item)| i64::from(key(item)) << 32 | index as i64);
    let best = dispatch!(Level::new(), _ => keys.fold(i64::MIN, i64::max));
    (!items.is_empty()).then_some(best as u32 as usize)
}

/// A key that orders as [`f32::total_cmp`] does.
#[inline(always)]
pub(crate) fn ordered_bits(number: f32) -> i32 {
    let bits = number.to_bits() as i32;
    bits ^ (bits >> 31 & i32::MAX)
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
