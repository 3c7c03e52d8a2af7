//! A scene's shapes as Godot's resources.

use avoidance_conformance::avoidance_core::glam::{IVec3, Vec3};
use avoidance_conformance::scene::{Heightfield, Mesh, Pose, Shape};
use avoidance_godot::convert::vector3;
use godot::classes::{
    BoxShape3D, CapsuleShape3D, ConcavePolygonShape3D, ConvexPolygonShape3D, CylinderShape3D,
    HeightMapShape3D, Shape3D, SphereShape3D, WorldBoundaryShape3D,
};
use godot::obj::{Bounds, bounds, cap};
use godot::prelude::*;

type Placed = (Gd<Shape3D>, Transform3D);

pub fn transform(pose: Pose) -> Transform3D {
    let [x, y, z, w] = pose.rotation.to_array();
    Transform3D::new(
        Basis::from_quaternion(Quaternion::new(x, y, z, w)),
        vector3(pose.position),
    )
}

pub fn convert(shape: &Shape) -> Result<Vec<Placed>, String> {
    let resource = match *shape {
        Shape::Box { size } => cuboid(size),
        Shape::Sphere { radius } => made(|it: &mut Gd<SphereShape3D>| it.set_radius(radius)),
        Shape::Capsule { radius, height } => made(|it: &mut Gd<CapsuleShape3D>| {
            it.set_radius(radius);
            it.set_height(height);
        }),
        Shape::Cylinder { radius, height } => made(|it: &mut Gd<CylinderShape3D>| {
            it.set_radius(radius);
            it.set_height(height);
        }),
        Shape::Hull { ref points } => made(|it: &mut Gd<ConvexPolygonShape3D>| {
            it.set_points(&points.iter().copied().map(vector3).collect())
        }),
        Shape::Plane => WorldBoundaryShape3D::new_gd().upcast(),
        Shape::Mesh(ref mesh) => concave(mesh),
        Shape::Heightfield(ref field) => return Ok(vec![height_map(field)]),
        Shape::Voxels { size, ref cells } => {
            let cube = cuboid(size);
            let place = |cell: &IVec3| {
                Transform3D::new(Basis::IDENTITY, vector3((cell.as_vec3() + 0.5) * size))
            };
            return Ok(cells.iter().map(|it| (cube.clone(), place(it))).collect());
        }
        Shape::Compound { ref parts } => {
            let mut all = Vec::new();
            for part in parts {
                all.extend(
                    convert(&part.shape)?
                        .into_iter()
                        .map(|(it, local)| (it, transform(part.pose()) * local)),
                );
            }
            return Ok(all);
        }
        _ => return Err(format!("Godot has no {}", shape.name())),
    };
    Ok(vec![(resource, Transform3D::IDENTITY)])
}

fn made<T>(set: impl FnOnce(&mut Gd<T>)) -> Gd<Shape3D>
where
    T: cap::GodotDefault + Bounds<Memory = bounds::MemRefCounted> + Inherits<Shape3D>,
{
    let mut shape = T::new_gd();
    set(&mut shape);
    shape.upcast()
}

fn cuboid(size: Vec3) -> Gd<Shape3D> {
    made(|it: &mut Gd<BoxShape3D>| it.set_size(vector3(size)))
}

fn concave(mesh: &Mesh) -> Gd<Shape3D> {
    let corners = mesh
        .triangles
        .iter()
        .flatten()
        .map(|&it| vector3(mesh.vertices[it as usize]));
    made(|it: &mut Gd<ConcavePolygonShape3D>| {
        it.set_backface_collision_enabled(true);
        it.set_faces(&corners.collect());
    })
}

/// Godot's cells are 1 by 1, so the size becomes a scale.
fn height_map(field: &Heightfield) -> Placed {
    let (rows, columns) = (field.heights.len(), field.heights[0].len());
    let shape = made(|it: &mut Gd<HeightMapShape3D>| {
        it.set_map_width(columns as i32);
        it.set_map_depth(rows as i32);
        it.set_map_data(&field.heights.iter().flatten().copied().collect());
    });
    let scale = field.size / Vec3::new((columns - 1) as f32, 1.0, (rows - 1) as f32);
    (
        shape,
        Transform3D::new(Basis::from_scale(vector3(scale)), Vector3::ZERO),
    )
}
