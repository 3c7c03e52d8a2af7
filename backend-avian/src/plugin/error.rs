//! The errors that the plugin logs.

use avoidance_core::Error;

use super::bevy::math::Vec3;

/// Why a controller cannot be moved.
#[derive(Debug, thiserror::Error)]
pub enum ControllerError {
    #[error("it has no `{0}`")]
    Missing(&'static str),
    /// What the engine cannot work with.
    #[error("{0}")]
    BadBody(String),
    #[error("its `Collider` is a {0}, and must be a capsule or a sphere")]
    NotACapsule(String),
    #[error("its scale is {0}, and must be the same on every axis to leave it a capsule")]
    NonUniformScale(Vec3),
    #[error("its capsule must lie along the entity's Y axis, unless the mode is `Free`")]
    NotUpright,
    #[error("its {0} is {1}, but must be finite and 0 or more")]
    BadSetting(&'static str, f32),
    #[error("the engine has yet to build its collider")]
    ColliderPending,
    #[error(transparent)]
    Core(#[from] Error),
}
