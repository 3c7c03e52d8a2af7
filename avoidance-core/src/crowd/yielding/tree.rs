//! A bounding volume hierarchy of the members, built anew for each step by median splits. It needs
//! no cell size, and its shape depends only on who is where.

use alloc::vec::Vec;
use core::ops::Range;

use glam::{Vec3, Vec3A};

use super::CrowdMember;
use super::threads::Threads;

const LEAF_SIZE: usize = 8;

#[derive(Clone, Copy, Debug)]
pub(super) struct Bounds(Vec3A, Vec3A);

impl Bounds {
    const EMPTY: Self = Self(Vec3A::INFINITY, Vec3A::NEG_INFINITY);

    fn union(self, other: Self) -> Self {
        Self(self.0.min(other.0), self.1.max(other.1))
    }

    #[inline]
    fn meets(&self, other: &Self) -> bool {
        (self.0.cmple(other.1) & other.0.cmple(self.1)).all()
    }
}

impl From<(Vec3, Vec3)> for Bounds {
    fn from((low, high): (Vec3, Vec3)) -> Self {
        Self(low.into(), high.into())
    }
}

#[derive(Clone, Copy, Debug)]
struct Entry {
    position: [f32; 3],
    member: u32,
}

/// Node 1 holds every place. The children of node `n` are `2n` and `2n + 1`, with half each.
#[derive(Clone, Debug, Default)]
pub(super) struct Tree {
    entries: Vec<Entry>,
    boxes: Vec<Bounds>,
    nodes: Vec<Bounds>,
}

impl Tree {
    /// Gives each of the `chosen` members a place. Call [`fit`](Self::fit) before any search.
    pub fn sort(
        &mut self,
        members: &[CrowdMember],
        chosen: impl Iterator<Item = usize>,
        threads: Threads,
    ) {
        self.entries.clear();
        self.entries.extend(chosen.map(|index| Entry {
            position: members[index].state.position().to_array(),
            member: index as u32,
        }));
        split(&mut self.entries, members, threads);
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    /// The index of the member at `place`.
    pub fn member(&self, place: usize) -> usize {
        self.entries[place].member as usize
    }

    pub fn members(&self) -> impl Iterator<Item = usize> {
        self.entries.iter().map(|entry| entry.member as usize)
    }

    /// Takes one box for each place.
    pub fn fit(&mut self, boxes: impl Iterator<Item = Bounds>) {
        self.boxes.clear();
        self.boxes.extend(boxes);
        let leaves = self.len().div_ceil(LEAF_SIZE).next_power_of_two();
        self.nodes.resize(2 * leaves, Bounds::EMPTY);
        self.fit_node(1, 0..self.len());
    }

    fn fit_node(&mut self, node: usize, places: Range<usize>) -> Bounds {
        self.nodes[node] = match halves(&places) {
            Some([low, high]) => {
                (self.fit_node(2 * node, low)).union(self.fit_node(2 * node + 1, high))
            }
            None => (self.boxes[places].iter().copied()).fold(Bounds::EMPTY, Bounds::union),
        };
        self.nodes[node]
    }

    /// Visits the places whose boxes meet `bounds`, until `visit` gives false. It starts in the leaf
    /// of the place `first` and works outward.
    pub fn visit(&self, bounds: Bounds, first: usize, visit: &mut impl FnMut(usize) -> bool) {
        if !self.boxes.is_empty() {
            self.visit_node(1, 0..self.len(), (&bounds, first), visit);
        }
    }

    fn visit_node(
        &self,
        node: usize,
        mut places: Range<usize>,
        search @ (bounds, first): (&Bounds, usize),
        visit: &mut impl FnMut(usize) -> bool,
    ) -> bool {
        let Some([low, high]) = halves(&places) else {
            return places.all(|place| !self.boxes[place].meets(bounds) || visit(place));
        };
        let [near, far] = match first < low.end {
            true => [(2 * node, low), (2 * node + 1, high)],
            false => [(2 * node + 1, high), (2 * node, low)],
        };
        (!self.nodes[near.0].meets(bounds) || self.visit_node(near.0, near.1, search, visit))
            && (!self.nodes[far.0].meets(bounds) || self.visit_node(far.0, far.1, search, visit))
    }
}

/// The places of a node's children, unless it is a leaf.
#[inline]
fn halves(places: &Range<usize>) -> Option<[Range<usize>; 2]> {
    let middle = places.start + places.len() / 2;
    (places.len() > LEAF_SIZE).then_some([places.start..middle, middle..places.end])
}

fn split(entries: &mut [Entry], members: &[CrowdMember], threads: Threads) {
    let points = entries.iter().map(|entry| Vec3A::from(entry.position));
    let Bounds(low, high) = points.fold(Bounds::EMPTY, |all, it| all.union(Bounds(it, it)));
    let axis = (high - low).max_position();
    let compare = |a: &Entry, b: &Entry| {
        (a.position[axis].total_cmp(&b.position[axis]))
            .then_with(|| members[a.member as usize].compare(&members[b.member as usize]))
    };
    let Some([low, _]) = halves(&(0..entries.len())) else {
        return crate::support::sort_few(entries, compare);
    };
    entries.select_nth_unstable_by(low.end, compare);
    let halves = entries.split_at_mut(low.end).into();
    threads.both(halves, |half| split(half, members, threads));
}
