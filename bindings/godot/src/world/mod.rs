//! Godot's bodies as the core's world. The engine only says which are near; the measuring is ours.

// Each module uses only those listed before it: data, solid, exceptions, owner, shapes, clock, track, facts,
// record, rides, library, probe, finder, nearby, host.
mod clock;
mod data;
mod exceptions;
mod facts;
mod finder;
mod host;
mod library;
mod nearby;
mod owner;
mod probe;
mod record;
mod rides;
mod shapes;
mod solid;
mod track;

pub(crate) use exceptions::Exceptions;
pub(crate) use facts::{Facts, Role, set_is_character};
pub use finder::Filter;
pub(crate) use host::{RigidBodies, World};
pub(crate) use library::Library;
pub use nearby::{Nearby, ShapeId, Step};
pub(crate) use probe::flush;
pub(crate) use rides::Carrier;
pub(crate) use track::Movement;
