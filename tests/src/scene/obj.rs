use std::path::Path;

use avoidance_core::glam::Vec3;

use super::error::read_text;
use super::{Mesh, SceneError};

/// The largest OBJ file that is read.
pub const MAX_OBJ_BYTES: u64 = 256 << 20;

impl Mesh {
    /// Reads the faces of an OBJ file as one mesh. Materials, normals and texture coordinates are
    /// ignored.
    ///
    /// # Errors
    /// If it cannot be read, is over [`MAX_OBJ_BYTES`], has a broken vertex or face, or has no face.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, SceneError> {
        let path = path.as_ref();
        let mesh = read_text(path, MAX_OBJ_BYTES).and_then(|text| Self::from_obj(&text));
        let mut mesh = mesh.map_err(|error| error.in_file(path))?;
        mesh.file = path.canonicalize().ok();
        Ok(mesh)
    }

    /// Like [`load`](Self::load), from text.
    ///
    /// # Errors
    /// If it has a broken vertex or face, or no face.
    pub fn from_obj(text: &str) -> Result<Self, SceneError> {
        let options = tobj::LoadOptions {
            triangulate: true,
            ..Default::default()
        };
        let no_materials = |_: &Path| Ok(Default::default());
        let (models, _) = tobj::load_obj_buf(&mut text.as_bytes(), &options, no_materials)
            .map_err(SceneError::new)?;
        let mut mesh = Self::default();
        for model in models {
            let base = mesh.vertices.len() as u32;
            mesh.vertices
                .extend(model.mesh.positions.chunks_exact(3).map(Vec3::from_slice));
            mesh.triangles.extend(
                model
                    .mesh
                    .indices
                    .as_chunks()
                    .0
                    .iter()
                    .map(|t: &[u32; 3]| t.map(|i| i + base)),
            );
        }
        Ok(mesh)
    }
}
