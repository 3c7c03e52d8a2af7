//! The height of a jump, the velocity across a take-off or a landing, and pushes.

use super::moving::{Ride, moving, status, vehicle};
use super::*;
use crate::play::step::Driven;
use crate::scene::Standing;

fn driven(is_button_down: bool) -> Option<Driven> {
    let stick = Vec3::X;
    Some(Driven {
        stick,
        is_button_down,
    })
}

/// What fails on a motor's jump that peaks at `height` over a deck that rises by `lift` in a tick.
fn jump(height: f32, lift: f32, is_held: bool) -> Vec<Clause> {
    let scene = vehicle([0.0, lift], []);
    let (mut ride, speed) = (Ride::new(&scene, [0.0, 0.0]), (2.0 * 25.0 * height).sqrt());
    let tick = |index: u8| {
        let time = f32::from(index) / 60.0;
        let y = (speed - 12.5 * time) * time + lift * f32::from(index);
        (y > 0.0 && time < 1.5 * speed / 25.0).then(|| {
            ride.step(0.0, [0.0, y], |step| {
                airborne(step);
                (step.gravity, step.driven) = (Some(25.0), driven(is_held));
                step.jump = (index == 1).then_some(speed);
                step.rise_speed = if index == 1 {
                    0.0
                } else {
                    speed + 60.0 * lift - 25.0 * (time - step.dt)
                };
            })
        })
    };
    (1..60).map_while(tick).flatten().collect()
}

#[test]
fn a_jump_peaks_at_its_height_also_over_a_lift() {
    for lift in [0.0, 0.05] {
        assert_eq!([jump(1.2, lift, true), jump(0.6, lift, false)], [[], []]);
        for (height, is_held) in [(1.25, true), (1.25, false), (1.15, true)] {
            assert_eq!(jump(height, lift, is_held), [Clause::JumpHeight]);
        }
    }
}

#[test]
fn a_landing_on_a_wagon_keeps_the_motors_velocity() {
    let scene = vehicle([0.1, 0.0], []);
    let run_on = |wish: f32| {
        let mut ride = Ride::new(&scene, [0.0, 0.05]);
        ride.step(0.1, [0.1, 0.03], airborne);
        assert_eq!(
            ride.step(0.1, [0.2, 0.0], |step| step.driven = driven(false)),
            []
        );
        ride.step(wish, [0.3 + wish, 0.0], |step| step.driven = driven(false))
    };
    assert_eq!(run_on(0.01), []);
    assert_eq!(run_on(0.1), [Clause::Momentum]);
}

#[test]
fn a_take_off_keeps_the_level_velocity() {
    let scene = world([]);
    let fly_on = |way: f32| {
        let mut puppet = Puppet::standing(&scene, [0.0, 0.0]);
        let jumps = |step: &mut Step| {
            airborne(step);
            (step.jump, step.driven) = (Some(7.75), driven(true));
        };
        assert_eq!(puppet.step(0.1, [0.1, 0.125], jumps), []);
        puppet.step(way, [0.1 + way, 0.24], jumps)
    };
    assert_eq!(fly_on(0.09), []);
    assert_eq!([fly_on(0.05), fly_on(0.15)], [[Clause::Momentum]; 2]);
}

#[test]
fn a_push_is_not_much_longer_than_the_pushers_way() {
    let scene = world([moving(block(-4.4, 3.0), [0.01, 0.0])]);
    let pushed = |x| Ride::new(&scene, [0.0, 0.0]).step(0.0, [x, 0.0], status(Standing::Recovered));
    assert_eq!(pushed(0.01), []);
    assert_eq!(pushed(0.3), [Clause::Push]);
}

#[test]
fn a_pusher_leaves_it_its_ground_and_its_jump() {
    // A face that leans back to 60°, and touches the foot at the start.
    let normal = vec3(0.75_f32.sqrt(), 0.5, 0.0);
    let face = Collider::new(Shape::Plane)
        .turned([0.0, 0.0, -60.0])
        .at((Vec3::Y - normal) * 0.4);
    let scene = world([moving(face, [0.05, 0.0])]);
    let pushed = |end: Vec3, jump| {
        Ride::new(&scene, [0.0, 0.0]).step(0.0, [end.x, end.y], |step| {
            (step.status, step.jump) = (Standing::Recovered, jump);
            if end.y > 0.0 {
                airborne(step);
            }
        })
    };
    assert_eq!(pushed(Vec3::X * 0.05, None), []);
    assert_eq!(pushed(normal * normal.x * 0.05, None), [Clause::LeftGround]);
    assert_eq!(pushed(vec3(0.05, 0.097, 0.0), Some(6.0)), []);
    assert_eq!(pushed(Vec3::X * 0.05, Some(6.0)), [Clause::Jump]);
}

#[test]
fn a_mover_excuses_only_a_walk_that_it_can_have_touched() {
    let slow = |x| {
        let scene = world([moving(block(x, 3.0), [-0.01, 0.0])]);
        Ride::new(&scene, [0.0, 0.0]).walk(STRIDE, [STRIDE / 2.0, 0.0])
    };
    assert_eq!(slow(0.7), [Clause::Share]);
    assert_eq!(slow(0.435), []);
}
