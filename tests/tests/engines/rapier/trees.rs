//! When rapier's tree is stale, and that the documented ways refresh it.

use avoidance_rapier::glam::{Quat, Vec3};
use avoidance_rapier::rapier3d::prelude::*;
use avoidance_rapier::{PhysicsQuery, View, refresh};

use super::wall;
use crate::probe::{assert_first, first};

const REFRESHES: [fn(&mut PhysicsWorld); 3] = [refresh, PhysicsWorld::step, |world| {
    world.detect_collisions(&(), &());
}];

#[test]
fn a_new_collider_is_seen_after_a_refresh() {
    for refresh in REFRESHES {
        let mut world = PhysicsWorld::new();
        for x in [9.0, 6.0, 3.0] {
            let added = world.insert_collider(wall(x), None);
            assert!(first(&View::new(&world)).is_none_or(|(seen, _)| seen != added));
            refresh(&mut world);
            assert_first(&View::new(&world), added, x);
        }
    }
}

#[test]
fn a_teleported_collider_is_seen_after_a_refresh() {
    for refresh in REFRESHES {
        let mut world = PhysicsWorld::new();
        let aside = |z: i32| wall(2.0).translation(Vec3::Z * (10 * z) as f32);
        let moved: Vec<_> = (1..20)
            .map(|z| world.insert_collider(aside(z), None))
            .collect();
        world.step();
        world.colliders[moved[7]].set_translation(Vec3::X * 3.5);
        assert_eq!(first(&View::new(&world)), None);
        refresh(&mut world);
        assert_first(&View::new(&world), moved[7], 3.0);
    }
}

#[test]
fn a_teleported_body_takes_its_colliders_along_in_a_refresh() {
    for refresh in REFRESHES {
        let mut world = PhysicsWorld::new();
        let (body, collider) = world.insert(RigidBodyBuilder::fixed(), wall(2.0));
        world.step();
        let about_face = Quat::from_rotation_y(std::f32::consts::PI);
        world.bodies[body].set_position(Pose::from_parts(Vec3::X * 10.0, about_face), true);
        assert_first(&View::new(&world), collider, 2.0);
        refresh(&mut world);
        assert_first(&View::new(&world), collider, 7.0);
    }
}

#[test]
fn a_reshaped_collider_is_seen_after_a_refresh() {
    for refresh in REFRESHES {
        let mut world = PhysicsWorld::new();
        let grown = world.insert_collider(wall(5.0), None);
        world.step();
        world.colliders[grown].set_shape(SharedShape::cuboid(3.5, 2.0, 2.0));
        refresh(&mut world);
        assert_first(&View::new(&world), grown, 2.0);
    }
}

#[test]
fn a_removed_collider_is_gone_at_once_and_its_slot_can_be_reused() {
    let mut world = PhysicsWorld::new();
    let old = world.insert_collider(wall(2.0), None);
    world.step();
    world.remove_collider(old);
    assert_eq!(first(&View::new(&world)), None);
    let new = world.insert_collider(wall(6.0), None);
    assert_eq!(new.into_raw_parts().0, old.into_raw_parts().0);
    for refresh in REFRESHES {
        refresh(&mut world);
        assert_first(&View::new(&world), new, 6.0);
    }
}

/// How high a ball is after a second's fall from 2 above a floor, with `between` called before each
/// step.
fn dropped(between: fn(&mut PhysicsWorld)) -> f32 {
    let mut world = PhysicsWorld::new();
    world.insert_collider(ColliderBuilder::cuboid(5.0, 0.5, 5.0), None);
    let start = RigidBodyBuilder::dynamic().translation(Vec3::Y * 3.0);
    let (ball, _) = world.insert(start, ColliderBuilder::ball(0.5));
    for _ in 0..60 {
        between(&mut world);
        world.step();
    }
    world.bodies[ball].translation().y
}

#[test]
fn a_refresh_leaves_the_simulation_alone() {
    assert!((dropped(refresh) - 1.0).abs() < 0.01);
    assert_eq!(dropped(refresh), dropped(|_| {}));
}

#[test]
fn detecting_collisions_before_its_first_step_freezes_a_body() {
    assert_eq!(dropped(|world| world.detect_collisions(&(), &())), 3.0);
}

#[test]
fn a_half_space_hides_nothing() {
    for refresh in REFRESHES {
        let mut world = PhysicsWorld::new();
        let plane = ColliderBuilder::new(SharedShape::halfspace(-Vec3::X));
        let plane = world.insert_collider(plane.translation(Vec3::X * 40.0), None);
        let walls: Vec<_> = (1..12)
            .map(|x| world.insert_collider(wall(3.0 * x as f32), None))
            .collect();
        for (x, handle) in (1..).zip(walls) {
            refresh(&mut world);
            assert_first(&View::new(&world), handle, 3.0 * x as f32);
            world.remove_collider(handle);
        }
        assert_first(&View::new(&world), plane, 40.0);
    }
}

#[test]
fn a_collider_at_nan_hides_nothing() {
    let mut world = PhysicsWorld::new();
    world.insert_collider(wall(f32::NAN), None);
    let sound = world.insert_collider(wall(2.0), None);
    refresh(&mut world);
    assert_first(&View::new(&world), sound, 2.0);
}

#[test]
fn a_body_moved_by_position_reports_the_motion_of_the_last_step() {
    let mut world = PhysicsWorld::new();
    let (body, collider) = world.insert(RigidBodyBuilder::kinematic_position_based(), wall(2.0));
    world.step();
    world.bodies[body].set_next_kinematic_translation(Vec3::X * 0.1);
    assert_eq!(View::new(&world).motion(collider), None);
    world.step();
    assert_first(&View::new(&world), collider, 2.1);
    let travelled =
        View::new(&world).motion(collider).unwrap().linear * world.integration_parameters.dt;
    assert!(travelled.abs_diff_eq(Vec3::X * 0.1, 1e-5), "{travelled}");
    world.step();
    assert_eq!(View::new(&world).motion(collider), None);
}

/// A view skips the search when rapier's list of awake bodies has no mover but the character's own.
#[test]
fn a_view_finds_movers_among_many_bodies_whether_or_not_the_world_steps() {
    for steps in [false, true] {
        let mut world = PhysicsWorld::new();
        for _ in 0..100 {
            world.insert(RigidBodyBuilder::fixed(), wall(50.0));
        }
        let (body, mover) = world.insert(
            RigidBodyBuilder::kinematic_velocity_based().linvel(Vec3::X),
            wall(1.0),
        );
        if steps {
            world.step()
        } else {
            refresh(&mut world)
        }
        let found = |view: View| {
            let (mut found, wide) = (
                None,
                avoidance_rapier::Capsule::new(Vec3::ZERO, Vec3::Y, 3.0),
            );
            view.moving_colliders(&wide, &mut |it| found = Some(it));
            found
        };
        assert_eq!(found(View::new(&world)), Some(mover));
        assert_eq!(found(View::new(&world).excluding_owner(body)), None);
    }
}
