//! Reads a level from a glTF 2.0 or GLB file.
//!
//! The `gltf` crate is not used, since it refuses valid files: for an unknown chunk, or for a whole
//! number that is written as `12.0`.

mod buffers;
mod component;
mod container;
mod data;
mod document;
mod draco;
mod flatten;
mod meshopt;
mod nodes;
mod physics;
mod pose;
mod primitives;
mod views;

use std::path::Path;

use super::{Level, SceneError};
use crate::level::Skip;
use avoidance_conformance::scene::MAX_PIECES;
use avoidance_conformance::scene::file::into_text;
use buffers::Source;
use data::Data;
use document::Document;

/// What is wrong with a file, as the end of a sentence that starts with its name.
type Result<T> = std::result::Result<T, String>;

/// `folder` is where outside buffers are looked for.
pub(super) fn read(
    bytes: &[u8],
    is_glb: bool,
    folder: &Path,
    skip: Skip,
) -> std::result::Result<Level, SceneError> {
    let (json, blob) = match is_glb {
        true => container::split(bytes).map_err(SceneError::new)?,
        false => (bytes, None),
    };
    let document = Document::parse(&into_text(json)?).map_err(SceneError::new)?;
    let data = Data::new(&document, Source::new(blob, folder));
    flatten::flatten(&document, data, skip).map_err(SceneError::new)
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
        .ok_or_else(|| format!("{kind} {index} is used, but there are {count}, counted from 0"))
}
