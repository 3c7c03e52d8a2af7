//! Fewer pieces: triangles, cells, parts of compounds and whole convex colliders.

use std::collections::HashMap;

use avoidance_core::glam::Vec3;

use super::Shrinker;
use crate::scene::{Mesh, Scene, Shape};

impl Shrinker {
    pub(super) fn drop_pieces(&mut self) {
        // Whole colliders go first, which leaves a heightfield one if the fault needs that.
        let drop_colliders = |scene: &mut Scene, run| _ = scene.colliders.drain(run);
        self.drop_runs(|scene| scene.colliders.len(), drop_colliders);
        self.drop_runs(count_pieces, |scene, run| {
            retain(scene, |piece| !run.contains(&piece));
        });
        self.try_change(inline_meshes);
    }
}

pub(in crate::soak) fn count_pieces(scene: &Scene) -> usize {
    scene.colliders.iter().map(|it| pieces_of(&it.shape)).sum()
}

fn pieces_of(shape: &Shape) -> usize {
    match shape {
        Shape::Mesh(mesh) => mesh.triangles.len(),
        Shape::Heightfield(field) => 2 * (field.heights.len() - 1) * (field.heights[0].len() - 1),
        Shape::Voxels { cells, .. } => cells.len(),
        Shape::Compound { parts } => parts.len(),
        _ => 1,
    }
}

/// The least and the greatest corner of each piece of a scene, in the scene's coordinates.
pub(super) struct PieceBounds(Vec<[Vec3; 2]>);

impl PieceBounds {
    pub fn new(scene: &Scene) -> Self {
        let mut bounds = Vec::new();
        for collider in &scene.colliders {
            let pose = collider.pose();
            collider.shape.each_outline(&mut |points| {
                bounds.push(around(
                    points.iter().map(|&it| pose.rotation * it + pose.position),
                ));
            });
        }
        Self(bounds)
    }

    /// Keeps the pieces that a capsule with its tip on `way` could touch or probe.
    pub fn crop(&self, scene: &mut Scene, way: &[Vec3]) {
        let to_head = scene.axis.unwrap_or(scene.up).normalize() * scene.height;
        let [min, max] = around(way.iter().flat_map(|&tip| [tip, tip + to_head]));
        let probed = scene
            .max_step
            .max(scene.snap)
            .max(scene.max_drop.unwrap_or(0.0));
        let reach = 2.0 * scene.radius + probed;
        retain(scene, |piece| {
            let [low, high] = self.0[piece];
            low.cmple(max + reach).all() && high.cmpge(min - reach).all()
        });
    }
}

fn around(points: impl Iterator<Item = Vec3>) -> [Vec3; 2] {
    points.fold([Vec3::MAX, Vec3::MIN], |[min, max], it| {
        [min.min(it), max.max(it)]
    })
}

/// Keeps the pieces whose numbers `keep` takes. A heightfield that loses some becomes a mesh.
fn retain(scene: &mut Scene, keep: impl Fn(usize) -> bool) {
    let mut first = 0;
    scene.colliders.retain_mut(|collider| {
        let count = pieces_of(&collider.shape);
        let kept: Vec<_> = (0..count).filter(|piece| keep(first + piece)).collect();
        first += count;
        if !kept.is_empty() && kept.len() < count {
            match &mut collider.shape {
                Shape::Mesh(mesh) => collider.shape = submesh(mesh, &kept).into(),
                Shape::Heightfield(it) => collider.shape = submesh(&it.to_mesh(), &kept).into(),
                Shape::Voxels { cells, .. } => *cells = picked(cells, &kept),
                Shape::Compound { parts } => *parts = picked(parts, &kept),
                _ => {}
            }
        }
        !kept.is_empty()
    });
}

fn picked<T: Clone>(items: &[T], indices: &[usize]) -> Vec<T> {
    indices.iter().map(|&index| items[index].clone()).collect()
}

/// These triangles with only their own vertices.
fn submesh(mesh: &Mesh, triangles: &[usize]) -> Mesh {
    let (mut vertices, mut numbers) = (Vec::new(), HashMap::new());
    let mut renumber = |old: u32| {
        *numbers.entry(old).or_insert_with(|| {
            vertices.push(mesh.vertices[old as usize]);
            vertices.len() as u32 - 1
        })
    };
    let triangles = triangles
        .iter()
        .map(|&it| mesh.triangles[it].map(&mut renumber));
    let triangles = triangles.collect();
    Mesh::new(vertices, triangles)
}

/// Makes the scene hold each small mesh itself, and not the name of its file.
fn inline_meshes(scene: &mut Scene) {
    /// A mesh that could not be shrunk below this is better left in its file.
    const MAX_TRIANGLES: usize = 1_000;
    for collider in &mut scene.colliders {
        if let Shape::Mesh(mesh) = &collider.shape
            && mesh.triangles.len() <= MAX_TRIANGLES
        {
            collider.shape = mesh.mapped(|vertex| vertex).into();
        }
    }
}
