//! The starts and inputs that every mover gets. No mover has a say in them.

use std::f32::consts::{FRAC_1_SQRT_2, TAU};
use std::ops::Range;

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
/// Every move of a free mover also asks to go down at this speed, so that it presses on the floor.
pub const PUSH_DOWN: f32 = 2.0;
/// Moves between two changes of heading.
const LEG_MOVES: usize = 30;

/// Games often take twice the Earth's.
pub const GRAVITY: f32 = 20.0;
/// The take-off speed of a jump that is 0.9 m high, and lasts 0.6 s.
pub const JUMP_SPEED: f32 = 6.0;
/// A character's dash lasts a fifth of a second. Before and after it, the character runs.
const DASH_TICKS: Range<usize> = 10..22;
/// One walk in this many has a jump, and one in this many has an idle second half. With the three
/// speeds they share no factor, so that every mix occurs.
const JUMP_PERIOD: usize = 4;
const IDLE_PERIOD: usize = 5;
/// A jump is asked for on one of these ticks, by when the character has landed from its start.
const JUMP_TICKS: Range<usize> = 5..45;

/// A start is this far from everything, which is outside every peer's skin.
const CLEARANCE: f32 = 0.025;
/// The farthest that a start is dropped to find its floor.
const DROP_REACH: f64 = 10.0;
/// A level in which this many places in a row have no room is given up.
const ATTEMPTS: usize = 200;
/// Starts lie where the promise holds.
const RANGE: f32 = 8192.0;

/// A start, as the capsule's lowest point, and what each tick asks for.
#[derive(Clone, Debug, PartialEq)]
pub struct Walk {
    pub start: Vec3,
    /// The displacements of a free mover.
    pub moves: [Vec3; WALK_MOVES],
    /// The input of a character, which sets out on the same headings.
    pub controls: [Controls; WALK_MOVES],
}

/// What a player asks of a character on one tick.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Controls {
    /// A horizontal velocity.
    pub wish: Vec3,
    pub jumps: bool,
}

impl Controls {
    /// The take-off speed, if it asks for a jump.
    pub fn jump(self) -> Option<f32> {
        self.jumps.then_some(JUMP_SPEED)
    }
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
    let walk = |index: usize| {
        let mut spots = (0..ATTEMPTS).map_while(|_| spawner.pick(oracle, rng));
        let start = spots.find_map(|spot| land(oracle, spot))?;
        let controls = play(&mut rng.clone(), bounds, start, index);
        let velocities = wander(rng, bounds, start, |_| SPEEDS[index % SPEEDS.len()]);
        Some(Walk {
            start,
            moves: velocities.map(|velocity| velocity.with_y(-PUSH_DOWN) * TICK),
            controls,
        })
    };
    (0..count).map(walk).collect()
}

/// The character's input for the walk with this `index`.
fn play(rng: &mut Rng, bounds: [Vec3; 2], start: Vec3, index: usize) -> [Controls; WALK_MOVES] {
    let ([_, run, _], top_speed) = (SPEEDS, SPEEDS[index % SPEEDS.len()]);
    let speed = |tick| match tick {
        LEG_MOVES.. if index.is_multiple_of(IDLE_PERIOD) => 0.0,
        _ if DASH_TICKS.contains(&tick) => top_speed,
        _ => top_speed.min(run),
    };
    let wishes = wander(rng, bounds, start, speed);
    let jump_tick = (index % JUMP_PERIOD == 1).then(|| rng.usize(JUMP_TICKS));
    std::array::from_fn(|tick| Controls {
        wish: wishes[tick],
        jumps: jump_tick == Some(tick),
    })
}

/// Where a capsule that is dropped from `above` comes to stand.
fn land(oracle: &Oracle, above: Vec3) -> Option<Vec3> {
    let in_range = above.abs().max_element() < RANGE;
    let roomy = pill(above).with_radius((RADIUS + CLEARANCE).into());
    let floor = in_range.then(|| oracle.cast(&roomy, DVec3::NEG_Y * DROP_REACH, |_| true))??;
    (floor.distance > 0.0 && floor.normal.y >= WALKABLE.into())
        .then(|| above - Vec3::Y * floor.distance as f32)
}

/// Velocities on random headings, which bounce off the ground's bounds as if nothing else were in
/// the way.
fn wander(
    rng: &mut Rng,
    [low, high]: [Vec3; 2],
    mut at: Vec3,
    speed: impl Fn(usize) -> f32,
) -> [Vec3; WALK_MOVES] {
    let mut heading = Vec3::ZERO;
    std::array::from_fn(|tick| {
        if tick % LEG_MOVES == 0 {
            let (sin, cos) = (rng.f32() * TAU).sin_cos();
            heading = Vec3::new(cos, 0.0, sin);
        }
        heading = Vec3::select(at.cmplt(low), heading.abs(), heading);
        heading = Vec3::select(at.cmpgt(high), -heading.abs(), heading);
        let velocity = heading * speed(tick);
        at += velocity * TICK;
        velocity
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
    fn characters_walk_run_dash_idle_and_jump() {
        let arena = BuiltIn::Corner.arena();
        let walks = plan(&arena.ground, &Oracle::new(&arena.scene), 60, 1).unwrap();
        let ticks = || walks.iter().flat_map(|walk| walk.controls);
        let at = |speed: f32| ticks().filter(move |it| (it.wish.length() - speed).abs() < 1e-4);
        // Twenty walks at each speed, of which four idle for thirty ticks.
        let counts = [0.0, 1.5, 5.0, 30.0].map(|speed| at(speed).count());
        assert_eq!(counts, [360, 1080, 2 * 1080 - 240, 240]);
        assert_eq!(ticks().filter(|it| it.jumps).count(), 15);
    }

    #[test]
    fn the_seed_alone_decides_the_walks() {
        let arena = BuiltIn::Corner.arena();
        let walks = |seed| plan(&arena.ground, &Oracle::new(&arena.scene), 3, seed);
        assert_eq!(walks(1), walks(1));
        assert_ne!(walks(1), walks(2));
    }
}
