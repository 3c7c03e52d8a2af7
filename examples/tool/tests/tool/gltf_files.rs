//! glTF files as tools export them, broken ones, and other formats.

use avoidance_conformance::scene::Shape;
use avoidance_core::glam::{Vec3, vec3};
use avoidance_tool::level::{Level, load_mesh, load_scene};
use serde_json::json;

use super::gltf_kit::{CORNERS, assert_covers, buffer, container, file, glb, load, square, with};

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
        let Shape::Mesh(mesh) = &load_scene(scene).unwrap().colliders[0].shape else {
            panic!("{uri} gives no mesh");
        };
        assert_covers(mesh, CORNERS[0], CORNERS[3]);
    }
}

#[test]
fn extras_may_be_anything_and_a_whole_number_may_have_a_point() {
    let parents = [
        "",
        "/asset",
        "/nodes/0",
        "/meshes/0",
        "/meshes/0/primitives/0",
        "/accessors/0",
    ];
    for parent in parents.into_iter().chain(["/bufferViews/0", "/buffers/0"]) {
        for extras in [
            json!("note"),
            json!(1.5),
            json!([1, "a"]),
            json!(null),
            json!({ "mesh": "a" }),
        ] {
            let mesh = load(&with(&format!("{parent}/extras"), extras));
            assert_covers(&mesh, CORNERS[0], CORNERS[3]);
        }
    }
    let mut text = square().to_string();
    for (plain, other) in [
        (":0", ":0.0"),
        (":4,", ":4.0,"),
        (":54", ":5.4e1"),
        ("5126", "5126.0"),
        ("[0]", "[0.0]"),
    ] {
        assert!(text.contains(plain), "{plain}");
        text = text.replace(plain, other);
    }
    let bytes = container(&[(b"JSON", text.into()), (b"BIN\0", buffer())]);
    assert_covers(
        &load_mesh(file("a.glb", bytes)).unwrap(),
        CORNERS[0],
        CORNERS[3],
    );
}

#[test]
fn an_unknown_chunk_is_passed_over() {
    for place in [1, 2] {
        let mut chunks = vec![(b"JSON", square().to_string().into()), (b"BIN\0", buffer())];
        chunks.insert(place, (b"XTRA", vec![7; 10]));
        let mesh = load_mesh(file("a.glb", container(&chunks))).unwrap();
        assert_covers(&mesh, CORNERS[0], CORNERS[3]);
    }
}

#[test]
fn nodes_are_named_and_a_skipped_one_takes_its_children_along() {
    let mut document = with(
        "/nodes",
        json!([
            { "name": "Floor", "mesh": 0, "children": [1, 3] },
            { "name": "Sky", "children": [2], "translation": [0, 9, 0] },
            { "name": "Cloud", "mesh": 0 },
            { "mesh": 0, "translation": [1, 0, 0] },
        ]),
    );
    document["meshes"][0]["name"] = json!("Tile");
    let path = file("level.glb", glb(&document));
    let whole = Level::load(&path, |_| false).unwrap();
    let objects: Vec<_> = whole
        .objects
        .iter()
        .map(|it| (&*it.name, it.triangles.clone()))
        .collect();
    assert_eq!(objects, [("Floor", 0..2), ("Cloud", 2..4), ("Tile", 4..6)]);
    assert!(whole.mesh.file.is_some());

    let level = Level::load(&path, |name| name == "Sky").unwrap();
    assert_covers(&level.mesh, Vec3::ZERO, vec3(2.0, 0.0, 1.0));
    // A fault's scene must not refer to the file, which has more in it.
    assert_eq!((level.skipped, level.mesh.file), (1, None));
    let error = Level::load(&path, |name| name == "Floor").unwrap_err();
    assert!(
        error.cause.contains("but those that are skipped"),
        "{error}"
    );
}

#[test]
fn a_broken_file_is_refused_with_its_cause() {
    let cases = [
        (
            "/accessors/1/count",
            json!(5.5),
            "a whole number from 0, not 5.5",
        ),
        ("/nodes/0/mesh", json!(-1), "a whole number from 0, not -1"),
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
        let error = load_mesh(file("level.glb", glb(&with(pointer, value)))).unwrap_err();
        assert!(error.cause.contains(cause), "{pointer}: {error}");
    }
}

#[test]
fn a_cut_file_is_refused_and_no_changed_byte_panics() {
    let whole = glb(&square());
    for index in 0..whole.len() {
        assert!(load_mesh(file("cut.glb", &whole[..index])).is_err());
        for byte in [0, b'9', 0xff] {
            let mut changed = whole.clone();
            changed[index] = byte;
            if let Ok(mesh) = load_mesh(file("changed.glb", changed)) {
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
        let cause = load_mesh(file(name, text)).unwrap_err().cause;
        assert!(cause.contains(format) && cause.contains(advice), "{cause}");
    }
}
