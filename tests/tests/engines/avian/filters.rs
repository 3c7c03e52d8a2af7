use avoidance_core::{Capsule, PhysicsQuery};

use super::version::ToCore;
use super::version::avian3d::parry::shape::SharedShape;
use super::version::avian3d::prelude::*;
use super::version::bevy::ecs::entity_disabling::Disabled;
use super::version::bevy::prelude::*;
use super::{Avian, wall};
use crate::probe::{assert_first, first};

/// A stepped world of a wall at 2 with `extra`, and a plain wall at 5.
fn two_walls(extra: impl Bundle) -> (Avian, Entity, Entity) {
    let mut game = Avian::default();
    let near = game.spawn((RigidBody::Static, wall(2.0), extra));
    let far = game.spawn((RigidBody::Static, wall(5.0)));
    game.app.update();
    (game, near, far)
}

#[test]
fn a_mask_asks_only_for_memberships() {
    let (mut game, near, far) = two_walls(CollisionLayers::from_bits(0b10, 0));
    game.look(|view| {
        assert_first(&view, near, 2.0);
        assert_first(&view.with_mask(0b10), near, 2.0);
        assert_first(&view.with_mask(0b01), far, 5.0);
    });
    game.entity(near)
        .insert(CollisionLayers::from_bits(0b01, 0));
    game.look(|view| assert_first(&view.with_mask(0b01), near, 2.0));
}

#[test]
fn layers_must_agree_both_ways() {
    let (mut game, near, far) = two_walls(CollisionLayers::from_bits(0b010, 0b100));
    let layers = CollisionLayers::from_bits;
    game.look(|view| {
        assert_first(&view.with_layers(layers(0b100, 0b011)), near, 2.0);
        assert_first(&view.with_layers(layers(0b100, 0b001)), far, 5.0);
        assert_first(&view.with_layers(layers(0b001, 0b011)), far, 5.0);
    });
}

#[test]
fn a_spatial_query_filter_holds_beside_our_exclusions() {
    let (mut game, near, far) = two_walls(CollisionLayers::from_bits(0b10, 0b11));
    let masked = SpatialQueryFilter::from_mask(0b01);
    let excluding = SpatialQueryFilter::from_excluded_entities([near]);
    game.look(|view| {
        assert_first(&view.with_filter(&masked), far, 5.0);
        assert_first(&view.with_filter(&excluding), far, 5.0);
        assert_eq!(first(&view.with_filter(&excluding).excluding(far)), None);
    });
}

#[test]
fn sensors_are_skipped_unless_asked_for() {
    let (mut game, near, far) = two_walls(Sensor);
    game.look(|view| assert_first(&view, far, 5.0));
    game.look(|view| assert_first(&view.with_sensors(), near, 2.0));
    game.entity(near).remove::<Sensor>();
    game.look(|view| assert_first(&view, near, 2.0));
    game.entity(near).insert(Sensor);
    game.look(|view| assert_first(&view, far, 5.0));
}

fn switches_off_at_once<Marker: Component + Clone>(marker: Marker) {
    let (mut game, near, far) = two_walls(());
    game.entity(near).insert(marker);
    game.look(|view| assert_first(&view, far, 5.0));
    game.app.update();
    game.look(|view| assert_first(&view, far, 5.0));
    game.entity(near).remove::<Marker>();
    game.look(|view| assert_first(&view, near, 2.0));
}

#[test]
fn a_disabled_collider_is_skipped_at_once() {
    switches_off_at_once(ColliderDisabled);
}

#[test]
fn a_disabled_entity_is_skipped_at_once() {
    switches_off_at_once(Disabled);
}

#[test]
fn the_collider_of_a_disabled_body_stays_solid() {
    let (mut game, near, _) = two_walls(RigidBodyDisabled);
    game.look(|view| assert_first(&view, near, 2.0));
}

#[test]
fn colliders_of_every_kind_of_body_and_of_none_are_seen() {
    let mut game = Avian::default();
    let bare = game.spawn(wall(11.0));
    game.app.update();
    game.look(|view| assert_first(&view, bare, 11.0));
    for (kind, x) in [
        (RigidBody::Static, 8.0),
        (RigidBody::Kinematic, 5.0),
        (RigidBody::Dynamic, 2.0),
    ] {
        let body = game.spawn((kind, wall(x), GravityScale(0.0)));
        game.app.update();
        game.look(|view| assert_first(&view, body, x));
    }
}

#[test]
fn scale_counts_and_so_does_a_parents() {
    let mut game = Avian::default();
    let scaled = Transform::from_xyz(10.0, 0.0, 0.0).with_scale(Vec3::new(4.0, 2.0, 2.0));
    let parent = game.spawn((RigidBody::Static, Collider::cuboid(1.0, 1.0, 1.0), scaled));
    let child = game.spawn((wall(-2.0), ChildOf(parent)));
    game.app.update();
    game.look(|view| {
        assert_first(&view, child, 2.0);
        assert_first(&view.excluding(child), parent, 8.0);
    });
    game.entity(parent)
        .insert(scaled.with_scale(Vec3::splat(2.0)));
    game.app.update();
    game.look(|view| assert_first(&view, child, 6.0));
}

#[test]
fn a_stretched_slope_has_its_true_normal() {
    let corners = vec![Vec3::X, Vec3::Y, Vec3::Z, Vec3::ZERO];
    let hull = Collider::from(SharedShape::convex_hull(&corners).unwrap());
    // parry scales a hull's stored normals as if they were points, so they must not be read.
    for slope in [hull, Collider::trimesh(corners, vec![[0, 1, 2]])] {
        let mut game = Avian::default();
        game.spawn((slope, Transform::from_scale(Vec3::new(3.0, 6.0, 6.0))));
        game.app.update();
        // The face is 2x + y + z = 6.
        let normal = Vec3::new(2.0, 1.0, 1.0).normalize();
        let center = Vec3::new(1.0, 2.0, 2.0) + normal;
        let ball = Capsule::new(center.to_core(), Vec3::ZERO.to_core(), 0.4);
        let hit = game.look(|view| view.capsule_cast(&ball, -normal.to_core(), 1.0, &|_| true));
        let hit = hit.unwrap();
        assert!((hit.distance - 0.6).abs() < 2e-4, "{hit:?}");
        assert!(hit.normal.abs_diff_eq(normal.to_core(), 1e-3), "{hit:?}");
    }
}

#[test]
fn a_child_stands_where_its_turned_parent_puts_it() {
    let mut game = Avian::default();
    let about_face = Quat::from_rotation_y(std::f32::consts::PI);
    let turned = Transform::from_xyz(10.0, 0.0, 0.0).with_rotation(about_face);
    let parent = game.spawn((RigidBody::Static, turned));
    let child = game.spawn((wall(2.0), ChildOf(parent)));
    game.app.update();
    game.look(|view| assert_first(&view, child, 7.0));
}

#[test]
fn an_owner_is_excluded_with_all_that_belongs_to_it() {
    for has_body in [true, false] {
        let mut game = Avian::default();
        let level = game.spawn(Transform::IDENTITY);
        let sibling = game.spawn((wall(12.0), ChildOf(level)));
        let own = game.spawn((Collider::capsule(0.4, 1.0), ChildOf(level)));
        if has_body {
            game.entity(own).insert(RigidBody::Kinematic);
            game.spawn((wall(8.0), ColliderOf { body: own }));
        }
        let child = game.spawn((wall(2.0), ChildOf(own)));
        let hand = game.spawn((Transform::IDENTITY, ChildOf(own)));
        game.spawn((wall(4.0), ChildOf(hand)));
        game.spawn((RigidBody::Kinematic, wall(6.0), ChildOf(hand)));
        game.app.update();
        game.look(|view| {
            assert_first(&view.excluding_owner(own), sibling, 12.0);
            assert_first(&view.excluding(own), child, 2.0);
        });
    }
}

#[test]
fn threads_share_a_view() {
    let (mut game, near, _) = two_walls(());
    game.look(|view| {
        std::thread::scope(|scope| _ = scope.spawn(|| assert_first(&view, near, 2.0)));
    });
}

#[test]
fn a_collider_that_has_lost_its_body_can_become_a_sensor() {
    let mut game = Avian::default();
    let (near, far) = (
        game.spawn((RigidBody::Static, wall(2.0))),
        game.spawn(wall(5.0)),
    );
    game.app.update();
    game.entity(near).remove::<RigidBody>();
    game.app.update();
    game.look(|view| assert_first(&view, near, 2.0));
    game.entity(near).insert(Sensor);
    game.look(|view| assert_first(&view, far, 5.0));
}
