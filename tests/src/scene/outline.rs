//! Shapes as clouds of points, which is enough to draw them and to find their tops.

use std::f32::consts::{PI, TAU};

use avoidance_core::glam::Vec3;

use super::{Mesh, Shape};

/// The points of a circle.
const SEGMENTS: u32 = 32;
/// How far a plane is taken to reach each way.
const PLANE_REACH: f32 = 1000.0;

impl Shape {
    /// Visits each triangle as its three corners, and each convex part as more than three points
    /// whose hull it nearly is.
    pub fn each_outline(&self, visit: &mut dyn FnMut(&[Vec3])) {
        match self {
            Self::Mesh(mesh) => mesh.corners().for_each(|corners| visit(&corners)),
            Self::Heightfield(field) => Self::from(field.to_mesh()).each_outline(visit),
            Self::Voxels { size, cells } => {
                let cube = Mesh::cuboid(*size).vertices;
                for cell in cells {
                    visit(&shifted(&cube, (cell.as_vec3() + 0.5) * size));
                }
            }
            Self::Compound { parts } => {
                for part in parts {
                    let pose = part.pose();
                    let points = part.shape.cloud().into_iter();
                    let turned: Vec<_> = points.map(|point| pose.rotation * point).collect();
                    visit(&shifted(&turned, pose.position));
                }
            }
            convex => visit(&convex.cloud()),
        }
    }

    fn cloud(&self) -> Vec<Vec3> {
        match *self {
            Self::Box { size } => Mesh::cuboid(size).vertices,
            Self::Sphere { radius } => grown(&[Vec3::ZERO], radius),
            Self::Capsule { radius, height } => {
                let end = Vec3::Y * (height / 2.0 - radius);
                grown(&[end, -end], radius)
            }
            Self::Cylinder { radius, height } => {
                let ends = [height / 2.0, -height / 2.0];
                ends.into_iter().flat_map(|y| ring(radius, y)).collect()
            }
            Self::Cone { radius, height } => {
                let tip = Vec3::Y * (height / 2.0);
                ring(radius, -tip.y).chain([tip]).collect()
            }
            Self::Hull { ref points } => points.clone(),
            Self::Rounded { ref inner, radius } => grown(&inner.cloud(), radius),
            Self::Plane => {
                let block = Mesh::cuboid(Vec3::splat(2.0 * PLANE_REACH));
                shifted(&block.vertices, Vec3::NEG_Y * PLANE_REACH)
            }
            _ => Vec::new(),
        }
    }
}

fn shifted(points: &[Vec3], shift: Vec3) -> Vec<Vec3> {
    points.iter().map(|&point| point + shift).collect()
}

fn ring(radius: f32, y: f32) -> impl Iterator<Item = Vec3> {
    (0..SEGMENTS).map(move |index| {
        let (sin, cos) = (TAU * index as f32 / SEGMENTS as f32).sin_cos();
        Vec3::new(radius * cos, y, radius * sin)
    })
}

/// The farthest of `points` in each direction, moved on by `radius`.
fn grown(points: &[Vec3], radius: f32) -> Vec<Vec3> {
    let rings = SEGMENTS / 2;
    let directions = (0..=rings).flat_map(|index| {
        let (sin, cos) = (PI * index as f32 / rings as f32).sin_cos();
        ring(sin, cos)
    });
    let farthest = |direction: Vec3| {
        let by_reach = |a: &&Vec3, b: &&Vec3| a.dot(direction).total_cmp(&b.dot(direction));
        Some(points.iter().max_by(by_reach)? + direction * radius)
    };
    directions.filter_map(farthest).collect()
}
