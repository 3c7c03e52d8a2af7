//! Shapes, which any number of colliders share. `src/shape.ts` has checked their sizes and indices.

use avoidance_parry::glam::Vec3;
use avoidance_parry::parry3d::shape::SharedShape;
use avoidance_parry::parry3d::utils::Array2;
use wasm_bindgen::prelude::*;

use crate::error::attempt;

#[wasm_bindgen]
pub struct RawShape(pub(crate) SharedShape);

#[wasm_bindgen]
impl RawShape {
    pub fn cuboid(x: f32, y: f32, z: f32) -> Self {
        Self(SharedShape::cuboid(x / 2.0, y / 2.0, z / 2.0))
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

    pub fn hull(points: &[f32]) -> Option<RawShape> {
        let hull = SharedShape::convex_hull(&vectors(points));
        attempt(|| Ok(Self(hull.ok_or("points must enclose a volume")?)))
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
