//! `RapierCharacter` goes by how a platform has really moved.

use avoidance_rapier::glam::{Quat, Vec3};
use avoidance_rapier::rapier3d::prelude::*;
use avoidance_rapier::{Anchor, CharacterMass, Gravity};

use super::arena::Rapier;
use crate::meeting::{Arena, Body, DT, GRAVITY, assert_near};

const SEAT: Vec3 = Vec3::new(2.0, 0.0, 0.0);

/// A rider on a deck whose top is at y = 0. `None` gives the deck no body.
fn on_a_deck(kind: Option<RigidBodyType>) -> (Rapier, ColliderHandle) {
    let mut game = Rapier::new(SEAT, CharacterMass::default());
    let body = kind.map(|kind| game.world.insert_body(RigidBodyBuilder::new(kind)));
    let deck = ColliderBuilder::cuboid(4.0, 0.25, 4.0).translation(Vec3::Y * -0.25);
    let deck = game.world.insert_collider(deck, body);
    game.idle(3);
    (game, deck)
}

/// A deck's pose that moves, rises and turns.
fn animated(tick: u16) -> Pose {
    let time = f32::from(tick) * DT;
    let place = Vec3::new(2.0 * time, (2.0 * time).sin(), 0.0);
    Pose::from_parts(place, Quat::from_rotation_y(time))
}

#[track_caller]
fn assert_follows(mut game: Rapier, mut step_to: impl FnMut(&mut Rapier, Pose)) {
    for tick in 1..=180 {
        step_to(&mut game, animated(tick));
        assert!(game.step_player(Vec3::ZERO, None, DT).is_grounded);
        assert_near(game.feet().distance(animated(tick) * SEAT), 0.0, 0.005);
    }
}

#[test]
fn substeps_change_nothing() {
    let (mut game, deck) = on_a_deck(Some(RigidBodyType::KinematicPositionBased));
    game.world.integration_parameters.dt = DT / 2.0;
    assert_follows(game, |game, pose| {
        game.body(deck).set_next_kinematic_position(pose);
        game.world.step();
        game.world.step();
    });
}

#[test]
fn ccd_substeps_change_nothing() {
    let (mut game, deck) = on_a_deck(Some(RigidBodyType::KinematicPositionBased));
    game.world.integration_parameters.max_ccd_substeps = 4;
    game.add(Body::fixed([0.1, 9.0, 9.0], [0.0, 50.0, 0.0]));
    let bullet = game.add(Body::ball(0.1, 0.05, [-1.0, 50.0, 0.0]));
    game.body(bullet).enable_ccd(true);
    let mut most_substeps = 0;
    game.world.physics_pipeline.counters.enable();
    assert_follows(game, |game, pose| {
        game.body(bullet)
            .set_translation(Vec3::new(-1.0, 50.0, 0.0), true);
        game.set_velocity(bullet, Vec3::X * 200.0);
        game.body(deck).set_next_kinematic_position(pose);
        game.world.step();
        most_substeps = most_substeps.max(game.world.physics_pipeline.counters.ccd.num_substeps);
    });
    assert!(most_substeps > 1, "the bullet never split a step");
}

#[test]
fn a_body_that_is_animated_by_its_pose_carries() {
    use RigidBodyType::{Fixed, KinematicPositionBased, KinematicVelocityBased};
    for kind in [Fixed, KinematicPositionBased, KinematicVelocityBased] {
        let (game, deck) = on_a_deck(Some(kind));
        assert_follows(game, |game, pose| {
            game.body(deck).set_position(pose, true);
            game.world.step();
        });
    }
}

#[test]
fn a_collider_with_no_body_carries() {
    let (game, deck) = on_a_deck(None);
    assert_follows(game, |game, pose| {
        game.world.colliders[deck].set_position(pose * Pose::from_translation(Vec3::Y * -0.25));
        game.world.step();
    });
}

#[test]
fn another_time_step_than_rapiers_changes_nothing() {
    let (mut game, deck) = on_a_deck(Some(RigidBodyType::KinematicVelocityBased));
    game.set_velocity(deck, Vec3::X * 2.0);
    for _ in 0..180 {
        game.world.step();
        game.step_player(Vec3::ZERO, None, 2.0 * DT);
    }
    assert_near(game.feet().x, SEAT.x + 6.0, 0.002);
}

#[test]
fn it_stands_up_in_a_rising_lift() {
    let (mut game, deck) = on_a_deck(Some(RigidBodyType::KinematicVelocityBased));
    game.set_velocity(deck, Vec3::Y * 6.0);
    for height in [1.0, 1.8] {
        game.player.set_height(height, Anchor::Feet).unwrap();
        game.idle(1);
        assert_eq!(game.player.state().height(), height);
    }
}

#[test]
fn riders_that_touch_keep_their_places_in_either_order() {
    for side in [-1.0, 1.0] {
        let (mut game, deck) = on_a_deck(Some(RigidBodyType::KinematicVelocityBased));
        let seat = SEAT + Vec3::Z * 0.81 * side;
        let mut other = game.add_character(seat);
        for tick in 0..240u16 {
            game.set_velocity(deck, Vec3::Z * f32::from(tick) * 5.0 * DT);
            game.idle(1);
            let input = Gravity::new(GRAVITY).input(other.state(), Vec3::ZERO, None, DT);
            other.step(&mut game.world, input).unwrap();
        }
        let travel = Vec3::Z * game.position(deck).z;
        assert_near(game.feet().distance(SEAT + travel), 0.0, 0.005);
        assert_near(other.state().position().distance(seat + travel), 0.0, 0.005);
    }
}

#[test]
fn a_looping_platform_throws_nobody_when_it_wraps() {
    let (mut game, deck) = on_a_deck(Some(RigidBodyType::KinematicVelocityBased));
    game.body(deck).set_linvel(Vec3::X * 2.0, true);
    game.idle(30);
    game.body(deck).set_translation(Vec3::ZERO, true);
    game.tick(Vec3::ZERO, Some(4.0));
    game.idle(29);
    assert_near(game.feet().x, SEAT.x + 2.0, 0.01);
}
