//! Bringing memory into the cache before it is needed.
//!
//! A batch is larger than a core's cache, so a step finds each game cold. Asked for while the game before it is
//! stepped, its memory is there in time.

const CACHE_LINE: usize = 64;

/// Asks for the cache line of one item, and does not wait for it. An index beyond the end does no harm.
#[inline(always)]
pub(crate) fn prefetch_item<T>(items: &[T], index: usize) {
    hint(items.as_ptr().wrapping_add(index).cast());
}

/// Asks for every cache line of a value.
#[inline(always)]
pub(crate) fn prefetch<T: ?Sized>(value: &T) {
    let start: *const i8 = std::ptr::from_ref(value).cast();
    let misalignment = start.addr() % CACHE_LINE;
    for line in 0..(misalignment + size_of_val(value)).div_ceil(CACHE_LINE) {
        hint(start.wrapping_add(line * CACHE_LINE));
    }
}

#[cfg(target_arch = "x86_64")]
#[inline(always)]
fn hint(address: *const i8) {
    use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
    // SAFETY: every x86-64 CPU has this instruction, which reads nothing and never faults.
    unsafe { _mm_prefetch::<_MM_HINT_T0>(address) }
}

/// Stable Rust has no such instruction elsewhere.
#[cfg(not(target_arch = "x86_64"))]
#[inline(always)]
fn hint(_: *const i8) {}
