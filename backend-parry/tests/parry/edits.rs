//! Edits of the stand-alone world, its filters and its errors.

use avoidance_parry::glam::{Quat, Vec3};
use avoidance_parry::parry3d::math::Pose;
use avoidance_parry::parry3d::shape::{ShapeType, SharedShape};
use avoidance_parry::{
    Capsule, Collider, ColliderHandle, Motion, PhysicsQuery, View, World, WorldError,
};

use crate::random::{Query, Random, cast, world_of};

const PROBE: Capsule = Capsule::new(Vec3::ZERO, Vec3::ZERO, 0.5);

/// The probe touches it after `distance` along +X.
fn block_at(distance: f32) -> Collider {
    Collider::new(SharedShape::cuboid(0.5, 0.5, 0.5)).with_position(Vec3::X * (distance + 1.0))
}

fn hit_distance(query: Query) -> Option<f32> {
    cast(query, &PROBE, Vec3::X, 100.0).map(|hit| hit.distance)
}

fn overlapped(query: Query, capsule: &Capsule) -> Vec<ColliderHandle> {
    let mut found = Vec::new();
    query.overlap_capsule(capsule, &mut |overlap| found.push(overlap.collider));
    found.sort();
    found
}

#[test]
fn the_next_query_sees_each_edit() -> Result<(), WorldError> {
    let mut world = World::new();
    assert_eq!(hit_distance(&world), None);
    let block = world.insert(block_at(3.0))?;
    assert_eq!(hit_distance(&world), Some(3.0));
    world.set_position(block, Vec3::X * 50.0)?;
    assert_eq!(hit_distance(&world), Some(49.0));
    world.set_shape(block, SharedShape::halfspace(Vec3::NEG_X))?;
    assert_eq!(hit_distance(&world), Some(49.5));
    world.set_position(block, Vec3::new(20.0, 9000.0, 0.0))?;
    assert_eq!(hit_distance(&world), Some(19.5));
    world.set_shape(block, SharedShape::cuboid(1.0, 1.0, 8.0))?;
    assert_eq!(hit_distance(&world), None);
    world.set_pose(block, Vec3::X * 20.0, Quat::from_xyzw(0.5, 0.5, 0.5, 0.5))?;
    assert_eq!(hit_distance(&world), Some(11.5));
    world.set_sensor(block, true)?;
    assert_eq!(hit_distance(&world), None);
    world.set_layers(block, 0b10)?;
    assert_eq!(
        hit_distance(&world.view().with_sensors().with_mask(0b10)),
        Some(11.5)
    );
    world.remove(block)?;
    assert!(world.is_empty() && hit_distance(&world.view().with_sensors()).is_none());
    Ok(())
}

#[test]
fn an_old_handle_does_not_name_the_collider_that_took_its_place() {
    let mut world = World::new();
    let old = world.insert(block_at(1.0)).unwrap();
    world.remove(old).unwrap();
    let new = world
        .insert(block_at(2.0).with_velocity(Vec3::X, Vec3::Y))
        .unwrap();
    assert!(world.get(old).is_none() && world.motion(old).is_none());
    assert_eq!(
        world.set_position(old, Vec3::ZERO),
        Err(WorldError::UnknownHandle(old))
    );
    assert_eq!(
        world.remove(old).err(),
        Some(WorldError::UnknownHandle(old))
    );
    assert_eq!(hit_distance(&world.view().excluding(old)), Some(2.0));
    assert_eq!(
        world.motion(new),
        Some(Motion::new(Vec3::X, Vec3::Y, Vec3::X * 3.0))
    );
}

#[test]
fn a_view_filters_casts_and_overlaps_alike() {
    let world = world_of([
        block_at(1.0).with_sensor(true),
        block_at(2.0).with_owner(7),
        block_at(3.0).with_owner(7),
        block_at(4.0).with_layers(0b110),
        block_at(5.0),
    ]);
    let handles: Vec<_> = world.iter().map(|(handle, _)| handle).collect();
    let view = world.view();
    let cases: [(View, &[usize]); 6] = [
        (view, &[1, 2, 3, 4]),
        (view.with_sensors(), &[0, 1, 2, 3, 4]),
        (view.excluding(handles[1]), &[2, 3, 4]),
        (view.excluding_owner(7), &[3, 4]),
        (view.with_mask(0b100), &[3]),
        (view.excluding_owner(7).with_mask(1), &[4]),
    ];
    for (view, seen) in cases {
        assert_eq!(hit_distance(&view), Some(seen[0] as f32 + 1.0));
        let expected: Vec<_> = seen.iter().map(|&index| handles[index]).collect();
        assert_eq!(overlapped(&view, &PROBE.with_radius(20.0)), expected);
    }
}

#[test]
fn bad_input_is_refused_by_name_and_changes_nothing() {
    let mut world = World::new();
    let block = world.insert(block_at(3.0)).unwrap();
    let (far, null) = (Vec3::INFINITY, Quat::from_array([0.0; 4]));
    assert_eq!(
        world.set_position(block, far),
        Err(WorldError::Position(far))
    );
    assert_eq!(
        world.set_pose(block, Vec3::ZERO, null),
        Err(WorldError::Rotation(null))
    );
    assert_eq!(
        world.set_velocity(block, Vec3::X, far),
        Err(WorldError::Velocity(far))
    );
    assert!(matches!(
        world.insert(block_at(f32::NAN)),
        Err(WorldError::Position(_))
    ));
    let bad_part = vec![(Pose::IDENTITY, SharedShape::cone(1.0, -1.0))];
    for (shape, kind) in [
        (SharedShape::ball(f32::NAN), ShapeType::Ball),
        (
            SharedShape::cuboid(1.0, f32::INFINITY, 1.0),
            ShapeType::Cuboid,
        ),
        (
            SharedShape::round_cylinder(1.0, 1.0, -0.1),
            ShapeType::RoundCylinder,
        ),
        (SharedShape::halfspace(Vec3::ZERO), ShapeType::HalfSpace),
        (
            SharedShape::trimesh(vec![Vec3::X, Vec3::Y, Vec3::NAN], vec![[0, 1, 2]]).unwrap(),
            ShapeType::TriMesh,
        ),
        (SharedShape::compound(bad_part), ShapeType::Cone),
    ] {
        assert_eq!(
            world.insert(shape.clone()),
            Err(WorldError::InvalidShape(kind))
        );
        assert_eq!(
            world.set_shape(block, shape),
            Err(WorldError::InvalidShape(kind))
        );
    }
    assert_eq!(
        (world.len(), hit_distance(&world), world.motion(block)),
        (1, Some(3.0), None)
    );
}

#[test]
fn queries_that_are_not_finite_find_nothing_and_end() {
    let world = world_of([block_at(3.0)]);
    for bad in [f32::NAN, f32::INFINITY] {
        assert_eq!(
            cast(&world, &PROBE.translated(Vec3::splat(bad)), Vec3::X, 9.0),
            None
        );
        assert_eq!(cast(&world, &PROBE, Vec3::splat(bad), 9.0), None);
        assert_eq!(cast(&world, &PROBE, Vec3::Y, bad), None);
        assert_eq!(overlapped(&world, &PROBE.translated(Vec3::splat(bad))), []);
    }
}

#[test]
fn the_tree_follows_any_run_of_edits() {
    for seed in 0..20 {
        let (mut random, mut world) = (Random::new(seed), World::new());
        let mut balls: Vec<(ColliderHandle, Vec3)> = Vec::new();
        let most = random.pick([3, 300]);
        for _ in 0..3_000 {
            let (spot, index) = (random.vector() * 6.0, random.0.usize(..most));
            match (random.0.u32(..100), balls.get_mut(index)) {
                (0, _) => world.optimize(),
                (_, None) => balls.push((
                    world
                        .insert(Collider::new(SharedShape::ball(0.6)).with_position(spot))
                        .unwrap(),
                    spot,
                )),
                (..30, _) => _ = world.remove(balls.swap_remove(index).0).unwrap(),
                (_, Some((handle, center))) => {
                    *center = random.pick([spot, *center + spot / 48.0]);
                    world.set_position(*handle, *center).unwrap();
                }
            }
            let probe = balls.first().map_or(spot, |ball| ball.1) + random.vector();
            let near = balls.iter().filter(|ball| ball.1.distance(probe) < 1.1);
            let mut expected: Vec<_> = near.map(|ball| ball.0).collect();
            expected.sort();
            assert_eq!(
                overlapped(&world, &PROBE.translated(probe)),
                expected,
                "seed {seed}"
            );
            assert_eq!(world.len(), balls.len());
        }
    }
}

#[test]
fn many_colliders_may_share_one_spot() {
    let world = world_of((0..5_000).map(|_| block_at(3.0)));
    assert_eq!(hit_distance(&world), Some(3.0));
}

#[test]
fn threads_share_a_world() {
    let world = world_of([block_at(3.0)]);
    let view = world.view();
    let found = std::thread::scope(|scope| scope.spawn(|| hit_distance(&view)).join().unwrap());
    assert_eq!(found, Some(3.0));
}

#[test]
fn move_to_sets_the_pose_and_the_velocity_that_led_there() {
    let mut world = World::new();
    let block = world.insert(block_at(1.0)).unwrap();
    let (position, turn) = (Vec3::X * 3.0, Quat::from_rotation_x(0.25));
    world.move_to(block, position, turn, 0.5).unwrap();
    let motion = world.motion(block).unwrap();
    assert_eq!(motion.linear, Vec3::X * 2.0);
    assert!(motion.angular.distance(Vec3::X * 0.5) < 1e-6);
    assert!((hit_distance(&world).unwrap() - 2.0).abs() < 1e-4);

    let refused = world.move_to(block, Vec3::ZERO, turn, f32::NAN);
    assert!(matches!(refused, Err(WorldError::Velocity(_))));
    world.move_to(block, position, turn, 0.5).unwrap();
    assert_eq!(world.motion(block), None);
}

#[test]
fn a_shifted_origin_moves_colliders_and_pivots() {
    let mut world = World::new();
    let block = world.insert(block_at(1003.0)).unwrap();
    let hinge = Motion::new(Vec3::ZERO, Vec3::Y, Vec3::X * 1005.0);
    world.set_motion(block, hinge).unwrap();
    assert!(world.shift_origin(Vec3::NAN).is_err());
    world.shift_origin(Vec3::X * 1000.0).unwrap();
    assert!((hit_distance(&world).unwrap() - 3.0).abs() < 1e-4);
    assert_eq!(world.motion(block).unwrap().pivot, Vec3::X * 5.0);
}
