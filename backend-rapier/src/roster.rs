//! Which colliders belong to the members of a step, who meet each other in the core and not in rapier's tree.

use rapier3d::prelude::{Collider, ColliderHandle};

use crate::solver;

/// A bit for each slot of the collider set, which spares a crowd the look-up of every neighbour.
#[derive(Clone, Debug, Default)]
pub(crate) struct Roster {
    words: Vec<u64>,
}

impl Roster {
    pub fn clear(&mut self) {
        self.words.fill(0);
    }

    #[inline]
    pub fn add(&mut self, collider: ColliderHandle) {
        let (word, bit) = place(collider.into_raw_parts().0);
        if self.words.len() <= word {
            self.words.resize(word + 1, 0);
        }
        self.words[word] |= bit;
    }

    /// Right only during a step. After it the game may give a slot to another collider.
    #[inline]
    pub fn has_slot(&self, slot: u32) -> bool {
        let (word, bit) = place(slot);
        self.words.get(word).is_some_and(|it| it & bit != 0)
    }

    #[inline]
    pub fn has(&self, handle: ColliderHandle, collider: &Collider) -> bool {
        self.has_slot(handle.into_raw_parts().0) && solver::is_hidden(collider)
    }
}

#[inline]
const fn place(slot: u32) -> (usize, u64) {
    ((slot / u64::BITS) as usize, 1 << (slot % u64::BITS))
}
