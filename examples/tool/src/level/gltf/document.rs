//! The parts of a glTF file's JSON that hold its geometry. All else is passed over unread, so that a
//! bad texture or an odd `extras` does not cost the level.

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Number;

use super::{Result, meshopt, physics};
use crate::level::shortened;

pub(super) const OLD_VERSION: &str = "is glTF 1, and a level must be glTF 2.0: export it again";

/// An object takes up to 400 bytes once it is read, however short its text.
const MAX_OBJECTS: usize = 1_000_000;
/// And a value up to 64.
const MAX_VALUES: usize = 8_000_000;

/// A count, an offset or an index. glTF lets one be written as `12.0` or `1.2e1`.
#[derive(Clone, Copy, Default, Deserialize)]
#[serde(try_from = "Number")]
pub(super) struct Whole(pub usize);

impl TryFrom<Number> for Whole {
    type Error = String;

    fn try_from(number: Number) -> Result<Self> {
        number.as_f64().unwrap_or(f64::NAN).try_into()
    }
}

impl TryFrom<f64> for Whole {
    type Error = String;

    fn try_from(number: f64) -> Result<Self> {
        match number >= 0.0 && number.fract() == 0.0 {
            true => Ok(Self(number as usize)),
            false => Err(format!("expected a whole number from 0, not {number}")),
        }
    }
}

/// What is read first, since the rest means nothing in another version.
#[derive(Deserialize)]
#[serde(expecting = "a glTF object")]
struct Header {
    asset: Asset,
}

#[derive(Deserialize)]
struct Asset {
    version: String,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Document {
    pub scene: Option<Whole>,
    pub scenes: Vec<Scene>,
    pub nodes: Vec<Node>,
    pub meshes: Vec<Mesh>,
    pub skins: Vec<Skin>,
    pub accessors: Vec<Accessor>,
    pub buffer_views: Vec<View>,
    pub buffers: Vec<Buffer>,
    pub extensions: Option<Extensions>,
}

#[derive(Deserialize)]
pub(super) struct Extensions {
    #[serde(rename = "OMI_physics_shape")]
    pub shapes: Option<physics::Shapes>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Scene {
    pub nodes: Vec<Whole>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Node {
    pub name: Option<String>,
    pub children: Vec<Whole>,
    pub mesh: Option<Whole>,
    pub skin: Option<Whole>,
    pub weights: Option<Vec<f64>>,
    pub matrix: Option<Box<[f64; 16]>>,
    pub translation: Option<[f64; 3]>,
    pub rotation: Option<[f64; 4]>,
    pub scale: Option<[f64; 3]>,
    pub extensions: Option<Box<NodeExtensions>>,
}

#[derive(Deserialize)]
pub(super) struct NodeExtensions {
    #[serde(rename = "EXT_mesh_gpu_instancing")]
    pub instancing: Option<Instancing>,
    #[serde(rename = "OMI_physics_body")]
    pub body: Option<physics::Body>,
    /// This and the next two give collision shapes in forms that are not read.
    #[serde(rename = "OMI_physics_shape")]
    pub early_shape: Option<IgnoredAny>,
    #[serde(rename = "OMI_collider")]
    pub early_collider: Option<IgnoredAny>,
    #[serde(rename = "KHR_physics_rigid_bodies")]
    pub rigid_body: Option<IgnoredAny>,
}

#[derive(Deserialize)]
pub(super) struct Instancing {
    pub attributes: InstanceAccessors,
}

#[derive(Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub(super) struct InstanceAccessors {
    pub translation: Option<Whole>,
    pub rotation: Option<Whole>,
    pub scale: Option<Whole>,
}

#[derive(Deserialize)]
pub(super) struct Mesh {
    pub name: Option<String>,
    pub primitives: Vec<Primitive>,
    pub weights: Option<Vec<f64>>,
}

#[derive(Deserialize)]
pub(super) struct Primitive {
    pub attributes: Attributes,
    pub indices: Option<Whole>,
    pub mode: Option<Whole>,
    pub targets: Option<Vec<Target>>,
    pub extensions: Option<Box<PrimitiveExtensions>>,
}

/// Accessors or, within the Draco extension, the ids of its attributes.
#[derive(Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub(super) struct Attributes {
    pub position: Option<Whole>,
    pub joints_0: Option<Whole>,
    pub weights_0: Option<Whole>,
    pub joints_1: Option<Whole>,
    pub weights_1: Option<Whole>,
}

#[derive(Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub(super) struct Target {
    pub position: Option<Whole>,
}

#[derive(Deserialize)]
pub(super) struct PrimitiveExtensions {
    #[serde(rename = "KHR_draco_mesh_compression")]
    pub draco: Option<Draco>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Draco {
    pub buffer_view: Whole,
    pub attributes: Attributes,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Skin {
    pub joints: Vec<Whole>,
    pub inverse_bind_matrices: Option<Whole>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Accessor {
    pub buffer_view: Option<Whole>,
    pub byte_offset: Option<Whole>,
    pub count: Whole,
    pub component_type: Whole,
    #[serde(rename = "type")]
    pub kind: String,
    #[serde(default)]
    pub normalized: bool,
    pub sparse: Option<Box<Sparse>>,
}

#[derive(Deserialize)]
pub(super) struct Sparse {
    pub count: Whole,
    pub indices: SparsePart,
    pub values: SparsePart,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct SparsePart {
    pub buffer_view: Whole,
    pub byte_offset: Option<Whole>,
    /// Only the indices have one of their own.
    pub component_type: Option<Whole>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct View {
    pub buffer: Whole,
    pub byte_offset: Option<Whole>,
    pub byte_length: Whole,
    pub byte_stride: Option<Whole>,
    pub extensions: Option<ViewExtensions>,
}

#[derive(Deserialize)]
pub(super) struct ViewExtensions {
    #[serde(rename = "EXT_meshopt_compression", alias = "KHR_meshopt_compression")]
    pub meshopt: Option<meshopt::Packed>,
}

#[derive(Deserialize)]
pub(super) struct Buffer {
    pub uri: Option<String>,
}

impl Document {
    pub fn parse(text: &str) -> Result<Self> {
        check_size(text)?;
        let malformed = |error| format!("is not valid glTF: {error}");
        let header: Header = serde_json::from_str(text).map_err(malformed)?;
        match header.asset.version.starts_with('1') {
            true => Err(OLD_VERSION.into()),
            false => serde_json::from_str(text).map_err(malformed),
        }
    }

    /// A node's name, or else its mesh's.
    pub fn node_name<'a>(&'a self, node: &'a Node) -> Option<&'a str> {
        let of_mesh = || self.meshes.get(node.mesh?.0)?.name.as_deref();
        let is_given = |name: &&str| !name.is_empty();
        (node.name.as_deref().filter(is_given)).or_else(|| of_mesh().filter(is_given))
    }

    /// A node as its author would look for it.
    pub fn node_label(&self, index: usize) -> String {
        match self.nodes.get(index).and_then(|node| node.name.as_ref()) {
            Some(name) if !name.is_empty() => format!("node {:?}", shortened(name)),
            _ => format!("node {index}"),
        }
    }
}

/// Counts braces, brackets and commas, also within names, where they are too few to matter.
fn check_size(text: &str) -> Result<()> {
    let count = |sign: u8| text.bytes().filter(|&byte| byte == sign).count();
    match count(b'{') <= MAX_OBJECTS && count(b',') + count(b'[') <= MAX_VALUES {
        true => Ok(()),
        false => Err(format!(
            "is over the limit of {MAX_OBJECTS} objects or {MAX_VALUES} values in its JSON"
        )),
    }
}
