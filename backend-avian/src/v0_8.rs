//! For avian 0.8 and Bevy 0.20, with the feature `avian-0-8`. It has the same items as `v0_7`. This Bevy has
//! the core's glam, so `Character`, `Mover` and their values are the core's own.

pub use avian3d_0_8 as avian3d;
pub use bevy_0_20 as bevy;

use avoidance_parry::v0_31 as parry_query;
use easing_0_6 as easing;

/// What differs between avian's versions.
mod compat {
    pub use super::avian3d::dynamics::joints::joint_graph::JointGraph;
    pub use super::avian3d::dynamics::solver::solver_body::SolverBodyIndex as Awake;
    use super::bevy::prelude::{Insert, On};

    pub type OnInsert<'w, 't, C> = On<'w, 't, Insert<C>>;

    pub const SCALES_VOXELS: bool = true;

    pub fn remembers_contacts(config: &super::avian3d::prelude::NarrowPhaseConfig) -> bool {
        config.match_contacts || config.recycle_distance > 0.0
    }
}

/// Opens an example in a doc comment. The examples import from `v0_7`, and are tested there.
macro_rules! example {
    () => {
        "```ignore"
    };
}

#[path = "versioned/mod.rs"]
mod versioned;

pub use avoidance_core::{
    CapsuleShape, Character, CharacterState, Gravity, Input, Moved, Mover, Stepped,
};
pub use versioned::*;
