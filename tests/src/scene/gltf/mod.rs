//! Reads a level from a glTF 2.0 or GLB file.
//!
//! It uses the `gltf` crate's container and JSON types, and not its `Document`. That refuses a whole
//! file for a bad texture or an unknown extension, and panics on a bad index.

mod buffers;
mod data;
mod document;
mod nodes;
mod primitives;

use std::path::Path;

use avoidance_core::glam::{DAffine3, DMat3};
use gltf::binary::Glb;

use super::validate::{MAX_MAGNITUDE, MAX_PIECES};
use super::{Mesh, SceneError};
use data::Data;
use document::Document;
use primitives::Meshes;

/// What is wrong with a file, as the end of a sentence that starts with its name.
type Result<T> = std::result::Result<T, String>;

pub(super) fn read_glb(bytes: &[u8], folder: &Path) -> std::result::Result<Mesh, SceneError> {
    let glb = split_glb(bytes).map_err(SceneError::new)?;
    read_json(&glb.json, glb.bin.as_deref(), folder)
}

/// `blob` is a GLB file's binary chunk, and `folder` is where outside buffers are looked for.
pub(super) fn read_json(
    json: &[u8],
    blob: Option<&[u8]>,
    folder: &Path,
) -> std::result::Result<Mesh, SceneError> {
    let level = Document::parse(json).and_then(|it| flatten(&it, Data::new(&it, blob, folder)));
    level.map_err(SceneError::new)
}

fn split_glb(bytes: &[u8]) -> Result<Glb<'_>> {
    /// The magic, the version and the length.
    const HEADER_BYTES: usize = 12;
    let word = |index: usize| {
        bytes
            .as_chunks()
            .0
            .get(index)
            .copied()
            .map(u32::from_le_bytes)
    };
    if word(1) == Some(1) {
        return Err(document::OLD_VERSION.into());
    }
    let (stated, actual) = (
        word(2).ok_or("is cut short within its GLB header")? as usize,
        bytes.len(),
    );
    if !(HEADER_BYTES..=actual).contains(&stated) {
        return Err(format!(
            "is cut short or damaged: its GLB header says {stated} bytes, and it has {actual}"
        ));
    }
    Glb::from_slice(&bytes[..stated]).map_err(|error| format!("is a damaged GLB file: {error}"))
}

/// Every mesh of the scene, wherever a node puts it.
fn flatten(document: &Document, mut data: Data) -> Result<Mesh> {
    let mut instances = nodes::instances(document, &mut data)?;
    // Tools hide an object by scaling it to nothing, and what is left of it would still block.
    instances.retain(|it| has_area(it.transform.matrix3));
    let (mut meshes, mut level) = (Meshes::new(document, data), Mesh::default());
    for instance in instances {
        let placed = (meshes.get(instance.mesh))
            .and_then(|mesh| append(&mut level, mesh, instance.transform));
        placed.map_err(|cause| format!("{}: {cause}", document.node_label(instance.node)))?;
    }
    match level.triangles.is_empty() {
        true => Err("has no triangles in its scene".into()),
        false => Ok(level),
    }
}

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

fn check_triangles(count: usize) -> Result<()> {
    match count <= MAX_PIECES {
        true => Ok(()),
        false => Err(format!(
            "the level is over the limit of {MAX_PIECES} triangles: export only its collision meshes, or a part of it"
        )),
    }
}

/// The item that an index of the file refers to.
fn item<'a, T>(items: &'a [T], index: usize, kind: &str) -> Result<&'a T> {
    let count = items.len();
    (items.get(index))
        .ok_or_else(|| format!("{kind} {index} is used, but the file has {count}, counted from 0"))
}
