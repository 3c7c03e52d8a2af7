use glam::{DVec3, Vec3};

use super::solver::{Plane, project};
use crate::support::List;
use crate::tolerances::{SAME_CONTACT, same_normal};

/// Whether a move started clear, and if not, what came of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Status<Id> {
    /// It started and ended clear.
    Clear,
    /// It started inside something, took the shortest way out, and then moved.
    #[doc(alias = "depenetrated")]
    Recovered,
    /// It started inside something and found no way out within reach. It did not move.
    Stuck {
        /// What it is deepest inside.
        collider: Id,
        /// What it is squeezed against, if another collider bars the way out.
        against: Option<Id>,
    },
}

impl<Id> Status<Id> {
    /// Whether the capsule is still inside something.
    pub fn is_stuck(&self) -> bool {
        matches!(self, Self::Stuck { .. })
    }
}

/// A surface that the capsule met.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Contact<Id> {
    /// Whose surface it is.
    pub collider: Id,
    /// Where the capsule met it, in world space.
    pub point: Vec3,
    /// Unit length, from the surface to the capsule.
    pub normal: Vec3,
}

impl<Id> Contact<Id> {
    /// A contact from its fields.
    #[inline]
    pub const fn new(collider: Id, point: Vec3, normal: Vec3) -> Self {
        Self {
            collider,
            point,
            normal,
        }
    }

    /// The same contact under another id.
    #[inline]
    pub fn with_collider<Other>(&self, collider: Other) -> Contact<Other> {
        Contact::new(collider, self.point, self.normal)
    }
}

/// A corner has three faces, and a move seldom meets more on its way there.
pub(crate) const MAX_CONTACTS: usize = 8;

/// The surfaces that blocked a move, each once. Two colliders that share a plane are two surfaces.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Contacts<Id>(List<Contact<Id>, MAX_CONTACTS>);

impl<Id: Copy> Contacts<Id> {
    pub const fn new() -> Self {
        Self(List::new())
    }

    /// Those that `rename` gives an id.
    pub fn filter_map<Other: Copy>(&self, rename: impl Fn(Id) -> Option<Other>) -> Contacts<Other> {
        let mut renamed = List::new();
        for contact in self.0.iter() {
            if let Some(collider) = rename(contact.collider) {
                renamed.push(contact.with_collider(collider));
            }
        }
        Contacts(renamed)
    }

    /// A full list gives up its last place, since the latest contact is where the capsule rests.
    #[inline]
    pub fn add(&mut self, contact: Contact<Id>)
    where
        Id: Eq,
    {
        let same = |known: &&mut Contact<Id>| {
            known.collider == contact.collider
                && same_normal(known.normal, contact.normal, SAME_CONTACT)
        };
        if let Some(known) = self.0.iter_mut().find(same) {
            *known = contact;
        } else if !self.0.push(contact) {
            self.0[MAX_CONTACTS - 1] = contact;
        }
    }
}

impl<Id> core::ops::Deref for Contacts<Id> {
    type Target = [Contact<Id>];

    fn deref(&self) -> &[Contact<Id>] {
        &self.0
    }
}

impl<Id> core::ops::DerefMut for Contacts<Id> {
    fn deref_mut(&mut self) -> &mut [Contact<Id>] {
        &mut self.0
    }
}

/// What is left of `velocity` when it may enter none of the surfaces with these `normals`.
pub(crate) fn clip(velocity: DVec3, normals: impl Iterator<Item = DVec3>) -> DVec3 {
    clip_moving(velocity, normals.map(|normal| (normal, 0.0)))
}

/// Like [`clip`], for surfaces that each move at a speed along their normal.
pub(crate) fn clip_moving(velocity: DVec3, surfaces: impl Iterator<Item = (DVec3, f64)>) -> DVec3 {
    let mut planes = [Plane::default(); MAX_CONTACTS];
    let mut count = 0;
    for (plane, (normal, offset)) in planes.iter_mut().zip(surfaces) {
        *plane = Plane { normal, offset };
        count += 1;
    }
    project(velocity, &planes[..count]).unwrap_or(DVec3::ZERO)
}
