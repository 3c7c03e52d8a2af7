//! Exact capsule geometry, for backend authors.

mod capsule;

pub use capsule::Capsule;
