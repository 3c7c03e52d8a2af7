//! Capsule casts and overlaps against parry's shapes. It is compiled once for each version of parry.
//!
//! Every query takes the same three steps:
//!
//! 1. The backend's broad phase ([`Colliders`]) finds the colliders near the query's `Region`.
//! 2. `decompose` splits each collider's shape into convex pieces, and culls those outside the region.
//! 3. A `PieceCollector` receives the pieces. `cast` and `overlap` test each one at once, and `focus`
//!    caches them for all the queries of a move.
//!
//! `patch` keeps the triangles round a character from tick to tick, in place of the last two steps.

mod box_test;
mod bvh;
mod cache;
mod cast;
mod collector;
mod colliders;
mod convert;
mod decompose;
mod focus;
mod heightfield;
mod label;
mod meshes;
mod narrow_phase;
mod overlap;
mod patch;
mod piece;
mod region;

use super::parry3d;

pub use bvh::visit_leaves;
pub use colliders::{Colliders, Visitor};
pub use narrow_phase::{PieceWalk, Walk};
