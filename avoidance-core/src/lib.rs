//! A kinematic character controller for any physics engine. It moves a capsule through your world, and
//! slides it along walls without ever entering one.
//!
//! Most games add one backend, which re-exports this whole crate: `avoidance-rapier`, `avoidance-avian`
//! for Bevy, or `avoidance-parry` if they have no physics engine. For any other engine, implement
//! [`PhysicsQuery`].
//!
//! # Walk a character
//!
//! [`Characters`] runs the whole tick. Spawn one with [`Settings`], give it [`Controls`], and step.
//!
//! ```
//! use avoidance_core::{Characters, Controls, Settings, glam::Vec3};
//! use avoidance_parry::{World, parry3d::shape::SharedShape};
//!
//! let mut world = World::new();
//! world.insert(SharedShape::halfspace(Vec3::Y))?;
//! let mut people = Characters::new();
//! let hero = people.spawn(Settings::new(0.4, 1.8), Vec3::Y)?; // radius, height; its feet
//!
//! for _ in 0..60 {
//!     people[hero].controls = Controls::velocity(Vec3::X * 3.0);
//!     people.step(&world, 1.0 / 60.0)?;
//! }
//! assert!(people[hero].position().distance(Vec3::X * 3.0) < 0.002);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! - The defaults are in metres, with +Y up. See [`Settings::with_length_unit`] and [`Controls::with_up`].
//! - Move your world first in each tick, and the characters after it.
//! - Bad input gives an [`Error`] that names the value, and nothing moves.
//!
//! # Find the type you need
//!
//! | To | Use |
//! |---|---|
//! | set the slope limit, step height and snap | [`CharacterConfig`] |
//! | set speed, acceleration and jumps | [`Motor`] |
//! | crouch, slide, fly or swim | [`Controls`], [`Mode`] |
//! | read the ground, triggers and true velocity | [`controller::Report`] |
//! | make conveyors, ice and one-way platforms | [`Response`] |
//! | roll back, or send a state | [`controller::State`] |
//! | cast a ray | [`Ray`] |
//! | slide with no gravity or ground, as a camera does | [`Mover`] |
//! | step one character with no allocation | [`Character`] |
//! | port to an engine | [`PhysicsQuery`], [`Host`], [`geometry`] |
//!
//! # Cargo features
//!
//! | Feature | Adds |
//! |---|---|
//! | `std` (default) | the standard library's maths, and `alloc` |
//! | `libm` | maths for `no_std` builds |
//! | `alloc` | `Characters`, the crowds and `SensorTracker` |
//! | `serde` | `Serialize` and `Deserialize` for settings, inputs and states |
//! | `rayon` | `crowd::Rayon` for `Characters::step_on`, and batches of bare moves |

#![cfg_attr(docsrs, feature(doc_cfg))]
#![cfg_attr(not(feature = "std"), no_std)]
#![forbid(unsafe_code)]

#[cfg(feature = "alloc")]
extern crate alloc;

#[cfg(feature = "rayon")]
mod batch;
mod character;
mod contract;
#[cfg(feature = "alloc")]
pub mod controller;
#[cfg(feature = "alloc")]
pub mod crowd;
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
#[cfg(feature = "alloc")]
pub use contract::Patch;
pub use contract::{Filtered, Motion, PhysicsQuery, Piece, PieceId};
#[cfg(feature = "alloc")]
pub use controller::{Characters, Host, Ray, Settings};
#[cfg(feature = "alloc")]
pub use crowd::{Crowd, CrowdId, CrowdMember, JobSystem, MemberId, YieldingCrowd};
pub use error::Error;
pub use geometry::Capsule;
pub use geometry::answers::{Hit, Overlap};
pub use glam;
pub use motor::{Controls, Drive, Mode, Motor, MotorState};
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
