//! Compiles the Rust snippets of the manual.

#[doc = include_str!("../../docs/bevy.md")]
mod bevy {}

#[doc = include_str!("../../docs/migrating.md")]
mod migrating {}

#[doc = include_str!("../../docs/scenes.md")]
mod scenes {}
