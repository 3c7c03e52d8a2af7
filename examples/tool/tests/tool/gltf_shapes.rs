//! Collision shapes as Godot exports them.

use std::f32::consts::PI;

use avoidance_conformance::scene::Mesh;
use avoidance_core::glam::{Vec3, vec3};
use avoidance_tool::level::Level;
use serde_json::{Value, json};

use super::gltf_kit::{Draft, assert_covers, bounds};

/// A curved shape's flat faces cut off up to this share of its volume.
const FACETING: f32 = 0.03;

/// A scene that has only `shape`, 10 up, on the child of a body.
fn holding(shape: Value) -> Draft {
    let mut draft = Draft::new();
    draft.json["extensions"] = json!({ "OMI_physics_shape": { "shapes": [shape] } });
    let body = |body: Value| json!({ "OMI_physics_body": body });
    draft.json["nodes"] = json!([
        { "translation": [0, 10, 0], "children": [1], "extensions": body(json!({ "motion": { "type": "static" } })) },
        { "name": "Wall", "extensions": body(json!({ "collider": { "shape": 0 } })) },
    ]);
    draft
}

/// Positive if it is wound outward.
fn volume(mesh: &Mesh) -> f32 {
    mesh.corners()
        .map(|[a, b, c]| a.dot(b.cross(c)) / 6.0)
        .sum()
}

#[test]
fn each_primitive_has_its_size_and_its_volume() {
    let (round, ball) = (json!({ "radius": 1, "height": 6 }), 4.0 / 3.0 * PI);
    let cases = [
        (
            "box",
            json!({ "size": [1, 3, 2] }),
            vec3(1.0, 3.0, 2.0),
            6.0,
        ),
        ("box", json!({}), Vec3::ONE, 1.0),
        ("sphere", json!({ "radius": 1 }), Vec3::splat(2.0), ball),
        ("cylinder", round.clone(), vec3(2.0, 6.0, 2.0), 6.0 * PI),
        ("capsule", round, vec3(2.0, 6.0, 2.0), 4.0 * PI + ball),
    ];
    for (kind, measures, size, expected) in cases {
        let level = holding(json!({ "type": kind, kind: measures }))
            .read()
            .unwrap();
        let [min, max] = bounds(&level.mesh);
        assert!(
            (max - min).abs_diff_eq(size, 1e-4),
            "{kind}: {min} to {max}"
        );
        assert!(
            min.midpoint(max).abs_diff_eq(Vec3::Y * 10.0, 1e-4),
            "{kind}"
        );
        let found = volume(&level.mesh);
        assert!((found / expected - 1.0).abs() < FACETING, "{kind}: {found}");
        assert_eq!((level.shapes, &*level.objects[0].name), (1, "Wall"));
    }
}

#[test]
fn a_trimesh_keeps_its_faces_and_a_convex_shape_gets_its_hull() {
    for kind in ["trimesh", "convex"] {
        let level = holding(json!({ "type": kind, kind: { "mesh": 0 } }))
            .read()
            .unwrap();
        assert_covers(&level.mesh, Vec3::Y * 10.0, vec3(1.0, 10.0, 1.0));
    }
    // Only the two ends of a prism.
    let mut draft = holding(json!({ "type": "convex", "convex": { "mesh": 0 } }));
    let ends = [0.0, 3.0].map(|y| [[0.0, y, 0.0], [2.0, y, 0.0], [0.0, y, 2.0]]);
    let points = draft.floats("VEC3", ends.as_flattened());
    draft.json["meshes"][0]["primitives"] = json!([{ "attributes": { "POSITION": points } }]);
    let mesh = draft.read().unwrap().mesh;
    assert!(mesh.triangles.len() == 8 && (volume(&mesh) - 6.0).abs() < 1e-4);
}

#[test]
fn a_trigger_blocks_nothing_and_an_unknown_form_is_counted() {
    let cases = [
        (
            "box",
            json!({ "OMI_physics_body": { "trigger": { "shape": 0 } } }),
            0,
        ),
        (
            "box",
            json!({ "OMI_physics_body": { "collider": { "shape": -1 } } }),
            0,
        ),
        (
            "torus",
            json!({ "OMI_physics_body": { "collider": { "shape": 0 } } }),
            1,
        ),
        ("box", json!({ "OMI_physics_shape": { "shape": 0 } }), 1),
        ("box", json!({ "OMI_collider": { "collider": 0 } }), 1),
    ];
    for (kind, extensions, unread) in cases {
        let mut draft = holding(json!({ "type": kind }));
        draft.json["nodes"] = json!([{ "mesh": 0, "extensions": extensions }]);
        let Level {
            mesh,
            shapes,
            unread_shapes,
            ..
        } = draft.read().unwrap();
        assert_eq!(
            (mesh.triangles.len(), shapes, unread_shapes),
            (2, 0, unread)
        );
    }
}

#[test]
fn a_broken_shape_is_refused_with_its_node_and_cause() {
    let cases = [
        (
            json!({ "type": "sphere", "sphere": { "radius": -1 } }),
            "below 0",
        ),
        (
            json!({ "type": "box", "box": { "size": [1e30, 1, 1] } }),
            "must be within",
        ),
        (json!({ "type": "trimesh" }), "has no `mesh`"),
        (
            json!({ "type": "convex", "convex": { "mesh": 4 } }),
            "mesh 4 is used",
        ),
    ];
    for (shape, cause) in cases {
        let error = holding(shape).read().unwrap_err();
        assert!(
            error.cause.contains("\"Wall\"") && error.cause.contains(cause),
            "{error}"
        );
    }
}
