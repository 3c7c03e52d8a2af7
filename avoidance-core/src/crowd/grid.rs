//! A hashed grid of boxes. Each is filed under the cell of its lowest corner, in a doubly linked
//! chain that runs through the entries. So moving one allocates nothing, and walks no chain.

use alloc::vec::Vec;

use glam::{IVec3, Vec3, Vec3A};

#[derive(Clone, Debug)]
pub(super) struct Grid {
    cells_per_length: f32,
    /// The first entry of each chain. The count is a power of two.
    buckets: Vec<Option<u32>>,
    entries: Vec<Option<Entry>>,
    sizes: Sizes,
}

/// How large the boxes are, which is how far a search must look for their lowest corners.
#[derive(Clone, Debug, Default)]
struct Sizes {
    /// No box is larger on any axis.
    largest: Vec3,
    /// For boxes of under one cell, two, four and so on: how many there are, and the largest size
    /// since there were none. So a giant is forgotten when it leaves.
    classes: [(u32, Vec3); u32::BITS as usize],
}

impl Sizes {
    fn add(&mut self, class: u8, size: Vec3) {
        let (count, largest) = &mut self.classes[usize::from(class)];
        (*count, *largest) = (*count + 1, largest.max(size));
        self.largest = self.largest.max(size);
    }

    fn remove(&mut self, class: u8) {
        let (count, largest) = &mut self.classes[usize::from(class)];
        *count -= 1;
        if *count == 0 {
            *largest = Vec3::ZERO;
            self.largest = (self.classes.iter()).fold(Vec3::ZERO, |all, class| all.max(class.1));
        }
    }
}

#[derive(Clone, Copy, Debug)]
struct Entry {
    bounds: (Vec3, Vec3),
    cell: IVec3,
    size_class: u8,
    previous: Option<u32>,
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
            sizes: Sizes::default(),
        }
    }

    /// Whether its cells are within a factor of two of `cell_size`, which covers a crouch.
    #[inline]
    pub fn has_cells_like(&self, cell_size: f32) -> bool {
        (0.5..=2.0).contains(&(cell_size * self.cells_per_length))
            || !cell_size.is_normal()
            || cell_size < 0.0
    }

    /// Adds or moves the entry `index`.
    pub fn place(&mut self, index: u32, bounds: (Vec3, Vec3)) {
        while index as usize >= self.entries.len() {
            self.grow();
        }
        let size = (bounds.1 - bounds.0) * (1.0 + 2.0 * f32::EPSILON);
        let cell = self.cell_of(bounds.0);
        if let Some(entry) = &mut self.entries[index as usize]
            && entry.cell == cell
            && entry.size_class == 0
            && size.cmple(self.sizes.classes[0].1).all()
        {
            return entry.bounds = bounds;
        }
        let cells = (size.max_element() * self.cells_per_length) as i32;
        let size_class = (i32::BITS - cells.leading_zeros()) as u8;
        self.sizes.add(size_class, size);
        match self.entry(Some(index)) {
            Some(entry) if entry.cell == cell && entry.size_class == size_class => {
                entry.bounds = bounds;
                self.sizes.remove(size_class);
            }
            _ => {
                self.remove(index);
                self.link(index, bounds, cell, size_class);
            }
        }
    }

    pub fn remove(&mut self, index: u32) {
        let Some(removed) = self.entries.get_mut(index as usize).and_then(Option::take) else {
            return;
        };
        self.sizes.remove(removed.size_class);
        let bucket = self.bucket_of(removed.cell);
        match self.entry(removed.previous) {
            Some(previous) => previous.next = removed.next,
            None => self.buckets[bucket] = removed.next,
        }
        if let Some(next) = self.entry(removed.next) {
            next.previous = removed.previous;
        }
    }

    /// Visits each entry that meets `bounds`, once.
    pub fn visit(&self, bounds: (Vec3, Vec3), mut visit: impl FnMut(u32)) {
        let (low, high) = self.cells_to_search(bounds);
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

    fn cells_to_search(&self, bounds: (Vec3, Vec3)) -> (IVec3, IVec3) {
        let low = bounds.0 - self.sizes.largest;
        let low = low - low.abs() * f32::EPSILON;
        (self.cell_of(low), self.cell_of(bounds.1))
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
                self.link(index as u32, entry.bounds, entry.cell, entry.size_class);
            }
        }
    }

    fn link(&mut self, index: u32, bounds: (Vec3, Vec3), cell: IVec3, size_class: u8) {
        let bucket = self.bucket_of(cell);
        let next = self.buckets[bucket].replace(index);
        if let Some(next) = self.entry(next) {
            next.previous = Some(index);
        }
        self.entries[index as usize] = Some(Entry {
            bounds,
            cell,
            size_class,
            previous: None,
            next,
        });
    }

    /// Every change to a chain goes through here, where the tests count them.
    fn entry(&mut self, index: Option<u32>) -> Option<&mut Entry> {
        #[cfg(test)]
        tests::LOOK_UPS.set(tests::LOOK_UPS.get() + 1);
        self.entries[index? as usize].as_mut()
    }

    fn cell_of(&self, point: Vec3) -> IVec3 {
        (Vec3A::from(point) * self.cells_per_length)
            .floor()
            .as_ivec3()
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
    use core::cell::Cell;

    use super::*;

    std::thread_local! {
        pub static LOOK_UPS: Cell<usize> = const { Cell::new(0) };
    }

    fn cube(low: f32, size: f32) -> (Vec3, Vec3) {
        (Vec3::splat(low), Vec3::splat(low + size))
    }

    #[test]
    fn a_giant_that_has_left_or_shrunk_widens_no_search() {
        let mut grid = Grid::new(2.0);
        grid.place(0, cube(0.0, 1.0));
        let searched = |grid: &Grid| grid.cells_to_search(cube(0.5, 1.0));
        let before = searched(&grid);
        for leaves in [true, false] {
            grid.place(1, cube(0.0, 500.0));
            assert!(searched(&grid).0.x <= -250);
            match leaves {
                true => grid.remove(1),
                false => grid.place(1, cube(0.0, 1.0)),
            }
            assert_eq!(searched(&grid), before);
        }
    }

    #[test]
    fn many_on_one_spot_cost_in_proportion_to_their_number() {
        let [few, many] = [250, 1000].map(|count| {
            let (mut grid, before) = (Grid::new(2.0), LOOK_UPS.get());
            (0..count).for_each(|index| grid.place(index, cube(0.0, 1.0)));
            (0..count).for_each(|index| grid.place(index, cube(9.0, 1.0)));
            (0..count).for_each(|index| grid.remove(index));
            LOOK_UPS.get() - before
        });
        assert!(few >= 750 && many <= 5 * few, "{few} and {many}");
    }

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
