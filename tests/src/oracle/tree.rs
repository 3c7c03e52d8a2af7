use std::ops::Range;

use avoidance_core::glam::DVec3;

use super::Pill;
use super::piece::Place;

const LEAF_SIZE: usize = 2;

/// An axis-aligned box.
#[derive(Clone, Copy, Debug)]
pub(super) struct Bounds {
    min: DVec3,
    max: DVec3,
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

/// The space that a capsule's box passes through.
pub(super) struct Corridor {
    start: DVec3,
    travel: DVec3,
    reach: DVec3,
    swept: Bounds,
}

impl Corridor {
    pub fn new(pill: &Pill, travel: DVec3) -> Self {
        /// Keeps rounding from hiding a piece that the capsule just touches.
        const SLACK: f64 = 1.0 + 1e-6;
        let (start, end) = (pill.center, pill.center + travel);
        let reach = (pill.half_axis.abs() + pill.radius) * SLACK;
        Self {
            start,
            travel,
            reach,
            swept: Bounds::around([start.min(end) - reach, start.max(end) + reach]),
        }
    }

    fn meets(&self, bounds: &Bounds) -> bool {
        if (self.swept.min.cmpgt(bounds.max) | self.swept.max.cmplt(bounds.min)).any() {
            return false;
        }
        let (mut from, mut to) = (0.0_f64, 1.0_f64);
        for axis in (0..3).filter(|&axis| self.travel[axis].abs() > self.reach[axis]) {
            let share = |at: f64| (at - self.start[axis]) / self.travel[axis];
            let low = share(bounds.min[axis] - self.reach[axis]);
            let high = share(bounds.max[axis] + self.reach[axis]);
            (from, to) = (from.max(low.min(high)), to.min(low.max(high)));
        }
        from <= to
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

    pub fn each(&self, corridor: &Corridor, visit: &mut dyn FnMut(&T)) {
        let mut next = 0;
        while let Some(node) = self.nodes.get(next) {
            if !corridor.meets(&node.bounds) {
                next = node.after;
                continue;
            }
            for (bounds, item) in &self.items[node.items.clone()] {
                if corridor.meets(bounds) {
                    visit(item);
                }
            }
            next += 1;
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
