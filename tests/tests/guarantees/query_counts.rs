//! A move stays under its documented cap of queries, and most stay far under it.

use std::cell::Cell;

use avoidance_conformance::Scene;
use avoidance_conformance::backends::Parry;
use avoidance_conformance::scene::{Collider, Input, Mode};
use avoidance_core::glam::Vec3;
use avoidance_core::{Capsule, Character, Hit, Motion, Mover, Overlap, PhysicsQuery};

use crate::twisted::{Id, Query};
use crate::walk::{MODES, Walker, buried_starts, in_world, plain_worlds, ticks};

/// Budgets for a character's worst tick. Its cap is for worlds far worse than these.
const CHARACTER_IN_CLUTTER: usize = 110;
const BURIED_CHARACTER: usize = 130;
const _: () = assert!(BURIED_CHARACTER <= Character::MAX_QUERIES);

#[derive(Clone, Copy, Debug, Default)]
pub struct Count {
    casts: usize,
    pub total: usize,
}

pub struct Counting<'a>(pub &'a Query<'a>, pub Cell<Count>);

impl Counting<'_> {
    fn add(&self, casts: usize) {
        self.1.update(|count| Count {
            casts: count.casts + casts,
            total: count.total + 1,
        });
    }
}

impl PhysicsQuery for Counting<'_> {
    type ColliderId = Id;

    fn capsule_cast(
        &self,
        capsule: &Capsule,
        direction: Vec3,
        distance: f32,
        accept: &dyn Fn(Id) -> bool,
    ) -> Option<Hit<Id>> {
        self.add(1);
        self.0.capsule_cast(capsule, direction, distance, accept)
    }

    fn overlap_capsule(&self, capsule: &Capsule, visit: &mut dyn FnMut(Overlap<Id>)) {
        self.add(0);
        self.0.overlap_capsule(capsule, visit);
    }

    fn motion(&self, collider: Id) -> Option<Motion> {
        self.0.motion(collider)
    }

    fn moving_colliders(&self, capsule: &Capsule, visit: &mut dyn FnMut(Self::ColliderId)) {
        self.0.moving_colliders(capsule, visit);
    }
}

fn count(scene: &Scene, world: &Query, walker: &mut Walker, input: Input) -> Count {
    let counting = Counting(world, Cell::default());
    walker.step(scene, &counting, input);
    counting.1.get()
}

/// The count of each move of the scene's walk.
fn walk(scene: &Scene) -> Vec<Count> {
    let mut counts = Vec::new();
    in_world::<Parry>(scene, |world| {
        let mut walker = Walker::new(scene, scene.start);
        counts.extend(ticks(scene).map(|input| count(scene, world, &mut walker, input)));
    });
    counts
}

fn walks(mode: Mode) -> Vec<Count> {
    (plain_worlds(mode, &[]).flat_map(|scene| walk(&scene))).collect()
}

fn most(counts: &[Count]) -> usize {
    counts.iter().map(|count| count.total).max().unwrap()
}

#[test]
fn a_move_from_a_clear_start_stays_under_its_cap() {
    assert!(most(&walks(Mode::Free)) <= Mover::MAX_CLEAR_QUERIES);
    assert!(most(&walks(Mode::Classic)) <= Mover::MAX_CLEAR_QUERIES);
}

#[test]
fn a_characters_worst_tick_in_clutter_stays_in_its_budget() {
    let most = most(&walks(Mode::Character));
    assert!(most <= CHARACTER_IN_CLUTTER, "{most} queries");
}

#[test]
fn a_move_from_a_buried_start_stays_under_its_cap() {
    for scene in MODES.into_iter().flat_map(|mode| plain_worlds(mode, &[])) {
        let cap = match scene.mode {
            Mode::Character => BURIED_CHARACTER,
            _ => Mover::MAX_QUERIES,
        };
        in_world::<Parry>(&scene, |world| {
            for (start, input) in buried_starts(&scene).zip(ticks(&scene)) {
                let count = count(&scene, world, &mut Walker::new(&scene, start), input);
                assert!(
                    count.total <= cap,
                    "{count:?} from {start}: {}",
                    scene.about
                );
            }
        });
    }
}

#[test]
fn classic_mode_casts_twice_at_most() {
    let casts = walks(Mode::Classic).into_iter().map(|count| count.casts);
    assert_eq!(casts.max(), Some(2));
}

#[test]
fn the_mean_in_clutter_is_small() {
    for (mode, budget) in [(Mode::Free, 5), (Mode::Classic, 5), (Mode::Character, 12)] {
        let counts = walks(mode);
        let total: usize = counts.iter().map(|count| count.total).sum();
        let mean = total as f32 / counts.len() as f32;
        assert!(mean <= budget as f32, "{mode:?}: {mean} queries a move");
    }
}

#[test]
fn everyday_moves_take_a_few_queries() {
    let (along, into_wall) = ([0.0, -1.0, 5.0], [3.0, -1.0, 3.0]);
    let moves = [
        ("at rest", Mode::Free, [0.0; 3], 1),
        ("on a floor", Mode::Free, along, 2),
        ("along a wall", Mode::Free, into_wall, 2),
        ("in a dash", Mode::Free, [0.0, -1.0, 30.0], 3),
        ("standing", Mode::Character, [0.0; 3], 3),
        ("walking", Mode::Character, along, 4),
        ("walking along a wall", Mode::Character, into_wall, 6),
    ];
    for (what, mode, velocity, budget) in moves {
        let mut scene = Scene::of([
            Collider::cuboid([40.0, 1.0, 40.0]).at([0.0, -0.5, 0.0]),
            Collider::cuboid([1.0, 8.0, 40.0]).at([1.0, 0.0, 0.0]),
        ]);
        (scene.mode, scene.inputs) = (mode, vec![Input::new(30, velocity)]);
        // The first ticks land and reach the wall.
        let steady = most(&walk(&scene)[5..]);
        assert!(steady <= budget, "{what}: {steady} queries");
    }
}
