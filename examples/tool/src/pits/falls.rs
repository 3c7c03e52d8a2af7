//! Joins the points from which a player fell out of the level into places.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};

use avoidance_core::glam::{IVec3, Vec3};
use petgraph::unionfind::UnionFind;

/// Points within this many radii of each other are on one edge. Those of neighbouring cells are.
const LINK_RADII: f32 = 3.0;
/// A place whose edge comes within this many radii of its middle is pointed at there, as a hole is.
const HOLE_RADII: f32 = 4.0;

/// A hole or an open edge, over which a player falls below all of the level. It is in the scene's
/// coordinates.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Fall {
    /// The middle of a small hole, or else the point of the edge that is nearest to its middle.
    pub position: Vec3,
    /// The last point of the level under each fall, the nearest to `position` first.
    pub edge: Vec<Vec3>,
    /// The longest side of the box round the edge.
    pub span: f32,
    /// It is on a floor that only leads down to a larger one, such as the top of a wall. A player
    /// gets there only by starting there.
    pub is_out_of_reach: bool,
}

/// A fall from one cell.
pub(super) struct Brink {
    pub point: Vec3,
    /// The open cells of the largest region from which a player gets here.
    pub approach: usize,
    pub is_out_of_reach: bool,
}

/// Those of the largest floors first, and of one floor the smallest, which is the likeliest mistake.
pub(super) fn places(brinks: &[Brink], radius: f32) -> Vec<Fall> {
    let joined = join(brinks, LINK_RADII * radius);
    let mut edges: BTreeMap<usize, Vec<&Brink>> = BTreeMap::new();
    for (index, brink) in brinks.iter().enumerate() {
        edges.entry(joined.find(index)).or_default().push(brink);
    }
    let approach = |edge: &[&Brink]| Reverse(edge.iter().map(|it| it.approach).max());
    let mut edges: Vec<_> = edges.into_values().collect();
    edges.sort_by_cached_key(|edge| (approach(edge), edge.len()));
    edges.iter().map(|edge| describe(edge, radius)).collect()
}

fn join(brinks: &[Brink], reach: f32) -> UnionFind<usize> {
    let mut joined = UnionFind::new(brinks.len());
    let mut grid: HashMap<IVec3, Vec<usize>> = HashMap::new();
    for (index, point) in brinks.iter().map(|it| it.point).enumerate() {
        let key = (point / reach).floor().as_ivec3();
        let shifts = (0..27).map(|n| IVec3::new(n % 3, n / 3 % 3, n / 9) - 1);
        let around = shifts.filter_map(|shift| grid.get(&key.saturating_add(shift)));
        for &other in around.flatten() {
            if brinks[other].point.distance(point) <= reach {
                joined.union(index, other);
            }
        }
        grid.entry(key).or_default().push(index);
    }
    joined
}

fn describe(brinks: &[&Brink], radius: f32) -> Fall {
    let mut edge: Vec<_> = brinks.iter().map(|it| it.point).collect();
    let min = edge.iter().copied().fold(Vec3::MAX, Vec3::min);
    let max = edge.iter().copied().fold(Vec3::MIN, Vec3::max);
    let middle = min.midpoint(max);
    edge.sort_by(|a, b| a.distance(middle).total_cmp(&b.distance(middle)));
    let is_hole = edge[0].distance(middle) <= HOLE_RADII * radius;
    Fall {
        position: if is_hole { middle } else { edge[0] },
        span: (max - min).max_element(),
        is_out_of_reach: brinks.iter().all(|it| it.is_out_of_reach),
        edge,
    }
}
