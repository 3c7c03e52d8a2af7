//! The world that both apps walk in, and the walks.

use avoidance_avian::v0_7::avian3d::prelude::*;
use avoidance_avian::v0_7::bevy::prelude::*;

use crate::Case;

/// In metres. No walker comes near the edge.
const HALF_SIZE: usize = 64;

/// Between the places where walkers start, in metres. Their ways cross.
const SPACING: f32 = 2.5;
const WALKERS_IN_A_ROW: usize = 32;
const SPEED: f32 = 3.0;

#[derive(Clone, Copy)]
pub enum Floor {
    /// A mesh of 1 m cells, with boxes to step onto and to walk round.
    Hills,
    /// One box, on which a bare step is at its cheapest.
    Flat,
}

pub fn spawn(world: &mut World, case: &Case) {
    match case.floor {
        Floor::Hills => {
            world.spawn((RigidBody::Static, hills()));
            world.spawn_batch(boxes());
        }
        Floor::Flat => {
            let size = 2.0 * HALF_SIZE as f32;
            let place = Transform::from_xyz(0.0, -0.5, 0.0);
            world.spawn((RigidBody::Static, Collider::cuboid(size, 1.0, size), place));
        }
    }
    spawn_bodies(world);
    spawn_far_colliders(world, case.far_colliders);
}

/// In equal parts: static bodies, colliders with no body, and the children of a static and of a kinematic body.
fn spawn_far_colliders(world: &mut World, count: usize) {
    let parents = [RigidBody::Static, RigidBody::Kinematic]
        .map(|it| world.spawn((it, Transform::default())).id());
    for index in 0..count {
        let (x, z) = ((index % 200) as f32, (index / 200) as f32);
        let place = Transform::from_xyz(100.0 + 3.0 * x, 0.0, 3.0 * z);
        let mut entity = world.spawn((Collider::cuboid(1.0, 1.0, 1.0), place));
        match index % 4 {
            0 => entity.insert(RigidBody::Static),
            1 => &mut entity,
            kind => entity.insert(ChildOf(parents[kind - 2])),
        };
    }
}

/// A turning platform and some crates, so that the plugin takes no short cut for a world without any. No
/// walker reaches them, since the bare steps push nothing.
fn spawn_bodies(world: &mut World) {
    let (slab, cube) = (
        Collider::cuboid(4.0, 0.5, 4.0),
        Collider::cuboid(1.0, 1.0, 1.0),
    );
    let (place, spin) = (Transform::from_xyz(58.0, 3.0, -9.0), Vec3::Y);
    world.spawn((RigidBody::Kinematic, slab, AngularVelocity(spin), place));
    for index in 0..4 {
        let place = Transform::from_xyz(58.0, 1.5, 2.0 * index as f32);
        world.spawn((RigidBody::Dynamic, cube.clone(), place));
    }
}

fn height(x: f32, z: f32) -> f32 {
    0.6 * (0.31 * x).sin() * (0.23 * z).cos() + 0.08 * (1.7 * x + 2.3 * z).sin()
}

fn hills() -> Collider {
    let side = 2 * HALF_SIZE as u32 + 1;
    let vertices = (0..side * side).map(|index| {
        let [x, z] = [index % side, index / side].map(|it| it as f32 - HALF_SIZE as f32);
        Vec3::new(x, height(x, z), z)
    });
    let corners = (0..side * (side - 1)).filter(|index| index % side != side - 1);
    let triangles = corners.flat_map(|a| [[a, a + side, a + 1], [a + 1, a + side, a + side + 1]]);
    Collider::trimesh(vertices.collect(), triangles.collect())
}

/// Low steps and high posts in turn, between the places where walkers start.
fn boxes() -> impl Iterator<Item = (RigidBody, Collider, Transform)> {
    (0..WALKERS_IN_A_ROW * WALKERS_IN_A_ROW)
        .step_by(5)
        .map(|index| {
            let Vec3 { x, z, .. } = start(index) + SPACING / 2.0;
            let tall = if index % 2 == 0 { 0.4 } else { 4.0 };
            let place = Transform::from_xyz(x, height(x, z), z);
            (RigidBody::Static, Collider::cuboid(1.0, tall, 1.0), place)
        })
}

/// A walker's feet, a little above the highest hill.
pub fn start(walker: usize) -> Vec3 {
    let [x, z] = [walker % WALKERS_IN_A_ROW, walker / WALKERS_IN_A_ROW]
        .map(|it| (it as f32 - WALKERS_IN_A_ROW as f32 / 2.0) * SPACING);
    Vec3::new(x, 1.0, z)
}

/// Each walks in a circle 3 m across, from a heading of its own.
pub fn velocity(walker: usize, seconds: f32) -> Vec3 {
    Quat::from_rotation_y(2.4 * walker as f32 + 2.0 * seconds) * Vec3::X * SPEED
}
