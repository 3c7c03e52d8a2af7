//! Finds a character that cannot move at all, although there is room.

use avoidance_core::glam::{DVec3, Vec3};

use super::driver::{JUMP_SPEED, heading, ticks_in};
use crate::backend::SceneQuery;
use crate::oracle::Oracle;
use crate::play::step::{Step, Surface};
use crate::play::walker::{Seen, Walker};
use crate::play::{Clause, Failure};
use crate::scene::{Expect, Input, Scene, Want};

/// A free way of this share of the radius is room to leave.
const WAY_SHARE: f64 = 0.25;
/// A character that stays within this share of its radius has not moved. It is well under that way.
const STILL_SHARE: f64 = 0.05;
/// It is tested after this many seconds in one place.
const STILL_SECONDS: f32 = 0.25;
/// The headings that it tries, in turn walking and jumping.
const HEADINGS: u8 = 16;
/// Each for this many seconds.
const ATTEMPT_SECONDS: f32 = 0.15;
/// At this many radii a second, so that each attempt asks for over a radius.
const ATTEMPT_SPEED: f32 = 8.0;

/// Tells when a character has been in one place long enough to be tested, once for each place.
#[derive(Default)]
pub(super) struct Stillness {
    place: Vec3,
    seconds: f32,
}

impl Stillness {
    pub fn is_due(&mut self, step: &Step) -> bool {
        if step.tick == 1 || has_left(self.place, step) {
            (self.place, self.seconds) = (step.to.position, 0.0);
            return false;
        }
        let was_due = self.seconds >= STILL_SECONDS;
        self.seconds += step.dt;
        !was_due && self.seconds >= STILL_SECONDS
    }
}

fn has_left(place: Vec3, step: &Step) -> bool {
    let distance = f64::from(step.to.position.distance(place));
    distance > STILL_SHARE * step.to.pill.radius
}

/// Plays every attempt to leave on a copy of the character. It is trapped if none moves it, although
/// the oracle shows a free way for one of them.
pub(super) fn check(
    level: &Scene,
    world: &SceneQuery,
    oracle: &Oracle,
    mut walker: Walker,
    tick: u32,
) -> Option<Failure> {
    let (place, index) = (walker.stance().position, &|index| index);
    let mut room = None;
    for input in attempts(level) {
        for count in 0..input.ticks {
            let step = walker.step(level, &Seen { world, index }, &input);
            if step.refusal.is_some() || has_left(place, &step) {
                return None;
            }
            if count == 0 && room.is_none() {
                room = free_way(level, oracle, &step, input.jump);
            }
        }
    }
    let expected = format!("to leave by the free way {}", room?);
    let actual = format!("no move from {place} in {HEADINGS} headings, walking or jumping");
    Some(Failure::new(Clause::Trap, tick, expected, actual))
}

/// A jump on the spot comes first, since it shows at once that most characters are free.
fn attempts(level: &Scene) -> impl Iterator<Item = Input> {
    let (ticks, take_off) = (
        ticks_in(level, ATTEMPT_SECONDS),
        JUMP_SPEED * level.length_unit,
    );
    let attempt = move |velocity, jumps: bool| Input {
        jump: jumps.then_some(take_off),
        ..Input::new(ticks, velocity)
    };
    // It must outrun any conveyor that holds it in a corner.
    let belts = level
        .colliders
        .iter()
        .map(|it| it.surface_velocity.length());
    let speed = ATTEMPT_SPEED * level.radius + belts.fold(0.0, f32::max);
    let around = (0..HEADINGS).map(move |index| {
        let ahead = heading(level, f32::from(index) / f32::from(HEADINGS));
        attempt(ahead * speed, index % 2 == 1)
    });
    [attempt(Vec3::ZERO, true)].into_iter().chain(around)
}

/// The name of a way that is free, and that the character should take when asked as in `step`.
fn free_way(
    level: &Scene,
    oracle: &Oracle,
    step: &Step,
    jump: Option<f32>,
) -> Option<&'static str> {
    let (pill, up) = (&step.from.pill, step.from.up.as_dvec3());
    let ahead = step.level_asked().normalize_or_zero();
    // A guarded ledge rightly bars a way that is free.
    let walks = ahead != DVec3::ZERO && level.max_drop.is_none();
    let falls = !level.planar && level.gravity > 0.0;
    // Under a strong gravity, a jump is over within a tick or rises by less than the radius.
    let is_high = |speed: f32| speed * speed > 2.0 * level.gravity * level.radius;
    let leaps = |speed: f32| speed > level.gravity * step.dt && is_high(speed);
    // A level floor that is unwalkable gives no jump.
    let is_forbidden = |it: Surface| {
        !level.colliders[it.collider].walkable && it.normal.abs_diff_eq(step.from.up, 1e-3)
    };
    let jump = jump.filter(|_| !step.gait.and_then(|it| it.ground).is_some_and(is_forbidden));
    let jumps = falls && jump.is_some_and(leaps);
    let ways = [
        ("upward", up, jumps),
        ("downward", -up, falls),
        ("on the level", ahead, walks),
        ("ahead and down", ahead - up, walks && falls),
    ];
    let is_free = |way: DVec3| oracle.is_free(pill, way.normalize() * (WAY_SHARE * pill.radius));
    let mut open = ways
        .into_iter()
        .filter(|&(_, way, applies)| applies && is_free(way));
    open.next().map(|(name, ..)| name)
}

/// Adds the attempts to a scene that ends in a trap, and expects one of them to move the character.
pub(super) fn expect_escape(scene: &mut Scene) {
    let at_least = |min| {
        Some(Want::Between {
            min: Some(min),
            max: None,
        })
    };
    scene.expect.push(Expect {
        from: Some(scene.ticks() + 1),
        count: at_least(1.0),
        drift: at_least(STILL_SHARE * f64::from(scene.radius)),
        ..Expect::default()
    });
    let attempts: Vec<_> = attempts(scene).collect();
    scene.inputs.extend(attempts);
}

#[cfg(all(test, feature = "parry"))]
mod tests {
    use super::*;
    use crate::backend::Engine;
    use crate::backends::Parry;
    use crate::scene::{Collider, Mode};

    /// A sealed cell round the default capsule, with this much room beside it and above it.
    fn cell(beside: f32, above: f32) -> Scene {
        let inner = Vec3::new(0.8 + 2.0 * beside, 1.8 + above, 0.8 + 2.0 * beside);
        let sides = Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]);
        let middle = Vec3::Y * (inner.y / 2.0);
        let wall = |side: Vec3| Collider::cuboid([9.0; 3]).at(middle + side * (inner / 2.0 + 4.5));
        Scene {
            mode: Mode::Character,
            ..Scene::of(sides.map(wall))
        }
    }

    /// The way that the oracle shows in `judged`, if the character cannot move in `built`.
    fn trap(built: &Scene, judged: &Scene) -> Option<String> {
        let (walker, oracle) = (
            Walker::new(judged, Vec3::ZERO).unwrap(),
            Oracle::new(judged),
        );
        let mut world = Engine::of::<Parry>().build(built).unwrap();
        let failure = world.query(|world| check(judged, world, &oracle, walker, 1))?;
        Some(failure.expected.replace("to leave by the free way ", ""))
    }

    #[test]
    fn no_room_and_a_deep_pit_are_no_traps() {
        for scene in [cell(0.002, 0.002), cell(0.002, 5.0), cell(0.5, 0.002)] {
            assert_eq!(trap(&scene, &scene), None);
        }
    }

    #[test]
    fn a_free_way_of_a_quarter_radius_that_is_not_taken_is_a_trap() {
        let snug = cell(0.002, 0.002);
        assert_eq!(trap(&snug, &cell(0.002, 0.11)).unwrap(), "upward");
        assert_eq!(trap(&snug, &cell(0.11, 0.002)).unwrap(), "on the level");
        assert_eq!(trap(&snug, &cell(0.06, 0.09)), None);
        let mut floorless = snug.clone();
        floorless.colliders.retain(|wall| wall.position.y > 0.0);
        assert_eq!(trap(&snug, &floorless).unwrap(), "downward");
    }
}
