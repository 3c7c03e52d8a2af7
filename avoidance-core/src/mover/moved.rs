use glam::Vec3;

use crate::stages::{Contact, Contacts, Status, clip};

/// What came of a move.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use = "the mover keeps no state: store the new position yourself"]
pub struct Moved<Id> {
    pub(super) position: Vec3,
    pub(super) status: Status<Id>,
    pub(crate) contacts: Contacts<Id>,
}

impl<Id: Copy> Moved<Id> {
    /// Where the capsule ended. Unless it is stuck, this very value was verified to be clear.
    pub fn position(&self) -> Vec3 {
        self.position
    }

    /// Whether it started clear, was freed, or is stuck.
    pub fn status(&self) -> Status<Id> {
        self.status
    }

    /// The surfaces that blocked the move, in the order met; eight at most.
    pub fn contacts(&self) -> &[Contact<Id>] {
        &self.contacts
    }

    /// What is left of `velocity` when it may enter none of the [`contacts`](Self::contacts).
    /// Nothing is left when the capsule is stuck.
    pub fn clip_velocity(&self, velocity: Vec3) -> Vec3 {
        if self.status.is_stuck() {
            return Vec3::ZERO;
        }
        let normals = (self.contacts.iter()).map(|contact| contact.normal.as_dvec3());
        clip(velocity.as_dvec3(), normals).as_vec3()
    }
}
