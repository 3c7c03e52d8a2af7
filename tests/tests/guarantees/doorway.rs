//! Crowds, with the oracle judging every move against the walls and all the others.

use std::fmt::Debug;

use avoidance_conformance::backends::Parry;
use avoidance_conformance::oracle::{Oracle, Pill};
use avoidance_conformance::scene::Collider;
use avoidance_conformance::{Backend, Scene};
use avoidance_core::glam::{DVec3, Vec3, vec3};
use avoidance_core::{
    Character, CharacterConfig, CharacterState, Crowd, Gravity, MemberId, PhysicsQuery, Status,
};

use crate::walk::in_world;
use crate::yielding::{SETUPS, pass_the_door};

const RADIUS: f32 = 0.4;
const HEIGHT: f32 = 1.8;
const DT: f32 = 1.0 / 60.0;
/// The promise, in metres.
const MAX_DEPTH: f64 = 0.001;
const RESTING_GAP: f32 = 0.002;

on_each_backend!(
    two_hundred_that_yield_all_pass,
    two_hundred_that_do_not_yield_press_without_a_fault,
    a_column_shoves_nobody_into_a_wall,
    jumping_against_another_climbs_nobody,
    those_spawned_on_one_spot_separate,
);

/// A floor, and a thin wall across x = 0 with a doorway 2 m wide at the origin.
fn hall() -> Scene {
    let jamb = |side: f32| Collider::cuboid([0.1, 4.0, 40.0]).at([0.0, 2.0, side * 21.0]);
    let floor = Collider::cuboid([100.0, 1.0, 100.0]).at([0.0, -0.5, 0.0]);
    Scene::of([floor, jamb(1.0), jamb(-1.0)])
}

struct People<'a, Id> {
    world: &'a dyn PhysicsQuery<ColliderId = Id>,
    oracle: Oracle,
    character: Character,
    crowd: Crowd,
    members: Vec<MemberId>,
    states: Vec<CharacterState>,
    pills: Vec<Pill>,
}

impl<'a, Id: Copy + Eq + Debug> People<'a, Id> {
    fn new(world: &'a dyn PhysicsQuery<ColliderId = Id>, starts: &[Vec3]) -> Self {
        let character = Character::new(RADIUS, HEIGHT, CharacterConfig::default()).unwrap();
        let states: Vec<_> = starts.iter().map(|&feet| character.spawn(feet)).collect();
        let capsules = || states.iter().map(|state| character.capsule(state));
        let mut crowd = Crowd::new(HEIGHT).unwrap();
        Self {
            members: capsules().map(|it| crowd.insert(it).unwrap()).collect(),
            pills: capsules().map(|it| Pill::from(&it)).collect(),
            oracle: Oracle::new(&hall()),
            world,
            character,
            crowd,
            states,
        }
    }

    fn feet(&self, who: usize) -> Vec3 {
        self.states[who].position()
    }

    /// Moves one, checks that it is clear of everything, and tells whether it had to be freed.
    fn step(&mut self, who: usize, wish: Vec3, jump: Option<f32>) -> bool {
        let (member, state) = (self.members[who], &mut self.states[who]);
        let input = Gravity::new(20.0).input(state, wish, jump, DT);
        let stepped =
            (self.character).step(&self.crowd.over(self.world, Some(member)), state, input);
        let (status, capsule) = (stepped.unwrap().status(), self.character.capsule(state));
        self.crowd.set(member, capsule).unwrap();
        let before = std::mem::replace(&mut self.pills[who], Pill::from(&capsule));
        assert!(
            !status.is_stuck(),
            "{who} is {status:?} at {}",
            self.feet(who)
        );
        self.assert_clear(who, &before);
        status == Status::Recovered
    }

    fn assert_clear(&self, who: usize, before: &Pill) {
        let (pill, feet) = (&self.pills[who], self.feet(who));
        let depth = -self.oracle.gap(pill, 0.0);
        assert!(
            depth <= MAX_DEPTH,
            "{who} is {depth} inside the hall at {feet}"
        );
        let travel = pill.center - before.center;
        let crossed =
            travel.length() > pill.radius && self.oracle.crossed(before, travel).is_some();
        assert!(!crossed, "{who} went through a wall to {feet}");
        for (other, theirs) in self.pills.iter().enumerate() {
            let may_touch = (theirs.center.x - pill.center.x).abs() < 2.0 * pill.radius
                && (theirs.center.z - pill.center.z).abs() < 2.0 * pill.radius;
            if may_touch && other != who {
                let depth = -pill.gap_to(theirs);
                assert!(
                    depth <= MAX_DEPTH,
                    "{who} is {depth} inside {other} at {feet}"
                );
            }
        }
    }

    fn assert_on_the_floor(&self, who: usize) {
        let (feet, is_grounded) = (self.feet(who), self.states[who].is_grounded());
        assert!(
            feet.y <= RESTING_GAP && is_grounded,
            "{who} left the floor at {feet}"
        );
    }

    fn walk(&mut self, who: usize, wish: Vec3) {
        let (before, way) = (self.pills[who], (wish * DT).as_dvec3());
        let was_inside = self.step(who, wish, None);
        assert!(!was_inside, "{who} was shoved at {}", self.feet(who));
        self.assert_on_the_floor(who);
        let is_slow = before.center.distance(self.pills[who].center) < 0.1 * way.length();
        let share = |degrees: f64| {
            let angle = degrees.to_radians();
            way.rotate_y(angle) * angle.cos()
        };
        let mut slides = [0.0, 30.0, -30.0, 60.0, -60.0].into_iter().map(share);
        let is_stalled = is_slow && slides.any(|slide| self.is_free(who, &before, slide));
        assert!(
            !is_stalled,
            "{who} stalled at {} on a free way",
            self.feet(who)
        );
    }

    /// Whether the level `way` from `start` stays clear of the hall and of all the others.
    fn is_free(&self, who: usize, start: &Pill, way: DVec3) -> bool {
        let is_passed = |(other, theirs): (usize, &Pill)| {
            let toward = theirs.center - start.center;
            let along = (toward.dot(way) / way.length_squared()).min(1.0);
            other == who || along <= 0.0 || toward.distance(way * along) >= 2.0 * start.radius
        };
        self.pills.iter().enumerate().all(is_passed) && self.oracle.is_free(start, way)
    }
}

fn two_hundred_that_yield_all_pass<B: Backend>() {
    pass_the_door::<B>(SETUPS[0], Vec3::X * 10.0, 0.2);
}

#[test]
fn two_hundred_of_mixed_masses_pass_a_deep_door_at_30_hz() {
    pass_the_door::<Parry>(SETUPS[1], Vec3::X * 20.0, 1.0);
}

#[test]
fn two_hundred_pass_a_thin_door_at_120_hz() {
    pass_the_door::<Parry>(SETUPS[2], vec3(9.0, 0.0, 0.3), 0.02);
}

fn two_hundred_that_do_not_yield_press_without_a_fault<B: Backend>() {
    let place = |who: u16| vec3(2.0 + f32::from(who / 20), 0.0, f32::from(who % 20) - 9.5);
    let starts: Vec<_> = (0..200).map(|who| -place(who)).collect();
    in_world::<B>(&hall(), |world| {
        let mut people = People::new(world, &starts);
        let mut random = fastrand::Rng::with_seed(5);
        let mut jostles = [Vec3::ZERO; 200];
        for tick in 0..3600 {
            // Members of a plain crowd never push, so a hard press locks into an arch. Wild jostling breaks it.
            let unrest = if tick < 1200 { 1.0 } else { 8.0 };
            for (who, start) in starts.iter().enumerate() {
                if (tick + who) % 8 == 0 {
                    jostles[who] = vec3(random.f32() - 0.5, 0.0, random.f32() - 0.5) * unrest;
                }
                let feet = people.feet(who);
                let goal = match feet.x < 0.0 {
                    true => vec3(0.3, 0.0, 0.0),
                    false => vec3(40.0 + 2.0 * start.x, 0.0, 2.0 * start.z),
                };
                people.walk(
                    who,
                    ((goal - feet).normalize_or_zero() + jostles[who]) * 3.0,
                );
            }
        }
        let through = (0..200).filter(|&who| people.feet(who).x > 0.0).count();
        assert!(through >= 20, "only {through} got through");
    });
}

fn a_column_shoves_nobody_into_a_wall<B: Backend>() {
    let starts = [0.45, 1.5, 2.5, 3.5, 4.5].map(|back| vec3(-back, 0.0, 5.0));
    in_world::<B>(&hall(), |world| {
        let mut people = People::new(world, &starts);
        for _ in 0..60 {
            people.walk(0, Vec3::ZERO);
            (1..starts.len()).for_each(|who| people.walk(who, Vec3::X * 30.0));
        }
        for who in 0..starts.len() {
            let (x, packed) = (people.feet(who).x, -0.45 - 2.0 * RADIUS * who as f32);
            assert!(
                (x - packed).abs() <= RESTING_GAP * (who + 1) as f32,
                "{who} is at {x}"
            );
        }
    });
}

fn jumping_against_another_climbs_nobody<B: Backend>() {
    // This jump rises by 9² / (2 × 20) = 2.025, which clears a head.
    let (jump, apex) = (9.0, 2.025 + 9.0 * DT);
    in_world::<B>(&hall(), |world| {
        let mut people = People::new(world, &[vec3(-5.0, 0.0, 0.0), vec3(-7.0, 0.0, 0.05)]);
        for _ in 0..600 {
            people.walk(0, Vec3::ZERO);
            let toward = (people.feet(0) - people.feet(1)).with_y(0.0);
            people.step(1, toward.clamp_length_max(1.0) * 3.0, Some(jump));
            assert!(people.feet(1).y <= apex, "it jumped from the other's head");
        }
        for _ in 0..180 {
            people.step(1, Vec3::ZERO, None);
        }
        people.assert_on_the_floor(1);
    });
}

fn those_spawned_on_one_spot_separate<B: Backend>() {
    let (in_the_open, at_a_wall) = (vec3(-5.0, 0.0, 0.0), vec3(-0.45, 0.0, 5.0));
    in_world::<B>(&hall(), |world| {
        for (spot, count) in [(in_the_open, 2), (at_a_wall, 2), (in_the_open, 4)] {
            let mut people = People::new(world, &vec![spot; count]);
            for who in 0..count {
                let was_inside = people.step(who, Vec3::ZERO, None);
                assert_eq!(was_inside, who + 1 < count, "{who} of {count} at {spot}");
                people.assert_on_the_floor(who);
                assert!(people.feet(who).x < 0.0, "{who} left through the wall");
            }
        }
    });
}
