//! The numbers behind a glTF accessor, with every index and length checked.

use std::borrow::Cow;
use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::path::Path;

use gltf::accessor::Item;
use gltf::json::accessor::sparse::Sparse;
use gltf::json::accessor::{Accessor, ComponentType};
use gltf::json::validation::Checked;

use super::buffers::Source;
use super::{Document, Result, item};
use crate::scene::validate::MAX_VERTICES;

/// Reads only the buffers that are asked for, so one that holds only textures may be missing.
pub(super) struct Data<'a> {
    document: &'a Document,
    source: Source<'a>,
    buffers: HashMap<usize, Cow<'a, [u8]>>,
}

/// Where some elements lie, and how each of their numbers is stored.
#[derive(Clone, Copy)]
struct Layout {
    offset: u64,
    count: usize,
    component: ComponentType,
    is_normalized: bool,
}

impl<'a> Data<'a> {
    pub fn new(document: &'a Document, blob: Option<&'a [u8]>, folder: &'a Path) -> Self {
        Self {
            document,
            source: Source::new(blob, folder),
            buffers: HashMap::new(),
        }
    }

    /// How many elements an accessor has, known without reading them.
    pub fn count(&self, accessor: usize) -> Result<usize> {
        let count = item(&self.document.accessors, accessor, "accessor")?
            .count
            .0;
        match count <= MAX_VERTICES as u64 {
            true => Ok(count as usize),
            false => Err(format!(
                "accessor {accessor} has {count} elements, over the limit of {MAX_VERTICES}"
            )),
        }
    }

    /// The elements of an accessor, which must have `N` numbers each.
    pub fn read<const N: usize>(&mut self, accessor: usize) -> Result<Vec<[f64; N]>> {
        let count = self.count(accessor)?;
        let read = self.read_accessor(&self.document.accessors[accessor], count);
        read.map_err(|cause| format!("accessor {accessor}: {cause}"))
    }

    fn read_accessor<const N: usize>(
        &mut self,
        accessor: &Accessor,
        count: usize,
    ) -> Result<Vec<[f64; N]>> {
        if valid(accessor.type_, "type")?.multiplicity() != N {
            return Err(format!("its `type` must have {N} numbers"));
        }
        let layout = Layout {
            offset: accessor.byte_offset.unwrap_or_default().0,
            count,
            component: valid(accessor.component_type, "componentType")?.0,
            is_normalized: accessor.normalized,
        };
        let mut elements = match (accessor.buffer_view, &accessor.sparse) {
            (Some(view), _) => self.read_view(view.value(), layout)?,
            (None, Some(_)) => vec![[0.0; N]; count],
            (None, None) => {
                return Err("it has no `bufferView`: if the file is compressed, export it with compression off".into());
            }
        };
        if let Some(sparse) = &accessor.sparse {
            self.apply_sparse(sparse, layout, &mut elements)?;
        }
        Ok(elements)
    }

    fn apply_sparse<const N: usize>(
        &mut self,
        sparse: &Sparse,
        layout: Layout,
        elements: &mut [[f64; N]],
    ) -> Result<()> {
        let outside = "its `sparse` replaces an element that it does not have";
        if sparse.count.0 > elements.len() as u64 {
            return Err(outside.into());
        }
        let of_values = Layout {
            offset: sparse.values.byte_offset.0,
            count: sparse.count.0 as usize,
            ..layout
        };
        let of_indices = Layout {
            offset: sparse.indices.byte_offset.0,
            component: valid(sparse.indices.component_type, "componentType")?.0,
            is_normalized: false,
            ..of_values
        };
        let indices = self.read_view(sparse.indices.buffer_view.value(), of_indices)?;
        let values = self.read_view(sparse.values.buffer_view.value(), of_values)?;
        for ([index], value) in indices.into_iter().zip(values) {
            *elements.get_mut(index as usize).ok_or(outside)? = value;
        }
        Ok(())
    }

    fn read_view<const N: usize>(&mut self, index: usize, layout: Layout) -> Result<Vec<[f64; N]>> {
        let view = item(&self.document.buffer_views, index, "buffer view")?;
        let (buffer, size) = (self.buffer(view.buffer.value())?, layout.component.size());
        let bytes = slice(
            buffer,
            view.byte_offset.unwrap_or_default().0,
            view.byte_length.0,
        )
        .ok_or_else(|| {
            format!(
                "buffer view {index} runs past the {} bytes of its buffer: is that cut short?",
                buffer.len()
            )
        })?;
        let stride = (view.byte_stride.map(|it| it.0).filter(|&it| it > 0)).unwrap_or(N * size);
        if stride < N * size {
            return Err(format!(
                "the `byteStride` of buffer view {index} is less than an element"
            ));
        }
        let element = |number: usize| {
            let start = (number as u64)
                .checked_mul(stride as u64)?
                .checked_add(layout.offset)?;
            let bytes = slice(bytes, start, (N * size) as u64)?;
            Some(std::array::from_fn(|place| {
                layout.number(&bytes[place * size..])
            }))
        };
        let elements: Option<_> = (0..layout.count).map(element).collect();
        elements.ok_or_else(|| format!("it runs past the end of buffer view {index}"))
    }

    fn buffer(&mut self, index: usize) -> Result<&[u8]> {
        let uri = item(&self.document.buffers, index, "buffer")?
            .uri
            .as_deref();
        Ok(match self.buffers.entry(index) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(slot) => slot.insert(
                (self.source.fetch(uri)).map_err(|cause| format!("buffer {index} {cause}"))?,
            ),
        })
    }
}

impl Layout {
    /// Whole numbers are indices, or the positions of `KHR_mesh_quantization`.
    fn number(&self, bytes: &[u8]) -> f64 {
        let (value, largest): (f64, f64) = match self.component {
            ComponentType::F32 => return f32::from_slice(bytes).into(),
            ComponentType::I8 => (i8::from_slice(bytes).into(), i8::MAX.into()),
            ComponentType::U8 => (u8::from_slice(bytes).into(), u8::MAX.into()),
            ComponentType::I16 => (i16::from_slice(bytes).into(), i16::MAX.into()),
            ComponentType::U16 => (u16::from_slice(bytes).into(), u16::MAX.into()),
            ComponentType::U32 => (u32::from_slice(bytes).into(), u32::MAX.into()),
        };
        if self.is_normalized {
            (value / largest).max(-1.0)
        } else {
            value
        }
    }
}

fn slice(bytes: &[u8], start: u64, length: u64) -> Option<&[u8]> {
    bytes
        .get(start.try_into().ok()?..)?
        .get(..length.try_into().ok()?)
}

pub(super) fn valid<T>(value: Checked<T>, key: &str) -> Result<T> {
    match value {
        Checked::Valid(value) => Ok(value),
        Checked::Invalid => Err(format!("its `{key}` is not one that glTF has")),
    }
}
