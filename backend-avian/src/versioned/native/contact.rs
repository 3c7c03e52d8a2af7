use super::super::ToBevy;
use super::super::bevy::ecs::entity::Entity;
use super::super::bevy::math::Vec3;
use super::super::bevy::reflect::{self as bevy_reflect, Reflect};

/// A surface that the capsule met.
#[derive(Clone, Copy, Debug, PartialEq, Reflect)]
#[non_exhaustive]
pub struct Contact<Id = Entity> {
    /// Whose surface it is.
    pub collider: Id,
    /// Where the capsule met it, in world space.
    pub point: Vec3,
    /// Unit length, from the surface to the capsule.
    pub normal: Vec3,
}

impl<Id> From<avoidance_core::Contact<Id>> for Contact<Id> {
    #[inline]
    fn from(contact: avoidance_core::Contact<Id>) -> Self {
        Self {
            collider: contact.collider,
            point: contact.point.to_bevy(),
            normal: contact.normal.to_bevy(),
        }
    }
}
