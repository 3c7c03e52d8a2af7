//! Unpacks a buffer view that has meshopt compression.

use meshoptimizer_rs::{Error, Workspace, codec};
use serde::Deserialize;

use super::Result;
use super::document::Whole;

/// Where a view's compressed bytes lie, and how they unpack.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Packed {
    pub buffer: Whole,
    pub byte_offset: Option<Whole>,
    pub byte_length: Whole,
    byte_stride: Whole,
    count: Whole,
    mode: Mode,
    filter: Option<Filter>,
}

#[derive(Deserialize)]
#[serde(rename_all = "UPPERCASE")]
enum Mode {
    Attributes,
    Triangles,
    Indices,
}

#[derive(Deserialize)]
#[serde(rename_all = "UPPERCASE")]
enum Filter {
    None,
    Octahedral,
    Quaternion,
    Exponential,
    Color,
}

impl Packed {
    pub fn unpacked_bytes(&self) -> usize {
        self.count.0.saturating_mul(self.byte_stride.0)
    }

    pub fn unpack(&self, source: &[u8]) -> Result<Vec<u8>> {
        (self.decode(source)).map_err(|error| format!("has damaged meshopt data: {error}"))
    }

    /// The crate's `decode_buffer_view` would refuse the newer codec of `KHR_meshopt_compression`.
    fn decode(&self, source: &[u8]) -> std::result::Result<Vec<u8>, Error> {
        let (count, stride, room) = (self.count.0, self.byte_stride.0, &mut Workspace::default());
        let decode = match self.mode {
            Mode::Attributes => codec::decode_vertex_buffer,
            Mode::Triangles => codec::decode_index_buffer,
            Mode::Indices => codec::decode_index_sequence,
        };
        let mut bytes = decode(count, stride, source, room)?;
        let filter = match self.filter {
            None | Some(Filter::None) => return Ok(bytes),
            Some(Filter::Octahedral) => codec::decode_filter_oct,
            Some(Filter::Quaternion) => codec::decode_filter_quat,
            Some(Filter::Exponential) => codec::decode_filter_exp,
            Some(Filter::Color) => codec::decode_filter_color,
        };
        filter(&mut bytes, count, stride, room)?;
        Ok(bytes)
    }
}
