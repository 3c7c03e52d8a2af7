//! A scene's shapes and the core's vectors as Jolt's.

use avoidance_conformance::scene::{Mesh, Pose, Scene, Shape};
use avoidance_core::glam::{IVec3, Quat, Vec3};
use oxijolt::{CompoundChild, MeshSettings, PhysicsWorld, WorldSettings};

/// Jolt rounds every edge by 5 cm unless it is told not to, and a scene's edges are sharp.
const SHARP: f32 = 0.0;
/// How far a half-space reaches, in metres: Jolt's has an end.
const PLANE_EXTENT: f32 = 1000.0;
/// The largest capsule that a mesh must hold, in metres. For the default of 300, `oxijolt` leaves
/// out more of the thin triangles.
const CAPSULE_EXTENT: f32 = 10.0;

pub type Built<T> = Result<T, Box<dyn std::error::Error>>;

/// A world with room for the colliders of `scene`. It is never stepped, so it needs no contacts.
pub fn empty_world(scene: &Scene) -> PhysicsWorld {
    let bodies = (scene.colliders.len() + 1).min(WorldSettings::MAX_BODIES as usize);
    let settings = WorldSettings::default().single_threaded();
    let settings = settings.max_body_pairs(16).max_contact_constraints(16);
    PhysicsWorld::new(settings.max_bodies(bodies as u32)).expect("the settings are within limits")
}

/// A heightfield becomes a mesh, since Jolt's own are square and round their heights.
pub fn shape(shape: &Shape, meshes: &MeshSettings) -> Built<oxijolt::Shape> {
    use oxijolt::Shape as Jolt;
    Ok(match *shape {
        Shape::Box { size } => Jolt::new_box_with_convex_radius(to_jolt(size / 2.0), SHARP)?,
        Shape::Sphere { radius } => Jolt::new_sphere(radius)?,
        Shape::Capsule { radius, height } => capsule(height / 2.0 - radius, radius)?,
        Shape::Cylinder { radius, height } => {
            Jolt::new_cylinder_with_convex_radius(height / 2.0, radius, SHARP)?
        }
        Shape::Cone { radius, height } => {
            Jolt::new_tapered_cylinder_with_convex_radius(height / 2.0, 0.0, radius, SHARP)?
        }
        Shape::Hull { ref points } => {
            Jolt::new_convex_hull_with_convex_radius(&vectors(points), SHARP)?
        }
        Shape::Mesh(ref triangles) => mesh(triangles, meshes)?,
        Shape::Heightfield(ref field) => mesh(&field.to_mesh(), meshes)?,
        Shape::Plane => Jolt::new_plane(to_jolt(Vec3::Y), 0.0, PLANE_EXTENT)?,
        Shape::Voxels { size, ref cells } => {
            let center = |cell: &IVec3| (cell.as_vec3() + 0.5) * size;
            let poses = cells
                .iter()
                .map(|cell| Pose::from_degrees(center(cell), Vec3::ZERO));
            let cell = self::shape(&Shape::Box { size }, meshes)?;
            compound(poses.map(|pose| (&cell, pose)))?
        }
        Shape::Compound { ref parts } => {
            let shapes = parts.iter().map(|part| self::shape(&part.shape, meshes));
            let shapes = shapes.collect::<Built<Vec<_>>>()?;
            compound(shapes.iter().zip(parts.iter().map(|part| part.pose())))?
        }
        _ => return Err(format!("Jolt has no {}", shape.name()).into()),
    })
}

/// Jolt refuses a capsule that is a ball.
pub fn capsule(half_length: f32, radius: f32) -> Result<oxijolt::Shape, oxijolt::ShapeError> {
    match half_length > 0.0 {
        true => oxijolt::Shape::new_capsule(half_length, radius),
        false => oxijolt::Shape::new_sphere(radius),
    }
}

fn mesh(mesh: &Mesh, settings: &MeshSettings) -> Built<oxijolt::Shape> {
    let settings = settings.clone().max_convex_extent(CAPSULE_EXTENT);
    let vertices = vectors(&mesh.vertices);
    Ok(oxijolt::Shape::new_mesh_with_settings(&vertices, &mesh.triangles, &settings)?.0)
}

fn compound<'a>(parts: impl Iterator<Item = (&'a oxijolt::Shape, Pose)>) -> Built<oxijolt::Shape> {
    let children = parts.map(|(shape, pose)| CompoundChild {
        shape,
        position: to_jolt(pose.position),
        rotation: turn(pose.rotation),
        user_data: 0,
    });
    Ok(oxijolt::Shape::new_compound(&children.collect::<Vec<_>>())?)
}

fn vectors(points: &[Vec3]) -> Vec<oxijolt::Vec3> {
    points.iter().copied().map(to_jolt).collect()
}

/// As either of Jolt's vectors: a direction or a place.
pub fn to_jolt<V: From<[f32; 3]>>(vector: Vec3) -> V {
    vector.to_array().into()
}

pub fn to_glam(vector: impl Into<[f32; 3]>) -> Vec3 {
    Vec3::from_array(vector.into())
}

pub fn turn(rotation: Quat) -> oxijolt::Quat {
    rotation.normalize().to_array().into()
}
