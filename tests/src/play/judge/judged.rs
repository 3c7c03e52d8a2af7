//! Which clauses came to a verdict on a tick. One that does not apply, or cannot be sure, did not.

use std::cell::Cell;

use crate::play::Clause;

/// A set of clauses, which each joins as it judges.
#[derive(Debug, Default)]
pub(crate) struct Judged(Cell<u32>);

impl Judged {
    /// Adds `clause` if it `applies`, and gives that back.
    #[inline]
    pub fn note(&self, clause: Clause, applies: bool) -> bool {
        if let Some(index) = clause.index().filter(|_| applies) {
            self.0.set(self.0.get() | 1 << index);
        }
        applies
    }

    /// For each of [`Clause::SOAKED`], whether it is in the set.
    pub fn flags(&self) -> impl Iterator<Item = bool> {
        (0..Clause::SOAKED.len()).map(|index| self.0.get() >> index & 1 == 1)
    }

    pub fn take(&self) -> Self {
        Self(Cell::new(self.0.take()))
    }
}
