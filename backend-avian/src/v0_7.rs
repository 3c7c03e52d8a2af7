//! For avian 0.7 and Bevy 0.19, with the feature `avian-0-7`.

pub use avian3d_0_7 as avian3d;
pub use bevy_0_19 as bevy;

use avoidance_parry::v0_27 as parry_query;

#[path = "versioned/mod.rs"]
mod versioned;

pub use versioned::*;
