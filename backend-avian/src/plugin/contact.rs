//! What a capsule meets, in Bevy's vectors and open to reflection.

use super::bevy::prelude::*;
use super::{ToBevy, bevy_reflect};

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

impl<Id: Copy> From<&avoidance_core::Contact<Id>> for Contact<Id> {
    #[inline]
    fn from(contact: &avoidance_core::Contact<Id>) -> Self {
        (*contact).into()
    }
}

/// An edge with a drop that is deeper than a step.
#[derive(Clone, Copy, Debug, PartialEq, Reflect)]
#[non_exhaustive]
pub struct Ledge {
    /// Whose edge it is.
    pub collider: Entity,
    /// Where the foot rests on it.
    pub point: Vec3,
    /// The level unit direction from there out over the drop.
    pub outward: Vec3,
    /// How far the character's axis is past the edge.
    pub overhang: f32,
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

/// What is under a character.
#[derive(Clone, Copy, Debug, PartialEq, Reflect)]
#[non_exhaustive]
pub enum Ground<Id = Entity> {
    /// It stands on this.
    Walkable(Contact<Id>),
    /// It touches this, which is over the slope limit, and slides down.
    TooSteep(Contact<Id>),
    /// Nothing.
    Airborne,
}

impl<Id: Copy> Ground<Id> {
    /// Whether it holds the character.
    pub fn is_walkable(&self) -> bool {
        matches!(self, Self::Walkable(_))
    }

    /// The surface, walkable or not.
    pub fn contact(&self) -> Option<Contact<Id>> {
        match *self {
            Self::Walkable(contact) | Self::TooSteep(contact) => Some(contact),
            Self::Airborne => None,
        }
    }
}

impl<Id> From<avoidance_core::Ground<Id>> for Ground<Id> {
    #[inline]
    fn from(ground: avoidance_core::Ground<Id>) -> Self {
        match ground {
            avoidance_core::Ground::Walkable(contact) => Self::Walkable(contact.into()),
            avoidance_core::Ground::TooSteep(contact) => Self::TooSteep(contact.into()),
            _ => Self::Airborne,
        }
    }
}
