//! Shapes, which any number of colliders share. `src/shape.ts` has checked their sizes and indices.

use avoidance_parry::glam::Vec3;
use avoidance_parry::parry3d::shape::{RoundShape, SharedShape};
use avoidance_parry::parry3d::utils::Array2;
use wasm_bindgen::prelude::*;

use crate::error::attempt;
use crate::exchange::Reader;
use crate::hull::hull;

#[wasm_bindgen]
pub struct RawShape(pub(crate) SharedShape);

#[wasm_bindgen]
impl RawShape {
    pub fn cuboid(x: f32, y: f32, z: f32) -> Self {
        Self(SharedShape::cuboid(x / 2.0, y / 2.0, z / 2.0))
    }

    /// A box by its half extents, with `border` all round.
    pub fn round_cuboid(x: f32, y: f32, z: f32, border: f32) -> Self {
        Self(SharedShape::round_cuboid(x, y, z, border))
    }

    pub fn sphere(radius: f32) -> Self {
        Self(SharedShape::ball(radius))
    }

    pub fn capsule(radius: f32, height: f32) -> Self {
        Self(SharedShape::capsule_y(height / 2.0 - radius, radius))
    }

    pub fn cylinder(radius: f32, height: f32) -> Self {
        Self(SharedShape::cylinder(height / 2.0, radius))
    }

    /// A cylinder or a cone, with `border` all round.
    pub fn round_cylinder(radius: f32, half_height: f32, border: f32, is_cone: bool) -> Self {
        Self(match is_cone {
            true => SharedShape::round_cone(half_height, radius, border),
            false => SharedShape::round_cylinder(half_height, radius, border),
        })
    }

    /// Reads its normal.
    pub fn half_space() -> Self {
        Self(SharedShape::halfspace(Reader::default().vector()))
    }

    /// Reads its ends.
    pub fn segment() -> Self {
        let mut reader = Reader::default();
        Self(SharedShape::capsule(reader.vector(), reader.vector(), 0.0))
    }

    pub fn hull(points: &[f32], border: f32) -> Option<RawShape> {
        let inner_shape =
            attempt(|| Ok(hull(&vectors(points)).ok_or("points must enclose a volume")?))?;
        Some(Self(match border > 0.0 {
            true => SharedShape::new(RoundShape {
                inner_shape,
                border_radius: border,
            }),
            false => SharedShape::new(inner_shape),
        }))
    }

    pub fn mesh(vertices: &[f32], indices: &[u32]) -> Option<RawShape> {
        let triangles = indices.as_chunks().0.to_vec();
        let mesh = SharedShape::trimesh(vectors(vertices), triangles).ok();
        attempt(|| Ok(Self(mesh.ok_or("a mesh must have a triangle")?)))
    }

    /// `heights` goes row by row, as an image does, and parry's go column by column.
    pub fn heightfield(heights: &[f32], columns: usize, width: f32, depth: f32) -> Self {
        let column = |index: usize| heights[index..].iter().step_by(columns).copied();
        let by_column = (0..columns).flat_map(column).collect();
        let grid = Array2::new(heights.len() / columns, columns, by_column);
        Self(SharedShape::heightfield(grid, Vec3::new(width, 1.0, depth)))
    }
}

fn vectors(numbers: &[f32]) -> Vec<Vec3> {
    let (points, _) = numbers.as_chunks();
    points.iter().copied().map(Vec3::from_array).collect()
}
