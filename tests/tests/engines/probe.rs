//! Asks a view what stands along the +X axis, in every way that a view can be asked.

use avoidance_core::glam::Vec3;
use avoidance_core::{Capsule, PhysicsQuery};

pub const RADIUS: f32 = 0.4;
const REACH: f32 = 50.0;

/// The contract's bound on distances and depths.
const EXACT: f32 = 2e-4;

/// How deep the overlap probes sit in the face that the cast found.
const DEPTH: f32 = 0.1;

fn capsule_at(x: f32) -> Capsule {
    Capsule::new(Vec3::X * x, Vec3::Y * 0.5, RADIUS)
}

/// The first collider along +X from the origin, and where its face is.
pub fn first<W: PhysicsQuery>(world: &W) -> Option<(W::ColliderId, f32)> {
    let hit = world.capsule_cast(&capsule_at(0.0), Vec3::X, REACH, &|_| true)?;
    Some((hit.collider, hit.distance + RADIUS))
}

fn overlaps<W: PhysicsQuery + ?Sized>(world: &W, x: f32) -> Vec<(W::ColliderId, f32)> {
    let mut found = Vec::new();
    world.overlap_capsule(&capsule_at(x), &mut |it| {
        found.push((it.collider, it.depth))
    });
    found
}

/// Casts, overlaps and the focused view all find `collider`'s face at `x`, and nothing before it.
#[track_caller]
pub fn assert_first<W: PhysicsQuery>(world: &W, collider: W::ColliderId, x: f32) {
    let (found, face) = first(world).expect("the cast hits nothing");
    assert_eq!(found, collider, "the face at {face}");
    assert!((face - x).abs() < EXACT, "the face is at {face}, not {x}");

    let inside = x - RADIUS + DEPTH;
    let direct = overlaps(world, inside);
    let is_right = |&(id, depth): &(_, f32)| id == collider && (depth - DEPTH).abs() < EXACT;
    assert!(direct.iter().any(is_right), "overlaps: {direct:?}");
    let mut focused = None;
    world.focus(&capsule_at(inside), Vec3::ZERO, &mut |near| {
        focused = Some(overlaps(near, inside));
    });
    assert_eq!(focused, Some(direct));

    let before = (0..).map(|step| step as f32 * RADIUS);
    for at in before.take_while(|at| at + RADIUS + EXACT < x) {
        assert_eq!(overlaps(world, at), [], "at {at}");
    }
}
