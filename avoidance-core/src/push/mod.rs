//! How characters and dynamic bodies meet, for any engine.
//!
//! The engine's solver must not see the character, since it would take a kinematic body for an immovable
//! one. A [`BodyStep`] stands in for it, in three parts:
//!
//! 1. `inset` shows the character's step a world in which only heavy bodies have come into it.
//! 2. `contacts` finds the bodies that touch it, or will in the engine's next step.
//! 3. `collision` stops those, `force_limit` and `pace` push, and `weight` presses the ground.

mod bodies;
mod collision;
mod contacts;
mod force_limit;
mod inset;
mod mass;
mod pace;
mod step;
mod weight;

pub use bodies::{DynamicBodies, DynamicBody, NearbyBodies};
pub use contacts::BodyContacts;
pub use force_limit::Push;
#[cfg(feature = "alloc")]
pub(crate) use inset::inset;
pub use mass::{CharacterMass, MassState, Shove};
pub use step::BodyStep;
