//! The judge on walks that another controller made.

use avoidance_conformance::avoidance_core::glam::Vec3;
use avoidance_conformance::play::{Clause, Recording, judge_recordings};
use avoidance_conformance::scene::{Collider, Scene, Shape};

/// A floor with a kerb that begins at x = 1 and is 0.2 high.
fn clauses(recording: Recording) -> Vec<Clause> {
    let kerb = Collider::cuboid([4.0, 0.2, 4.0]).at([3.0, 0.1, 0.0]);
    let scene = Scene::of([Collider::new(Shape::Plane), kerb]);
    let failures = judge_recordings(&scene, [recording]).unwrap().concat();
    failures.iter().map(|failure| failure.clause).collect()
}

/// What fails in one tick, after one at rest at the origin.
fn second_tick(speed: f32, jump: Option<f32>, end: [f32; 2], is_grounded: bool) -> Vec<Clause> {
    let mut walk = Recording::new(Vec3::ZERO);
    walk.push(Vec3::ZERO, None, Vec3::ZERO, true);
    let end = Vec3::new(end[0], end[1], 0.0);
    walk.push(Vec3::X * speed, jump, end, is_grounded);
    clauses(walk)
}

#[test]
fn a_recording_is_held_to_its_input() {
    assert_eq!(second_tick(3.0, None, [0.05, 0.0], true), []);
    assert_eq!(second_tick(3.0, None, [0.06, 0.0], true), [Clause::Speed]);
    assert_eq!(second_tick(0.0, None, [0.01, 0.0], true), [Clause::Shake]);
    let floats = second_tick(3.0, None, [0.05, 0.01], false);
    assert_eq!(floats, [Clause::LeftGround]);
    assert_eq!(second_tick(0.0, Some(6.0), [0.0, 0.097], false), []);
    assert_eq!(second_tick(0.0, Some(6.0), [0.0; 2], true), [Clause::Jump]);
}

#[test]
fn a_climb_owes_no_step_height() {
    let mut walk = Recording::new(Vec3::ZERO);
    for tick in 1..=30 {
        let x = 0.05 * tick as f32;
        let to_edge = (1.0 - x).clamp(0.0, 0.4);
        let y = (0.16 - to_edge * to_edge).max(0.0).sqrt() - 0.2;
        walk.push(Vec3::X * 3.0, None, Vec3::new(x, y.max(0.0), 0.0), true);
    }
    assert_eq!(clauses(walk), []);
}

#[test]
fn a_number_that_is_not_finite_ends_the_walk() {
    let lost = second_tick(3.0, None, [f32::NAN, 0.0], true);
    assert_eq!(lost, [Clause::Refused]);
}
