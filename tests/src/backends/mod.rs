//! Scene builders for this project's own backends, each behind the feature of its name.

#[cfg(feature = "parry")]
pub mod parry;
#[cfg(feature = "parry")]
pub mod shape;

#[cfg(feature = "parry")]
use avoidance_parry::parry3d;
#[cfg(feature = "parry")]
pub use parry::Parry;
