//! For avian 0.8 and Bevy 0.20, with the feature `avian-0-8`.

pub use avian3d_0_8 as avian3d;
pub use bevy_0_20 as bevy;

use avoidance_parry::v0_31 as parry_query;

#[path = "versioned/mod.rs"]
mod versioned;

pub use versioned::*;
