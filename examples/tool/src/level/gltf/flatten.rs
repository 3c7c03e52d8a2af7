//! Gathers every mesh and collision shape of a glTF scene into one mesh.

use std::collections::HashMap;
use std::rc::Rc;

use avoidance_core::glam::{DAffine3, DMat3};

use super::document::Node;
use super::nodes::{MAX_INSTANCES, Tree, copies};
use super::primitives::Meshes;
use super::{Data, Document, Result, check_triangles, physics, pose};
use crate::level::Skip;
use crate::level::{Level, Mesh};
use avoidance_conformance::scene::MAX_MAGNITUDE;

struct Builder<'a> {
    document: &'a Document,
    tree: &'a Tree,
    meshes: Meshes<'a>,
    /// The collision shapes so far. `None` for a kind that is not read.
    shapes: HashMap<usize, Option<Rc<Mesh>>>,
    instances: usize,
    level: Level,
}

pub(super) fn flatten<'a>(document: &'a Document, data: Data<'a>, skip: Skip) -> Result<Level> {
    let tree = Tree::new(document, skip)?;
    let mut builder = Builder {
        document,
        tree: &tree,
        meshes: Meshes::new(document, data),
        shapes: HashMap::new(),
        instances: 0,
        level: Level::default(),
    };
    for &index in &tree.kept {
        let added = builder.add_node(index);
        added.map_err(|cause| format!("{}: {cause}", document.node_label(index)))?;
    }
    builder.level.skipped = tree.skipped;
    Ok(builder.level)
}

impl Builder<'_> {
    fn add_node(&mut self, index: usize) -> Result<()> {
        let (node, transform) = (&self.document.nodes[index], self.tree.transforms[&index]);
        self.add_mesh(node, transform)?;
        self.add_shape(node, transform)?;
        match self.document.node_name(node) {
            Some(name) => self.level.end_object(name),
            None => self.level.end_object(&self.document.node_label(index)),
        }
        Ok(())
    }

    fn add_mesh(&mut self, node: &Node, transform: DAffine3) -> Result<()> {
        let Some(index) = node.mesh else {
            return Ok(());
        };
        let data = &mut self.meshes.data;
        let joints = (node.skin).map(|skin| pose::joints(self.document, self.tree, data, skin));
        let joints = joints.transpose()?.unwrap_or_default();
        // A skinned mesh follows its joints, and its own node does not count.
        let transform = match joints.is_empty() {
            true => transform,
            false => DAffine3::IDENTITY,
        };
        let mut places = copies(node, data, MAX_INSTANCES.saturating_sub(self.instances))?;
        self.instances += places.len();
        places.iter_mut().for_each(|it| *it = transform * *it);
        places.retain(|it| has_area(it.matrix3));
        let mesh = match node.weights.as_deref() {
            _ if places.is_empty() => return Ok(()),
            None if joints.is_empty() => self.meshes.shared(index)?,
            weights => Rc::new(self.meshes.posed(index, weights, joints)?),
        };
        (places.into_iter()).try_for_each(|place| append(&mut self.level.mesh, &mesh, place))
    }

    fn add_shape(&mut self, node: &Node, transform: DAffine3) -> Result<()> {
        let Some(index) = physics::shape_of(node).filter(|_| has_area(transform.matrix3)) else {
            self.level.unread_shapes += usize::from(physics::has_other_physics(node));
            return Ok(());
        };
        if !self.shapes.contains_key(&index) {
            let surface = physics::surface(self.document, index, &mut self.meshes)?;
            self.shapes.insert(index, surface);
        }
        match &self.shapes[&index] {
            Some(surface) => {
                self.level.shapes += 1;
                append(&mut self.level.mesh, surface, transform)?;
            }
            None => self.level.unread_shapes += 1,
        }
        Ok(())
    }
}

/// Tools hide an object by scaling it to nothing, and what is left of it would still block.
fn has_area(matrix: DMat3) -> bool {
    (0..3).any(|axis| {
        matrix
            .col(axis)
            .cross(matrix.col((axis + 1) % 3))
            .length_squared()
            != 0.0
    })
}

fn append(level: &mut Mesh, mesh: &Mesh, transform: DAffine3) -> Result<()> {
    check_triangles(level.triangles.len() + mesh.triangles.len())?;
    let base = level.vertices.len() as u32;
    for vertex in &mesh.vertices {
        let placed = transform.transform_point3(vertex.as_dvec3()).as_vec3();
        if !placed.to_array().iter().all(|it| it.abs() <= MAX_MAGNITUDE) {
            return Err(format!(
                "a vertex is at {placed}, and must be within ±{MAX_MAGNITUDE:e}"
            ));
        }
        level.vertices.push(placed);
    }
    // A mirror turns the winding over, and the winding tells floors from ceilings.
    let is_mirrored = transform.matrix3.determinant() < 0.0;
    let wound = |&[a, b, c]: &[u32; 3]| if is_mirrored { [a, c, b] } else { [a, b, c] };
    (level.triangles).extend(
        mesh.triangles
            .iter()
            .map(|it| wound(it).map(|index| base + index)),
    );
    Ok(())
}
