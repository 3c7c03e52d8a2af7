#![doc = include_str!("../README.md")]

pub mod backend;
pub mod backends;
pub mod oracle;
pub mod original;
pub mod picture;
pub mod play;
pub mod scene;
pub mod soak;
pub mod suite;

pub use avoidance_core;
pub use backend::{Ability, Backend};
pub use scene::Scene;
