//! Names the objects at a place of a level.

use std::cell::OnceCell;

use avoidance_conformance::Scene;
use avoidance_conformance::oracle::{Oracle, Pill};
use avoidance_conformance::scene::{Collider, Frame, MAX_COLLIDERS, Mesh, Shape};
use avoidance_core::glam::Vec3;

use super::contents::Inventory;
use crate::level::Object;

/// An object within this many radii of the capsule is at its place. That is farther than a tick goes.
const REACH_RADII: f64 = 0.5;
/// Enough for a floor and the two walls of a corner.
const MAX_NAMES: usize = 3;

pub(super) struct Landmarks {
    /// A collider for each object, in the level's own coordinates.
    scene: Scene,
    /// Made when the first place is asked for.
    oracle: OnceCell<Oracle>,
}

impl Landmarks {
    /// `inventory` is that of the file that `level` was made of. A scene has none, and its colliders'
    /// names are used.
    pub fn new(level: &Scene, inventory: Option<&Inventory>) -> Self {
        let mut scene = level.clone();
        scene.frame = Frame::default();
        if let Some(Inventory { objects, .. }) = inventory
            && let Some(Shape::Mesh(mesh)) = level.colliders.first().map(|it| &it.shape)
            && objects.len() <= MAX_COLLIDERS
        {
            scene.colliders = objects.iter().map(|it| collider(mesh, it)).collect();
        }
        scene.colliders.retain(|it| !it.name.is_empty());
        let oracle = OnceCell::new();
        Self { scene, oracle }
    }

    /// Such as ` by "Floor", "Crate"` for a capsule whose lowest point is at `tip`, the nearest
    /// first. Empty if nothing there has a name.
    pub fn by(&self, tip: Vec3) -> String {
        let scene = &self.scene;
        let axis = scene.axis.unwrap_or(scene.up).as_dvec3().normalize();
        let pill = Pill::standing(tip.into(), axis, scene.radius.into(), scene.height.into());
        let oracle = self.oracle.get_or_init(|| Oracle::new(scene));
        let mut touches = oracle.overlaps(&pill, REACH_RADII * pill.radius);
        touches.sort_by(|a, b| b.depth.total_cmp(&a.depth));
        let mut names = Vec::new();
        for name in touches.iter().map(|it| scene.label(it.collider)) {
            if names.len() < MAX_NAMES && !names.contains(&name) {
                names.push(name);
            }
        }
        match names.is_empty() {
            true => String::new(),
            false => format!(" by {}", names.join(", ")),
        }
    }
}

fn collider(mesh: &Mesh, object: &Object) -> Collider {
    let triangles = &mesh.triangles[object.triangles.clone()];
    let corners = (triangles.iter().flatten()).map(|&index| mesh.vertices[index as usize]);
    let numbers = (0..triangles.len() as u32).map(|n| [3 * n, 3 * n + 1, 3 * n + 2]);
    let mut collider = Collider::new(Mesh::new(corners.collect(), numbers.collect()));
    collider.name.clone_from(&object.name);
    collider
}
