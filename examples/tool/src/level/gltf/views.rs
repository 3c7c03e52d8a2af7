//! The bytes of a glTF file's buffer views, unpacked if they are compressed.

use std::borrow::Cow;
use std::collections::HashMap;
use std::collections::hash_map::Entry;

use super::buffers::Source;
use super::document::Whole;
use super::meshopt::Packed;
use super::{Document, Result, item};
use crate::level::MAX_GLTF_BYTES;

/// Reads only the buffers that are asked for, so one that holds only textures may be missing.
pub(super) struct Views<'a> {
    document: &'a Document,
    source: Source<'a>,
    buffers: HashMap<usize, Cow<'a, [u8]>>,
    /// By view.
    unpacked: HashMap<usize, Vec<u8>>,
    unpacked_bytes: u64,
}

impl<'a> Views<'a> {
    pub fn new(document: &'a Document, source: Source<'a>) -> Self {
        Self {
            document,
            source,
            buffers: HashMap::new(),
            unpacked: HashMap::new(),
            unpacked_bytes: 0,
        }
    }

    pub fn bytes(&mut self, index: usize) -> Result<&[u8]> {
        let view = item(&self.document.buffer_views, index, "buffer view")?;
        let blame = |cause| format!("buffer view {index} {cause}");
        let Some(packed) = view.extensions.as_ref().and_then(|it| it.meshopt.as_ref()) else {
            let bytes = self.range(view.buffer, view.byte_offset, view.byte_length);
            return bytes.map_err(blame);
        };
        if !self.unpacked.contains_key(&index) {
            let bytes = self.unpack(packed).map_err(blame)?;
            self.unpacked.insert(index, bytes);
        }
        Ok(&self.unpacked[&index])
    }

    /// Counts what is unpacked, since a few bytes can stand for any amount.
    pub fn add_unpacked(&mut self, bytes: usize) -> Result<()> {
        self.unpacked_bytes = self.unpacked_bytes.saturating_add(bytes as u64);
        match self.unpacked_bytes <= MAX_GLTF_BYTES {
            true => Ok(()),
            false => Err(format!(
                "takes the unpacked data over the limit of {} MiB",
                MAX_GLTF_BYTES >> 20
            )),
        }
    }

    fn unpack(&mut self, packed: &Packed) -> Result<Vec<u8>> {
        self.add_unpacked(packed.unpacked_bytes())?;
        packed.unpack(self.range(packed.buffer, packed.byte_offset, packed.byte_length)?)
    }

    fn range(&mut self, buffer: Whole, offset: Option<Whole>, length: Whole) -> Result<&[u8]> {
        let buffer = (self.buffer(buffer.0)).map_err(|cause| format!("has no data: {cause}"))?;
        slice(buffer, offset.unwrap_or_default().0, length.0).ok_or_else(|| {
            let size = buffer.len();
            format!("runs past the {size} bytes of its buffer: is that cut short?")
        })
    }

    fn buffer(&mut self, index: usize) -> Result<&[u8]> {
        let uri = &item(&self.document.buffers, index, "buffer")?.uri;
        let blame = |cause| format!("buffer {index} {cause}");
        Ok(match self.buffers.entry(index) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(slot) => slot.insert(self.source.fetch(uri.as_deref()).map_err(blame)?),
        })
    }
}

pub(super) fn slice(bytes: &[u8], start: usize, length: usize) -> Option<&[u8]> {
    bytes.get(start..)?.get(..length)
}
