//! OBJ files as tools export them, and broken ones.

use avoidance_core::glam::Vec3;
use avoidance_tool::level::{Level, mesh_from_obj};

use super::gltf_kit::file;

const CORNERS: &str = "v 0 0 0\nv 0 0 1\nv 1 0 1\nv 1 0 0\n";

fn triangles(text: &str) -> Vec<[Vec3; 3]> {
    mesh_from_obj(text).unwrap().corners().collect()
}

#[test]
fn every_spelling_of_a_square_gives_the_same_triangles() {
    let [a, b, c, d] = [Vec3::ZERO, Vec3::Z, Vec3::X + Vec3::Z, Vec3::X];
    let quad = format!("{CORNERS}f 1 2 3 4\n");
    let spellings = [
        format!("{CORNERS}f 1 2 3\ng other\nf 1 3 4"),
        format!("{CORNERS}vt 0\nvn nan nan nan\nf 1/1/1 2//1 3/1 4/9/9"),
        format!("{CORNERS}f -4 -3 -2 -1\nv 9 9 9"),
        format!("mtllib missing.mtl\nusemtl\no C:\\models\\\n{quad}l 1 2\np 1\ns off"),
        format!("{CORNERS}f 1 2 \\\n 3 4 # the floor"),
        format!("f 1 2 3 4\n{CORNERS}"),
        format!("\u{feff}{}", quad.replace('\n', "\r\n")),
        quad.replace('\n', "\r"),
        quad.replace(' ', "\t "),
        quad.replace("v 1 0 1", "v 1e0 -0 +1.0 0.5 0.5 0.5 1"),
    ];
    for text in spellings {
        assert_eq!(triangles(&text), [[a, b, c], [a, c, d]], "{text:?}");
    }
}

#[test]
fn a_concave_face_covers_only_itself() {
    // A wall of 3 by 3 with a doorway of 1 by 2, from each of its corners in turn.
    let wall = "v 0 0 0\nv 1 0 0\nv 1 2 0\nv 2 2 0\nv 2 0 0\nv 3 0 0\nv 3 3 0\nv 0 3 0\n";
    for first in 0..8 {
        let face: String = (0..8)
            .map(|i| format!(" {}", (first + i) % 8 + 1))
            .collect();
        let areas = triangles(&format!("{wall}f{face}")).into_iter();
        let area: f32 = areas
            .map(|[a, b, c]| (b - a).cross(c - a).z / 2.0)
            .inspect(|&area| assert!(area >= 0.0))
            .sum();
        assert_eq!(area, 7.0);
    }
}

#[test]
fn objects_and_groups_are_named_and_can_be_skipped() {
    let faces = "f 1 2 3\ng left tall\nf 1 2 3 4\no Old Tree # oak\ng bark\nf 1 3 4\ng leaves\nf 2 3 4\no Rock\nf 1 2 4";
    let path = file("level.obj", format!("{CORNERS}{faces}"));
    let without = |skipped: &str| {
        let objects = Level::load(&path, |name| name == skipped).unwrap().objects;
        let each = objects
            .iter()
            .map(|it| format!("{} {:?}", it.name, it.triangles));
        each.collect::<Vec<_>>().join(", ")
    };
    assert_eq!(
        without("Tree"),
        " 0..1, left tall 1..3, Old Tree 3..5, Rock 5..6"
    );
    assert_eq!(without("Old Tree"), " 0..1, left tall 1..3, Rock 3..4");
    assert_eq!(
        without("leaves"),
        " 0..1, left tall 1..3, Old Tree 3..4, Rock 4..5"
    );
    assert_eq!(without("tall"), " 0..1, Old Tree 1..3, Rock 3..4");
}

#[test]
fn a_byte_order_mark_tells_the_encoding_and_a_stray_byte_does_no_harm() {
    let text = format!("\u{feff}o Tür\n{CORNERS}f 1 2 3\n");
    let wide = |bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect();
    let stray = [text.as_bytes(), b"# caf\xe9"].concat();
    for bytes in [wide(u16::to_le_bytes), wide(u16::to_be_bytes), stray] {
        let level = Level::load(file("level.obj", bytes), |_| false).unwrap();
        assert_eq!(
            (&*level.objects[0].name, level.mesh.triangles.len()),
            ("Tür", 1)
        );
    }
}

#[test]
fn a_broken_file_is_refused_with_its_line_and_cause() {
    let cases = [
        ("v 1 2", "needs three numbers, but has 2"),
        ("v 1,5 2,5 3,5", "not \"1,5\""),
        ("v 0 nan 0", "not \"nan\""),
        ("v 0 1e30 0", "not \"1e30\""),
        ("f 1 2", "corners, but has 2"),
        ("f 0 1 2", "counted from 1, not \"0\""),
        ("f 1 2 x", "not \"x\""),
        ("f 1 2 5", "uses vertex 5, but the file has 4"),
        ("f 1 2 -5", "uses vertex -5"),
    ];
    for (line, cause) in cases {
        let error = mesh_from_obj(&format!("{CORNERS}{line}\nf 1 2 3")).unwrap_err();
        assert!(
            error.line == Some(5) && error.cause.contains(cause),
            "{error}"
        );
    }
    for text in ["", CORNERS, "solid cube\nendsolid"] {
        assert!(mesh_from_obj(text).unwrap_err().cause.contains("no faces"));
    }
}

#[test]
fn an_objects_name_is_cut() {
    let text = format!(
        "o {}\nv 0 0 0\nv 0 0 1\nv 1 0 0\nf 1 2 3",
        "é".repeat(100_000)
    );
    let level = Level::load(file("level.obj", text), |_| false).unwrap();
    assert_eq!(level.objects[0].name, "é".repeat(100) + "…");
}

#[test]
fn a_scene_that_names_a_missing_level_is_refused_on_that_line() {
    let scene = file(
        "scene.toml",
        "[[collider]]\nshape = 'mesh'\nfile = 'gone.obj'",
    );
    let error = avoidance_tool::level::load_scene(scene).unwrap_err();
    assert_eq!(error.line, Some(3));
    assert!(error.cause.contains("gone.obj: cannot be read"), "{error}");
}
