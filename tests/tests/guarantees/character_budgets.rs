//! How many casts and overlaps a character makes in each kind of tick.
//!
//! Each budget is about half again what the character needs.

use std::cell::Cell;

use avoidance_core::glam::{Quat, Vec3, vec3};
use avoidance_core::{Character, CharacterConfig, Gravity, Stepped};
use avoidance_parry::parry3d::shape::SharedShape;
use avoidance_parry::{Collider, ColliderHandle, World};

use crate::query_counts::Counting;

const DT: f32 = 1.0 / 60.0;
/// The ticks in which it lands, which are not counted.
const SETTLING: usize = 5;
const TICKS: usize = 60;

type Tick = Stepped<ColliderHandle>;

struct Budget {
    mean: f32,
    worst: usize,
}

fn block(size: [f32; 3], center: [f32; 3]) -> Collider {
    let half = Vec3::from(size) / 2.0;
    Collider::new(SharedShape::cuboid(half.x, half.y, half.z)).with_position(center.into())
}

fn floor() -> Collider {
    block([40.0, 1.0, 40.0], [0.0, -0.5, 0.0])
}

/// It touches a character at the origin.
fn wall() -> Collider {
    block([1.0, 8.0, 40.0], [0.9, 0.0, 0.0])
}

/// Stairs of 0.2 by 0.3 that rise along +x, with a tread under the origin.
fn stairs() -> Vec<Collider> {
    let stair = |at: f32| block([0.6, 0.2, 10.0], [at * 0.3 + 0.15, at * 0.2 - 0.1, 0.0]);
    (-20..20).map(|at| stair(at as f32)).collect()
}

/// A second of one input, from the origin.
struct Walk {
    level: Vec<Collider>,
    wish: [f32; 3],
    jump: Option<f32>,
}

fn walk(level: impl Into<Vec<Collider>>, wish: [f32; 3]) -> Walk {
    let (level, jump) = (level.into(), None);
    Walk { level, wish, jump }
}

impl Walk {
    /// `is_the_kind` must hold for most ticks, or the walk is not what it is meant to measure.
    #[track_caller]
    fn assert_within(self, budget: Budget, is_the_kind: fn(&Tick) -> bool) {
        let ticks = self.play();
        let of_the_kind = ticks.iter().filter(|(tick, _)| is_the_kind(tick)).count();
        assert!(of_the_kind > TICKS / 2, "{of_the_kind} ticks of the kind");
        let counts = || ticks.iter().map(|&(_, queries)| queries);
        let mean = counts().sum::<usize>() as f32 / TICKS as f32;
        let worst = counts().max().unwrap();
        let holds = mean <= budget.mean && worst <= budget.worst;
        assert!(holds, "{mean} queries a tick, and {worst} at worst");
    }

    /// Each tick, with its number of queries.
    fn play(self) -> Vec<(Tick, usize)> {
        let mut world = World::new();
        let insert = |collider| world.insert(collider).unwrap();
        let handles: Vec<_> = self.level.into_iter().map(insert).collect();
        let character = Character::new(0.4, 1.8, CharacterConfig::default()).unwrap();
        let mut state = character.spawn(Vec3::ZERO);
        let tick = |_| {
            handles.iter().for_each(|&it| advance(&mut world, it));
            let input = Gravity::new(20.0).input(&state, self.wish.into(), self.jump, DT);
            let counting = Counting(&world, Cell::default());
            let stepped = character.step(&counting, &mut state, input).unwrap();
            (stepped, counting.1.get().total)
        };
        let mut ticks: Vec<_> = (0..SETTLING + TICKS).map(tick).collect();
        ticks.split_off(SETTLING)
    }
}

fn advance(world: &mut World, handle: ColliderHandle) {
    let collider = world.get(handle).unwrap();
    if let Some(motion) = collider.motion() {
        let position = collider.position() + motion.linear * DT;
        let rotation = Quat::from_scaled_axis(motion.angular * DT) * collider.rotation();
        (world.set_pose(handle, position, rotation.normalize())).unwrap();
    }
}

fn budget(mean: f32, worst: usize) -> Budget {
    Budget { mean, worst }
}

fn stands(tick: &Tick) -> bool {
    tick.ground().is_walkable()
}

fn is_at_the_wall(tick: &Tick) -> bool {
    stands(tick) && tick.contacts().iter().any(|it| it.normal.x < -0.99)
}

fn is_carried(tick: &Tick) -> bool {
    tick.carried() != Vec3::ZERO
}

#[test]
fn standing() {
    walk([floor()], [0.0; 3]).assert_within(budget(2.0, 2), stands);
}

#[test]
fn on_an_open_floor() {
    walk([floor()], [3.0, 0.0, 3.0]).assert_within(budget(3.0, 3), stands);
}

#[test]
fn up_a_slope() {
    let slope = floor().with_rotation(Quat::from_rotation_z(0.4));
    walk([slope], [3.0, 0.0, 3.0]).assert_within(budget(3.0, 3), stands);
}

#[test]
fn along_a_wall() {
    walk([floor(), wall()], [3.0, 0.0, 3.0]).assert_within(budget(3.0, 3), is_at_the_wall);
}

#[test]
fn in_a_corner() {
    let level = [floor(), wall(), block([40.0, 8.0, 1.0], [0.0, 0.0, 0.9])];
    walk(level, [3.0, 0.0, 3.0]).assert_within(budget(2.0, 2), is_at_the_wall);
}

#[test]
fn up_stairs() {
    let climbs = |tick: &Tick| tick.step_height() > 0.0;
    walk(stairs(), [4.0, 0.0, 0.0]).assert_within(budget(11.0, 20), climbs);
}

#[test]
fn down_stairs() {
    let descends = |tick: &Tick| tick.step_height() < 0.0;
    walk(stairs(), [-4.0, 0.0, 0.0]).assert_within(budget(10.0, 12), descends);
}

/// Each jump lasts 0.4 s, so take-offs and landings are among the ticks.
#[test]
fn in_jumps() {
    let mut jumps = walk([floor()], [3.0, 0.0, 3.0]);
    jumps.jump = Some(4.0);
    jumps.assert_within(budget(5.5, 6), |tick| !stands(tick));
}

#[test]
fn on_a_lift() {
    let lift = floor().with_velocity(Vec3::Y * 2.0, Vec3::ZERO);
    walk([lift], [3.0, 0.0, 3.0]).assert_within(budget(9.0, 9), is_carried);
}

#[test]
fn on_a_platform_that_slides_and_turns() {
    let deck = floor().with_velocity(vec3(2.0, 0.0, -1.0), Vec3::Y);
    walk([deck], [3.0, 0.0, 3.0]).assert_within(budget(9.0, 9), is_carried);
}
