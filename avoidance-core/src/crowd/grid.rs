//! A hashed grid of boxes. Each is filed under the cell of its lowest corner, in a chain that runs
//! through the entries, so moving one allocates nothing.

use alloc::vec::Vec;

use glam::{IVec3, Vec3};

#[derive(Clone, Debug)]
pub(super) struct Grid {
    cells_per_length: f32,
    /// The first entry of each chain. The count is a power of two.
    buckets: Vec<Option<u32>>,
    entries: Vec<Option<Entry>>,
    /// The largest size that a box has had, on each axis.
    largest: Vec3,
}

#[derive(Clone, Copy, Debug)]
struct Entry {
    bounds: (Vec3, Vec3),
    cell: IVec3,
    next: Option<u32>,
}

/// Keeps most chains to one cell.
const BUCKETS_PER_ENTRY: usize = 2;

fn meet(a: (Vec3, Vec3), b: (Vec3, Vec3)) -> bool {
    a.0.cmple(b.1).all() && b.0.cmple(a.1).all()
}

impl Grid {
    pub fn new(cell_size: f32) -> Self {
        Self {
            cells_per_length: cell_size.recip(),
            buckets: alloc::vec![None],
            entries: Vec::new(),
            largest: Vec3::ZERO,
        }
    }

    /// Adds or moves the entry `index`, which is at most one past the last.
    pub fn place(&mut self, index: u32, bounds: (Vec3, Vec3)) {
        if index as usize == self.entries.len() {
            self.grow();
        }
        self.largest = self.largest.max((bounds.1 - bounds.0).map(f32::next_up));
        let cell = self.cell_of(bounds.0);
        match &mut self.entries[index as usize] {
            Some(entry) if entry.cell == cell => entry.bounds = bounds,
            _ => {
                self.remove(index);
                self.link(index, bounds, cell);
            }
        }
    }

    pub fn remove(&mut self, index: u32) {
        let Some(removed) = self.entries[index as usize].take() else {
            return;
        };
        let bucket = self.bucket_of(removed.cell);
        let mut link = &mut self.buckets[bucket];
        while let Some(next) = link.filter(|&next| next != index) {
            let Some(entry) = &mut self.entries[next as usize] else {
                return;
            };
            link = &mut entry.next;
        }
        *link = removed.next;
    }

    /// Visits each entry that meets `bounds`, once.
    pub fn visit(&self, bounds: (Vec3, Vec3), mut visit: impl FnMut(u32)) {
        let low = self.cell_of((bounds.0 - self.largest).map(f32::next_down));
        let high = self.cell_of(bounds.1);
        let cells = (high.as_dvec3() - low.as_dvec3() + 1.0).element_product();
        if cells > self.entries.len() as f64 {
            for (index, entry) in self.entries.iter().enumerate() {
                if entry.is_some_and(|entry| meet(entry.bounds, bounds)) {
                    visit(index as u32);
                }
            }
            return;
        }
        for x in low.x..=high.x {
            for y in low.y..=high.y {
                for z in low.z..=high.z {
                    self.visit_cell(IVec3::new(x, y, z), bounds, &mut visit);
                }
            }
        }
    }

    fn visit_cell(&self, cell: IVec3, bounds: (Vec3, Vec3), visit: &mut impl FnMut(u32)) {
        let mut link = self.buckets[self.bucket_of(cell)];
        while let Some(index) = link
            && let Some(entry) = &self.entries[index as usize]
        {
            if entry.cell == cell && meet(entry.bounds, bounds) {
                visit(index);
            }
            link = entry.next;
        }
    }

    fn grow(&mut self) {
        self.entries.push(None);
        let wanted = (self.entries.len() * BUCKETS_PER_ENTRY).next_power_of_two();
        if wanted == self.buckets.len() {
            return;
        }
        self.buckets = alloc::vec![None; wanted];
        for index in 0..self.entries.len() {
            if let Some(entry) = self.entries[index] {
                self.link(index as u32, entry.bounds, entry.cell);
            }
        }
    }

    fn link(&mut self, index: u32, bounds: (Vec3, Vec3), cell: IVec3) {
        let bucket = self.bucket_of(cell);
        let next = self.buckets[bucket].replace(index);
        self.entries[index as usize] = Some(Entry { bounds, cell, next });
    }

    fn cell_of(&self, point: Vec3) -> IVec3 {
        (point * self.cells_per_length).floor().as_ivec3()
    }

    fn bucket_of(&self, cell: IVec3) -> usize {
        /// 2⁶⁴ over the golden ratio, whose multiples spread neighbouring cells evenly.
        const SPREAD: u64 = 0x9e37_79b9_7f4a_7c15;
        let mix = |hash: u64, part: i32| (hash ^ part as u64).wrapping_mul(SPREAD).rotate_left(32);
        cell.to_array().into_iter().fold(0, mix) as usize & (self.buckets.len() - 1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_what_a_search_of_all_boxes_finds() {
        let mut random = fastrand::Rng::with_seed(7);
        let mut next = || random.f32();
        let (mut grid, mut boxes, mut found) = (Grid::new(1.5), Vec::new(), 0);
        for _ in 0..4000 {
            let low = Vec3::new(next(), next() * 0.2, next()) * 20.0 - 10.0;
            let bounds = (low, low + Vec3::new(next(), next(), next()) * 2.0);
            let mut near = Vec::new();
            grid.visit(bounds, |index| near.push(index as usize));
            near.sort_unstable();
            let meets =
                |&index: &usize| Option::is_some_and(boxes[index], |known| meet(known, bounds));
            assert_eq!(near, (0..boxes.len()).filter(meets).collect::<Vec<_>>());
            found += near.len();

            let index = ((next() * 300.0) as usize).min(boxes.len());
            boxes.resize(boxes.len().max(index + 1), None);
            grid.place(index as u32, bounds);
            boxes[index] = Some(bounds).filter(|_| next() > 0.2);
            if boxes[index].is_none() {
                grid.remove(index as u32);
            }
        }
        assert!(found > 1000, "{found}");
    }
}
