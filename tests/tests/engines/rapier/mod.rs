mod arena;
mod crowds;
mod filters;
mod games;
mod guest;
mod helper;
mod kept;
mod platforms;
mod trees;
mod whole_game;

use avoidance_core::glam::Vec3;
use avoidance_rapier::rapier3d::prelude::{ColliderBuilder, PhysicsWorld};

/// A wall 1 thick, whose near face is at `x`.
fn wall(x: f32) -> ColliderBuilder {
    ColliderBuilder::cuboid(0.5, 2.0, 2.0).translation(Vec3::X * (x + 0.5))
}

/// A world with a floor whose top is at y = 0.
fn with_floor() -> PhysicsWorld {
    let mut world = PhysicsWorld::new();
    let floor = ColliderBuilder::cuboid(200.0, 0.5, 200.0).translation(Vec3::Y * -0.5);
    world.insert_collider(floor, None);
    world
}

/// A snapshot. rapier's pipelines hold only buffers.
fn copy(world: &PhysicsWorld) -> PhysicsWorld {
    PhysicsWorld {
        gravity: world.gravity,
        integration_parameters: world.integration_parameters,
        islands: world.islands.clone(),
        broad_phase: world.broad_phase.clone(),
        narrow_phase: world.narrow_phase.clone(),
        bodies: world.bodies.clone(),
        colliders: world.colliders.clone(),
        impulse_joints: world.impulse_joints.clone(),
        multibody_joints: world.multibody_joints.clone(),
        soft_bodies: world.soft_bodies.clone(),
        ..PhysicsWorld::new()
    }
}
