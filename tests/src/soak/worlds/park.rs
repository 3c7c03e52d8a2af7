//! A skate park: curved ramps along the walls, with kickers, kerbs and humps between them.

use std::f32::consts::FRAC_PI_2;

use avoidance_core::glam::{Quat, Vec3, vec3};
use fastrand::Rng;

use super::yard;
use crate::scene::{Collider, Mesh, Shape};
use crate::soak::draw::Draw;

/// From the middle to the walls.
const HALF: f32 = 7.0;

pub(super) fn generate(random: &mut Rng) -> Vec<Collider> {
    let mut colliders = yard(HALF);
    for yaw in [0.0_f32, 90.0, 180.0, 270.0] {
        let (radius, facets) = (random.between(1.0, 4.0), random.u32(3..40));
        let foot = Quat::from_rotation_y(yaw.to_radians()) * Vec3::X * (HALF - radius);
        let pipe = Collider::new(quarter_pipe(radius, facets));
        colliders.push(pipe.at(foot).turned(Vec3::Y * yaw));
    }
    for _ in 0..random.usize(1..6) {
        let (place, yaw) = (random.spot(HALF / 2.0), random.yaw());
        colliders.push(match random.u8(..3) {
            0 => (Collider::cuboid([2.0, 0.2, 3.0]).at(place)).turned([
                random.between(5.0, 40.0),
                yaw,
                0.0,
            ]),
            1 => (Collider::cuboid([2.0, random.between(0.02, 0.7), 1.0]).at(place))
                .turned(Vec3::Y * yaw),
            _ => Collider::new(Shape::Sphere { radius: 3.0 })
                .at(place.with_y(random.between(-2.9, -2.4))),
        });
    }
    colliders
}

/// It is level at its origin, and upright at `radius` along X.
fn quarter_pipe(radius: f32, facets: u32) -> Mesh {
    let rib = |index: u32| {
        let (sin, cos) = (FRAC_PI_2 * index as f32 / facets as f32).sin_cos();
        [-HALF, HALF].map(|z| vec3(radius * sin, radius * (1.0 - cos), z))
    };
    let facet = |index: u32| [[0, 1, 3], [0, 3, 2]].map(|it| it.map(|corner| 2 * index + corner));
    Mesh::new(
        (0..=facets).flat_map(rib).collect(),
        (0..facets).flat_map(facet).collect(),
    )
}
