//! Builds small glTF files.

use std::fs;
use std::path::{Path, PathBuf};

use avoidance_conformance::scene::{Mesh, SceneError};
use avoidance_core::glam::{Vec3, vec3};
use avoidance_tool::level::{Level, load_mesh};
use serde_json::{Value, json};

/// A unit square, in the order of a strip that faces up.
pub const CORNERS: [Vec3; 4] = [Vec3::ZERO, Vec3::Z, Vec3::X, vec3(1.0, 0.0, 1.0)];
pub const INDICES: [u8; 6] = [0, 1, 2, 2, 1, 3];

pub fn buffer() -> Vec<u8> {
    let numbers = CORNERS.map(|corner| corner.to_array());
    [&float_bytes(numbers.as_flattened())[..], &INDICES].concat()
}

pub fn square() -> Value {
    json!({
        "asset": { "version": "2.0" },
        "scenes": [{ "nodes": [0] }],
        "nodes": [{ "mesh": 0 }],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 }, "indices": 1, "mode": 4 }] }],
        "accessors": [
            { "bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3" },
            { "bufferView": 0, "byteOffset": 48, "componentType": 5121, "count": 6, "type": "SCALAR" },
        ],
        "bufferViews": [{ "buffer": 0, "byteLength": 54 }],
        "buffers": [{ "byteLength": 54 }],
        "images": [{ "uri": "missing.png" }],
        "textures": [{ "source": 7 }],
    })
}

/// The square with `value` at the key that `pointer` leads to.
pub fn with(pointer: &str, value: Value) -> Value {
    let (mut document, (parent, key)) = (square(), pointer.rsplit_once('/').unwrap());
    document.pointer_mut(parent).unwrap()[key] = value;
    document
}

pub fn glb(document: &Value) -> Vec<u8> {
    container(&[(b"JSON", document.to_string().into()), (b"BIN\0", buffer())])
}

/// A GLB file of these chunks, which are padded with spaces.
pub fn container(chunks: &[(&[u8; 4], Vec<u8>)]) -> Vec<u8> {
    let chunk = |(kind, mut data): (&[u8; 4], Vec<u8>)| {
        data.resize(data.len().next_multiple_of(4), b' ');
        [&(data.len() as u32).to_le_bytes()[..], kind, &data].concat()
    };
    let chunks: Vec<u8> = chunks.iter().cloned().flat_map(chunk).collect();
    [
        b"glTF\x02\0\0\0",
        &(12 + chunks.len() as u32).to_le_bytes()[..],
        &chunks,
    ]
    .concat()
}

/// Writes a file in a folder of the running test's own.
pub fn file(name: &str, bytes: impl AsRef<[u8]>) -> PathBuf {
    let test = std::thread::current().name().unwrap().replace(':', "_");
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(test);
    fs::create_dir_all(&folder).unwrap();
    fs::write(folder.join(name), bytes).unwrap();
    folder.join(name)
}

pub fn bounds(mesh: &Mesh) -> [Vec3; 2] {
    let vertices = || mesh.vertices.iter().copied();
    [
        vertices().fold(Vec3::MAX, Vec3::min),
        vertices().fold(Vec3::MIN, Vec3::max),
    ]
}

/// It must be a rectangle from `min` to `max` that faces up.
#[track_caller]
pub fn assert_covers(mesh: &Mesh, min: Vec3, max: Vec3) {
    let area: Vec3 = mesh
        .corners()
        .map(|[a, b, c]| (b - a).cross(c - a) / 2.0)
        .sum();
    let [low, high] = bounds(mesh);
    let expected = [
        min,
        max,
        Vec3::Y * (max - min).with_y(1.0).element_product(),
    ];
    for (found, expected) in [low, high, area].into_iter().zip(expected) {
        assert!(found.abs_diff_eq(expected, 1e-5), "{found}, not {expected}");
    }
}

pub fn load(document: &Value) -> Mesh {
    load_mesh(file("level.GLB", glb(document))).unwrap()
}

/// The square, to which more data can be added.
#[derive(Clone)]
pub struct Draft {
    pub json: Value,
    pub bytes: Vec<u8>,
}

impl Draft {
    pub fn new() -> Self {
        Self {
            json: square(),
            bytes: buffer(),
        }
    }

    /// Adds `bytes` to the buffer, and gives a view of them that is not in the file yet.
    pub fn store(&mut self, bytes: &[u8]) -> Value {
        let offset = self.bytes.len().next_multiple_of(4);
        self.bytes.resize(offset, 0);
        self.bytes.extend(bytes);
        self.json["buffers"][0]["byteLength"] = json!(self.bytes.len());
        json!({ "buffer": 0, "byteOffset": offset, "byteLength": bytes.len() })
    }

    /// Adds to one of the file's lists, and gives the index.
    pub fn push(&mut self, list: &str, item: Value) -> usize {
        let list = self.json[list].as_array_mut().unwrap();
        list.push(item);
        list.len() - 1
    }

    /// Adds an accessor of the type `kind`.
    pub fn floats<const N: usize>(&mut self, kind: &str, elements: &[[f32; N]]) -> usize {
        let view = self.store(&float_bytes(elements.as_flattened()));
        let (view, count) = (self.push("bufferViews", view), elements.len());
        let accessor =
            json!({ "bufferView": view, "componentType": 5126, "count": count, "type": kind });
        self.push("accessors", accessor)
    }

    pub fn read(&self) -> Result<Level, SceneError> {
        let chunks = [
            (b"JSON", self.json.to_string().into()),
            (b"BIN\0", self.bytes.clone()),
        ];
        Level::load(file("level.glb", container(&chunks)), |_| false)
    }
}

pub fn float_bytes(numbers: &[f32]) -> Vec<u8> {
    numbers.iter().flat_map(|it| it.to_le_bytes()).collect()
}
