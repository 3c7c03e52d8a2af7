//! What makes a collider sound.

use avoidance_core::glam::Vec3;

use super::validate::{Checked, each, positive, require, tall_enough, vector, vectors};
use super::{Collider, Heightfield, Mesh, Shape};

/// The oracle measures a hull point by point.
const MAX_HULL_POINTS: usize = 10_000;
/// Grids of voxels are addressed by `i32`, with room to spare.
const MAX_CELL: i32 = 1_000_000;

/// A voxel or a part of a compound takes the memory of up to this many triangles.
pub(super) const SOLID_COST: usize = 6;

pub(super) fn collider(collider: &Collider) -> Checked {
    vectors([
        ("position", Some(collider.position)),
        ("rotation", Some(collider.rotation)),
        ("velocity", Some(collider.velocity)),
        ("spin", Some(collider.spin)),
        ("pivot", collider.pivot),
        ("sway", Some(collider.sway)),
        ("surface_velocity", Some(collider.surface_velocity)),
    ])?;
    positive("period", collider.period)?;
    shape(&collider.shape)
}

/// The memory that a shape takes in an engine and the oracle, counted in triangles.
pub(super) fn pieces(shape: &Shape) -> usize {
    match shape {
        Shape::Hull { points } => 2 * points.len(),
        Shape::Rounded { inner, .. } => pieces(inner),
        Shape::Mesh(mesh) => mesh.triangles.len().max(mesh.vertices.len() / 3),
        Shape::Heightfield(field) => 2 * field.heights.iter().map(Vec::len).sum::<usize>(),
        Shape::Voxels { cells, .. } => SOLID_COST * cells.len(),
        Shape::Compound { parts } => parts
            .iter()
            .map(|part| SOLID_COST.max(pieces(&part.shape)))
            .sum(),
        _ => 1,
    }
}

fn shape(outer: &Shape) -> Checked {
    match outer {
        Shape::Box { size } => extents(*size),
        Shape::Sphere { radius } => positive("radius", *radius),
        Shape::Capsule { radius, height } => {
            positive("radius", *radius).and(tall_enough(*radius, *height))
        }
        Shape::Cylinder { radius, height } | Shape::Cone { radius, height } => {
            positive("radius", *radius).and(positive("height", *height))
        }
        Shape::Hull { points } => hull(points),
        Shape::Rounded { inner, radius } => {
            let roundable = matches!(
                **inner,
                Shape::Box { .. }
                    | Shape::Cylinder { .. }
                    | Shape::Cone { .. }
                    | Shape::Hull { .. }
            );
            require(
                roundable,
                "rounding",
                "is for a box, cylinder, cone or hull",
            )?;
            positive("rounding", *radius).and(shape(inner))
        }
        Shape::Mesh(surface) => mesh(surface),
        Shape::Heightfield(field) => heightfield(field),
        Shape::Plane => Ok(()),
        Shape::Voxels { size, cells } => {
            require(!cells.is_empty(), "cells", "is empty")?;
            let mut indices = cells.iter().flat_map(|cell| cell.to_array());
            let near = indices.all(|index| (-MAX_CELL..=MAX_CELL).contains(&index));
            require(near, "cells", format_args!("must be within ±{MAX_CELL}"))?;
            extents(*size)
        }
        Shape::Compound { parts } => {
            require(!parts.is_empty(), "parts", "is empty")?;
            each("parts", parts, |part| {
                let convex = ["box", "sphere", "capsule", "cylinder", "cone", "hull"];
                let cause = "of a part must be a box, sphere, capsule, cylinder, cone or hull";
                require(convex.contains(&part.shape.name()), "shape", cause)?;
                vector("position", part.position)?;
                vector("rotation", part.rotation)?;
                shape(&part.shape)
            })
        }
    }
}

pub(super) fn hull(points: &[Vec3]) -> Checked {
    /// Thinner than this share of its length, a hull is flat to `f32`.
    const MIN_THICKNESS: f64 = 1e-6;
    let cause = format_args!("must hold from 4 to {MAX_HULL_POINTS} points");
    require(
        (4..=MAX_HULL_POINTS).contains(&points.len()),
        "points",
        cause,
    )?;
    points
        .iter()
        .try_for_each(|&point| vector("points", point))?;
    // Take the longest direction out three times: what was longest the third time is the thickness.
    let mut rest: Vec<_> = points
        .iter()
        .map(|p| p.as_dvec3() - points[0].as_dvec3())
        .collect();
    let [length, _, thickness] = [(); 3].map(|()| {
        let longest = rest
            .iter()
            .copied()
            .max_by(|a, b| a.length().total_cmp(&b.length()));
        let (direction, length) = longest.unwrap_or_default().normalize_and_length();
        rest.iter_mut()
            .for_each(|point| *point -= direction * point.dot(direction));
        length
    });
    let cause = "all lie in one plane: use a mesh for a flat shape";
    require(thickness > length * MIN_THICKNESS, "points", cause)
}

fn mesh(mesh: &Mesh) -> Checked {
    require(!mesh.triangles.is_empty(), "triangles", "is empty")?;
    mesh.vertices
        .iter()
        .try_for_each(|&vertex| vector("vertices", vertex))?;
    let count = mesh.vertices.len();
    mesh.triangles.iter().flatten().try_for_each(|&index| {
        let cause = format_args!("uses vertex {index}, but there are {count}, counted from 0");
        require((index as usize) < count, "triangles", cause)
    })
}

fn heightfield(field: &Heightfield) -> Checked {
    extents(field.size)?;
    let columns = field.heights.first().map_or(0, Vec::len);
    let is_grid = field.heights.iter().all(|row| row.len() == columns);
    let cause = "must be two or more rows of the same length, two or more";
    require(
        is_grid && columns >= 2 && field.heights.len() >= 2,
        "heights",
        cause,
    )?;
    let mut heights = field.heights.iter().flatten();
    heights.try_for_each(|&height| vector("heights", Vec3::splat(height * field.size.y)))
}

fn extents(size: Vec3) -> Checked {
    let sides = size.to_array();
    sides
        .into_iter()
        .try_for_each(|side| positive("size", side))
}
