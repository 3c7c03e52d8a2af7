//! The character: ground, slopes, steps, ledges and platforms, above the three stages.
//!
//! Each module uses only those listed before it:
//!
//! - [`data`]: the public values that go in and come out.
//! - [`rules`]: the game's say in what each surface is.
//! - [`budget`]: the cap on a step's queries.
//! - [`context`]: what every part of a step shares.
//! - [`ground`]: questions about what is underfoot. They move nothing.
//! - [`moves`]: candidate moves, which may still be thrown away. Each ends on a place that an overlap
//!   query has verified.
//! - [`ride`]: what the moving world does to the character.
//! - [`tick`]: the order of one step, and the record of the moves that it keeps.
//! - [`api`]: [`Character`], which checks its input and runs a tick.

mod api;
mod budget;
mod context;

mod data;
mod ground;
mod moves;
mod ride;
mod rules;
#[cfg(test)]
mod test_scene;
mod tick;

#[cfg(feature = "alloc")]
pub(crate) use api::MAX_WALLS;
pub use api::{Anchor, Character, Fit, GroundBelow};
pub(crate) use data::Interlude;
pub use data::{
    CharacterConfig, CharacterState, ContactRules, Gravity, Ground, Input, Response, Stepped,
};
#[cfg(feature = "alloc")]
pub(crate) use data::{Crush, GroundFeature, Solidity, Surface};
