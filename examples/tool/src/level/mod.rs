//! Reads a level's file, whatever its format.

mod foreign;
mod gltf;
mod obj;
mod obj_names;

use std::ops::Range;
use std::path::Path;

use avoidance_conformance::scene::file::{into_text, read_bytes};
use avoidance_conformance::scene::{Mesh, Scene, SceneError};

/// The largest OBJ file that is read.
pub const MAX_OBJ_BYTES: u64 = 256 << 20;
/// The largest glTF or GLB file that is read. Its outside buffers may be as large again, together,
/// and so may what its compressed parts unpack to.
pub const MAX_GLTF_BYTES: u64 = 512 << 20;
/// A longer name is cut, since many objects may share it.
const MAX_NAME_CHARACTERS: usize = 100;

/// Tells by an object's name whether to leave it out.
type Skip<'a> = &'a dyn Fn(&str) -> bool;

/// What was read from a level's file.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Level {
    /// All its triangles.
    pub mesh: Mesh,
    /// Whose they are, in their order.
    pub objects: Vec<Object>,
    /// How many nodes, objects and groups were left out by name.
    pub skipped: usize,
    /// How many collision shapes are among the triangles.
    pub shapes: usize,
    /// How many nodes have collision shapes in a form that is not read.
    pub unread_shapes: usize,
}

/// A glTF node, or an OBJ object or group.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Object {
    /// Cut to 100 characters. Empty for the faces before an OBJ file's first name.
    pub name: String,
    /// Its part of the mesh's triangles.
    pub triangles: Range<usize>,
}

impl Level {
    /// Reads an OBJ, glTF or GLB file, without the objects whose names `skip` accepts. Materials,
    /// textures, normals and animations are ignored. Of a glTF file it takes the default scene, with
    /// every node in place, and a skipped node takes its children along.
    ///
    /// # Errors
    /// If it cannot be read, is over [`MAX_OBJ_BYTES`] or [`MAX_GLTF_BYTES`], is broken or in another
    /// format, or has no triangle or too many.
    pub fn load(path: impl AsRef<Path>, skip: impl Fn(&str) -> bool) -> Result<Self, SceneError> {
        let path = path.as_ref();
        let mut level = read(path, &skip).map_err(|error| error.in_file(path))?;
        level.mesh.file = path.canonicalize().ok().filter(|_| level.skipped == 0);
        Ok(level)
    }

    /// Gives `name` to the triangles that belong to no object yet.
    fn end_object(&mut self, name: &str) {
        let start = self.objects.last().map_or(0, |last| last.triangles.end);
        let triangles = start..self.mesh.triangles.len();
        if !triangles.is_empty() {
            let name = shortened(name);
            self.objects.push(Object { name, triangles });
        }
    }

    /// `cause` says what is wrong with a file that has no triangles of itself.
    fn unless_empty(self, cause: &str) -> Result<Self, SceneError> {
        match (self.mesh.triangles.len(), self.skipped) {
            (0, 0) => Err(SceneError::new(cause)),
            (0, _) => Err(SceneError::new(
                "has no triangles but those that are skipped",
            )),
            _ => Ok(self),
        }
    }
}

/// The triangles of a whole [`Level`].
///
/// # Errors
/// As [`Level::load`].
pub fn load_mesh(path: impl AsRef<Path>) -> Result<Mesh, SceneError> {
    Level::load(path, |_| false).map(|level| level.mesh)
}

/// The faces of an OBJ file's text, as [`load_mesh`] reads them.
///
/// # Errors
/// If it has a broken vertex or face, or no face.
pub fn mesh_from_obj(text: &str) -> Result<Mesh, SceneError> {
    obj::read(text, &|_| false).map(|level| level.mesh)
}

/// A scene file, with the level files that it names.
///
/// # Errors
/// As [`Scene::load`] and [`Level::load`].
pub fn load_scene(path: impl AsRef<Path>) -> Result<Scene, SceneError> {
    Scene::load_with(path, |file| load_mesh(file))
}

fn shortened(name: &str) -> String {
    match name.char_indices().nth(MAX_NAME_CHARACTERS) {
        Some((end, _)) => format!("{}…", &name[..end]),
        None => name.to_owned(),
    }
}

fn read(path: &Path, skip: Skip) -> Result<Level, SceneError> {
    let extension = path.extension().unwrap_or_default().to_string_lossy();
    let extension = extension.to_ascii_lowercase();
    let is_named_gltf = matches!(extension.as_str(), "glb" | "gltf");
    let limit = if is_named_gltf {
        MAX_GLTF_BYTES
    } else {
        MAX_OBJ_BYTES
    };
    let by_name = || foreign::by_extension(&extension).filter(|_| path.exists());
    let bytes = read_bytes(path, limit).map_err(|error| by_name().unwrap_or(error))?;
    let (folder, is_glb) = (
        path.parent().unwrap_or(Path::new("")),
        bytes.starts_with(b"glTF"),
    );
    let level = match is_glb || is_named_gltf {
        true => gltf::read(&bytes, is_glb, folder, skip)
            .and_then(|level| level.unless_empty("has no triangles in its scene")),
        false => into_text(&bytes).and_then(|text| obj::read(&text, skip)),
    };
    // A file that reads is never refused for its name.
    level.map_err(|error| {
        foreign::by_content(&bytes)
            .or_else(by_name)
            .unwrap_or(error)
    })
}
