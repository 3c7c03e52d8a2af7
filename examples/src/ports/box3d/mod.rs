//! A port to Box3D, which shares no code with parry, on that engine's own queries.

mod backend;
mod query;

pub use backend::Box3d;
pub use query::Box3dQuery;
pub(crate) use query::to_glam;

#[cfg(test)]
mod tests;
