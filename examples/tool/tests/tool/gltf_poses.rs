//! glTF meshes that a skin or morph weights bend.

use avoidance_core::glam::{Mat4, Vec3, vec3};
use serde_json::json;

use super::gltf_kit::{Draft, assert_covers};

/// The square on a node that stands 50 up, under an armature that is a hundredth of its size. Its
/// near side follows the first of two joints, and its far side both.
fn skinned() -> Draft {
    let mut draft = Draft::new();
    draft.json["nodes"] = json!([
        { "scale": [0.01, 0.01, 0.01], "children": [1, 2, 3] },
        { "mesh": 0, "skin": 0, "translation": [0, 50, 0] },
        {},
        { "translation": [400, 0, 0] },
    ]);
    let unbind = Mat4::from_scale(Vec3::splat(100.0)).to_cols_array();
    let matrices = draft.floats("MAT4", &[unbind; 2]);
    draft.json["skins"] = json!([{ "joints": [2, 3], "inverseBindMatrices": matrices }]);
    let view = draft.store(&[0, 1, 0, 0].repeat(4));
    let view = draft.push("bufferViews", view);
    let joints = json!({ "bufferView": view, "componentType": 5121, "count": 4, "type": "VEC4" });
    let joints = draft.push("accessors", joints);
    let (near, far) = ([1.0, 0.0, 0.0, 0.0], [0.5, 0.5, 0.0, 0.0]);
    let weights = draft.floats("VEC4", &[near, near, far, far]);
    draft.json["meshes"][0]["primitives"][0]["attributes"] =
        json!({ "POSITION": 0, "JOINTS_0": joints, "WEIGHTS_0": weights });
    draft
}

#[test]
fn a_skinned_mesh_follows_its_joints_and_not_its_node() {
    assert_covers(
        &skinned().read().unwrap().mesh,
        Vec3::ZERO,
        vec3(3.0, 0.0, 1.0),
    );
}

#[test]
fn a_broken_skin_is_refused_with_its_cause() {
    let cases = [
        (json!([2]), "joint 1 is used"),
        (json!([2, 9]), "not in the scene"),
        (json!([2, 3, 0]), "a matrix for each"),
    ];
    for (joints, cause) in cases {
        let mut draft = skinned();
        draft.json["skins"][0]["joints"] = joints;
        let error = draft.read().unwrap_err();
        assert!(error.cause.contains(cause), "{error}");
    }
}

#[test]
fn morph_weights_come_from_the_node_or_else_from_the_mesh() {
    let mut draft = Draft::new();
    let lift = draft.floats("VEC3", &[[0.0, 4.0, 0.0]; 4]);
    let blank = draft.push(
        "accessors",
        json!({ "componentType": 5126, "count": 4, "type": "VEC3" }),
    );
    draft.json["meshes"][0]["primitives"][0]["targets"] =
        json!([{ "POSITION": blank }, { "POSITION": lift }]);
    let assert_height = |draft: &Draft, y: f32| {
        assert_covers(&draft.read().unwrap().mesh, Vec3::Y * y, vec3(1.0, y, 1.0));
    };
    assert_height(&draft, 0.0);
    draft.json["meshes"][0]["weights"] = json!([1, 0.5]);
    assert_height(&draft, 2.0);
    draft.json["nodes"][0]["weights"] = json!([0, -1]);
    assert_height(&draft, -4.0);
    draft.json["accessors"][lift]["count"] = json!(3);
    assert!(
        draft
            .read()
            .unwrap_err()
            .cause
            .contains("3 elements for 4 vertices")
    );
}
