use fastrand::Rng;
use glam::DVec3;

use super::nearest::{Goal, Place, Plane, nearest};
use super::{Stride, Upright, Way};
use crate::character::data::CharacterConfig;
use crate::character::ground::Support;
use crate::character::test_scene::*;
use crate::geometry::Cuboid;
use crate::test_world::random_direction;

fn plane(normal: [f64; 3], offset: f64, is_floor: bool) -> Plane<()> {
    Plane::new(DVec3::from(normal).normalize(), offset, is_floor, ())
}

fn solve(planes: &[Plane<()>], target: DVec3) -> Option<Place> {
    let goal = Goal {
        target,
        up: DVec3::Y,
        noise: 1e-9,
    };
    nearest(planes, &goal, |_, _| Some(DVec3::Y))
}

fn walk(boxes: &[Cuboid], config: CharacterConfig, feet: DVec3, target: DVec3) -> Stride<usize> {
    among(boxes, config, feet, |context, here| {
        let (support, mut stride) = (context.support(here, None), Stride::new());
        let mut way = Way::new(context, &mut stride, (here, &support), target);
        assert!(way.walk(support.surface().unwrap(), config.snap.into()));
        stride
    })
}

/// The height of a foot that rests on an edge at `height`, with its axis `offset` from that.
fn on_edge(height: f64, offset: f64) -> f64 {
    height - RADIUS + (RADIUS * RADIUS - offset * offset).sqrt()
}

#[test]
fn the_solver_rests_on_the_highest_floor_under_the_target() {
    let floors = [
        plane([0.0, 1.0, 0.0], 0.0, true),
        plane([-1.0, 2.0, 0.0], 0.0, true),
    ];
    let place = solve(&floors, DVec3::X).unwrap();
    assert_close(place.at, [1.0, 0.5, 0.0]);
    assert!(place.on == 1 && !place.is_blocked);
}

#[test]
fn the_solver_slides_along_a_wall_and_stops_in_a_corner() {
    let planes = [
        plane([0.0, 1.0, 0.0], 0.0, true),
        plane([-1.0, 0.5, 0.0], 0.0, false),
        plane([0.0, 0.0, -1.0], -0.25, false),
    ];
    let target = DVec3::new(1.0, 0.0, 1.0);
    assert_close(solve(&planes[..2], target).unwrap().at, DVec3::Z);
    assert_close(solve(&planes, target).unwrap().at, DVec3::Z * 0.25);
}

#[test]
fn the_solver_follows_a_crease_and_needs_something_to_rest_on() {
    let walls = [
        plane([2.0, 1.0, 0.0], 0.0, false),
        plane([-2.0, 1.0, 0.0], 0.0, false),
    ];
    assert_close(
        solve(&walls, DVec3::new(1.0, 0.0, 1.0)).unwrap().at,
        DVec3::Z,
    );
    assert!(solve(&walls[..1], DVec3::Z).is_none());
}

#[test]
fn no_point_of_a_free_floor_is_nearer_than_the_answer() {
    let mut random = Rng::with_seed(7);
    for _ in 0..300 {
        let floor = Plane::new(
            (random_direction(&mut random) / 2.0 + DVec3::Y).normalize(),
            0.0,
            true,
            (),
        );
        let mut wall = || {
            Plane::new(
                random_direction(&mut random),
                -random.f64() / 2.0,
                false,
                (),
            )
        };
        let planes = [floor, wall(), wall(), wall()];
        let target = random_direction(&mut random).with_y(0.0);
        let goal = Goal {
            target,
            up: DVec3::Y,
            noise: 1e-9,
        };
        let at = nearest(&planes, &goal, |_, _| None).unwrap().at;
        let miss = |point: DVec3| point.with_y(0.0).distance(target);
        assert!(planes.iter().all(|it| it.gap(at) >= -1e-8));
        assert!(at.with_y(0.0).length() <= target.length() * 1.001);
        for _ in 0..200 {
            let other = floor.over(random_direction(&mut random) * random.f64(), DVec3::Y);
            assert!(
                planes[1..].iter().any(|it| it.gap(other) < 0.0) || miss(other) >= miss(at) - 1e-8
            );
        }
    }
}

#[test]
fn a_stride_rolls_up_the_edge_of_a_step_at_full_pace() {
    let feet = against_block(1.0, 0.25);
    let stride = walk(
        &[block(1.0, 0.25)],
        CharacterConfig::default(),
        feet,
        DVec3::X * 0.05,
    );
    assert!((stride.end.at.x - feet.x - 0.05).abs() <= CLOSE);
    assert!((stride.end.at.y - on_edge(0.25, 0.95 - feet.x)).abs() <= 1e-3);
    assert!(stride.has_stepped && stride.walls.is_empty());
}

#[test]
fn a_stride_slides_along_a_wall_and_names_it() {
    let stride = walk(
        &[block(0.45, 2.0)],
        CharacterConfig::default(),
        DVec3::ZERO,
        DVec3::new(0.1, 0.0, 0.1),
    );
    assert_close(stride.end.at, [0.05, 0.0, 0.1]);
    assert_close(stride.stop, [0.05, 0.0, 0.05]);
    assert_eq!(stride.walls[0].0.unwrap().collider, 1);
}

#[test]
fn a_stride_keeps_the_ground_only_over_a_floor_within_the_snap() {
    for (height, keeps) in [(0.28, true), (1.0, false)] {
        let feet = DVec3::new(0.8, on_edge(height, 0.2), 0.0);
        let stride = walk(
            &[block(1.0, height)],
            CharacterConfig::default(),
            feet,
            DVec3::X * -0.15,
        );
        assert_eq!(stride.support.surface().is_some(), keeps, "{height}");
        assert!((stride.end.at.x - 0.65).abs() <= CLOSE);
    }
}

#[test]
fn the_ledge_guard_is_a_wall_a_quarter_of_the_radius_past_the_edge() {
    let config = CharacterConfig {
        max_drop: Some(0.5),
        ..CharacterConfig::default()
    };
    let stride = walk(
        &[block(1.0, 2.0)],
        config,
        DVec3::new(1.0, 2.0, 0.0),
        DVec3::new(-0.16, 0.0, 0.1),
    );
    assert_close(stride.end.at.with_y(0.0), [0.9, 0.0, 0.1]);
}

#[test]
fn a_flight_keeps_its_height_along_a_steep_slope() {
    let feet = DVec3::new(1.0 / 3_f64.sqrt(), 1.0 + RADIUS, 0.0);
    among(
        &[slope(0.0, 60.0, 3.0)],
        CharacterConfig::default(),
        feet,
        |context, here| {
            let mut stride = Stride::new();
            Way::new(
                context,
                &mut stride,
                (here, &Support::Nothing),
                DVec3::new(0.1, 0.0, 0.1),
            )
            .fly_level();
            assert_close(stride.end.at, feet + DVec3::Z * 0.1);
            assert!(stride.support.surface().is_none());
        },
    );
}

#[test]
fn a_descent_slides_down_a_steep_slope_and_stops_on_the_floor() {
    among(
        &[slope(0.0, 60.0, 3.0)],
        CharacterConfig::default(),
        DVec3::Y,
        |context, here| {
            let down = context.descend(here, 3.0, None);
            assert!(down.end.at.distance(against_slope(0.0, 60.0)) <= 1e-3);
            assert!(matches!(down.support, Support::Firm(0, _)));
        },
    );
}

#[test]
fn an_upright_move_is_lifted_by_floors_and_by_nothing_steeper() {
    for (degrees, is_lifted) in [(30.0, true), (60.0, false)] {
        among(
            &[slope(1.0, degrees, 4.0)],
            CharacterConfig::default(),
            DVec3::ZERO,
            |context, here| {
                let end = Upright(context).slide(here, DVec3::X * 3.0).end.at;
                assert_eq!(end.y > 1e-3, is_lifted, "{degrees}: {end}");
            },
        );
    }
}

#[test]
fn a_step_has_a_height_and_a_slope_has_none() {
    let ramp = DVec3::new(2.0, 0.25 + RADIUS * (17_f64.sqrt() / 4.0 - 1.0), 0.0);
    let cases = [
        (block(1.0, 0.2), DVec3::new(2.0, 0.2, 0.0), 0.2),
        (slope(1.0, 0.25_f32.atan().to_degrees(), 3.0), ramp, 0.0),
    ];
    for (obstacle, feet, expected) in cases {
        among(
            &[obstacle],
            CharacterConfig::default(),
            DVec3::ZERO,
            |context, here| {
                let (base, end) = (
                    context.support(here, None),
                    context.support(&context.mover.contacts_at(feet), None),
                );
                let height = context.step_height(
                    (here.at, base.surface().unwrap()),
                    (feet, end.surface().unwrap()),
                    false,
                );
                assert!((height - expected).abs() <= CLOSE, "{height}");
            },
        );
    }
}
