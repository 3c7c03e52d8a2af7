//! Each defect of the original, shown beside the default mover, and what classic mode keeps of it.

use avoidance_core::{Config, Filtered, Mover, Request, Status};

use super::*;
use crate::backend::{Engine, SceneQuery};
use crate::backends::parry::Parry;
use crate::oracle::{Oracle, Pill};
use crate::scene::{Collider, Scene};

const SHAPE: CapsuleShape = CapsuleShape::standing(0.4, 1.8);
const TICK_RATE: usize = 60;
/// The capsule touches [`wall`] here.
const AT_WALL: Vec3 = Vec3::new(1.6, 0.0, 0.0);
/// The depth that the promise allows.
const INSIDE: f32 = 0.001;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Who {
    Literal,
    Default,
    Classic,
}

impl Who {
    fn step(self, world: &SceneQuery, from: Vec3, by: Vec3) -> Vec3 {
        let config = match self {
            Self::Literal => return Original::new(SHAPE).move_by(world, from, by).position,
            Self::Default => Config::default(),
            Self::Classic => Config::classic(),
        };
        mover(config).move_by(world, from, by).unwrap().position()
    }

    /// The start and every later position, with one second at each velocity.
    fn walk(self, colliders: &[Collider], start: Vec3, velocities: &[Vec3]) -> Vec<Vec3> {
        in_world(colliders, |world| {
            let mut path = vec![start];
            for velocity in velocities.iter().flat_map(|v| [v; TICK_RATE]) {
                path.push(self.step(world, end(&path), velocity / TICK_RATE as f32));
            }
            path
        })
    }

    /// How far it gets in a second.
    fn travel(self, colliders: &[Collider], start: Vec3, velocity: Vec3) -> Vec3 {
        end(&self.walk(colliders, start, &[velocity])) - start
    }
}

fn mover(config: Config) -> Mover {
    Mover::new(SHAPE, config).unwrap()
}

fn in_world<R>(colliders: &[Collider], ask: impl FnOnce(&SceneQuery) -> R) -> R {
    let world = Engine::of::<Parry>().build(&Scene::of(colliders.to_vec()));
    world.unwrap().query(ask)
}

fn end(path: &[Vec3]) -> Vec3 {
    path[path.len() - 1]
}

fn deepest(colliders: &[Collider], path: &[Vec3]) -> f32 {
    let oracle = Oracle::new(&Scene::of(colliders.to_vec()));
    let depth = |&at: &Vec3| -oracle.gap(&Pill::from(&SHAPE.at(at)), 0.0) as f32;
    path.iter().map(depth).fold(0.0, f32::max)
}

fn floor() -> Collider {
    Collider::cuboid([40.0, 1.0, 40.0]).at([0.0, -0.5, 0.0])
}

/// Its face is x = 2.
fn wall() -> Collider {
    Collider::cuboid([1.0, 40.0, 40.0]).at([2.5, 0.0, 0.0])
}

/// A level unit vector, turned from +x toward +z.
fn heading(degrees: f32) -> Vec3 {
    let (sin, cos) = degrees.to_radians().sin_cos();
    Vec3::new(cos, 0.0, sin)
}

#[track_caller]
fn assert_near(actual: f32, expected: f32, tolerance: f32) {
    let is_near = (actual - expected).abs() <= tolerance;
    assert!(is_near, "{actual} is not {expected} ± {tolerance}");
}

#[test]
fn a_shallow_step_is_missed_by_the_cast_and_vetoed_by_the_overlap() {
    let travel = |who: Who| who.travel(&[floor()], Vec3::ZERO, Vec3::new(3.0, -0.16, 0.0));
    assert_eq!(travel(Who::Literal), Vec3::ZERO);
    assert_near(travel(Who::Default).x, 3.0, 0.001);
    assert_near(travel(Who::Classic).x, 3.0, 0.001);
}

#[test]
fn the_slip_ignores_the_angle() {
    let velocity = heading(1.0) * 5.0;
    let slid = |who: Who| who.travel(&[wall()], AT_WALL, velocity).z;
    assert_near(slid(Who::Literal), 2.5, 0.01);
    assert_near(slid(Who::Default), velocity.z, 0.0001);
    assert_near(slid(Who::Classic), 2.5, 0.01);
}

#[test]
fn the_slip_ignores_what_was_already_travelled() {
    // The wall is met after nine tenths of the move, and half of the whole is added to that.
    let (start, by) = (AT_WALL.with_x(0.7), Vec3::new(1.0, 0.0, 1.0));
    let slid = |who: Who| in_world(&[wall()], |world| who.step(world, start, by).z);
    assert_near(slid(Who::Literal), 0.9 + by.length() / 2.0, PADDING);
    assert_near(slid(Who::Default), 1.0, 0.0001);
    assert_near(slid(Who::Classic), 0.9 + by.length() / 2.0, PADDING);
}

#[test]
fn padding_is_given_back_along_the_travel() {
    let velocity = heading(85.0) * 10.0;
    let sunk = |who: Who| deepest(&[wall()], &who.walk(&[wall()], AT_WALL, &[velocity]));
    let not_given_back = PADDING * (1.0 - 5f32.to_radians().sin());
    assert_near(sunk(Who::Literal), not_given_back, 0.0001);
    assert!(sunk(Who::Default) <= INSIDE);
    assert!(sunk(Who::Classic) <= INSIDE);
}

#[test]
fn it_slips_along_one_plane_at_a_time() {
    let velocity = Vec3::new(4.33, -2.0, 2.5);
    let slid = |who: Who| who.travel(&[floor(), wall()], AT_WALL, velocity).z;
    let stalled = velocity.z / 10.0;
    assert!(slid(Who::Literal) < stalled, "{}", slid(Who::Literal));
    assert_near(slid(Who::Default), velocity.z, 0.001);
    assert!(slid(Who::Classic) < stalled, "{}", slid(Who::Classic));
}

#[test]
fn the_step_back_is_not_swept() {
    // Two walls whose faces meet at x = 5.
    let walls = [1.0, -1.0].map(|side: f32| {
        let center = Vec3::X * 5.0 + heading(side * 80.0) * 0.05;
        let wall = Collider::cuboid([20.0, 8.0, 0.1]).at(center);
        wall.turned([0.0, side * 10.0, 0.0])
    });
    let (jam, turn) = (heading(10.0) * 3.0, heading(-70.0) * 3.0);
    let is_between_walls = |at: &Vec3| at.z.abs() < (5.0 - at.x) * 10f32.to_radians().tan();
    // How deep it jams depends on where its last step falls, so the starts span one step.
    let walks = |who: Who| {
        let starts = (0..20u8).map(|index| Vec3::X * f32::from(index) * 0.0025);
        let walk = |start| who.walk(&walls, start, &[jam, jam, turn, turn, turn]);
        starts.map(walk).collect::<Vec<_>>()
    };

    assert!(!walks(Who::Literal).concat().iter().all(is_between_walls));
    for who in [Who::Default, Who::Classic] {
        let visited = walks(who).concat();
        assert!(visited.iter().all(is_between_walls), "{who:?}");
        assert!(deepest(&walls, &visited) <= INSIDE, "{who:?}");
    }
}

#[test]
fn nothing_frees_an_overlap() {
    let sunk = Vec3::Y * -0.011;
    // The third would climb out in a few ticks, were each not vetoed.
    for velocity in [Vec3::ZERO, Vec3::X * 3.0, Vec3::new(3.0, 0.3, 0.0)] {
        assert_eq!(Who::Literal.travel(&[floor()], sunk, velocity), Vec3::ZERO);
        for who in [Who::Default, Who::Classic] {
            let path = who.walk(&[floor()], sunk, &[velocity]);
            assert!(deepest(&[floor()], &path[1..]) <= INSIDE, "{who:?}");
            assert_near(end(&path).x, velocity.x, 0.001);
        }
    }
}

#[test]
fn the_fail_safe_point_is_not_checked() {
    // The body has been left in the wall, and the move is too shallow for the cast.
    let (body, by) = (Vec3::X * 2.4, Vec3::X * 0.005);
    in_world(&[wall()], |world| {
        let moved = Original::new(SHAPE).move_with_body(world, AT_WALL, by, body);
        assert_eq!(moved.fail_safe, Some(0));
        assert_near(deepest(&[wall()], &[moved.position]), 0.4, 0.0001);

        for config in [Config::default(), Config::classic()] {
            let request = Request::by(AT_WALL, by).with_anchor(body);
            let moved = mover(config).move_with(world, request, &mut ()).unwrap();
            assert_near(moved.position().x, AT_WALL.x, INSIDE);
        }
    });
}

#[test]
fn the_second_cast_has_no_mask() {
    let across_the_slip = Collider::cuboid([10.0, 10.0, 0.1]).at([0.0, 0.0, 0.8]);
    let (in_mask, by) = (|index| index == 0, Vec3::new(1.0, 0.0, 1.0));
    in_world(&[wall(), across_the_slip], |world| {
        let original = Original::new(SHAPE).with_mask(&in_mask);
        assert!(original.move_by(world, AT_WALL, by).position.z < PADDING);

        let slid = |who: Who| who.step(&Filtered::new(world, in_mask), AT_WALL, by).z;
        assert_near(slid(Who::Default), 1.0, 0.0001);
        assert_near(slid(Who::Classic), by.length() / 2.0, PADDING);
    });
}

#[test]
fn own_colliders_crowd_a_wall_out_of_the_overlap_buffer() {
    /// Reports overlaps in the order of the scene, which is as good as any that an engine may choose.
    struct InOrder<'a, 'w>(&'a SceneQuery<'w>);

    impl PhysicsQuery for InOrder<'_, '_> {
        type ColliderId = usize;

        fn capsule_cast(
            &self,
            capsule: &Capsule,
            direction: Vec3,
            distance: f32,
            accept: &dyn Fn(usize) -> bool,
        ) -> Option<Hit<usize>> {
            self.0.capsule_cast(capsule, direction, distance, accept)
        }

        fn overlap_capsule(
            &self,
            capsule: &Capsule,
            visit: &mut dyn FnMut(avoidance_core::Overlap<usize>),
        ) {
            let mut overlaps = Vec::new();
            (self.0).overlap_capsule(capsule, &mut |overlap| overlaps.push(overlap));
            overlaps.sort_by_key(|overlap| overlap.collider);
            overlaps.into_iter().for_each(visit);
        }
    }

    // Creeping at the wall, which only the fail-safe sees.
    let by = Vec3::X * 0.005;
    for own in [OVERLAP_BUFFER - 1, OVERLAP_BUFFER, 7] {
        let mut colliders = vec![Collider::cuboid([0.2; 3]).at([1.6, 0.9, 0.0]); own];
        colliders.push(wall());
        let is_own = |index| index < own;
        in_world(&colliders, |world| {
            let original = Original::new(SHAPE).with_own(&is_own);
            let moved = original.move_by(&InOrder(world), AT_WALL, by);
            let is_crowded_out = own >= OVERLAP_BUFFER;
            assert_eq!(moved.fail_safe.is_none(), is_crowded_out);
            assert_eq!(moved.position == AT_WALL + by, is_crowded_out);

            let others = Filtered::new(InOrder(world), |index| !is_own(index));
            for config in [Config::default(), Config::classic()] {
                let moved = mover(config).move_by(&others, AT_WALL, by).unwrap();
                assert_eq!(moved.status(), Status::Clear);
                assert_near(moved.position().x, AT_WALL.x, INSIDE);
            }
        });
    }
}

/// Where the original's fail-safe vetoes a move, which is its first defect, classic mode ends that
/// move at the wall. Everywhere else they agree.
#[test]
fn classic_agrees_with_it_to_one_padding_against_a_wall() {
    let (mut blocked, mut vetoed) = (0, 0);
    in_world(&[wall()], |world| {
        for gap in [0.0, 0.0007, 0.004, 0.013, 0.06, 0.27, 1.3] {
            for length in [0.003, 0.012, 0.025, 0.083, 0.5, 2.0, 9.0] {
                for degrees in (-120..=120).step_by(3) {
                    let start = AT_WALL - Vec3::X * gap;
                    let by = heading(degrees as f32) * length;
                    let original = Original::new(SHAPE).move_by(world, start, by);
                    let expected = match original.fail_safe {
                        Some(_) => (start + by).with_x(AT_WALL.x),
                        None => original.position,
                    };
                    let classic = Who::Classic.step(world, start, by);
                    let agrees = classic.distance(expected) <= PADDING;
                    assert!(agrees, "{start} by {by}: {classic}, not {expected}");
                    blocked += usize::from(original.stop.is_some());
                    vetoed += usize::from(original.fail_safe.is_some());
                }
            }
        }
    });
    assert!(blocked > 1000 && vetoed > 100, "{blocked}, {vetoed}");
}
