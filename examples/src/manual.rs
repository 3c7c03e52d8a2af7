//! Compiles the Rust snippets of the manual.

#[doc = include_str!("../../docs/bevy.md")]
mod bevy {}

#[doc = include_str!("../../docs/migrating.md")]
mod migrating {}

#[doc = include_str!("../../docs/scenes.md")]
mod scenes {}

#[doc = include_str!("../../README.md")]
mod readme {}

#[doc = include_str!("../../docs/stages.md")]
mod stages {}

#[doc = include_str!("../../docs/characters.md")]
mod characters {}

#[doc = include_str!("../../docs/action.md")]
mod action {}

#[doc = include_str!("../../docs/recipes.md")]
mod recipes {}

#[doc = include_str!("../../docs/moving-worlds.md")]
mod moving_worlds {}

#[doc = include_str!("../../docs/crowds.md")]
mod crowds {}

#[doc = include_str!("../../docs/backends.md")]
mod backends {}

#[doc = include_str!("../../docs/bodies.md")]
mod bodies {}

#[doc = include_str!("../../docs/rapier.md")]
mod rapier {}

#[doc = include_str!("../../docs/performance.md")]
mod performance {}

#[cfg(feature = "box3d")]
#[doc = include_str!("../../docs/porting.md")]
mod porting {}
