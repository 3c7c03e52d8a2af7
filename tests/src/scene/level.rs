//! Reads a level's file, whatever its format.

use std::path::Path;

use super::error::{into_text, read_bytes};
use super::{Mesh, SceneError, foreign, gltf};

/// The largest OBJ file that is read.
pub const MAX_OBJ_BYTES: u64 = 256 << 20;
/// The largest glTF or GLB file that is read. Its outside buffers may be as large again, together.
pub const MAX_GLTF_BYTES: u64 = 512 << 20;

impl Mesh {
    /// Reads the triangles of an OBJ, glTF or GLB file as one mesh. Materials, textures, normals and
    /// animations are ignored. Of a glTF file it takes the default scene, with every node in place.
    ///
    /// # Errors
    /// If it cannot be read, is over [`MAX_OBJ_BYTES`] or [`MAX_GLTF_BYTES`], is broken, compressed or
    /// in another format, or has no triangle or too many.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, SceneError> {
        let path = path.as_ref();
        let mut mesh = read(path).map_err(|error| error.in_file(path))?;
        mesh.file = path.canonicalize().ok();
        Ok(mesh)
    }
}

fn read(path: &Path) -> Result<Mesh, SceneError> {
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
    let by_content = foreign::by_content(&bytes);
    let folder = path.parent().unwrap_or(Path::new(""));
    let mesh = if bytes.starts_with(b"glTF") {
        gltf::read_glb(&bytes, folder)
    } else {
        into_text(bytes).and_then(|text| {
            let text = text.trim_start_matches('\u{feff}');
            match is_named_gltf {
                true => gltf::read_json(text.as_bytes(), None, folder),
                false => Mesh::from_obj(text),
            }
        })
    };
    // A file that reads is never refused for its name.
    mesh.map_err(|error| by_content.or_else(by_name).unwrap_or(error))
}
