//! A generational arena of colliders.
//!
//! `slotmap` does not fit here. A leaf of parry's tree holds only a `u32`, and `slotmap` cannot look
//! up a value by its index alone. Its generations also wrap, so an old handle could name a new collider.

use super::collider::Collider;

/// Names a collider of one [`World`](super::World). Once that is removed, the handle names no other.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ColliderHandle {
    pub(super) slot: u32,
    generation: u32,
}

#[derive(Clone, Debug)]
struct Slot {
    /// How many colliders have been removed from this slot.
    generation: u32,
    collider: Option<Collider>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Arena {
    slots: Vec<Slot>,
    free: Vec<u32>,
    len: usize,
}

impl Arena {
    pub fn insert(&mut self, collider: Collider) -> (ColliderHandle, &Collider) {
        let slot = self.free.pop().unwrap_or_else(|| {
            self.slots.push(Slot {
                generation: 0,
                collider: None,
            });
            self.slots.len() as u32 - 1
        });
        self.len += 1;
        let entry = &mut self.slots[slot as usize];
        debug_assert!(entry.collider.is_none(), "a free slot is empty");
        let generation = entry.generation;
        (
            ColliderHandle { slot, generation },
            entry.collider.insert(collider),
        )
    }

    pub fn remove(&mut self, handle: ColliderHandle) -> Option<Collider> {
        let entry = self.slot_mut(handle)?;
        let removed = entry.collider.take()?;
        // A slot that has used up its generations is never reused, so no old handle becomes valid again.
        if let Some(next) = entry.generation.checked_add(1) {
            entry.generation = next;
            self.free.push(handle.slot);
        }
        self.len -= 1;
        Some(removed)
    }

    pub fn get(&self, handle: ColliderHandle) -> Option<&Collider> {
        let (current, collider) = self.in_slot(handle.slot)?;
        (current == handle).then_some(collider)
    }

    pub fn get_mut(&mut self, handle: ColliderHandle) -> Option<&mut Collider> {
        self.slot_mut(handle)?.collider.as_mut()
    }

    /// The collider that is now in `slot`, whatever its generation.
    #[inline]
    pub fn in_slot(&self, slot: u32) -> Option<(ColliderHandle, &Collider)> {
        let entry = self.slots.get(slot as usize)?;
        let generation = entry.generation;
        Some((
            ColliderHandle { slot, generation },
            entry.collider.as_ref()?,
        ))
    }

    pub fn iter(&self) -> impl Iterator<Item = (ColliderHandle, &Collider)> {
        (0..self.slots.len() as u32).filter_map(|slot| self.in_slot(slot))
    }

    pub fn len(&self) -> usize {
        self.len
    }

    fn slot_mut(&mut self, handle: ColliderHandle) -> Option<&mut Slot> {
        let entry = self.slots.get_mut(handle.slot as usize)?;
        (entry.generation == handle.generation).then_some(entry)
    }
}
