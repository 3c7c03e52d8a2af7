use core::fmt;
use core::ops::{Deref, DerefMut};

/// Up to `N` values on the stack.
///
/// Spare slots hold copies of a value, so `T` needs no default. Most lists stay very short, and
/// never pay for filling more than a `FEW`, such as a floor and a wall.
#[derive(Clone, Copy)]
pub(crate) struct List<T, const N: usize, const FEW: usize = 2> {
    slots: Slots<T, N, FEW>,
    len: usize,
}

#[derive(Clone, Copy)]
enum Slots<T, const N: usize, const FEW: usize> {
    None,
    Few([T; FEW]),
    All([T; N]),
}

impl<T: Copy, const N: usize, const FEW: usize> List<T, N, FEW> {
    #[inline]
    pub const fn new() -> Self {
        Self {
            slots: Slots::None,
            len: 0,
        }
    }

    /// Appends `value`, and says whether there was room.
    #[inline]
    pub fn push(&mut self, value: T) -> bool {
        match &mut self.slots {
            Slots::None => self.slots = Slots::Few([value; FEW]),
            Slots::Few(slots) if self.len < FEW => slots[self.len] = value,
            &mut Slots::Few(slots) => self.spread(&slots, value),
            Slots::All(slots) if self.len < N => slots[self.len] = value,
            Slots::All(_) => return false,
        }
        self.len += 1;
        true
    }

    #[cold]
    fn spread(&mut self, few: &[T; FEW], next: T) {
        const { assert!(N > FEW) };
        let mut slots = [next; N];
        slots[..FEW].copy_from_slice(few);
        self.slots = Slots::All(slots);
    }

    /// Inserts `value` into a list that `precedes` keeps sorted. A full list loses its last value.
    #[inline]
    pub fn insert_sorted(&mut self, value: T, precedes: impl Fn(&T, &T) -> bool) {
        if !self.push(value) && !precedes(&value, &self[N - 1]) {
            return;
        }
        self.replace_sorted(self.len - 1, value, precedes);
    }

    /// Replaces the value at `index` by one that does not come after it, and keeps the list sorted.
    #[inline]
    pub fn replace_sorted(
        &mut self,
        mut index: usize,
        value: T,
        precedes: impl Fn(&T, &T) -> bool,
    ) {
        let values = &mut **self;
        while index > 0 && precedes(&value, &values[index - 1]) {
            values[index] = values[index - 1];
            index -= 1;
        }
        values[index] = value;
    }

    /// Keeps the values for which `keep` is true, in their order.
    #[inline]
    pub fn retain(&mut self, keep: impl Fn(&T) -> bool) {
        let (values, mut kept) = (&mut **self, 0);
        for index in 0..values.len() {
            if keep(&values[index]) {
                values[kept] = values[index];
                kept += 1;
            }
        }
        self.len = kept;
    }

    #[inline]
    pub fn truncate(&mut self, len: usize) {
        self.len = self.len.min(len);
    }
}

impl<T, const N: usize, const FEW: usize> Deref for List<T, N, FEW> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        match &self.slots {
            Slots::None => &[],
            Slots::Few(slots) => &slots[..self.len],
            Slots::All(slots) => &slots[..self.len],
        }
    }
}

impl<T, const N: usize, const FEW: usize> DerefMut for List<T, N, FEW> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        match &mut self.slots {
            Slots::None => &mut [],
            Slots::Few(slots) => &mut slots[..self.len],
            Slots::All(slots) => &mut slots[..self.len],
        }
    }
}

impl<T: fmt::Debug, const N: usize, const FEW: usize> fmt::Debug for List<T, N, FEW> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        (**self).fmt(formatter)
    }
}

impl<T: PartialEq, const N: usize, const FEW: usize> PartialEq for List<T, N, FEW> {
    fn eq(&self, other: &Self) -> bool {
        **self == **other
    }
}

#[cfg(test)]
mod tests {
    use super::List;

    #[test]
    fn a_full_sorted_list_keeps_the_first_in_any_order() {
        for values in [[5, 1, 4, 2, 3], [1, 2, 3, 4, 5], [5, 4, 3, 2, 1]] {
            let mut list = List::<i32, 3>::new();
            for value in values {
                list.insert_sorted(value, |a, b| a < b);
            }
            assert_eq!(*list, [1, 2, 3]);
        }
    }
}
