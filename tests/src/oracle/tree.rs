use std::ops::Range;

use avoidance_core::glam::DVec3;

use super::corridor::Corridor;
use super::piece::Place;

const LEAF_SIZE: usize = 2;

/// An axis-aligned box.
#[derive(Clone, Copy, Debug)]
pub(super) struct Bounds {
    pub min: DVec3,
    pub max: DVec3,
}

impl Bounds {
    pub const EVERYWHERE: Self = Self {
        min: DVec3::NEG_INFINITY,
        max: DVec3::INFINITY,
    };

    pub fn around(points: impl IntoIterator<Item = DVec3>) -> Self {
        let (mut min, mut max) = (DVec3::INFINITY, DVec3::NEG_INFINITY);
        for point in points {
            (min, max) = (min.min(point), max.max(point));
        }
        Self { min, max }
    }

    pub fn is_finite(&self) -> bool {
        self.min.is_finite() && self.max.is_finite()
    }

    pub fn center(&self) -> DVec3 {
        (self.min + self.max) / 2.0
    }

    pub fn grown(self, margin: f64) -> Self {
        Self::around([self.min - margin, self.max + margin])
    }

    pub fn placed(&self, place: &Place) -> Self {
        let corner = |bits: usize| {
            let pick = |axis: usize| [self.min, self.max][bits >> axis & 1][axis];
            place.outward(DVec3::new(pick(0), pick(1), pick(2)))
        };
        Self::around((0..8).map(corner))
    }
}

/// A bounding-volume tree, halved at the median.
#[derive(Debug)]
pub(super) struct Tree<T> {
    items: Vec<(Bounds, T)>,
    /// Depth first: a branch is followed by its two halves.
    nodes: Vec<Node>,
}

#[derive(Debug)]
struct Node {
    bounds: Bounds,
    /// The first node that is not under this one.
    after: usize,
    /// Empty for a branch.
    items: Range<usize>,
}

impl<T> Tree<T> {
    pub fn new(items: Vec<(Bounds, T)>) -> Self {
        let nodes = Vec::new();
        let mut tree = Self { items, nodes };
        tree.split(0..tree.items.len());
        tree
    }

    pub fn bounds(&self) -> Bounds {
        self.nodes[0].bounds
    }

    /// Visits the items that the corridor may meet. `visit` may shorten it.
    pub fn each(&self, corridor: &Corridor, visit: &mut dyn FnMut(&T)) {
        self.descend(0, corridor, &|_, _| false, visit);
    }

    /// The same with the nearer half of each branch first, so that a cast is soon shortened.
    pub fn each_from_near(&self, corridor: &Corridor, visit: &mut dyn FnMut(&T)) {
        self.descend(0, corridor, &|a, b| corridor.is_farther(a, b), visit);
    }

    fn descend(
        &self,
        index: usize,
        corridor: &Corridor,
        is_later: &impl Fn(&Bounds, &Bounds) -> bool,
        visit: &mut dyn FnMut(&T),
    ) {
        let node = &self.nodes[index];
        if !corridor.meets(&node.bounds) {
            return;
        }
        if node.after == index + 1 {
            for (bounds, item) in &self.items[node.items.clone()] {
                if corridor.meets_box(bounds) {
                    visit(item);
                }
            }
            return;
        }
        let mut halves = [index + 1, self.nodes[index + 1].after];
        if is_later(&self.nodes[halves[0]].bounds, &self.nodes[halves[1]].bounds) {
            halves.reverse();
        }
        for half in halves {
            self.descend(half, corridor, is_later, visit);
        }
    }

    fn split(&mut self, range: Range<usize>) {
        let (slot, items) = (self.nodes.len(), &mut self.items[range.clone()]);
        let is_leaf = items.len() <= LEAF_SIZE;
        self.nodes.push(Node {
            bounds: Bounds::around(items.iter().flat_map(|(each, _)| [each.min, each.max])),
            after: slot + 1,
            items: if is_leaf { range.clone() } else { 0..0 },
        });
        if is_leaf {
            return;
        }
        let middle = |(bounds, _): &(Bounds, T)| bounds.min + bounds.max;
        let spread = Bounds::around(items.iter().map(middle));
        let axis = (spread.max - spread.min).max_position();
        let half = items.len() / 2;
        items.select_nth_unstable_by(half, |a, b| middle(a)[axis].total_cmp(&middle(b)[axis]));
        self.split(range.start..range.start + half);
        self.split(range.start + half..range.end);
        self.nodes[slot].after = self.nodes.len();
    }
}
