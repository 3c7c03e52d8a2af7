use avoidance_rapier::glam::Vec3;
use avoidance_rapier::rapier3d::prelude::*;
use avoidance_rapier::{CapsuleShape, Config, Mover, View};

use super::wall;
use crate::probe::{RADIUS, assert_first, first};

/// A stepped world of `near` and, behind it, a plain wall at 5.
fn before_a_wall(near: ColliderBuilder) -> (PhysicsWorld, ColliderHandle, ColliderHandle) {
    let mut world = PhysicsWorld::new();
    let near = world.insert(RigidBodyBuilder::fixed(), near).1;
    let far = world.insert_collider(wall(5.0), None);
    world.step();
    (world, near, far)
}

fn groups(memberships: Group, filter: Group) -> InteractionGroups {
    InteractionGroups::all()
        .with_memberships(memberships)
        .with_filter(filter)
}

#[test]
fn a_mask_asks_only_for_memberships() {
    let (world, near, far) =
        before_a_wall(wall(2.0).collision_groups(groups(Group::GROUP_2, Group::NONE)));
    assert_first(&View::new(&world), near, 2.0);
    assert_first(&View::new(&world).with_mask(Group::GROUP_2), near, 2.0);
    assert_first(&View::new(&world).with_mask(Group::GROUP_1), far, 5.0);
}

#[test]
fn groups_must_agree_both_ways() {
    let (own, walls) = (Group::GROUP_1, Group::GROUP_2);
    let (world, near, far) = before_a_wall(wall(2.0).collision_groups(groups(walls, own)));
    let view = View::new(&world);
    assert_first(&view.with_groups(groups(own, walls)), near, 2.0);
    assert_first(&view.with_groups(groups(own, own)), far, 5.0);
    assert_first(&view.with_groups(groups(walls, walls)), far, 5.0);
}

#[test]
fn sensors_are_skipped_although_rapiers_own_filter_hits_them() {
    let (world, sensor, far) = before_a_wall(wall(2.0).sensor(true));
    let pipeline = world.query_pipeline();
    let ray = Ray::new(Vec3::ZERO, Vec3::X);
    assert_eq!(pipeline.cast_ray(&ray, 9.0, true).unwrap().0, sensor);
    assert_first(&View::from_pipeline(pipeline), far, 5.0);
    assert_first(&View::new(&world).with_sensors(), sensor, 2.0);
    let refusing = View::new(&world).with_filter(QueryFilter::new().exclude_sensors());
    assert_first(&refusing.with_sensors(), far, 5.0);
}

#[test]
fn new_groups_and_a_new_sensor_flag_hold_at_once() {
    let (mut world, near, far) = before_a_wall(wall(2.0));
    world.colliders[near].set_collision_groups(InteractionGroups::none());
    assert_first(&View::new(&world).with_mask(Group::ALL), far, 5.0);
    world.colliders[near].set_sensor(true);
    assert_first(&View::new(&world), far, 5.0);
}

#[test]
fn a_disabled_collider_is_skipped_at_once() {
    let (mut world, near, far) = before_a_wall(wall(2.0));
    world.colliders[near].set_enabled(false);
    assert_first(&View::new(&world), far, 5.0);
    world.step();
    assert_first(&View::new(&world), far, 5.0);
    world.colliders[near].set_enabled(true);
    avoidance_rapier::refresh(&mut world);
    assert_first(&View::new(&world), near, 2.0);
}

#[test]
fn a_disabled_body_is_skipped_at_once() {
    let (mut world, near, far) = before_a_wall(wall(2.0));
    let body = world.colliders[near].parent().unwrap();
    world.bodies[body].set_enabled(false);
    assert!(world.colliders[near].is_enabled());
    assert_first(&View::new(&world), far, 5.0);
    world.step();
    assert_first(&View::new(&world), far, 5.0);
    world.bodies[body].set_enabled(true);
    world.step();
    assert_first(&View::new(&world), near, 2.0);
}

#[test]
fn every_part_of_a_pipelines_filter_holds() {
    let (world, near, far) = before_a_wall(wall(2.0).user_data(7));
    let body = world.colliders[near].parent().unwrap();
    let untagged = |_, collider: &Collider| collider.user_data != 7;
    let through = |filter| {
        first(&View::from_pipeline(
            world.query_pipeline_with_filter(filter),
        ))
    };
    let hit = |filter| through(filter).map(|(collider, _)| collider);
    assert_eq!(hit(QueryFilter::new()), Some(near));
    assert_eq!(hit(QueryFilter::new().exclude_collider(near)), Some(far));
    assert_eq!(hit(QueryFilter::new().exclude_rigid_body(body)), Some(far));
    assert_eq!(hit(QueryFilter::new().predicate(&untagged)), Some(far));
    assert_eq!(
        hit(QueryFilter::new().groups(InteractionGroups::none())),
        None
    );
    assert_eq!(hit(QueryFilter::only_dynamic()), None);
}

#[test]
fn our_exclusions_add_to_those_of_the_filter() {
    let (world, near, far) = before_a_wall(wall(2.0));
    let view = View::new(&world).with_filter(QueryFilter::new().exclude_collider(near));
    assert_eq!(first(&view.excluding(far)), None);
}

#[test]
fn one_call_excludes_all_seven_of_the_characters_colliders() {
    let (mut world, sensor, _) = before_a_wall(wall(2.0).sensor(true));
    let own = world.insert_body(RigidBodyBuilder::kinematic_position_based());
    for part in 0..7 {
        let limb = ColliderBuilder::ball(0.3).translation(Vec3::X * 0.5 * part as f32);
        world.insert_collider(limb, Some(own));
    }
    world.step();
    let mover = Mover::new(CapsuleShape::new(RADIUS, 1.8), Config::default()).unwrap();
    let view = View::new(&world).excluding_owner(own);
    let moved = mover.move_by(&view, Vec3::ZERO, Vec3::X * 6.0).unwrap();
    assert!((moved.position().x - 4.6).abs() < 0.002, "{moved:?}");
    assert_first(&view.with_sensors(), sensor, 2.0);
    assert!(first(&View::new(&world)).is_some_and(|(_, face)| face < 2.0));
}

#[test]
fn threads_share_a_view_with_a_predicate() {
    let (world, near, far) = before_a_wall(wall(2.0));
    let keep = |handle, _: &Collider| handle != near;
    let view = View::from_pipeline(world.query_pipeline()).with_predicate(&keep);
    std::thread::scope(|scope| _ = scope.spawn(|| assert_first(&view, far, 5.0)));
}

#[test]
fn a_filter_keeps_earlier_groups_and_an_earlier_predicate() {
    let (world, near, far) =
        before_a_wall(wall(2.0).collision_groups(groups(Group::GROUP_2, Group::ALL)));
    let (view, nothing) = (View::new(&world), QueryFilter::new());
    let others = groups(Group::ALL, Group::GROUP_1);
    assert_first(&view.with_groups(others).with_filter(nothing), far, 5.0);

    let not_near = |handle, _: &Collider| handle != near;
    let not_far = |handle, _: &Collider| handle != far;
    let both = (view.with_predicate(&not_near)).with_filter(nothing.predicate(&not_far));
    assert_eq!(first(&both), None);
    assert_first(&both.with_filter(nothing), far, 5.0);
}
