//! glTF files as tools export them, broken ones, and other formats.

use std::fs;
use std::path::{Path, PathBuf};

use avoidance_conformance::Scene;
use avoidance_conformance::scene::{Mesh, Shape};
use avoidance_core::glam::{Vec3, vec3};
use serde_json::{Value, json};

/// A unit square, in the order of a strip that faces up.
const CORNERS: [Vec3; 4] = [Vec3::ZERO, Vec3::Z, Vec3::X, vec3(1.0, 0.0, 1.0)];
const INDICES: [u8; 6] = [0, 1, 2, 2, 1, 3];

fn buffer() -> Vec<u8> {
    let numbers = CORNERS.iter().flat_map(Vec3::to_array);
    numbers.flat_map(f32::to_le_bytes).chain(INDICES).collect()
}

fn square() -> Value {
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
fn with(pointer: &str, value: Value) -> Value {
    let (mut document, (parent, key)) = (square(), pointer.rsplit_once('/').unwrap());
    document.pointer_mut(parent).unwrap()[key] = value;
    document
}

fn glb(document: &Value) -> Vec<u8> {
    let chunk = |kind: &[u8], mut data: Vec<u8>, filler: u8| {
        data.resize(data.len().next_multiple_of(4), filler);
        [&(data.len() as u32).to_le_bytes(), kind, &data].concat()
    };
    let chunks = [
        chunk(b"JSON", document.to_string().into(), b' '),
        chunk(b"BIN\0", buffer(), 0),
    ]
    .concat();
    [
        b"glTF\x02\0\0\0",
        &(12 + chunks.len() as u32).to_le_bytes()[..],
        &chunks,
    ]
    .concat()
}

/// Writes a file in a folder of the running test's own.
fn file(name: &str, bytes: impl AsRef<[u8]>) -> PathBuf {
    let test = std::thread::current().name().unwrap().replace(':', "_");
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(test);
    fs::create_dir_all(&folder).unwrap();
    fs::write(folder.join(name), bytes).unwrap();
    folder.join(name)
}

/// It must be a rectangle from `min` to `max` that faces up.
#[track_caller]
fn assert_covers(mesh: &Mesh, min: Vec3, max: Vec3) {
    let area: Vec3 = mesh
        .corners()
        .map(|[a, b, c]| (b - a).cross(c - a) / 2.0)
        .sum();
    let low = mesh.vertices.iter().copied().fold(Vec3::MAX, Vec3::min);
    let high = mesh.vertices.iter().copied().fold(Vec3::MIN, Vec3::max);
    let expected = [
        min,
        max,
        Vec3::Y * (max - min).with_y(1.0).element_product(),
    ];
    for (found, expected) in [low, high, area].into_iter().zip(expected) {
        assert!(found.abs_diff_eq(expected, 1e-5), "{found}, not {expected}");
    }
}

fn load(document: &Value) -> Mesh {
    Mesh::load(file("level.GLB", glb(document))).unwrap()
}

#[test]
fn lists_strips_and_fans_give_the_same_square() {
    let strip = json!([{ "attributes": { "POSITION": 0 }, "mode": 5 }, { "attributes": { "POSITION": 0 }, "mode": 1 }]);
    for document in [square(), with("/meshes/0/primitives", strip)] {
        assert_covers(&load(&document), CORNERS[0], CORNERS[3]);
    }
    let fan = json!([{ "attributes": { "POSITION": 0 }, "mode": 6 }]);
    let [a, b, c, d] = CORNERS;
    let triangles: Vec<_> = load(&with("/meshes/0/primitives", fan)).corners().collect();
    assert_eq!(triangles, [[a, b, c], [a, c, d]]);
}

#[test]
fn nodes_place_mirror_and_repeat_a_mesh() {
    let half = 0.5_f64.sqrt();
    // A quarter turn about Y takes +x to -z, and +z to +x.
    let nodes = json!([
        { "children": [1, 2, 3], "translation": [10, 5, 0], "rotation": [0, half, 0, half] },
        { "mesh": 0, "scale": [-2, 1, 3] },
        { "mesh": 0, "matrix": [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 3, 0, 0, 0, 0, 1] },
        { "mesh": 0, "scale": [0, 0, 0] },
        { "mesh": 0, "name": "in no scene" },
    ]);
    let mesh = load(&with("/nodes", nodes));
    assert_covers(&mesh, vec3(10.0, 5.0, -1.0), vec3(13.0, 5.0, 2.0));
}

#[test]
fn gpu_instances_are_placed() {
    let instancing = json!({ "EXT_mesh_gpu_instancing": { "attributes": { "TRANSLATION": 0 } } });
    let mesh = load(&with("/nodes/0/extensions", instancing));
    assert_covers(&mesh, Vec3::ZERO, vec3(2.0, 0.0, 2.0));
}

#[test]
fn a_buffer_may_be_embedded_or_beside_the_file_and_a_scene_may_name_it() {
    file("my level.bin", buffer());
    let base64 = "AAAAAAAAAAAAAAAAAAAAAAAAAAAAAIA/AACAPwAAAAAAAAAAAACAPwAAAAAAAIA/AAECAgED";
    let embedded = format!("data:application/octet-stream;base64,{base64}");
    for uri in ["my%20level.bin", "./my level.bin", &embedded] {
        file(
            "level.gltf",
            format!("\u{feff}{}", with("/buffers/0/uri", json!(uri))),
        );
        let scene = file(
            "scene.toml",
            "[[collider]]\nshape = 'mesh'\nfile = 'level.gltf'",
        );
        let Shape::Mesh(mesh) = &Scene::load(scene).unwrap().colliders[0].shape else {
            panic!("{uri} gives no mesh");
        };
        assert_covers(mesh, CORNERS[0], CORNERS[3]);
    }
}

#[test]
fn a_broken_or_compressed_file_is_refused_with_its_cause() {
    let cases = [
        (
            "/extensionsRequired",
            json!(["KHR_draco_mesh_compression"]),
            "has Draco compression",
        ),
        (
            "/extensionsRequired",
            json!(["EXT_meshopt_compression"]),
            "has meshopt compression",
        ),
        ("/asset/version", json!("1.0"), "is glTF 1"),
        (
            "/buffers/0/uri",
            json!("https://example.invalid/a.bin"),
            "only local files",
        ),
        (
            "/buffers/0/uri",
            json!("gone.bin"),
            "gone.bin, which is missing",
        ),
        ("/bufferViews/0/byteLength", json!(999), "runs past"),
        ("/accessors/0/count", json!(3), "uses vertex 3"),
        ("/accessors/0/count", json!(u64::MAX), "over the limit"),
        ("/accessors/0/byteOffset", json!(u64::MAX), "runs past"),
        ("/nodes/0/children", json!([0]), "its own ancestor"),
        ("/nodes/0/mesh", json!(9), "mesh 9 is used"),
        ("/nodes/0/scale", json!([1e30, 1, 1]), "must be within"),
        ("/scenes/0/nodes", json!([]), "has no triangles"),
    ];
    for (pointer, value, cause) in cases {
        let error = Mesh::load(file("level.glb", glb(&with(pointer, value)))).unwrap_err();
        assert!(error.cause.contains(cause), "{pointer}: {error}");
    }
}

#[test]
fn a_cut_file_is_refused_and_no_changed_byte_panics() {
    let whole = glb(&square());
    for index in 0..whole.len() {
        assert!(Mesh::load(file("cut.glb", &whole[..index])).is_err());
        for byte in [0, b'9', 0xff] {
            let mut changed = whole.clone();
            changed[index] = byte;
            if let Ok(mesh) = Mesh::load(file("changed.glb", changed)) {
                assert!(mesh.corners().flatten().all(Vec3::is_finite));
            }
        }
    }
}

#[test]
fn another_format_is_named_with_the_way_to_export_it() {
    let cases = [
        ("a.blend", "\u{28}\0", "Blender file", "File > Export"),
        ("a.FBX", "\0", "FBX file", "File > Export"),
        (
            "renamed.obj",
            "Kaydara FBX Binary\0",
            "FBX file",
            "File > Export",
        ),
        (
            "a.map",
            "{\n\"classname\" \"worldspawn\"\n}",
            "Quake map",
            "TrenchBroom",
        ),
        ("a.tscn", "[gd_scene format=3]", "Godot scene", "Export As"),
        (
            "a.glb",
            "version https://git-lfs.github.com/spec/v1",
            "LFS pointer",
            "git lfs pull",
        ),
    ];
    for (name, text, format, advice) in cases {
        let cause = Mesh::load(file(name, text)).unwrap_err().cause;
        assert!(cause.contains(format) && cause.contains(advice), "{cause}");
    }
}
