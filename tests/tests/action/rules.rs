//! The answers of the contact hook that scenes have no key for, and what a walk reports.

use avoidance_conformance::Scene;
use avoidance_conformance::scene::{Collider, Shape};
use avoidance_core::glam::Vec3;
use avoidance_core::{Contact, Error, Response, Stepped};

use crate::engines::ENGINES;
use crate::rig::{GRAVITY, Rig, assert_at, assert_near, floor, slope, wall};

/// One tick in which collider 1 has this `response`.
fn step(
    rig: &mut Rig,
    wish: Vec3,
    jump: Option<f32>,
    response: Response,
) -> Result<Stepped<usize>, Error> {
    let rules = |it: &Contact<usize>| {
        if it.collider == 1 {
            response
        } else {
            Response::SOLID
        }
    };
    let input = rig.walking(wish, jump);
    rig.tick(|world, character, state| {
        character.step_with_rules(world, state, input, &rules, &mut ())
    })
}

/// Checks where a walk of 3 m along X from x = -1 ends, with `thing` on a floor.
#[track_caller]
fn assert_walks_to(thing: &Collider, response: Response, jump: Option<f32>, expected: [f32; 2]) {
    let mut scene = Scene::of([floor(), thing.clone()]);
    scene.start = Vec3::NEG_X;
    for &engine in ENGINES {
        let mut rig = Rig::new(&scene, engine).settled();
        for tick in 0..60 {
            step(
                &mut rig,
                Vec3::X * 3.0,
                jump.filter(|_| tick == 0),
                response,
            )
            .unwrap();
        }
        assert_at(rig.position(), [expected[0], expected[1], 0.0], 0.003);
        assert!(rig.state.is_grounded());
    }
}

/// Where the feet are at x = 2 on a slope through the origin, and where they stop before it.
fn on_and_before(degrees: f32) -> [[f32; 2]; 2] {
    let angle = degrees.to_radians();
    let on = 2.0 * angle.tan() + 0.4 * (1.0 / angle.cos() - 1.0);
    [[2.0, on], [-0.4 * (angle / 2.0).tan(), 0.0]]
}

#[test]
fn a_surface_can_have_a_higher_or_a_lower_slope_limit() {
    let limit = |degrees: f32| Response::SOLID.with_max_slope(degrees.to_radians());
    let [on, before] = on_and_before(60.0);
    assert_walks_to(&slope(60.0), Response::SOLID, None, before);
    assert_walks_to(&slope(60.0), limit(65.0), None, on);
    let [on, before] = on_and_before(30.0);
    assert_walks_to(&slope(30.0), Response::SOLID, None, on);
    assert_walks_to(&slope(30.0), limit(25.0), None, before);
}

#[test]
fn an_unsteppable_kerb_stops_a_walk_but_not_a_jump() {
    for height in [0.05_f32, 0.2] {
        let kerb = Collider::cuboid([9.0, 2.0 * height, 9.0]).at([4.5, 0.0, 0.0]);
        let before = -(0.16 - (0.4 - height).powi(2)).sqrt();
        assert_walks_to(&kerb, Response::SOLID, None, [2.0, height]);
        assert_walks_to(&kerb, Response::SOLID.unsteppable(), None, [before, 0.0]);
        assert_walks_to(
            &kerb,
            Response::SOLID.unsteppable(),
            Some(6.0),
            [2.0, height],
        );
    }
}

#[test]
fn an_ignored_wall_is_passed_and_a_character_is_no_step() {
    assert_walks_to(&wall(0.0), Response::IGNORED, None, [2.0, 0.0]);
    let lying = Collider::new(Shape::Capsule {
        radius: 0.1,
        height: 4.0,
    });
    let lying = lying.at([0.0, 0.1, 0.0]).turned([90.0, 0.0, 0.0]);
    assert_walks_to(&lying, Response::SOLID, None, [2.0, 0.0]);
    assert_walks_to(&lying, Response::CHARACTER, None, [-0.4, 0.0]);
}

#[test]
fn a_bad_response_fails_the_step_and_moves_nothing() {
    let scene = Scene::of([wall(9.0), floor()]);
    let mut rig = Rig::new(&scene, ENGINES[0]).settled();
    let before = rig.state;
    for bad in [
        Response::SOLID.with_max_slope(2.0),
        Response::SOLID.with_surface_velocity(Vec3::NAN),
    ] {
        assert!(step(&mut rig, Vec3::X, None, bad).is_err());
        assert_eq!(rig.state, before);
    }
}

#[test]
fn a_walk_reports_its_true_velocity_and_that_of_its_ground() {
    let mut ramp = slope(30.0);
    ramp.velocity = Vec3::Z * 2.0;
    let mut scene = Scene::of([wall(99.0), ramp]);
    scene.start = Vec3::Y;
    for &engine in ENGINES {
        let mut rig = Rig::new(&scene, engine).settled();
        let belt = Response::SOLID.with_surface_velocity(Vec3::Z * 0.5);
        let stepped = step(&mut rig, Vec3::X * 3.0, None, belt).unwrap();
        let along = rig.character.velocity_along_ground(&rig.state);
        assert_at(along, [3.0, 3.0_f32.sqrt(), 0.0], 0.001);
        assert_at(rig.state.inherited_velocity(), [0.0, 0.0, 2.5], 0.001);
        assert_near(stepped.carried().z, 2.5 * rig.dt, 1e-4);
    }
}

#[test]
fn a_slide_off_a_roof_lands_no_faster_than_a_fall_from_there() {
    for (degrees, rate) in [(10.0, 30.0), (20.0, 60.0), (20.0, 240.0), (50.0, 60.0)] {
        let mut scene = Scene::default();
        let roof = Collider::cuboid([4.0, 0.2, 4.0]).at([0.0, 3.0, 0.0]);
        scene.colliders = vec![floor(), roof.turned([0.0, 0.0, degrees])];
        // The foot rests on the middle of the roof.
        let height = 3.0 + 0.5 / f32::to_radians(degrees).cos() - 0.4;
        (scene.start, scene.tick_rate) = (Vec3::Y * height, rate);
        let mut rig = Rig::new(&scene, ENGINES[0]);
        let ticks =
            (0..5000).map(|_| step(&mut rig, Vec3::ZERO, None, Response::SOLID.unwalkable()));
        let landing = ticks.map(Result::unwrap).find(Stepped::landed).unwrap();
        // The two metres of slide turn some of the height into horizontal speed, which is no impact.
        let (sin, cos) = f32::to_radians(degrees).sin_cos();
        let [least, most] =
            [height - 2.0 * sin * cos * cos, height].map(|it| (2.0 * GRAVITY * it).sqrt());
        // Gravity acts in full on the tick in which the foot rounds the roof's edge.
        let (most, impact) = (most + GRAVITY / rate, landing.impact_speed());
        assert!(
            (0.95 * least..most).contains(&impact),
            "{impact} from {degrees}° at {rate} Hz"
        );
    }
}
