//! A kinematic character controller for any physics engine. It moves a capsule through your world, and
//! slides it along walls without ever entering one.
//!
//! Most games add one backend, which re-exports this whole crate: `avoidance-rapier`, `avoidance-avian`
//! for Bevy, or `avoidance-parry` if they have no physics engine. For any other engine, implement
//! [`PhysicsQuery`].
//!
//! # Walk a character
//!
//! A [`Character`] holds a size and settings, and a [`CharacterState`] holds a position and velocity.
//! Each tick, make an [`Input`] and call [`Character::step`]. The [`Stepped`] that it returns says what happened.
//!
//! ```
//! use avoidance_core::glam::Vec3;
//! use avoidance_core::{Character, CharacterConfig, Gravity};
//! use avoidance_parry::{World, parry3d::shape::SharedShape};
//!
//! let mut world = World::new();
//! world.insert(SharedShape::halfspace(Vec3::Y))?;
//! let character = Character::new(0.4, 1.8, CharacterConfig::default())?; // radius, height
//! let mut state = character.spawn(Vec3::Y); // its feet start 1 m above the floor
//!
//! for _ in 0..60 {
//!     let (velocity, jump, dt) = (Vec3::X * 3.0, None, 1.0 / 60.0);
//!     let input = Gravity::new(20.0).input(&state, velocity, jump, dt);
//!     if character.step(&world, &mut state, input)?.landed() {
//!         println!("landed at {}", state.position());
//!     }
//! }
//! assert!(state.position().distance(Vec3::X * 3.0) < 0.002);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! - The defaults are in metres, with +Y up. See [`CharacterConfig::with_length_unit`] and [`Input::with_up`].
//! - Move your world first in each tick, and the characters after it.
//! - Bad input returns an [`Error`] that names the value, and nothing moves.
//!
//! # Find the type you need
//!
//! | To | Use |
//! |---|---|
//! | set the slope limit, step height and snap | [`CharacterConfig`] |
//! | crouch | [`Character::resize`] |
//! | add acceleration, coyote time and double jumps | [`Motor`] |
//! | ski, surf or skate | [`Input::slide`] |
//! | make conveyors and one-way platforms | [`ContactRules`] |
//! | detect triggers | [`SensorTracker`] |
//! | let characters block or push each other | [`Crowd`], [`YieldingCrowd`] |
//! | push dynamic bodies, and be shoved by them | [`CharacterMass`], [`Push`], [`BodyStep`] |
//! | slide with no gravity or ground, as a drone does | [`Mover`] |
//! | draw debug lines | [`Observer`] |
//! | test a capsule against your own shapes | [`geometry`] |
//!
//! # Cargo features
//!
//! | Feature | Adds |
//! |---|---|
//! | `std` (default) | the standard library's maths, and `alloc` |
//! | `libm` | maths for `no_std` builds |
//! | `alloc` | the crowds and `SensorTracker` |
//! | `serde` | `Serialize` and `Deserialize` for settings, inputs and states |
//! | `rayon` | `Character::step_batch`, `Mover::move_batch` and `YieldingCrowd::par_step` |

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
