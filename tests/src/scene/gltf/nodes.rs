//! Walks a glTF scene's tree of nodes, and finds where each mesh stands.

use std::collections::HashSet;

use avoidance_core::glam::{DAffine3, DMat4, DQuat, DVec3};

use super::document::{InstanceAccessors, Node};
use super::{Data, Document, Result, item};

/// Each takes over 100 bytes, even if its mesh is empty.
const MAX_INSTANCES: usize = 1_000_000;

/// One use of a mesh.
pub(super) struct Instance {
    pub node: usize,
    pub mesh: usize,
    pub transform: DAffine3,
}

pub(super) fn instances(document: &Document, data: &mut Data) -> Result<Vec<Instance>> {
    let (mut instances, mut seen) = (Vec::new(), HashSet::new());
    let roots = roots(document)?.into_iter().rev();
    let mut stack: Vec<_> = roots.map(|root| (root, DAffine3::IDENTITY)).collect();
    while let Some((index, parent)) = stack.pop() {
        let blame = |cause: &str| format!("{}: {cause}", document.node_label(index));
        let node = item(&document.nodes, index, "node")?;
        if !seen.insert(index) {
            return Err(blame("it has two parents or is its own ancestor"));
        }
        let transform = parent * local_transform(node);
        stack.extend(node.children.iter().rev().map(|&child| (child, transform)));
        let Some(mesh) = node.mesh else { continue };
        let copies = match node
            .extensions
            .as_ref()
            .and_then(|it| it.instancing.as_ref())
        {
            Some(instancing) => copies(
                &instancing.attributes,
                data,
                MAX_INSTANCES.saturating_sub(instances.len()),
            )
            .map_err(|cause| blame(&cause))?,
            None => vec![DAffine3::IDENTITY],
        };
        let place = |copy: DAffine3| Instance {
            node: index,
            mesh,
            transform: transform * copy,
        };
        instances.extend(copies.into_iter().map(place));
    }
    Ok(instances)
}

/// Those of the default scene, or else of the first. With no scene, every node without a parent.
fn roots(document: &Document) -> Result<Vec<usize>> {
    if !document.scenes.is_empty() {
        return Ok(
            item(&document.scenes, document.scene.unwrap_or(0), "scene")?
                .nodes
                .clone(),
        );
    }
    let children: HashSet<_> = document.nodes.iter().flat_map(|it| &it.children).collect();
    Ok((0..document.nodes.len())
        .filter(|node| !children.contains(node))
        .collect())
}

fn local_transform(node: &Node) -> DAffine3 {
    match &node.matrix {
        Some(matrix) => DAffine3::from_mat4(DMat4::from_cols_array(matrix)),
        None => compose(node.translation, node.rotation, node.scale),
    }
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

/// The transforms of `EXT_mesh_gpu_instancing`, of which there may be `room` at most.
fn copies(accessors: &InstanceAccessors, data: &mut Data, room: usize) -> Result<Vec<DAffine3>> {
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
