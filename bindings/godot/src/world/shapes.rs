//! The shapes that have been converted.

use std::collections::BTreeMap;
use std::rc::Rc;

use godot::builtin::Rid;

use super::data::{Data, Reader};
use super::owner::Watch;
use super::solid::{Solid, Stretch};

/// A shape that nobody has been near for this many physics frames is forgotten.
const IDLE_FRAMES: u64 = 3600;
/// Of more scales of one shape than this, only those in use are kept. An animated scale makes one a frame.
const KEPT_SCALES: usize = 8;

pub struct Shapes {
    reader: Reader,
    entries: BTreeMap<Rid, Entry>,
    pub frame: u64,
}

struct Entry {
    data: Data,
    watch: Watch,
    scales: Vec<Scaled>,
}

struct Scaled {
    stretch: Stretch,
    solid: Option<Rc<Solid>>,
    last_use: u64,
}

impl Shapes {
    pub fn new() -> Self {
        Self {
            reader: Reader::new(),
            entries: BTreeMap::new(),
            frame: 0,
        }
    }

    pub fn forget(&mut self, shape: Rid) {
        self.entries.remove(&shape);
    }

    pub fn sweep(&mut self) {
        self.entries.retain(|_, entry| {
            entry
                .scales
                .retain(|it| it.last_use + IDLE_FRAMES > self.frame);
            !entry.scales.is_empty()
        });
    }

    /// `shape` as it is now. `watch` is called if it is a mesh or a hull that is new or has changed.
    pub fn solid(
        &mut self,
        shape: Rid,
        stretch: Stretch,
        watch: impl FnOnce() -> Watch,
    ) -> Option<Rc<Solid>> {
        if let Some(entry) = self.entries.get_mut(&shape)
            && entry
                .watch
                .is_current(&mut entry.data, || self.reader.read(shape))
        {
            return entry.solid(stretch, self.frame);
        }
        let data = self.reader.read(shape)?;
        let watch = if matches!(data, Data::Mesh { .. } | Data::Hull(_)) {
            watch()
        } else {
            Watch::Nothing
        };
        let mut entry = Entry {
            data: watch.data().unwrap_or(data),
            watch,
            scales: Vec::new(),
        };
        let solid = entry.solid(stretch, self.frame);
        self.entries.insert(shape, entry);
        solid
    }
}

impl Entry {
    fn solid(&mut self, stretch: Stretch, frame: u64) -> Option<Rc<Solid>> {
        if let Some(scaled) = self
            .scales
            .iter_mut()
            .find(|it| it.stretch.is_like(&stretch))
        {
            scaled.last_use = frame;
            return scaled.solid.clone();
        }
        if self.scales.len() >= KEPT_SCALES {
            self.scales.retain(|it| it.last_use + 1 >= frame);
        }
        let solid = Solid::new(&self.data, &stretch).map(Rc::new);
        self.scales.push(Scaled {
            stretch,
            solid: solid.clone(),
            last_use: frame,
        });
        solid
    }
}
