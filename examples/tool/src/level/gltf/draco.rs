//! Unpacks a primitive that has Draco compression.

use draco_core::{DecodeLimits, DecoderBuffer, ErrorKind, MeshDecoder};

use super::Result;
use super::document::Whole;
use crate::level::MAX_GLTF_BYTES;
use avoidance_conformance::scene::{MAX_PIECES, MAX_VERTICES};

pub(super) struct Unpacked(draco_core::Mesh);

impl Unpacked {
    pub fn new(bytes: &[u8]) -> Result<Self> {
        let limits = DecodeLimits::default()
            .with_max_points(MAX_VERTICES as u64)
            .with_max_faces(MAX_PIECES as u64)
            .with_max_decoded_bytes(MAX_GLTF_BYTES);
        let mut buffer = DecoderBuffer::new(bytes).with_limits(limits);
        let mut mesh = draco_core::Mesh::new();
        match MeshDecoder::new().decode(&mut buffer, &mut mesh) {
            Ok(()) if mesh.num_points() <= MAX_VERTICES => Ok(Self(mesh)),
            Err(error) if error.kind() != ErrorKind::LimitExceeded => {
                Err(format!("has damaged Draco data: {error}"))
            }
            _ => Err(format!(
                "unpacks to over the limit of {MAX_PIECES} triangles, {MAX_VERTICES} vertices or {} MiB",
                MAX_GLTF_BYTES >> 20
            )),
        }
    }

    /// The bytes of all its attributes, also those that are not used.
    pub fn size(&self) -> usize {
        let attributes = (0..self.0.num_attributes()).map(|id| self.0.attribute(id));
        attributes.map(|it| it.buffer().data().len()).sum()
    }

    pub fn triangles(&self) -> Vec<[usize; 3]> {
        let faces = self.0.faces().iter();
        faces.map(|face| face.map(|it| it.0 as usize)).collect()
    }

    /// An attribute's `N` numbers for each vertex, as they are stored.
    pub fn read<const N: usize>(&self, Whole(id): Whole) -> Result<Vec<[f64; N]>> {
        let attribute = (id.try_into().ok())
            .and_then(|id| self.0.attribute_by_unique_id(id))
            .filter(|it| usize::from(it.num_components()) == N)
            .ok_or_else(|| format!("its Draco data has no attribute {id} of {N} numbers"))?;
        let numbers = attribute.read_f32s(self.0.num_points(), N);
        let elements = numbers.as_chunks().0.iter();
        Ok(elements.map(|it| it.map(f64::from)).collect())
    }
}
