//! Every tolerance of this crate. Iteration limits and buffer sizes are beside their algorithms.
//!
//! None is a length. Each is relative to the sizes or coordinates involved, so it holds at any scale.

// Culling, in `f32`. Each margin makes a test accept more, so that rounding never culls a real hit.

/// How far a heightfield's vertices may lie from their grid lines, as a share of its width.
pub(crate) const HEIGHTFIELD_ROUNDING: f64 = 4.0 * f32::EPSILON as f64;

/// A cast searches past the end of each section by this share of the distance so far. A hit's
/// distance is rounded, so a piece just past the end may tie with one before it.
pub(crate) const HIT_DISTANCE_ROUNDING: f32 = 4.0 * f32::EPSILON;

/// A query's box grows by this share of its coordinates, for our rounding and the engine's.
pub(crate) const QUERY_AABB_ROUNDING: f32 = 6.0 * f32::EPSILON;

/// A collider's box grows by this share of its coordinates, for the rounding of its pose.
#[cfg(feature = "parry-0-31")]
pub(crate) const COLLIDER_AABB_ROUNDING: f32 = 8.0 * f32::EPSILON;

/// The error in testing a BVH node against a diagonal path, as a share of the coordinates.
pub(crate) const PATH_TEST_ROUNDING: f32 = 16.0 * f32::EPSILON;

/// The error in a cull plane's offset, as a share of the coordinates of its triangle.
pub(crate) const CULL_OFFSET_ROUNDING: f32 = 16.0 * f32::EPSILON;

/// A generous bound on the error in a cull plane's normal, in radians or in length.
pub(crate) const CULL_NORMAL_ROUNDING: f32 = 1e-5;

// Validation of input.

/// How far a rotation's squared length may be from 1. Long chains of products drift less than this.
#[cfg(feature = "parry-0-31")]
pub(crate) const ROTATION_DRIFT: f32 = 0.01;
