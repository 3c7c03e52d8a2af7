//! Turns Godot's collision shapes, of `OMI_physics_body` and `OMI_physics_shape`, into triangles.

use std::rc::Rc;

use avoidance_core::glam::Vec3;
use avoidance_parry::parry3d::math::Vector;
use avoidance_parry::parry3d::shape::{Ball, Capsule, Cylinder};
use avoidance_parry::parry3d::transformation::try_convex_hull;
use serde::Deserialize;

use super::document::{Node, Whole};
use super::primitives::Meshes;
use super::{Document, Result, item};
use avoidance_conformance::scene::{self, Mesh, Scene};

/// The faces round a curved shape. They lie within 0.5% of its radius.
const SEGMENTS: u32 = 32;
/// The extension's defaults.
const RADIUS: f32 = 0.5;
const HEIGHT: f32 = 2.0;

/// A trigger's shape is under another key, and blocks nothing.
#[derive(Deserialize)]
pub(super) struct Body {
    collider: Option<Collider>,
}

#[derive(Deserialize)]
struct Collider {
    /// Absent or -1 in a node that only groups the shapes of its children.
    shape: Option<f64>,
}

#[derive(Deserialize)]
pub(super) struct Shapes {
    #[serde(default)]
    shapes: Vec<Shape>,
}

#[derive(Deserialize)]
struct Shape {
    #[serde(rename = "type", default)]
    kind: String,
    #[serde(alias = "box", alias = "sphere", alias = "capsule", alias = "cylinder")]
    #[serde(alias = "convex", alias = "trimesh", default)]
    measures: Measures,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Measures {
    size: Option<[f32; 3]>,
    radius: Option<f32>,
    /// Tip to tip.
    height: Option<f32>,
    mesh: Option<f64>,
    /// These belong to a form that Godot does not write, and that is not read.
    radius_top: Option<f32>,
    radius_bottom: Option<f32>,
}

/// The index of the solid shape that a node holds.
pub(super) fn shape_of(node: &Node) -> Option<usize> {
    let collider = node.extensions.as_ref()?.body.as_ref()?.collider.as_ref()?;
    Some(Whole::try_from(collider.shape?).ok()?.0)
}

/// Whether a node has physics in an extension that is not read.
pub(super) fn has_other_physics(node: &Node) -> bool {
    let extensions = node.extensions.as_ref();
    extensions.is_some_and(|it| (it.early_shape.or(it.early_collider).or(it.rigid_body)).is_some())
}

/// The surface of a shape, or `None` if its kind is not known.
pub(super) fn surface(
    document: &Document,
    index: usize,
    meshes: &mut Meshes,
) -> Result<Option<Rc<Mesh>>> {
    let all = (document.extensions.as_ref()).and_then(|it| it.shapes.as_ref());
    let all = all.map_or(&[][..], |it| &it.shapes);
    let Shape { kind, measures } = item(all, index, "collision shape")?;
    let mut mesh = || {
        let index = measures.mesh.ok_or("its collision shape has no `mesh`")?;
        meshes.shared(index.try_into()?)
    };
    Ok(match kind.as_str() {
        "trimesh" => Some(mesh()?),
        "convex" => Some(mesh().map(|it| hull(&it).map_or(it, Rc::new))?),
        kind => measures.primitive(kind)?.map(Rc::new),
    })
}

impl Measures {
    fn primitive(&self, kind: &str) -> Result<Option<Mesh>> {
        let size = self.size.map_or(Vec3::ONE, Vec3::from);
        let (radius, height) = (self.radius.unwrap_or(RADIUS), self.height.unwrap_or(HEIGHT));
        if size.min_element().min(radius).min(height) < 0.0 {
            return Err("its collision shape has a size below 0".into());
        }
        let half_axis = (height / 2.0 - radius).max(0.0);
        Ok(Some(match kind {
            _ if self.radius_top.or(self.radius_bottom).is_some() => return Ok(None),
            "box" => Mesh::cuboid(size),
            "sphere" => from_parry(Ball::new(radius).to_trimesh(SEGMENTS, SEGMENTS / 2)),
            "cylinder" => from_parry(Cylinder::new(height / 2.0, radius).to_trimesh(SEGMENTS)),
            "capsule" => {
                from_parry(Capsule::new_y(half_axis, radius).to_trimesh(SEGMENTS, SEGMENTS / 2))
            }
            _ => return Ok(None),
        }))
    }
}

/// Only the points of a convex shape's mesh count, and its faces need not enclose them. `None` if
/// they are flat or too many, and then its faces are the best there is.
fn hull(mesh: &Mesh) -> Option<Mesh> {
    let mut points = mesh.vertices.clone();
    points.sort_by_key(|point| point.to_array().map(f32::to_bits));
    points.dedup();
    let solid = scene::Shape::Hull {
        points: points.clone(),
    };
    Scene::of([scene::Collider::new(solid)]).validate().ok()?;
    let points: Vec<_> = (points.iter().map(|it| Vector::from(it.to_array()))).collect();
    try_convex_hull(&points).ok().map(from_parry)
}

fn from_parry((points, triangles): (Vec<Vector>, Vec<[u32; 3]>)) -> Mesh {
    let vertices = points.iter().map(|point| Vec3::from(point.to_array()));
    Mesh::new(vertices.collect(), triangles)
}
