//! The numbers behind a glTF accessor, with every index and length checked.

use super::buffers::Source;
use super::component::Component;
use super::document::{Accessor, Sparse, Whole};
use super::draco::Unpacked;
use super::views::{Views, slice};
use super::{Document, Result, item};
use avoidance_conformance::scene::MAX_VERTICES;

/// Some seconds of reading. Skins and morph targets can have one accessor read over and over.
const MAX_ELEMENTS: usize = 100_000_000;

pub(super) struct Data<'a> {
    document: &'a Document,
    views: Views<'a>,
    elements_read: usize,
}

/// Where some elements lie, and how each of their numbers is stored.
#[derive(Clone, Copy)]
struct Layout {
    offset: usize,
    count: usize,
    component: Component,
}

impl<'a> Data<'a> {
    pub fn new(document: &'a Document, source: Source<'a>) -> Self {
        Self {
            document,
            views: Views::new(document, source),
            elements_read: 0,
        }
    }

    /// Counts work against the limit of the whole file.
    pub fn spend(&mut self, elements: usize) -> Result<()> {
        self.elements_read += elements;
        match self.elements_read <= MAX_ELEMENTS {
            true => Ok(()),
            false => Err(format!(
                "the level is over the limit of {MAX_ELEMENTS} elements read from its accessors"
            )),
        }
    }

    /// How many elements an accessor has, known without reading them.
    pub fn count(&self, accessor: Whole) -> Result<usize> {
        let (index, count) = (accessor.0, self.accessor(accessor)?.count.0);
        match count <= MAX_VERTICES {
            true => Ok(count),
            false => Err(format!(
                "accessor {index} has {count} elements, over the limit of {MAX_VERTICES}"
            )),
        }
    }

    /// Whether an accessor has no data, which stands for zeros.
    pub fn is_blank(&self, accessor: Whole) -> Result<bool> {
        let accessor = self.accessor(accessor)?;
        Ok(accessor.buffer_view.is_none() && accessor.sparse.is_none())
    }

    /// The elements of an accessor, which must have `N` numbers each.
    pub fn read<const N: usize>(&mut self, accessor: Whole) -> Result<Vec<[f64; N]>> {
        let read = self.read_stored(self.accessor(accessor)?, self.count(accessor)?);
        let stored = read.map_err(|cause| format!("accessor {}: {cause}", accessor.0))?;
        self.as_meant(accessor, stored)
    }

    /// The `stored` elements of an accessor, normalised if it asks for that.
    pub fn as_meant<const N: usize>(
        &mut self,
        accessor: Whole,
        mut stored: Vec<[f64; N]>,
    ) -> Result<Vec<[f64; N]>> {
        self.spend(stored.len())?;
        let accessor = self.accessor(accessor)?;
        if accessor.normalized {
            let component = Component::of(accessor.component_type)?;
            (stored.as_flattened_mut().iter_mut()).for_each(|it| *it = component.normalized(*it));
        }
        Ok(stored)
    }

    pub fn unpack_draco(&mut self, Whole(view): Whole) -> Result<Unpacked> {
        let blame = |cause| format!("buffer view {view} {cause}");
        let bytes = self.views.bytes(view)?;
        let (packed_size, unpacked) = (bytes.len(), Unpacked::new(bytes).map_err(blame)?);
        let size = unpacked.size().max(packed_size);
        self.views.add_unpacked(size).map_err(blame)?;
        Ok(unpacked)
    }

    fn accessor(&self, Whole(index): Whole) -> Result<&'a Accessor> {
        item(&self.document.accessors, index, "accessor")
    }

    fn read_stored<const N: usize>(
        &mut self,
        accessor: &Accessor,
        count: usize,
    ) -> Result<Vec<[f64; N]>> {
        let kind = (accessor.kind.as_str(), N);
        if !matches!(
            kind,
            ("SCALAR", 1) | ("VEC3", 3) | ("VEC4", 4) | ("MAT4", 16)
        ) {
            return Err(format!("its `type` must have {N} numbers"));
        }
        let layout = Layout {
            offset: accessor.byte_offset.unwrap_or_default().0,
            count,
            component: Component::of(accessor.component_type)?,
        };
        let mut elements = match (accessor.buffer_view, &accessor.sparse) {
            (Some(view), _) => self.read_view(view, layout)?,
            (None, Some(_)) => vec![[0.0; N]; count],
            (None, None) => return Err("it has no `bufferView`, and so no data".into()),
        };
        if let Some(sparse) = &accessor.sparse {
            self.apply_sparse(sparse, layout.component, &mut elements)?;
        }
        Ok(elements)
    }

    fn apply_sparse<const N: usize>(
        &mut self,
        sparse: &Sparse,
        component: Component,
        elements: &mut [[f64; N]],
    ) -> Result<()> {
        let outside = "its `sparse` replaces an element that it does not have";
        if sparse.count.0 > elements.len() {
            return Err(outside.into());
        }
        let layout = |offset: Option<Whole>, component| Layout {
            offset: offset.unwrap_or_default().0,
            count: sparse.count.0,
            component,
        };
        let (indices, values) = (&sparse.indices, &sparse.values);
        let of_index = Component::of(indices.component_type.unwrap_or_default())?;
        let indices = self.read_view(indices.buffer_view, layout(indices.byte_offset, of_index))?;
        let values = self.read_view(values.buffer_view, layout(values.byte_offset, component))?;
        for ([index], value) in indices.into_iter().zip(values) {
            *elements.get_mut(index as usize).ok_or(outside)? = value;
        }
        Ok(())
    }

    fn read_view<const N: usize>(
        &mut self,
        Whole(index): Whole,
        layout: Layout,
    ) -> Result<Vec<[f64; N]>> {
        let view = item(&self.document.buffer_views, index, "buffer view")?;
        let (bytes, size) = (self.views.bytes(index)?, layout.component.size());
        let stride = (view.byte_stride.map(|it| it.0).filter(|&it| it > 0)).unwrap_or(N * size);
        if stride < N * size {
            return Err(format!(
                "the `byteStride` of buffer view {index} is less than an element"
            ));
        }
        let element = |number: usize| {
            let start = number.checked_mul(stride)?.checked_add(layout.offset)?;
            let bytes = slice(bytes, start, N * size)?;
            let number = |place: usize| layout.component.read(&bytes[place * size..]);
            Some(std::array::from_fn(number))
        };
        let elements: Option<_> = (0..layout.count).map(element).collect();
        elements.ok_or_else(|| format!("it runs past the end of buffer view {index}"))
    }
}
