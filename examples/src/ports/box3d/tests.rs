//! The facts about Box3D that the port relies on, and the gaps that it declares.

use avoidance_conformance::backend::build;
use avoidance_conformance::scene::{Collider, Heightfield, Mesh, Scene};
use avoidance_core::glam::Vec3;
use avoidance_core::{Capsule, PhysicsQuery};
use boxddd::{MeshData, MoverPlane, QueryFilter, RayHit, ShapeCastInput, ShapeProxy};

use super::query::{PLANE_LIMIT, SLOP};
use super::{Box3d, Box3dQuery, to_glam};

const RADIUS: f32 = 0.4;
/// The capsule's axis, from its lowest point.
const AXIS: [[f32; 3]; 2] = [[0.0, 0.4, 0.0], [0.0, 1.4, 0.0]];

fn world(collider: Collider) -> Box3d {
    build(&Scene::of([collider])).unwrap()
}

fn floor() -> Collider {
    Collider::cuboid([20.0, 4.0, 20.0]).at([0.0, -2.0, 0.0])
}

/// Box3D's own cast, one metre down.
fn cast_down(engine: &Box3d, height: f32) -> Vec<RayHit> {
    let proxy = ShapeProxy::capsule(AXIS[0], AXIS[1], RADIUS).unwrap();
    let input = ShapeCastInput::new(proxy, [0.0, -1.0, 0.0]).unwrap();
    let hits = (engine.world()).cast_shape([0.0, height, 0.0], input, QueryFilter::new());
    hits.unwrap()
}

fn planes(engine: &Box3d, height: f32) -> Vec<MoverPlane> {
    let mover = boxddd::Capsule::new(AXIS[0], AXIS[1], RADIUS);
    let planes = (engine.world()).collide_mover([0.0, height, 0.0], &mover, QueryFilter::new());
    planes.unwrap()
}

#[test]
fn a_cast_stops_one_slop_deep() {
    let travelled = cast_down(&world(floor()), 0.5)[0].fraction;
    assert!((travelled - (0.5 + SLOP)).abs() < 1e-5, "{travelled}");
}

#[test]
fn a_cast_that_starts_in_overlap_has_no_geometry() {
    let hit = cast_down(&world(floor()), -0.1)[0];
    assert_eq!((hit.fraction, to_glam(hit.normal)), (0.0, Vec3::ZERO));
}

#[test]
fn sensors_are_hit() {
    let mut sensor = floor();
    sensor.sensor = true;
    let engine = world(sensor);
    assert_eq!(cast_down(&engine, 0.5).len(), 1);
    assert_eq!(planes(&engine, -0.1).len(), 1);
}

#[test]
fn there_is_no_plane_once_the_axis_is_inside() {
    let engine = world(floor());
    assert_eq!(planes(&engine, -0.39).len(), 1);
    assert_eq!(planes(&engine, -0.41).len(), 0);
}

#[test]
fn one_triangle_without_area_has_a_mesh_refused() {
    let _engine = world(floor());
    let corners = [[0.0, 0.0, 0.0], [0.0, 0.0, 1.0], [1.0, 0.0, 0.0]].map(boxddd::Vec3::from);
    let mesh = |indices: &[i32]| MeshData::builder(corners, indices).build();
    assert!(mesh(&[0, 1, 2]).is_ok());
    assert!(mesh(&[0, 1, 2, 0, 1, 1]).is_err());
}

#[test]
fn a_mesh_cannot_move() {
    let mut platform = Collider::new(Mesh::cuboid(Vec3::ONE));
    platform.velocity = Vec3::X;
    let refused = build::<Box3d>(&Scene::of([platform])).unwrap_err();
    assert!(refused.cause.contains("body_type"), "{refused}");
}

#[test]
fn the_world_cannot_be_asked_from_a_callback() {
    let engine = world(floor());
    let mover = boxddd::Capsule::new(AXIS[0], AXIS[1], RADIUS);
    let mut answers = Vec::new();
    let ask = |plane: MoverPlane| {
        answers.push(engine.world().shape_sensor(plane.shape_id).is_ok());
        true
    };
    let visited =
        (engine.world()).visit_collide_mover([0.0, -0.1, 0.0], &mover, QueryFilter::new(), ask);
    visited.unwrap();
    assert_eq!(answers, [false]);
}

#[test]
fn the_port_finds_the_deepest_overlap_past_the_limit_of_planes() {
    let fine = Heightfield::new(Vec3::ONE, vec![vec![0.0; 51]; 51]);
    let engine = world(Collider::new(fine));
    let raw = planes(&engine, -0.1);
    assert_eq!(raw.len(), PLANE_LIMIT);
    assert!(raw.iter().all(|found| found.plane.offset < 0.09));

    let port = Box3dQuery {
        world: engine.world(),
        filter: QueryFilter::new(),
        hit_sensors: false,
    };
    let mut deepest = 0.0;
    let capsule = Capsule::new(Vec3::Y * 0.8, Vec3::Y * 0.5, RADIUS);
    port.overlap_capsule(&capsule, &mut |found| deepest = found.depth.max(deepest));
    assert!((deepest - 0.1).abs() < 1e-4, "{deepest}");
}
