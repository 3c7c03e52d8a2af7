//! A scene's shapes as parry's. Vectors pass as arrays, so this compiles against any parry's glam.

use avoidance_core::glam::Vec3;

use super::parry3d::math::{IVector, Pose, Rotation, Vector};
use super::parry3d::shape::SharedShape;
use super::parry3d::utils::Array2;
use crate::scene::{Heightfield, Part, Shape};

const NO_HULL: &str = "parry finds no convex hull of these points";

/// The same shape in parry's terms.
///
/// # Errors
/// Why parry refuses it.
pub fn convert(shape: &Shape) -> Result<SharedShape, String> {
    Ok(match *shape {
        Shape::Box { size } => SharedShape::cuboid(size.x / 2.0, size.y / 2.0, size.z / 2.0),
        Shape::Sphere { radius } => SharedShape::ball(radius),
        Shape::Capsule { radius, height } => SharedShape::capsule_y(height / 2.0 - radius, radius),
        Shape::Cylinder { radius, height } => SharedShape::cylinder(height / 2.0, radius),
        Shape::Cone { radius, height } => SharedShape::cone(height / 2.0, radius),
        Shape::Hull { ref points } => SharedShape::convex_hull(&vectors(points)).ok_or(NO_HULL)?,
        Shape::Rounded { ref inner, radius } => rounded(inner, radius)?,
        Shape::Mesh(ref mesh) => {
            SharedShape::trimesh(vectors(&mesh.vertices), mesh.triangles.clone())
                .map_err(|error| error.to_string())?
        }
        Shape::Heightfield(ref field) => heightfield(field),
        Shape::Plane => SharedShape::halfspace(Vector::Y),
        Shape::Voxels { size, ref cells } => {
            let cells = cells.iter().map(|cell| IVector::from(cell.to_array()));
            SharedShape::voxels(vector(size), &cells.collect::<Vec<_>>())
        }
        Shape::Compound { ref parts } => {
            SharedShape::compound(parts.iter().map(part).collect::<Result<_, _>>()?)
        }
    })
}

fn rounded(inner: &Shape, border: f32) -> Result<SharedShape, String> {
    Ok(match *inner {
        Shape::Box { size } => {
            SharedShape::round_cuboid(size.x / 2.0, size.y / 2.0, size.z / 2.0, border)
        }
        Shape::Cylinder { radius, height } => {
            SharedShape::round_cylinder(height / 2.0, radius, border)
        }
        Shape::Cone { radius, height } => SharedShape::round_cone(height / 2.0, radius, border),
        Shape::Hull { ref points } => {
            SharedShape::round_convex_hull(&vectors(points), border).ok_or(NO_HULL)?
        }
        _ => return Err(format!("a {} cannot be rounded", inner.name())),
    })
}

fn heightfield(field: &Heightfield) -> SharedShape {
    let (rows, columns) = (field.heights.len(), field.heights[0].len());
    let column = |index: usize| field.heights.iter().map(move |row| row[index]);
    let heights = Array2::new(rows, columns, (0..columns).flat_map(column).collect());
    SharedShape::heightfield(heights, vector(field.size))
}

fn part(part: &Part) -> Result<(Pose, SharedShape), String> {
    let rotation = Rotation::from_array(part.pose().rotation.to_array());
    let pose = Pose::from_parts(vector(part.position), rotation);
    Ok((pose, convert(&part.shape)?))
}

fn vector(vector: Vec3) -> Vector {
    Vector::from_array(vector.to_array())
}

fn vectors(points: &[Vec3]) -> Vec<Vector> {
    points.iter().copied().map(vector).collect()
}
