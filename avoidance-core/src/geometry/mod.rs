//! Exact capsule geometry, for backend authors.
//!
//! Each shape is an [`Obstacle`]: it measures how far it lies from a capsule's axis, and from that
//! alone follow the two answers that [`PhysicsQuery`](crate::PhysicsQuery) asks for. A backend finds
//! the pieces near the capsule, and leaves the rest to this module.
//!
//! ```
//! use avoidance_core::geometry::{Capsule, Cuboid, Obstacle};
//! use avoidance_core::glam::Vec3;
//!
//! let wall = Cuboid::new(Vec3::new(2.5, 0.0, 0.0), Vec3::new(0.5, 5.0, 5.0));
//! let capsule = Capsule::new(Vec3::ZERO, Vec3::Y * 0.5, 0.5);
//!
//! let hit = wall.sweep(&capsule, Vec3::X, 10.0, "wall").unwrap();
//! assert_eq!((hit.distance, hit.normal), (1.5, Vec3::NEG_X));
//!
//! let overlap = wall.overlap(&capsule.translated(Vec3::X * 1.75), "wall").unwrap();
//! assert_eq!(overlap.depth, 0.25);
//! ```
//!
//! A [`Hull`], a [`Cylinder`] or any [`ConvexShape`] is given in its own frame, and [`Placed`] puts it
//! in the world.
//!
//! Shapes are measured in `f64`, so slivers, kilometre-wide floors and levels
//! far from the origin need no care. Every tolerance is a share of the sizes involved. Only
//! arithmetic and square roots are used, which give the same bits in every build.

pub(crate) mod answers;
mod capsule;
mod convex;
mod cuboid;
mod half_space;
mod obstacle;
mod placed;
mod round;
mod segment;
mod triangle;

pub use capsule::Capsule;
pub use convex::{ConvexShape, Cylinder, Hull, Support};
pub use cuboid::Cuboid;
pub use half_space::HalfSpace;
pub use obstacle::{Axis, Obstacle, Separation};
pub use placed::Placed;
pub use round::{Rounded, Sphere};
pub use segment::Segment;
pub use triangle::Triangle;
