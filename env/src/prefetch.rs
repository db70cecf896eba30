//! Bringing memory into the cache before it is needed.
//!
//! A batch is larger than a core's cache, so a step finds each game cold. Met one at a time in the
//! middle of branching code, each miss is waited for alone; read in a burst, they overlap.

const CACHE_LINE: usize = 64;

/// Reads a byte of every cache line of some plain data.
#[inline(always)]
pub(crate) fn prefetch<T: bytemuck::NoUninit>(data: &[T]) {
    let mut sum = 0;
    for line in bytemuck::cast_slice::<T, u8>(data).chunks(CACHE_LINE) {
        sum ^= line[0];
    }
    std::hint::black_box(sum);
}
