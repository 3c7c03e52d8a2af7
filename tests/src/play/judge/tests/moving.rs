//! Colliders that move.

use avoidance_core::glam::Vec3;

use super::{Puppet, STRIDE, airborne, block, world};
use crate::play::Clause;
use crate::play::step::Step;
use crate::scene::{Collider, Scene, Shape, Standing, Timeline};

/// A puppet whose world goes on by a tick before each move.
pub(super) struct Ride<'a> {
    puppet: Puppet<'a>,
    timeline: Timeline<'a>,
}

impl<'a> Ride<'a> {
    pub(super) fn new(scene: &'a Scene, start: [f32; 2]) -> Self {
        Self {
            puppet: Puppet::standing(scene, start),
            timeline: Timeline::new(scene),
        }
    }

    pub(super) fn walk(&mut self, wish: f32, end: [f32; 2]) -> Vec<Clause> {
        self.step(wish, end, |_| {})
    }

    pub(super) fn step(
        &mut self,
        wish: f32,
        end: [f32; 2],
        edit: impl FnOnce(&mut Step),
    ) -> Vec<Clause> {
        for change in self.timeline.advance() {
            self.puppet.judge.follow(&self.timeline, change);
        }
        self.puppet.step(wish, end, edit)
    }
}

/// The same collider, moving by this much in a tick.
pub(super) fn moving(mut collider: Collider, [x, y]: [f32; 2]) -> Collider {
    collider.velocity = Vec3::new(x, y, 0.0) * 60.0;
    collider
}

/// A deck with these things on it, all of which move by `travel` in a tick.
pub(super) fn vehicle(travel: [f32; 2], things: impl IntoIterator<Item = Collider>) -> Scene {
    let mut scene = world(things.into_iter().map(|it| moving(it, travel)));
    scene.colliders[0] = moving(
        Collider::cuboid([40.0, 1.0, 4.0]).at([0.0, -0.5, 0.0]),
        travel,
    );
    scene.inherit_platform_velocity = true;
    scene
}

fn thin_wall(x: f32) -> Collider {
    Collider::cuboid([0.02, 6.0, 4.0]).at([x, 2.0, 0.0])
}

pub(super) fn status(status: Standing) -> impl Fn(&mut Step) {
    move |step| step.status = status
}

fn jumps(step: &mut Step) {
    step.jump = Some(6.0);
    airborne(step);
}

#[test]
fn a_walk_is_judged_in_the_frame_of_its_vehicle() {
    let scene = vehicle([1.5, 0.0], []);
    let walk = |wish, x| Ride::new(&scene, [0.0, 0.0]).walk(wish, [x, 0.0]);
    assert_eq!(walk(0.0, 1.5), []);
    assert_eq!(walk(STRIDE, 1.55), []);
    assert_eq!(walk(0.0, 1.499), [Clause::Shake]);
    assert_eq!(walk(STRIDE, 1.53), [Clause::Share]);
    assert_eq!(walk(STRIDE, 1.56), [Clause::Speed]);
    assert!(walk(STRIDE, 1.49).contains(&Clause::Backward));
    assert!(walk(0.0, 0.0).contains(&Clause::Path));
}

#[test]
fn a_rider_of_a_turntable_keeps_to_its_arc() {
    let mut scene = world([]);
    scene.colliders[0].spin = Vec3::Y * 120.0;
    let (sine, cosine) = 2.0_f32.to_radians().sin_cos();
    let ends_at = |x: f32| {
        Ride::new(&scene, [3.0, 0.0]).step(0.0, [x, 0.0], |step| {
            step.to.position.z = -3.0 * sine;
            step.to.pill.center.z = (-3.0 * sine).into();
        })
    };
    assert_eq!(ends_at(3.0 * cosine), []);
    assert_eq!(ends_at(3.0), [Clause::Shake]);
}

#[test]
fn an_idle_rider_is_carried_just_over_still_ground() {
    let mut scene = vehicle([0.1, 0.0], []);
    (scene.colliders).push(Collider::new(Shape::Plane).at([0.0, -0.01, 0.0]));
    let ends_at = |x| Ride::new(&scene, [0.0, 0.0]).walk(0.0, [x, 0.0]);
    assert_eq!(ends_at(0.1), []);
    assert_eq!(ends_at(0.09), [Clause::Shake]);
}

#[test]
fn a_lift_is_no_step_and_owes_its_rider_a_jump() {
    let scene = vehicle([0.0, 1.0], []);
    let mut ride = Ride::new(&scene, [0.0, 0.0]);
    for tick in [1.0, 2.0, 3.0] {
        assert_eq!(ride.walk(STRIDE, [tick * STRIDE, tick]), []);
    }
    let jump = |y| Ride::new(&scene, [0.0, 0.0]).step(0.0, [0.0, y], jumps);
    assert_eq!(jump(1.097), []);
    assert_eq!(jump(1.01), [Clause::Jump]);
}

#[test]
fn a_rider_that_a_lift_pushes_up_must_be_grounded() {
    let scene = vehicle([0.0, 0.2], []);
    let mut ride = Ride::new(&scene, [0.0, 0.0]);
    let pushed = |step: &mut Step| {
        // It rises in the world, but more slowly than the lift.
        let is_in_the_air = step.gait.is_some_and(|gait| !gait.was_grounded);
        step.rise_speed = if is_in_the_air { 6.0 } else { 0.0 };
        step.status = Standing::Recovered;
        airborne(step);
    };
    // While it is still aboard, the lift carries it and pushes nothing.
    assert_eq!(ride.step(0.0, [0.0, 0.2], pushed), [Clause::Recovery]);
    assert_eq!(ride.step(0.0, [0.0, 0.4], pushed), [Clause::LeftGround]);
}

#[test]
fn a_jump_stays_in_the_frame_only_if_it_inherits() {
    let flight = |inherits, x| {
        let mut scene = vehicle([0.3, 0.0], []);
        scene.inherit_platform_velocity = inherits;
        let mut ride = Ride::new(&scene, [0.0, 0.0]);
        assert_eq!(ride.step(0.0, [0.3, 0.097], jumps), []);
        ride.step(0.0, [x, 0.19], |step| {
            step.rise_speed = 5.7;
            airborne(step);
        })
    };
    assert_eq!(flight(true, 0.6), []);
    assert_eq!(flight(true, 0.3), [Clause::Speed, Clause::Momentum]);
    assert_eq!(flight(false, 0.3), []);
}

#[test]
fn a_flight_over_a_lift_keeps_to_its_arc() {
    let scene = vehicle([0.0, 1.0], []);
    let ends_at = |height: f32| {
        let mut ride = Ride::new(&scene, [0.0, 0.0]);
        assert_eq!(ride.step(0.0, [0.0, 1.0972], jumps), []);
        assert_eq!(ride.step(0.0, [0.0, 2.1889], airborne), []);
        ride.step(0.0, [0.0, 3.0 + height], airborne)
    };
    // 6 t - 10 t² after three ticks.
    assert_eq!(ends_at(0.275), []);
    assert_eq!(ends_at(0.285), [Clause::Speed]);
}

#[test]
fn the_wall_of_a_vehicle_is_tested_in_its_own_frame() {
    let scene = vehicle([1.5, 0.0], [thin_wall(-0.41)]);
    let ends_at =
        |x| Ride::new(&scene, [0.0, 0.0]).step(0.0, [x, 0.0], status(Standing::Recovered));
    // In the world, the right move crosses the wall where it now is, and the wrong one does not.
    assert_eq!(ends_at(1.5), [Clause::Recovery]);
    assert!(ends_at(0.6).contains(&Clause::Through));
}

#[test]
fn a_rider_that_its_own_wall_runs_into_is_not_truly_stuck() {
    let scene = vehicle([0.1, 0.0], [thin_wall(-0.41)]);
    let failed = Ride::new(&scene, [0.0, 0.0]).step(0.0, [0.0, 0.0], status(Standing::Stuck));
    assert!(failed.contains(&Clause::Inside), "{failed:?}");
}

#[test]
fn being_stuck_is_no_way_out_of_a_carriage() {
    let mut scene = vehicle([0.15, 0.0], [thin_wall(-0.41)]);
    scene.inherit_platform_velocity = false;
    let mut ride = Ride::new(&scene, [0.0, 0.0]);
    assert_eq!(ride.step(0.0, [0.15, 0.097], jumps), []);
    let mut stays = || {
        ride.step(0.0, [0.15, 0.097], |step| {
            step.status = Standing::Stuck;
            airborne(step);
        })
    };
    // The wall reaches the axis in the third tick.
    assert_eq!(
        [stays(), stays(), stays()],
        [vec![], vec![], vec![Clause::Through]]
    );
}

#[test]
fn a_collider_is_judged_up_to_the_top_speed_where_there_is_room() {
    let is_through = |travel: f32, x, wall: f32| {
        let scene = world([moving(thin_wall(-0.41), [travel, 0.0]), thin_wall(wall)]);
        let mut ride = Ride::new(&scene, [0.0, 0.0]);
        let failed = ride.step(0.0, [x, 0.0], status(Standing::Recovered));
        failed.contains(&Clause::Through)
    };
    assert!(!is_through(0.39, 0.39, 9.0));
    assert!(is_through(0.39, -0.43, 9.0));
    assert!(!is_through(1.6, 1.6, 9.0));
    assert!(is_through(1.6, 0.0, 9.0));
    assert!(!is_through(1.6, 0.0, 1.0));
    assert!(!is_through(1.8, 0.0, 9.0));
}

#[test]
fn a_crushed_character_stays_put_and_leaves_by_no_trailing_side() {
    let press = Collider::cuboid([1.0, 0.1, 4.0]).at([0.0, 1.85, 0.0]);
    let scene = world([moving(press, [0.0, -0.1])]);
    let leaves_to = |end| {
        let mut ride = Ride::new(&scene, [0.0, 0.0]);
        for _ in 0..15 {
            assert_eq!(ride.step(0.0, [0.0, 0.0], status(Standing::Stuck)), []);
        }
        ride.step(0.0, end, status(Standing::Recovered))
    };
    assert_eq!(leaves_to([0.9, 0.0]), []);
    assert_eq!(leaves_to([0.0, 0.3]), [Clause::Through]);
}

#[test]
fn a_rider_that_a_ceiling_holds_back_does_not_drop_out_under_its_lift() {
    let lift = Collider::cuboid([1.0, 0.1, 4.0]).at([0.0, 2.95, 0.0]);
    let ceiling = Collider::cuboid([8.0, 1.0, 8.0]).at([0.0, 5.3, 0.0]);
    let scene = world([moving(lift, [0.0, 0.1]), ceiling]);
    let goes_through = |end| {
        let mut ride = Ride::new(&scene, [0.0, 3.0]);
        for _ in 0..15 {
            assert_eq!(ride.step(0.0, [0.0, 3.0], status(Standing::Stuck)), []);
        }
        (ride.step(0.0, end, status(Standing::Recovered))).contains(&Clause::Through)
    };
    // The lift's underside is then 4.5 m up.
    assert_eq!([[0.9, 3.0], [0.0, 2.7]].map(goes_through), [false, true]);
}

#[test]
fn a_rider_is_stopped_by_a_still_wall_and_not_carried_up_a_bank() {
    let mut scene = vehicle([0.1, 0.0], []);
    scene.colliders.push(block(0.4, 3.0));
    assert_eq!(Ride::new(&scene, [0.0, 0.0]).walk(0.0, [0.0, 0.0]), []);

    // The foot touches a bank of 60° that begins this far ahead.
    let toe = 0.4 * 30.0_f32.to_radians().tan();
    scene.colliders[1] = (Collider::new(Shape::Plane).at([toe, 0.0, 0.0])).turned([0.0, 0.0, 60.0]);
    assert_eq!(Ride::new(&scene, [0.0, 0.0]).walk(0.0, [0.0, 0.0]), []);
    let up_the_bank = [0.02, 0.02 * 3.0_f32.sqrt()];
    let failed = Ride::new(&scene, [0.0, 0.0]).step(0.0, up_the_bank, airborne);
    assert_eq!(failed, [Clause::LeftGround]);
}
