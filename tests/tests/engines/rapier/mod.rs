mod arena;
mod filters;
mod games;
mod helper;
mod platforms;
mod trees;

use avoidance_core::glam::Vec3;
use avoidance_rapier::rapier3d::prelude::ColliderBuilder;

/// A wall 1 thick, whose near face is at `x`.
fn wall(x: f32) -> ColliderBuilder {
    ColliderBuilder::cuboid(0.5, 2.0, 2.0).translation(Vec3::X * (x + 0.5))
}
