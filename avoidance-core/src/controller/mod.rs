//! The whole tick of a game's characters: motor, size, carry, walk, neighbours, bodies and triggers.
//!
//! A game keeps its characters in [`Characters`]. A host with storage of its own, such as an ECS, keeps
//! a [`Controller`] for each, and hands them to a [`Stepper`]. Either runs on a [`Host`].

// Each module uses only those listed before it: host, data, network, tick, queries, ray, characters.
mod characters;
mod data;
mod host;
mod network;
mod queries;
mod ray;
mod tick;

pub use self::characters::{Characters, FloatingOrigin};
pub use self::data::{Controller, Ledge, Report, Settings, State};
pub use self::host::{Host, Surface, Viewer, check_dt, piece_at};
pub use self::network::PackedState;
pub use self::queries::Queries;
pub use self::ray::{Ray, RayHit};
pub use self::tick::Stepper;
pub use crate::motor::Floating;
