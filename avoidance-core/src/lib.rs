//! Moves a capsule through a game world so that it never enters a wall and slides along it.

#![cfg_attr(not(feature = "std"), no_std)]
#![forbid(unsafe_code)]

#[cfg(feature = "alloc")]
extern crate alloc;

#[cfg(feature = "rayon")]
mod batch;
mod character;
mod contract;
#[cfg(feature = "alloc")]
mod crowd;
mod error;
pub mod geometry;
mod motor;
mod mover;
mod push;
#[cfg(feature = "alloc")]
mod sensors;
mod stages;
mod support;
#[cfg(test)]
mod test_world;
mod tolerances;

pub use character::{
    Anchor, Character, CharacterConfig, CharacterState, ContactRules, Fit, Gravity, Ground,
    GroundBelow, Input, Response, Stepped,
};
pub use contract::{Filtered, Motion, PhysicsQuery, Piece, PieceId};
#[cfg(feature = "alloc")]
pub use crowd::{Crowd, CrowdId, CrowdMember, MemberId, YieldingCrowd};
pub use error::Error;
pub use geometry::Capsule;
pub use geometry::answers::{Hit, Overlap};
pub use glam;
pub use motor::{Controls, Motor, MotorState};
pub use mover::{CapsuleShape, Moved, Mover, Request, Swept, Touching};
pub use push::{
    BodyContacts, BodyStep, CharacterMass, DynamicBodies, DynamicBody, MassState, NearbyBodies,
    Push, Shove,
};
#[cfg(feature = "alloc")]
pub use sensors::{Crossing, SensorEvent, SensorTracker};
pub use stages::{Config, Contact, Observer, Status};

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
mod readme {}
