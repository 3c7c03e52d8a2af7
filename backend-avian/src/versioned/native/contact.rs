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

/// What a character was pushed out of, or is stuck in.
#[derive(Clone, Copy, Debug, PartialEq)]
#[doc(alias = "Overlap")]
#[non_exhaustive]
pub struct PushedBy<Id = Entity> {
    /// What it was inside.
    pub collider: Id,
    /// How deep it was before it moved.
    pub depth: f32,
    /// The collider's point that reached deepest into the capsule, in world space.
    pub point: Vec3,
    /// Unit length, from the collider to the capsule.
    pub normal: Vec3,
}

impl<Id> From<avoidance_core::Overlap<Id>> for PushedBy<Id> {
    #[inline]
    fn from(overlap: avoidance_core::Overlap<Id>) -> Self {
        Self {
            collider: overlap.collider,
            depth: overlap.depth,
            point: overlap.point.to_bevy(),
            normal: overlap.normal.to_bevy(),
        }
    }
}
