//! Yards full of loose things.

use avoidance_core::glam::{Vec3, vec3};
use fastrand::Rng;

use super::yard;
use crate::scene::{Collider, Shape};
use crate::soak::draw::Draw;

/// Half a yard's width.
const HALF: f32 = 6.0;
/// About one to every two square metres.
const RUBBLE: usize = 80;
const STACKS: usize = 40;
const BEAMS: usize = 4;

pub(super) fn rubble(random: &mut Rng) -> Vec<Collider> {
    let mut colliders = yard(HALF);
    colliders.extend((0..RUBBLE).map(|_| debris(random)));
    colliders
}

fn debris(random: &mut Rng) -> Collider {
    let (shape, max_height) = match random.u8(..10) {
        0..=2 => (cuboid(random.vector(0.2, 1.3)), 0.4),
        3 | 4 => (rock(random.between(0.3, 0.9), random), 0.3),
        5 => (rock(random.between(0.08, 0.25), random), 0.05),
        6 | 7 => (round_prop(random), 0.4),
        _ => return slab(random),
    };
    let position = random.spot(HALF).with_y(random.between(0.0, max_height));
    (Collider::new(shape).at(position)).turned(random.vector(0.0, 360.0))
}

fn cuboid(size: Vec3) -> Shape {
    Shape::Box { size }
}

/// A point in each octant, so that the hull is never flat.
fn rock(reach: f32, random: &mut Rng) -> Shape {
    let sign = |octant: u8, bit: u8| if octant & bit == 0 { -1.0 } else { 1.0 };
    let corner = |octant| {
        vec3(sign(octant, 1), sign(octant, 2), sign(octant, 4)) * random.vector(0.2 * reach, reach)
    };
    let points = (0..8).map(corner).collect();
    Shape::Hull { points }
}

fn round_prop(random: &mut Rng) -> Shape {
    let radius = random.between(0.1, 0.6);
    let height = 2.0 * radius + random.between(0.1, 1.2);
    match random.u8(..5) {
        0 => Shape::Sphere { radius },
        1 => Shape::Capsule { radius, height },
        2 => Shape::Cylinder { radius, height },
        3 => Shape::Cone { radius, height },
        _ => cuboid(random.vector(0.2, 0.8)).rounded(random.between(0.03, 0.2)),
    }
}

/// A ramp, a leaning wall or a sloping ceiling.
fn slab(random: &mut Rng) -> Collider {
    let size = random.vector(1.0, 3.5).with_y(random.between(0.05, 0.3));
    let max_height = if random.chance(0.25) { 2.4 } else { 0.6 };
    let position = random.spot(HALF).with_y(random.between(0.0, max_height));
    let rotation = [random.between(0.0, 85.0), random.between(0.0, 360.0), 0.0];
    Collider::cuboid(size).at(position).turned(rotation)
}

pub(super) fn crates(random: &mut Rng) -> Vec<Collider> {
    let mut colliders = yard(HALF);
    for _ in 0..STACKS {
        colliders.extend(stack(random));
    }
    colliders.extend((0..BEAMS).map(|_| beam(random)));
    colliders
}

/// Up to three crates, each set back from the one below by a narrow ledge or a whole tread.
fn stack(random: &mut Rng) -> Vec<Collider> {
    let (mut base, yaw) = (random.spot(HALF), random.yaw());
    let mut size = random.vector(0.5, 1.8);
    let mut crates = Vec::new();
    for _ in 0..random.u8(1..=3) {
        // Most are near the default step height.
        size.y = match random.chance(0.7) {
            true => random.between(0.05, 0.45),
            false => random.between(0.45, 1.1),
        };
        let position = base + Vec3::Y * (size.y / 2.0);
        crates.push(Collider::cuboid(size).at(position).turned([0.0, yaw, 0.0]));
        base += random.spot(0.05).with_y(size.y);
        size *= random.between(0.5, 1.0);
    }
    crates
}

/// Near the height of a head, on the floor or on a crate.
fn beam(random: &mut Rng) -> Collider {
    let size = [random.between(3.0, 7.0), 0.2, random.between(0.2, 1.5)];
    let position = random.spot(HALF / 2.0).with_y(random.between(1.7, 2.6));
    (Collider::cuboid(size).at(position)).turned([0.0, random.yaw(), 0.0])
}
