//! glTF files with meshopt or Draco compression.

use avoidance_core::glam::{Vec3, vec3};
use draco_core::{
    DataType, EncoderBuffer, EncoderOptions, GeometryAttributeType, MeshEncoder, PointAttribute,
};
use meshoptimizer_rs::Workspace;
use meshoptimizer_rs::codec::{self, ExpMode, IndexEncoding, VertexEncoding};
use serde_json::{Value, json};

use super::gltf_kit::{CORNERS, Draft, INDICES, assert_covers, buffer, float_bytes};

const EXT: &str = "EXT_meshopt_compression";
const KHR: &str = "KHR_meshopt_compression";
const DRACO: &str = "KHR_draco_mesh_compression";

fn corners() -> Vec<f32> {
    CORNERS.iter().flat_map(Vec3::to_array).collect()
}

/// Gives an accessor a compressed view, whose own buffer has no data.
fn pack(draft: &mut Draft, extension: &str, accessor: usize, bytes: &[u8], mut packed: Value) {
    let length = packed["count"].as_u64().unwrap() * packed["byteStride"].as_u64().unwrap();
    for (key, value) in draft.store(bytes).as_object().unwrap() {
        packed[key] = value.clone();
    }
    let buffer = draft.push("buffers", json!({ "byteLength": length }));
    let view =
        json!({ "buffer": buffer, "byteLength": length, "extensions": { extension: packed } });
    draft.json["accessors"][accessor]["bufferView"] = json!(draft.push("bufferViews", view));
    draft.json["accessors"][accessor]["byteOffset"] = json!(0);
    draft.json["extensionsRequired"] = json!([extension]);
}

fn meshopt(extension: &str, filter: &str, mode: &str) -> Draft {
    let (mut draft, room) = (Draft::new(), &mut Workspace::default());
    draft.bytes.fill(0);
    let stored = match filter {
        "NONE" => float_bytes(&corners()),
        _ => codec::encode_filter_exp(4, 12, 15, &corners(), ExpMode::Separate, room).unwrap(),
    };
    let version = VertexEncoding::new(u8::from(extension == KHR), 2).unwrap();
    let bytes = codec::encode_vertex_buffer(&stored, 4, 12, version, room).unwrap();
    let packed = json!({ "mode": "ATTRIBUTES", "filter": filter, "count": 4, "byteStride": 12 });
    pack(&mut draft, extension, 0, &bytes, packed);

    let encode = match mode {
        "TRIANGLES" => codec::encode_index_buffer,
        _ => codec::encode_index_sequence,
    };
    let bytes = encode(&INDICES.map(u32::from), IndexEncoding::DEFAULT, room).unwrap();
    pack(
        &mut draft,
        extension,
        1,
        &bytes,
        json!({ "mode": mode, "count": 6, "byteStride": 2 }),
    );
    draft.json["accessors"][1]["componentType"] = json!(5123);
    draft
}

/// The square with these `positions`. The compression `level` picks the coder of its faces.
fn draco(level: i32, data_type: DataType, positions: &[u8]) -> Draft {
    let mut attribute = PointAttribute::new();
    attribute.init(GeometryAttributeType::Position, 3, data_type, false, 4);
    attribute.buffer_mut().write(0, positions);
    let mut mesh = draco_core::Mesh::new();
    mesh.set_num_points(4);
    mesh.add_attribute(attribute);
    mesh.set_num_faces(2);
    mesh.set_faces_from_u8_indices(&INDICES);
    let (mut encoder, mut options, mut packed) = (
        MeshEncoder::new(),
        EncoderOptions::new(),
        EncoderBuffer::new(),
    );
    options.set_compression_level(level);
    options.set_attribute_quantization(0, 14);
    encoder.set_mesh(mesh);
    encoder.encode(&options, &mut packed).unwrap();

    let mut draft = Draft::new();
    let view = draft.store(packed.data());
    let view = draft.push("bufferViews", view);
    draft.json["meshes"][0]["primitives"][0]["extensions"] =
        json!({ DRACO: { "bufferView": view, "attributes": { "POSITION": 0 } } });
    draft.json["extensionsRequired"] = json!([DRACO]);
    for accessor in draft.json["accessors"].as_array_mut().unwrap() {
        accessor.as_object_mut().unwrap().remove("bufferView");
    }
    draft
}

fn plain_draco(level: i32) -> Draft {
    draco(level, DataType::Float32, &float_bytes(&corners()))
}

#[test]
fn meshopt_is_unpacked() {
    for extension in [EXT, KHR] {
        for (filter, mode) in [("NONE", "TRIANGLES"), ("EXPONENTIAL", "INDICES")] {
            let level = meshopt(extension, filter, mode).read().unwrap();
            assert_covers(&level.mesh, CORNERS[0], CORNERS[3]);
        }
    }
}

#[test]
fn draco_is_unpacked() {
    for level in [0, 5, 10] {
        assert_covers(
            &plain_draco(level).read().unwrap().mesh,
            CORNERS[0],
            CORNERS[3],
        );
    }
}

#[test]
fn whole_numbers_in_draco_data_are_normalised_as_their_accessor_says() {
    let positions: Vec<_> = corners().iter().map(|it| (it * 51.0) as u8).collect();
    let mut draft = draco(5, DataType::Uint8, &positions);
    draft.json["accessors"][0]["componentType"] = json!(5121);
    assert_covers(
        &draft.read().unwrap().mesh,
        Vec3::ZERO,
        vec3(51.0, 0.0, 51.0),
    );
    draft.json["accessors"][0]["normalized"] = json!(true);
    assert_covers(&draft.read().unwrap().mesh, Vec3::ZERO, vec3(0.2, 0.0, 0.2));
}

#[test]
fn broken_compression_is_refused_with_its_cause() {
    let (packed, draco) = (meshopt(EXT, "NONE", "TRIANGLES"), plain_draco(5));
    let of_view = |key: &str| format!("/bufferViews/1/extensions/{EXT}/{key}");
    let position = format!("/meshes/0/primitives/0/extensions/{DRACO}/attributes/POSITION");
    let cases = [
        (&packed, of_view("count"), 1e12, "limit of 512 MiB"),
        (&packed, of_view("byteLength"), 9.0, "damaged meshopt data"),
        (&packed, of_view("byteStride"), 0.0, "damaged meshopt data"),
        (&packed, of_view("byteOffset"), 1e6, "runs past"),
        (
            &draco,
            "/bufferViews/1/byteLength".into(),
            20.0,
            "damaged Draco data",
        ),
        (&draco, position, 3.0, "no attribute 3"),
    ];
    for (draft, pointer, number, cause) in cases {
        let mut draft = draft.clone();
        *draft.json.pointer_mut(&pointer).unwrap() = json!(number);
        let error = draft.read().unwrap_err();
        assert!(error.cause.contains(cause), "{pointer}: {error}");
    }
}

#[test]
fn no_changed_byte_of_compressed_data_panics() {
    for whole in [
        meshopt(KHR, "EXPONENTIAL", "TRIANGLES"),
        plain_draco(0),
        plain_draco(10),
    ] {
        for index in buffer().len()..whole.bytes.len() {
            for byte in [0, 1, 0x7f, 0xff] {
                let mut draft = whole.clone();
                draft.bytes[index] = byte;
                if let Ok(level) = draft.read() {
                    assert!(level.mesh.corners().flatten().all(Vec3::is_finite));
                }
            }
        }
    }
}
