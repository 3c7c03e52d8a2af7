//! Walks a glTF scene's tree of nodes, and finds where each stands.

use std::collections::{HashMap, HashSet};

use avoidance_core::glam::{DAffine3, DMat4, DQuat, DVec3};

use super::document::{InstanceAccessors, Node};
use super::{Data, Document, Result, item};
use crate::level::Skip;

/// Each takes time, even if its mesh is empty.
pub(super) const MAX_INSTANCES: usize = 1_000_000;

#[derive(Default)]
pub(super) struct Tree {
    /// Of every node in the scene. One that is skipped may still be another's joint.
    pub transforms: HashMap<usize, DAffine3>,
    /// In the order of the scene.
    pub kept: Vec<usize>,
    /// How many were skipped by their own names. Their children go with them.
    pub skipped: usize,
}

impl Tree {
    pub fn new(document: &Document, skip: Skip) -> Result<Self> {
        let mut tree = Self::default();
        let roots = roots(document)?.into_iter().rev();
        let mut stack: Vec<_> = roots.map(|it| (it, DAffine3::IDENTITY, true)).collect();
        while let Some((index, parent, is_parent_kept)) = stack.pop() {
            let node = item(&document.nodes, index, "node")?;
            let transform = parent * local_transform(node);
            if tree.transforms.insert(index, transform).is_some() {
                let label = document.node_label(index);
                return Err(format!(
                    "{label}: it has two parents or is its own ancestor"
                ));
            }
            let is_skipped = document.node_name(node).is_some_and(skip);
            let is_kept = is_parent_kept && !is_skipped;
            tree.skipped += usize::from(is_skipped);
            tree.kept.extend(is_kept.then_some(index));
            let children = node.children.iter().rev();
            stack.extend(children.map(|child| (child.0, transform, is_kept)));
        }
        Ok(tree)
    }
}

/// Those of the default scene, or else of the first. With no scene, every node without a parent.
fn roots(document: &Document) -> Result<Vec<usize>> {
    if !document.scenes.is_empty() {
        let scene = item(
            &document.scenes,
            document.scene.unwrap_or_default().0,
            "scene",
        )?;
        return Ok(scene.nodes.iter().map(|node| node.0).collect());
    }
    let children = document.nodes.iter().flat_map(|it| &it.children);
    let children: HashSet<_> = children.map(|child| child.0).collect();
    Ok((0..document.nodes.len())
        .filter(|node| !children.contains(node))
        .collect())
}

fn local_transform(node: &Node) -> DAffine3 {
    match &node.matrix {
        Some(matrix) => from_columns(matrix),
        None => compose(node.translation, node.rotation, node.scale),
    }
}

pub(super) fn from_columns(matrix: &[f64; 16]) -> DAffine3 {
    DAffine3::from_mat4(DMat4::from_cols_array(matrix))
}

fn compose(
    translation: Option<[f64; 3]>,
    rotation: Option<[f64; 4]>,
    scale: Option<[f64; 3]>,
) -> DAffine3 {
    // Exporters round a rotation's digits, and a few write all zeros for none.
    let rotation = rotation
        .map(DQuat::from_array)
        .filter(|it| it.length() > 0.0);
    DAffine3::from_scale_rotation_translation(
        scale.map_or(DVec3::ONE, DVec3::from),
        rotation.map_or(DQuat::IDENTITY, DQuat::normalize),
        translation.map_or(DVec3::ZERO, DVec3::from),
    )
}

/// Where a node's mesh stands in the node's frame: once, or at most `room` times on the GPU.
pub(super) fn copies(node: &Node, data: &mut Data, room: usize) -> Result<Vec<DAffine3>> {
    let extensions = node.extensions.as_ref();
    match extensions.and_then(|it| it.instancing.as_ref()) {
        Some(instancing) => instances(&instancing.attributes, data, room),
        None => Ok(vec![DAffine3::IDENTITY]),
    }
}

fn instances(accessors: &InstanceAccessors, data: &mut Data, room: usize) -> Result<Vec<DAffine3>> {
    let given = [accessors.translation, accessors.rotation, accessors.scale]
        .into_iter()
        .flatten();
    let counts = given
        .map(|accessor| data.count(accessor))
        .collect::<Result<Vec<_>>>()?;
    let count = counts.first().copied().unwrap_or(1);
    if counts.iter().any(|&other| other != count) {
        return Err("the accessors of its instances differ in length".into());
    }
    if count > room {
        return Err(format!(
            "the level is over the limit of {MAX_INSTANCES} instances"
        ));
    }
    let translations = accessors.translation.map(|it| data.read(it)).transpose()?;
    let rotations = accessors.rotation.map(|it| data.read(it)).transpose()?;
    let scales = accessors.scale.map(|it| data.read(it)).transpose()?;
    let copy = |index: usize| {
        compose(
            translations.as_ref().map(|all| all[index]),
            rotations.as_ref().map(|all| all[index]),
            scales.as_ref().map(|all| all[index]),
        )
    };
    Ok((0..count).map(copy).collect())
}
