//! The storage of EPA's polytope.

use core::ops::Deref;

/// A list in slots that it borrows. The crate's `List` owns its slots, and to move arrays of this
/// size would cost more than the search.
pub(super) struct Buffer<'a, T> {
    slots: &'a mut [T],
    len: usize,
}

impl<'a, T: Copy> Buffer<'a, T> {
    #[inline]
    pub fn new(slots: &'a mut [T]) -> Self {
        Self { slots, len: 0 }
    }

    /// Returns `None` if it is full.
    #[inline]
    pub fn push(&mut self, value: T) -> Option<()> {
        *self.slots.get_mut(self.len)? = value;
        self.len += 1;
        Some(())
    }

    /// Keeps the values that `keep` accepts, in their order.
    #[inline]
    pub fn retain(&mut self, mut keep: impl FnMut(&T) -> bool) {
        let (values, mut kept) = (&mut self.slots[..self.len], 0);
        for index in 0..values.len() {
            if keep(&values[index]) {
                values[kept] = values[index];
                kept += 1;
            }
        }
        self.len = kept;
    }

    /// Removes the value at `index`, and puts the last one in its place.
    #[inline]
    pub fn swap_remove(&mut self, index: usize) {
        self.len -= 1;
        self.slots[index] = self.slots[self.len];
    }

    #[inline]
    pub fn truncate(&mut self, len: usize) {
        self.len = self.len.min(len);
    }
}

impl<T> Deref for Buffer<'_, T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        &self.slots[..self.len]
    }
}
