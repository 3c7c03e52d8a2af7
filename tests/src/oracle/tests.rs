//! The oracle against geometry that is worked out by hand.

use std::f64::consts::{FRAC_1_SQRT_2, SQRT_2};

use avoidance_core::glam::{DVec3, IVec3, Vec3, dvec3, vec3};

use super::piece::Piece;
use super::triangle::Triangle;
use super::{Oracle, Pill};
use crate::scene::{Collider, Heightfield, Mesh, Part, Scene, Shape};

/// Shapes are given in `f32`.
const CLOSE: f64 = 1e-6;

fn oracle(collider: Collider) -> Oracle {
    let scene = Scene::of([collider]);
    scene.validate().unwrap();
    Oracle::new(&scene)
}

/// Its axis runs from 0.4 to 1.4 over `(x, y, z)`.
fn pill(x: f64, y: f64, z: f64) -> Pill {
    Pill::standing(dvec3(x, y, z), DVec3::Y, 0.4, 1.8)
}

#[track_caller]
fn assert_touch(oracle: &Oracle, pill: Pill, depth: f64, normal: DVec3) {
    let touch = oracle.nearest(&pill, 10.0).unwrap();
    let right = (touch.depth - depth).abs() < CLOSE && touch.normal.distance(normal) < 1e-5;
    assert!(right, "{touch:?}, not {depth} along {normal}");
}

#[track_caller]
fn assert_cast(oracle: &Oracle, pill: Pill, travel: DVec3, distance: f64) {
    let strike = oracle.cast(&pill, travel, |_| true).unwrap();
    assert!(
        (strike.distance - distance).abs() < CLOSE,
        "{strike:?}, not {distance}"
    );
}

fn triangle(corners: [[f32; 3]; 3]) -> Collider {
    Collider::new(Mesh::new(corners.map(Vec3::from).to_vec(), vec![[0, 1, 2]]))
}

#[test]
fn a_cube_by_face_edge_and_corner_in_every_form() {
    let size = Vec3::splat(2.0);
    let mut points = Mesh::cuboid(size).vertices;
    points.extend([Vec3::ZERO, Vec3::X, vec3(1.0, 1.0, 0.0), Vec3::ONE]);
    points.reverse();
    let cells = (0..8)
        .map(|c| IVec3::new(c & 1, c >> 1 & 1, c >> 2) - 1)
        .collect();
    let half = |x| {
        Part::new(
            Shape::Box {
                size: vec3(2.0, 2.0, 1.0),
            },
            Vec3::X * x,
            Vec3::Y * 90.0,
        )
    };
    for shape in [
        Shape::Box { size },
        Mesh::cuboid(size).into(),
        Shape::Hull { points },
        Shape::Voxels {
            size: Vec3::ONE,
            cells,
        },
        Shape::Compound {
            parts: vec![half(-0.5), half(0.5)],
        },
    ] {
        let cube = oracle(Collider::new(shape));
        assert_touch(&cube, pill(0.3, 0.9, 0.2), 0.1, DVec3::Y);
        assert_touch(&cube, pill(1.3, -1.0, 1.4), -0.1, dvec3(0.6, 0.0, 0.8));
        assert_touch(&cube, pill(2.0, 2.6, 3.0), -2.6, dvec3(1.0, 2.0, 2.0) / 3.0);
        assert_cast(&cube, pill(-5.0, 0.0, 0.0), DVec3::X * 10.0, 3.6);
        assert_cast(&cube, pill(-5.0, 0.0, 1.24), DVec3::X * 10.0, 4.0 - 0.32);
        assert!(
            cube.cast(&pill(-5.0, 0.0, 1.401), DVec3::X * 10.0, |_| true)
                .is_none()
        );
    }
}

#[test]
fn deep_in_a_box_the_way_out_is_the_shortest() {
    let slab = oracle(Collider::cuboid([100.0; 3]).at([0.0, -50.0, 0.0]));
    assert_touch(&slab, pill(3.0, -1.4, 7.0), 1.4, DVec3::Y);
    assert_touch(&slab, pill(49.0, -9.0, 7.0), 1.4, DVec3::X);
    // A long slanted axis that cuts an edge leaves across that edge.
    let slanted = Pill {
        center: dvec3(49.9, -0.1, 0.0),
        half_axis: dvec3(5.0, -5.0, 0.0),
        radius: 0.4,
    };
    let across = dvec3(1.0, 1.0, 0.0) * FRAC_1_SQRT_2;
    assert_touch(&slab, slanted, 0.4 + 0.1 * SQRT_2, across);
}

#[test]
fn round_shapes() {
    let ball = oracle(Collider::new(Shape::Sphere { radius: 1.0 }));
    assert_touch(&ball, pill(3.0, 3.6, 0.0), -3.6, dvec3(0.6, 0.8, 0.0));
    assert_touch(&ball, pill(0.5, -1.0, 0.0), 0.9, DVec3::X);

    let log = Collider::new(Shape::Capsule {
        radius: 0.5,
        height: 5.0,
    });
    let log = oracle(log.turned([0.0, 0.0, 90.0]));
    assert_touch(&log, pill(1.9, 0.4, 0.0), 0.1, DVec3::Y);
    assert_cast(&log, pill(9.0, -1.0, 0.0), DVec3::NEG_X * 9.0, 6.1);

    let cushion = oracle(Collider::new(
        Shape::Box {
            size: Vec3::splat(2.0),
        }
        .rounded(0.25),
    ));
    assert_touch(&cushion, pill(1.3, -1.0, 1.4), 0.15, dvec3(0.6, 0.0, 0.8));
}

#[test]
fn cylinder_and_cone() {
    let (radius, height) = (3.0, 4.0);
    let drum = oracle(Collider::new(Shape::Cylinder { radius, height }));
    assert_touch(&drum, pill(3.0, 0.0, 4.0), -1.6, dvec3(0.6, 0.0, 0.8));
    assert_touch(&drum, pill(0.0, 2.0, 3.3), -0.1, dvec3(0.0, 0.8, 0.6));
    assert_touch(&drum, pill(1.0, 1.0, 0.0), 1.0, DVec3::Y);
    assert_touch(&drum, pill(1.5, -1.0, 2.0), 0.9, dvec3(0.6, 0.0, 0.8));

    // Its side is the line 0.8 r + 0.6 y = 1.2.
    let cone = oracle(Collider::new(Shape::Cone { radius, height }));
    assert_touch(&cone, pill(2.5, -0.4, 0.0), -0.4, dvec3(0.8, 0.6, 0.0));
    assert_touch(&cone, pill(0.0, -0.4, 1.0), 0.8, dvec3(0.0, 0.6, 0.8));
    assert_touch(&cone, pill(1.0, -3.7, 0.0), 0.1, DVec3::NEG_Y);
    assert_cast(&cone, pill(0.0, 5.0, 0.0), DVec3::NEG_Y * 9.0, 3.0);
    assert_cast(&cone, pill(9.0, -0.4, 0.0), DVec3::NEG_X * 9.0, 7.0);
    // Lying across the tip, a long axis leaves over it.
    let lying = Pill::standing(dvec3(-5.0, 1.9, 0.0), DVec3::X, 0.4, 10.0);
    assert!((cone.gap(&lying, 1.0) + 0.4 + 0.1 * 0.6).abs() < CLOSE);
}

#[test]
fn a_turned_plane_is_solid_below() {
    let wall = Collider::new(Shape::Plane).turned([0.0, 0.0, 90.0]);
    let wall = oracle(wall.at([2.0, 0.0, 0.0]));
    assert_touch(&wall, pill(12.0, 0.0, 0.0), 10.4, DVec3::NEG_X);
    assert_cast(&wall, pill(0.0, 0.0, 0.0), dvec3(3.0, 0.0, 4.0), 1.6 / 0.6);
}

#[test]
fn a_heightfield_is_cut_along_the_stated_diagonal() {
    let heights = vec![vec![0.0, 0.0], vec![0.0, 1.0]];
    let field = oracle(Collider::new(Heightfield::new(
        vec3(20.0, 15.0, 20.0),
        heights,
    )));
    assert_touch(&field, pill(-3.0, -0.05, -3.0), 0.05, DVec3::Y);
    // The far half is the plane y = 0.75 (x + z).
    let normal = dvec3(-0.75, 1.0, -0.75).normalize();
    assert_touch(&field, pill(4.0, 6.6, 4.0), 0.4 - normal.y, normal);
}

#[test]
fn a_pierced_triangle_pushes_toward_the_centre() {
    let floor = oracle(triangle([
        [-9.0, 0.0, -9.0],
        [9.0, 0.0, -9.0],
        [0.0, 0.0, 9.0],
    ]));
    assert_touch(&floor, pill(0.0, -0.6, 0.0), 0.6, DVec3::Y);
    assert_touch(&floor, pill(0.0, -1.1, 0.0), 0.7, DVec3::NEG_Y);
}

#[test]
fn triangles_without_area_are_lines_and_points() {
    let line = oracle(triangle([
        [0.0, 1.0, -1.0],
        [0.0, 1.0, 0.0],
        [0.0, 1.0, 1.0],
    ]));
    assert_touch(&line, pill(0.3, 0.0, 0.5), 0.1, DVec3::X);
    let dot = oracle(triangle([[0.0, 1.0, 0.0]; 3]));
    assert_cast(&dot, pill(-2.0, 0.0, 0.0), DVec3::X * 4.0, 1.6);
}

#[test]
fn only_the_axis_crosses() {
    let sheet = oracle(triangle([
        [2.0, 1.0, -1.0],
        [2.0, 1.0, 1.0],
        [2.0, 5.0, 0.0],
    ]));
    let dash = DVec3::X * 1000.0;
    assert_eq!(sheet.crossed(&pill(0.0, 0.0, 0.0), dash), Some(0));
    assert_eq!(sheet.crossed(&pill(0.0, -0.39, 0.0), dash), Some(0));
    assert_eq!(sheet.crossed(&pill(0.0, -0.41, 0.0), dash), None);
    assert_eq!(sheet.crossed(&pill(0.0, 0.0, 0.0), DVec3::X * 1.99), None);
    assert!(!sheet.is_free(&pill(0.0, -0.41, 0.0), dash));
}

#[test]
fn a_path_along_a_touched_floor_is_free_and_one_into_it_is_not() {
    let floor = oracle(Collider::new(Shape::Plane));
    for height in [-0.0005, 0.0, 0.001] {
        assert!(floor.is_free(&pill(0.0, height, 0.0), DVec3::X));
        assert!(!floor.is_free(&pill(0.0, height, 0.0), dvec3(1.0, -0.002, 0.0)));
    }
}

#[test]
fn the_tree_finds_the_first_of_many_colliders_that_blocks() {
    let post = |index: u16| Collider::cuboid([0.2, 4.0, 0.2]).at([index.into(), 0.0, index.into()]);
    let mut scene = Scene::of((0..300).map(post));
    scene.colliders[200].sensor = true;
    scene.colliders[201].own = true;
    scene.colliders[202].disabled = true;
    scene.colliders[203].absent = true;
    scene.colliders[204].layers = 2;
    scene.mask = 1;
    let posts = Oracle::new(&scene);
    for from in 0..299_u16 {
        let start = pill(f64::from(from) + 0.5, 0.0, f64::from(from) + 0.5);
        let strike = posts
            .cast(&start, dvec3(500.0, 0.0, 500.0), |_| true)
            .unwrap();
        let next = if (199..205).contains(&from) {
            205
        } else {
            from + 1
        };
        assert_eq!(strike.collider, usize::from(next));
        let distance = (f64::from(next - from) - 0.6) * SQRT_2 - 0.4;
        assert!((strike.distance - distance).abs() < CLOSE);
    }
}

/// No piece is passed over: each answer is the one that measuring every triangle gives.
#[test]
fn a_dense_mesh_answers_as_all_of_its_triangles_do() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut draw =
        |size: f64| dvec3(random.f64() - 0.5, random.f64() - 0.5, random.f64() - 0.5) * size;
    let mut corners = Vec::new();
    for size in [0.02, 0.1, 1.0].into_iter().cycle().take(300) {
        let center = draw(3.0);
        corners.extend([(); 3].map(|()| (center + draw(size)).as_vec3()));
    }
    let mesh = Mesh::new(
        corners,
        (0..300).map(|it| [0, 1, 2].map(|at| 3 * it + at)).collect(),
    );
    let triangle = |corners: [Vec3; 3]| Piece::Triangle(Triangle::new(corners.map(DVec3::from)));
    let pieces: Vec<_> = mesh.corners().map(triangle).collect();
    let (oracle, mut strikes) = (oracle(Collider::new(mesh)), 0);
    for (index, radius) in [1e-6, 0.05, 0.4].into_iter().cycle().take(600).enumerate() {
        let (center, half_axis) = (draw(4.0), draw((index % 2) as f64));
        let (pill, travel) = (
            Pill {
                center,
                half_axis,
                radius,
            },
            draw([0.2, 6.0][index / 2 % 2]),
        );
        let near = pieces
            .iter()
            .filter(|it| it.apart(pill.ends()).distance < radius + 0.1);
        assert_eq!(oracle.overlaps(&pill, 0.1).len(), near.count());
        let sweeps = pieces
            .iter()
            .filter_map(|it| it.sweep(&pill, travel, f64::INFINITY, 1.0));
        let first = sweeps.map(|it| it.0).min_by(f64::total_cmp);
        assert_eq!(
            oracle.cast(&pill, travel, |_| true).map(|it| it.distance),
            first
        );
        strikes += usize::from(first.is_some_and(|distance| distance > 0.0));
    }
    assert!(strikes > 30, "{strikes}");
}
