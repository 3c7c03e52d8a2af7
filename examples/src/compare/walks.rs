//! The starts and inputs that every mover gets. No mover has a say in them.

use std::f32::consts::{FRAC_1_SQRT_2, TAU};

use avoidance_conformance::oracle::{Oracle, Pill};
use avoidance_conformance::scene::{Collider, Mesh, Scene};
use avoidance_conformance::soak::Spawner;
use avoidance_core::CapsuleShape;
use avoidance_core::glam::{DVec3, Vec3};
use fastrand::Rng;

pub const RADIUS: f32 = 0.4;
pub const HEIGHT: f32 = 1.8;
pub const SHAPE: CapsuleShape = CapsuleShape::standing(RADIUS, HEIGHT);
/// From the capsule's lowest point to its centre, which the peers call its position.
pub const TO_CENTER: Vec3 = Vec3::new(0.0, HEIGHT / 2.0, 0.0);
pub const TICK: f32 = 1.0 / 60.0;
/// The upward part of the normal of a 45° slope.
pub const WALKABLE: f32 = FRAC_1_SQRT_2;

/// Walks are short, so that movers whose paths part are soon in the same place again.
pub const WALK_MOVES: usize = 60;
/// A walk, a run and a dash, in metres a second. Each has a third of the walks.
pub const SPEEDS: [f32; 3] = [1.5, 5.0, 30.0];
/// Every move also asks to go down at this speed, so that it presses on the floor.
pub const PUSH_DOWN: f32 = 2.0;
/// Moves between two changes of heading.
const LEG_MOVES: usize = 30;

/// A start is this far from everything, which is outside every peer's skin.
const CLEARANCE: f32 = 0.025;
/// The farthest that a start is dropped to find its floor.
const DROP_REACH: f64 = 10.0;
/// A level in which this many places in a row have no room is given up.
const ATTEMPTS: usize = 200;
/// Starts lie where the promise holds.
const RANGE: f32 = 8192.0;

/// A start, as the capsule's lowest point, and the displacement that each tick asks for.
#[derive(Clone, Debug, PartialEq)]
pub struct Walk {
    pub start: Vec3,
    pub moves: [Vec3; WALK_MOVES],
}

/// Walks that start on `ground`, half of them spread by its area and half by its triangles, so that
/// stairs and dense clutter get their share. `None` if there is no room on it.
pub fn plan(ground: &Mesh, oracle: &Oracle, count: usize, seed: u64) -> Option<Vec<Walk>> {
    let corners = ground.corners().flatten();
    let bounds = corners.fold([Vec3::MAX, Vec3::MIN], |[low, high], corner| {
        [low.min(corner), high.max(corner)]
    });
    let floors = Scene::of([Collider::new(ground.clone())]);
    let (spawner, rng) = (Spawner::new(&floors), &mut Rng::with_seed(seed));
    let walk = |&speed: &f32| {
        let mut spots = (0..ATTEMPTS).map_while(|_| spawner.pick(oracle, rng));
        let start = spots.find_map(|spot| land(oracle, spot))?;
        let moves = wander(rng, bounds, start, speed);
        Some(Walk { start, moves })
    };
    SPEEDS.iter().cycle().take(count).map(walk).collect()
}

/// Where a capsule that is dropped from `above` comes to stand.
fn land(oracle: &Oracle, above: Vec3) -> Option<Vec3> {
    let in_range = above.abs().max_element() < RANGE;
    let roomy = pill(above).with_radius((RADIUS + CLEARANCE).into());
    let floor = in_range.then(|| oracle.cast(&roomy, DVec3::NEG_Y * DROP_REACH, |_| true))??;
    (floor.distance > 0.0 && floor.normal.y >= WALKABLE.into())
        .then(|| above - Vec3::Y * floor.distance as f32)
}

/// Random headings, which bounce off the ground's bounds as if nothing else were in the way.
fn wander(rng: &mut Rng, [low, high]: [Vec3; 2], mut at: Vec3, speed: f32) -> [Vec3; WALK_MOVES] {
    let mut velocity = Vec3::ZERO;
    std::array::from_fn(|tick| {
        if tick % LEG_MOVES == 0 {
            let (sin, cos) = (rng.f32() * TAU).sin_cos();
            velocity = Vec3::new(cos, 0.0, sin) * speed;
        }
        velocity = Vec3::select(at.cmplt(low), velocity.abs(), velocity);
        velocity = Vec3::select(at.cmpgt(high), -velocity.abs(), velocity);
        at += velocity * TICK;
        velocity.with_y(-PUSH_DOWN) * TICK
    })
}

/// The capsule for the oracle.
pub fn pill(lowest_point: Vec3) -> Pill {
    Pill::from(&SHAPE.at(lowest_point))
}

pub fn between(rng: &mut Rng, low: f32, high: f32) -> f32 {
    low + (high - low) * rng.f32()
}

#[cfg(test)]
mod tests {
    use clap::ValueEnum;

    use super::*;
    use crate::compare::worlds::BuiltIn;

    #[test]
    fn walks_start_just_over_a_floor_and_keep_their_speed() {
        for world in BuiltIn::value_variants() {
            let arena = world.arena();
            let oracle = Oracle::new(&arena.scene);
            let walks = plan(&arena.ground, &oracle, 30, 1).unwrap();
            assert_eq!(walks.len(), 30);
            for (walk, speed) in walks.iter().zip(SPEEDS.iter().cycle()) {
                let gap = oracle.gap(&pill(walk.start), 1.0) as f32;
                assert!((gap - CLEARANCE).abs() < 1e-4, "{world:?}: {gap}");
                for velocity in walk.moves.map(|step| step / TICK) {
                    assert!((velocity.with_y(0.0).length() - speed).abs() < 1e-4);
                    assert!((velocity.y + PUSH_DOWN).abs() < 1e-4);
                }
            }
        }
    }

    #[test]
    fn the_seed_alone_decides_the_walks() {
        let arena = BuiltIn::Corner.arena();
        let walks = |seed| plan(&arena.ground, &Oracle::new(&arena.scene), 3, seed);
        assert_eq!(walks(1), walks(1));
        assert_ne!(walks(1), walks(2));
    }
}
