//! When avian's trees are stale, and that the documented ways refresh them.

use avoidance_core::PhysicsQuery;

use super::version::avian3d::prelude::*;
use super::version::bevy::prelude::*;
use super::{Avian, wall};
use crate::probe::{assert_first, first};
use crate::stepping::DT;

const REFRESHES: [fn(&mut Avian); 2] = [Avian::refresh, |game| game.app.update()];

/// Far from the probe's way.
const ASIDE: Transform = Transform::from_xyz(0.0, 0.0, 30.0);

#[test]
fn a_spawn_and_a_despawn_are_seen_at_once() {
    let mut game = Avian::default();
    let bare = game.spawn(wall(8.0));
    game.look(|view| assert_first(&view, bare, 8.0));
    let body = game.spawn((RigidBody::Static, wall(5.0)));
    game.look(|view| assert_first(&view, body, 5.0));
    game.entity(body).despawn();
    game.look(|view| assert_first(&view, bare, 8.0));
}

#[test]
fn a_scaled_spawn_is_seen_after_a_refresh() {
    let mut game = Avian::default();
    let scaled = Transform::from_xyz(6.0, 0.0, 0.0).with_scale(Vec3::splat(8.0));
    let body = game.spawn((RigidBody::Static, Collider::cuboid(1.0, 1.0, 1.0), scaled));
    game.refresh();
    game.look(|view| assert_first(&view, body, 2.0));
}

#[test]
fn a_new_position_is_seen_after_a_refresh() {
    for refresh in REFRESHES {
        let mut game = Avian::default();
        let moved = game.spawn((RigidBody::Static, wall(0.0).0, ASIDE));
        game.app.update();
        game.entity(moved).insert(Position::from_xyz(3.5, 0.0, 0.0));
        assert_eq!(game.look(|view| first(&view)), None);
        refresh(&mut game);
        game.look(|view| assert_first(&view, moved, 3.0));
    }
}

#[test]
fn a_new_transform_is_seen_only_after_a_step() {
    let mut game = Avian::default();
    let moved = game.spawn((RigidBody::Static, wall(0.0).0, ASIDE));
    game.app.update();
    game.entity(moved).insert(wall(3.0).1);
    game.refresh();
    assert_eq!(game.look(|view| first(&view)), None);
    game.app.update();
    game.look(|view| assert_first(&view, moved, 3.0));
}

#[test]
fn a_teleported_body_takes_its_children_along_in_a_refresh() {
    for refresh in REFRESHES {
        let mut game = Avian::default();
        let body = game.spawn((RigidBody::Kinematic, ASIDE));
        let child = game.spawn((wall(2.0), ChildOf(body)));
        game.app.update();
        game.entity(body).insert(Position::from_xyz(4.0, 0.0, 0.0));
        refresh(&mut game);
        game.look(|view| assert_first(&view, child, 6.0));
    }
}

#[test]
fn a_new_shape_is_seen_after_a_refresh() {
    for refresh in REFRESHES {
        let mut game = Avian::default();
        let grown = game.spawn((RigidBody::Static, wall(5.0)));
        game.app.update();
        game.entity(grown).insert(Collider::cuboid(7.0, 4.0, 4.0));
        refresh(&mut game);
        game.look(|view| assert_first(&view, grown, 2.0));
    }
}

#[test]
fn a_child_is_seen_with_its_body_although_avian_leaves_it_a_step_behind() {
    let mut game = Avian::default();
    let body = game.spawn((RigidBody::Kinematic, LinearVelocity(Vec3::X * -0.5 / DT)));
    let child = game.spawn((wall(9.0), ChildOf(body)));
    for step in 1..=10 {
        game.app.update();
        let face = 9.0 - 0.5 * step as f32;
        let stored = game.entity(child).get::<Position>().unwrap().x - 0.5;
        assert!(
            (stored - face - 0.5).abs() < 1e-3,
            "avian has it at {stored}"
        );
        let (_, seen) = game.look(|view| first(&view)).unwrap();
        assert!((seen - face).abs() < 1e-3, "the view has it at {seen}");
        // On avian 0.8 its box in the tree lags too, so short queries need this.
        game.refresh();
        game.look(|view| assert_first(&view, child, face));
    }
}

#[test]
fn a_half_space_hides_nothing() {
    for refresh in REFRESHES {
        let mut game = Avian::default();
        let plane = (
            Collider::half_space(-Vec3::X),
            Transform::from_xyz(40.0, 0.0, 0.0),
        );
        let plane = game.spawn((RigidBody::Static, plane));
        let walls: Vec<_> = (1..12)
            .map(|x| game.spawn((RigidBody::Static, wall(3.0 * x as f32))))
            .collect();
        for (x, entity) in (1..).zip(walls) {
            refresh(&mut game);
            game.look(|view| assert_first(&view, entity, 3.0 * x as f32));
            game.entity(entity).despawn();
        }
        game.look(|view| assert_first(&view, plane, 40.0));
    }
}

#[test]
fn a_refresh_leaves_the_simulation_alone() {
    let dropped = |between: fn(&mut Avian)| {
        let mut game = Avian::default();
        game.spawn((RigidBody::Static, Collider::cuboid(10.0, 1.0, 10.0)));
        let ball = game.spawn((RigidBody::Dynamic, Transform::from_xyz(0.0, 3.0, 0.0)));
        game.spawn((Collider::sphere(0.5), ChildOf(ball)));
        for _ in 0..60 {
            between(&mut game);
            game.app.update();
        }
        game.entity(ball).get::<Position>().unwrap().y
    };
    assert!((dropped(Avian::refresh) - 1.0).abs() < 0.01);
    assert_eq!(dropped(Avian::refresh), dropped(|_| {}));
}

#[test]
fn a_refresh_without_avian_does_not_panic() {
    let mut world = World::new();
    super::version::refresh(&mut world);
    assert!(!world.contains_resource::<super::version::avian3d::collider_tree::ColliderTrees>());
}

#[test]
fn a_body_that_avian_does_not_move_has_no_motion() {
    let mut game = Avian::default();
    let velocity = LinearVelocity(Vec3::X);
    let fixed = game.spawn((RigidBody::Static, wall(2.0), velocity));
    let disabled = game.spawn((RigidBody::Kinematic, wall(4.0), velocity, RigidBodyDisabled));
    let moving = game.spawn((RigidBody::Kinematic, wall(6.0), velocity));
    game.app.update();
    game.look(|view| {
        assert_eq!([view.motion(fixed), view.motion(disabled)], [None; 2]);
        assert_eq!(
            view.motion(moving).unwrap().linear.to_array(),
            [1.0, 0.0, 0.0]
        );
    });
}
