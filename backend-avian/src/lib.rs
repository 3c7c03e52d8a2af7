#![cfg_attr(feature = "avian-0-7", doc = include_str!("../README.md"))]
#![cfg_attr(
    not(feature = "avian-0-7"),
    doc = "The avoidance capsule mover as a Bevy plugin. Import from your engine's module."
)]
#![cfg_attr(
    feature = "avian-0-7",
    doc = "\nThe module [`v0_7`] lists the components by what they are for."
)]
#![cfg_attr(docsrs, feature(doc_cfg))]
// `plugin/` is one source, compiled once for each engine, and `versioned/` once for each avian version.
#![allow(clippy::duplicate_mod)]

#[cfg(feature = "bevy-rapier")]
pub mod rapier;
#[cfg(feature = "avian-0-7")]
pub mod v0_7;
#[cfg(feature = "avian-0-8")]
pub mod v0_8;

pub use avoidance_core::*;
