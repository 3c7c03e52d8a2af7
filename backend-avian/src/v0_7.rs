//! For avian 0.7 and Bevy 0.19, with the feature `avian-0-7`.
//!
//! | To | Use |
//! |---|---|
//! | walk an entity | [`AvoidancePlugin`], [`CharacterController`] |
//! | steer, jump and crouch | [`ControllerInput`] |
//! | add acceleration, coyote time and double jumps | [`ControllerMotor`] |
//! | learn what happened | [`ControllerOutput`], [`ControllerLanded`], [`ControllerHit`] |
//! | make conveyors, ice and one-way platforms | [`ControllerSurface`], [`OneWayPlatform`] |
//! | detect triggers | [`ControllerSensors`] |
//! | ask what is below or near | [`ControllerQueries`] |
//! | push through a crowd | [`Yielding`] |
//! | roll back | [`ControllerState`], [`ControllerOrder`] |
//! | move a capsule without the plugin | [`AvianWorld`], [`Character`], [`Mover`] |

pub use avian3d_0_7 as avian3d;
pub use bevy_0_19 as bevy;

use avoidance_parry::v0_27 as parry_query;
use easing_0_5 as easing;

/// What differs between avian's versions.
mod compat {
    pub use super::avian3d::dynamics::solver::joint_graph::JointGraph;
    pub use super::avian3d::dynamics::solver::solver_body::SolverBody as Awake;
    use super::bevy::prelude::{Insert, On};

    pub type OnInsert<'w, 't, C> = On<'w, 't, Insert, C>;

    /// parry 0.27 scales voxels, but not the tree in which it finds them.
    pub const SCALES_VOXELS: bool = false;

    pub fn remembers_contacts(config: &super::avian3d::prelude::NarrowPhaseConfig) -> bool {
        config.match_contacts
    }
}

/// Opens an example in a doc comment.
macro_rules! example {
    () => {
        "```"
    };
}

#[path = "versioned/mod.rs"]
mod versioned;

#[path = "native/mod.rs"]
mod native;

pub use native::{CapsuleShape, Character, CharacterState, Gravity, Input, Moved, Mover, Stepped};
pub use versioned::*;
