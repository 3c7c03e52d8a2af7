//! Scenes that engines' own queries get wrong, on each version of parry.

use std::ops::ControlFlow;

use avoidance_parry::glam::Vec3;
use avoidance_parry::{Capsule, PhysicsQuery};

use super::version::parry3d::bounding_volume::Aabb;
use super::version::parry3d::math::{Pose, Vector};
use super::version::parry3d::shape::SharedShape;
use super::version::parry3d::utils::Array2;
use super::version::{Colliders, Visitor, Walk};

/// A tenth of what the contract allows.
const TOLERANCE: f32 = 2e-5;

/// A world of one collider.
struct SingleCollider(Pose, SharedShape);

impl Colliders for SingleCollider {
    type Id = ();

    fn near<'a>(&'a self, _: &Aabb, visit: &mut Visitor<'_, 'a, ()>) {
        let _: ControlFlow<()> = visit((), &self.0, &*self.1);
    }
}

impl SingleCollider {
    fn at(x: f32, y: f32, z: f32, shape: SharedShape) -> Self {
        Self(Pose::translation(x, y, z), shape)
    }

    #[track_caller]
    fn assert_hit(&self, feet: Vec3, travel: Vec3, distance: f32, normal: Vec3) {
        let found = self.cast(feet, travel).expect("a hit");
        assert!((found.0 - distance).abs() < TOLERANCE, "{found:?}");
        assert!(found.1.abs_diff_eq(normal, TOLERANCE), "{found:?}");
    }

    #[track_caller]
    fn assert_overlaps(&self, feet: Vec3, depth: f32, normal: Vec3) {
        let mut all = Vec::new();
        Walk(self).overlap_capsule(&standing(feet), &mut |overlap| all.push(overlap));
        let deepest = all.iter().max_by(|a, b| a.depth.total_cmp(&b.depth));
        let deepest = deepest.expect("an overlap");
        assert!((deepest.depth - depth).abs() < TOLERANCE, "{deepest:?}");
        assert!(deepest.normal.abs_diff_eq(normal, TOLERANCE), "{deepest:?}");
    }

    fn cast(&self, feet: Vec3, travel: Vec3) -> Option<(f32, Vec3)> {
        let (direction, length) = travel.normalize_and_length();
        let hit = Walk(self).capsule_cast(&standing(feet), direction, length, &|()| true)?;
        Some((hit.distance, hit.normal))
    }
}

fn standing(feet: Vec3) -> Capsule {
    Capsule::new(feet, Vec3::Y * 0.5, 0.4).translated(Vec3::Y * 0.9)
}

/// 40 m square, in cells of 1 m, with a height for each x.
fn field(height: impl Fn(f32) -> f32) -> SharedShape {
    let heights = (0..41 * 41).map(|index| height((index / 41 - 20) as f32));
    SharedShape::heightfield(
        Array2::new(41, 41, heights.collect()),
        Vector::new(40.0, 1.0, 40.0),
    )
}

#[test]
fn a_grazing_cast_meets_a_thin_wall_by_its_face() {
    let wall = SingleCollider::at(0.0, 2.5, 0.45, SharedShape::cuboid(5.0, 2.5, 0.05));
    for degrees in [0.2_f32, 1.0, 5.0] {
        let (sin, cos) = degrees.to_radians().sin_cos();
        let feet = Vec3::new(-4.0, 0.0, -4.0 * sin);
        let (distance, normal) = wall.cast(feet, Vec3::new(cos, 0.0, sin) * 8.0).unwrap();
        assert!(((distance - 4.0) * sin).abs() < TOLERANCE, "{distance}");
        assert_eq!(normal, Vec3::NEG_Z);
    }
}

#[test]
fn a_box_of_any_size_has_a_horizontal_top() {
    for half in [5.0, 50.0, 500.0] {
        let floor = SingleCollider::at(0.0, -half, 0.0, SharedShape::cuboid(half, half, half));
        for spot in 0..100 {
            let [x, z] = [spot % 10, spot / 10].map(|step| (step as f32 - 4.5) * 0.21 * half);
            floor.assert_hit(Vec3::new(x, 2.0, z), Vec3::Y * -5.0, 2.0, Vec3::Y);
        }
    }
}

#[test]
fn depth_is_steady_while_the_axis_enters_a_box() {
    let floor = SingleCollider::at(0.0, -50.0, 0.0, SharedShape::cuboid(50.0, 50.0, 50.0));
    for center in (-50..=50).map(|step| step as f32 / 100.0) {
        floor.assert_overlaps(Vec3::new(3.0, center - 0.9, -7.0), 0.9 - center, Vec3::Y);
    }
}

#[test]
fn a_heightfield_overlaps_and_its_far_hill_is_hit() {
    let ground = SingleCollider::at(0.0, 0.0, 0.0, field(|x| (x - 15.0).max(0.0)));
    for [x, z] in [[0.0, 0.0], [0.5, 0.5], [3.3, -7.1]] {
        ground.assert_overlaps(Vec3::new(x, -0.05, z), 0.05, Vec3::Y);
    }
    let distance = 15.0 + 0.5 - 0.4 * 2.0_f32.sqrt();
    let slope = Vec3::new(-1.0, 1.0, 0.0).normalize();
    ground.assert_hit(Vec3::Y * 0.1, Vec3::X * 20.0, distance, slope);
}

#[test]
fn a_mesh_beam_stops_the_side_and_then_the_head() {
    let (corners, triangles) = (SharedShape::cuboid(0.5, 0.5, 5.0).as_cuboid())
        .unwrap()
        .to_trimesh();
    let beam = SharedShape::trimesh(corners, triangles).unwrap();
    let with_underside = |y: f32| SingleCollider::at(2.5, y + 0.5, 0.0, beam.clone());
    with_underside(1.2).assert_hit(Vec3::ZERO, Vec3::X * 5.0, 1.6, Vec3::NEG_X);
    let ahead = 0.12_f32.sqrt();
    let from_edge = Vec3::new(-ahead, -0.2, 0.0) / 0.4;
    with_underside(1.6).assert_hit(Vec3::ZERO, Vec3::X * 5.0, 2.0 - ahead, from_edge);
}

#[test]
fn a_millimetre_over_any_shape_only_a_cast_downward_hits() {
    let corner = |x: f32, y: f32, z: f32| Vector::new(x, y, z);
    let [a, b, c] = [(-9.0, -9.0), (9.0, -9.0), (0.0, 9.0)].map(|(x, z)| corner(x, 0.0, z));
    let spike = [a, b, c, corner(0.0, -3.0, 0.0)];
    let cube = SharedShape::cuboid(1.0, 1.0, 1.0);
    let block = [corner(0.5, -0.5, 0.5), corner(-0.5, -0.5, 0.5)];
    let tops = [
        (0.0, field(|_| 0.0)),
        (0.0, SharedShape::halfspace(Vector::Y)),
        (0.0, SharedShape::triangle(a, b, c)),
        (0.0, SharedShape::segment(-Vector::Z, Vector::Z)),
        (0.0, SharedShape::polyline(vec![-a, a, b], None)),
        (0.0, SharedShape::convex_hull(&spike).unwrap()),
        (0.0, SharedShape::voxels_from_points(Vector::ONE, &block)),
        (0.25, SharedShape::round_triangle(a, b, c, 0.25)),
        (0.25, SharedShape::round_convex_hull(&spike, 0.25).unwrap()),
        (1.0, SharedShape::ball(1.0)),
        (1.0, SharedShape::capsule_z(3.0, 1.0)),
        (1.0, SharedShape::cylinder(1.0, 2.0)),
        (1.0, SharedShape::cone(1.0, 2.0)),
        (1.25, SharedShape::round_cuboid(1.0, 1.0, 1.0, 0.25)),
        (1.25, SharedShape::round_cylinder(1.0, 2.0, 0.25)),
        (1.25, SharedShape::round_cone(1.0, 2.0, 0.25)),
        (
            3.0,
            SharedShape::compound(vec![(Pose::translation(0.0, 2.0, 0.0), cube)]),
        ),
    ];
    for (top, shape) in tops {
        println!("{:?}", shape.shape_type());
        let (floor, feet) = (SingleCollider::at(0.0, -top, 0.0, shape), Vec3::Y * 0.001);
        assert_eq!(floor.cast(feet, Vec3::Y), None);
        assert_eq!(floor.cast(feet, Vec3::X), None);
        floor.assert_hit(feet, Vec3::NEG_Y, 0.001, Vec3::Y);
        floor.assert_overlaps(Vec3::Y * -0.05, 0.05, Vec3::Y);
    }
}
