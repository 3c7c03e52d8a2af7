//! The parts of a glTF file's JSON that hold its geometry.

use gltf::json;
use serde::Deserialize;

use super::Result;

pub(super) const OLD_VERSION: &str = "is glTF 1, and a level must be glTF 2.0: export it again";

/// An object takes up to 400 bytes once it is read, however short its text.
const MAX_OBJECTS: usize = 1_000_000;
/// And a value up to 64.
const MAX_VALUES: usize = 8_000_000;

/// The extensions that compress geometry, with their usual names.
const COMPRESSIONS: [(&str, &str); 3] = [
    ("KHR_draco_mesh_compression", "Draco"),
    ("EXT_meshopt_compression", "meshopt"),
    ("KHR_meshopt_compression", "meshopt"),
];

/// What is read first, since the rest means nothing in another version.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "a glTF object")]
struct Header {
    asset: json::Asset,
    #[serde(default)]
    extensions_required: Vec<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Document {
    pub scene: Option<usize>,
    pub scenes: Vec<Scene>,
    pub nodes: Vec<Node>,
    pub meshes: Vec<json::Mesh>,
    pub accessors: Vec<json::Accessor>,
    pub buffer_views: Vec<json::buffer::View>,
    pub buffers: Vec<json::Buffer>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Scene {
    pub nodes: Vec<usize>,
}

/// Unlike the crate's own, it is in `f64` and knows of instancing.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Node {
    pub name: Option<String>,
    pub children: Vec<usize>,
    pub mesh: Option<usize>,
    pub matrix: Option<[f64; 16]>,
    pub translation: Option<[f64; 3]>,
    pub rotation: Option<[f64; 4]>,
    pub scale: Option<[f64; 3]>,
    pub extensions: Option<NodeExtensions>,
}

#[derive(Deserialize)]
pub(super) struct NodeExtensions {
    #[serde(rename = "EXT_mesh_gpu_instancing")]
    pub instancing: Option<Instancing>,
}

#[derive(Deserialize)]
pub(super) struct Instancing {
    pub attributes: InstanceAccessors,
}

#[derive(Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub(super) struct InstanceAccessors {
    pub translation: Option<usize>,
    pub rotation: Option<usize>,
    pub scale: Option<usize>,
}

impl Document {
    pub fn parse(text: &[u8]) -> Result<Self> {
        check_size(text)?;
        // Some exporters pad a GLB file's JSON with zeros in place of spaces.
        let end = text.iter().rposition(|&byte| byte != 0);
        let text = &text[..end.map_or(0, |last| last + 1)];
        let malformed = |error: json::Error| format!("is not valid glTF: {error}");
        json::deserialize::from_slice::<Header>(text)
            .map_err(malformed)?
            .check()?;
        json::deserialize::from_slice(text).map_err(malformed)
    }

    /// A node as its author would look for it.
    pub fn node_label(&self, index: usize) -> String {
        match self.nodes.get(index).and_then(|node| node.name.as_ref()) {
            Some(name) => format!("node {name:?}"),
            None => format!("node {index}"),
        }
    }
}

impl Header {
    /// Required extensions other than these are about looks, or are read.
    fn check(&self) -> Result<()> {
        if self.asset.version.starts_with('1') {
            return Err(OLD_VERSION.into());
        }
        let is_required =
            |extension: &str| self.extensions_required.iter().any(|it| it == extension);
        match COMPRESSIONS
            .iter()
            .find(|(extension, _)| is_required(extension))
        {
            None => Ok(()),
            Some((extension, name)) => Err(format!(
                "has {name} compression ({extension}), which is not read: export it again with \
                 compression off, or unpack it with `gltf-transform copy packed.glb level.glb`"
            )),
        }
    }
}

/// Counts braces, brackets and commas, also within names, where they are too few to matter.
fn check_size(text: &[u8]) -> Result<()> {
    let count = |sign: u8| text.iter().filter(|&&byte| byte == sign).count();
    match count(b'{') <= MAX_OBJECTS && count(b',') + count(b'[') <= MAX_VALUES {
        true => Ok(()),
        false => Err(format!(
            "is over the limit of {MAX_OBJECTS} objects or {MAX_VALUES} values in its JSON"
        )),
    }
}
