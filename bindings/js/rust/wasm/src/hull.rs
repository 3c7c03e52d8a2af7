//! Convex hulls, also of the long and thin point sets that parry takes for flat.

use avoidance_parry::glam::{DMat3, DVec3, Vec3};
use avoidance_parry::parry3d::shape::ConvexPolyhedron;
use avoidance_parry::parry3d::transformation::try_convex_hull;

/// Points that are thinner than this share of their length are stretched first. parry gives up near 0.001.
const THIN: f64 = 0.01;
/// Under this share, the thickness is only rounding.
const FLAT: f64 = 1e-6;

pub fn hull(points: &[Vec3]) -> Option<ConvexPolyhedron> {
    let origin = points[0].as_dvec3();
    let farthest = |part: &dyn Fn(DVec3) -> DVec3| {
        let parts = points.iter().map(|it| part(it.as_dvec3() - origin));
        parts.fold(
            DVec3::ZERO,
            |a, b| if b.length() > a.length() { b } else { a },
        )
    };
    let long = farthest(&|it| it);
    let wide = farthest(&|it| it.reject_from(long));
    let thick = farthest(&|it| it.project_onto(long.cross(wide)));
    if !(FLAT..THIN).contains(&(thick.length() / long.length())) {
        return ConvexPolyhedron::from_convex_hull(points);
    }
    let squash = DMat3::from_cols(long, wide, long.cross(wide).normalize() * thick.length());
    let stretch = squash.inverse();
    let stretched: Vec<_> = (points.iter())
        .map(|it| (stretch * (it.as_dvec3() - origin)).as_vec3())
        .collect();
    let (mut corners, faces) = try_convex_hull(&stretched).ok()?;
    for corner in &mut corners {
        *corner = (origin + squash * corner.as_dvec3()).as_vec3();
    }
    ConvexPolyhedron::from_convex_mesh(corners, &faces)
}
