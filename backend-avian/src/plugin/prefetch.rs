//! Asks the processor for the next member's memory while it works on this one.
//!
//! A member takes over 3 KB, so a crowd is out of the cache by its next step. Each would wait for its fields one
//! after another.

/// A smaller crowd fits in a processor core's own cache of about 1 MB, with all that it points to.
pub const MIN_CROWD: usize = 128;

/// A hint that the `T` at `address` is read soon. It changes no result.
#[inline]
pub fn prefetch<T>(address: usize) {
    const CACHE_LINE: usize = 64;
    for offset in (0..size_of::<T>()).step_by(CACHE_LINE) {
        prefetch_line(address + offset);
    }
}

/// The same hint for `value`.
#[inline]
pub fn prefetch_value<T>(value: &T) {
    prefetch::<T>(std::ptr::from_ref(value).addr());
}

#[cfg(all(target_arch = "x86_64", target_feature = "sse"))]
#[allow(unsafe_code)]
#[inline]
fn prefetch_line(address: usize) {
    use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
    // SAFETY: The target has SSE, and the instruction neither reads nor faults at any address.
    unsafe { _mm_prefetch::<_MM_HINT_T0>(std::ptr::without_provenance(address)) }
}

#[cfg(not(all(target_arch = "x86_64", target_feature = "sse")))]
fn prefetch_line(_: usize) {}
