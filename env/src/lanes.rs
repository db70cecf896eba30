//! Working on several small values at once.

/// A 1 in each byte of a word.
pub(crate) const ONES: u64 = u64::from_le_bytes([1; 8]);

/// A bit for each place where two chunks, of up to 32 values, differ. It compiles to one vector comparison.
#[inline(always)]
pub fn differences<T: PartialEq, const N: usize>(a: &[T; N], b: &[T; N]) -> u32 {
    let mut mask = 0;
    for index in 0..N {
        mask |= u32::from(a[index] != b[index]) << index;
    }
    mask
}
