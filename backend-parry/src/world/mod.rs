//! A collision world that needs no physics engine.

mod arena;
mod collider;
mod collision_world;
mod host;
mod tree;
mod validate;
mod view;

pub use arena::ColliderHandle;
pub use collider::Collider;
pub use collision_world::World;
pub use validate::WorldError;
pub use view::{Pieces, View};
