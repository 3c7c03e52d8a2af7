//! The distance from a capsule's axis to a convex shape, by the Gilbert-Johnson-Keerthi algorithm.

use glam::DVec3;

use super::support::{Support, SupportPoint};
use crate::geometry::{Axis, Separation};
use crate::tolerances::convex::{GJK_CONVERGED, GJK_DEGENERATE_SINE, TOUCHING};

/// A hull needs a handful of steps, and a curved shape a few dozen.
const MAX_STEPS: usize = 96;

/// A plane ends the search if it is this many times as far as the reach. That is more than any rounding, and
/// leaves room for the plane to cull the next query too.
const OUT_OF_REACH: f64 = 1.05;

/// The separation of `axis` from `shape`, or `None` if they touch.
///
/// Each step adds the support point toward the origin to the simplex, and reduces the simplex to its
/// feature closest to the origin. It stops at the first plane that shows the shape to be beyond `reach`.
pub(super) fn gjk_distance(shape: &impl Support, axis: &Axis, reach: f64) -> Option<Separation> {
    let first = SupportPoint::toward(shape, axis, axis.center);
    let size = first.offset.length() + axis.half.length();
    let (mut points, mut simplex) = ([first; 4], Simplex::point(0, first.offset));
    for _ in 0..MAX_STEPS {
        let distance = simplex.closest.length();
        if distance <= TOUCHING * size {
            return None;
        }
        let vertex = SupportPoint::toward(shape, axis, -simplex.closest);
        let least = simplex.closest.dot(vertex.offset);
        if least > reach * OUT_OF_REACH * distance {
            let normal = simplex.closest / -distance;
            return Some(Separation::new(least / distance, vertex.on_shape, normal));
        }
        if simplex.closest.dot(simplex.closest - vertex.offset) <= GJK_CONVERGED * size * distance {
            break;
        }
        let slot = simplex.free_slot();
        points[slot] = vertex;
        let next = simplex.with_vertex(&points, slot as Slot)?;
        // Stop if rounding made the step worse or it changed nothing. A step of equal distance is
        // kept, because it can still improve the normal.
        if next.closest.length() > distance + GJK_CONVERGED * size
            || next.closest == simplex.closest
        {
            break;
        }
        simplex = next;
    }
    let distance = simplex.closest.length();
    (distance > TOUCHING * size).then(|| {
        let on_shape = |index: usize| at(&points, simplex.vertices[index]).on_shape;
        let (a, b, c) = (on_shape(0), on_shape(1), on_shape(2));
        let weights = simplex.weights;
        let point = a * weights.x + b * weights.y + c * weights.z;
        Separation::new(distance, point, simplex.closest / -distance)
            .with_face(a != b && b != c && c != a)
    })
}

/// The support points of a simplex and the next one. They stay in place, since copying them would cost a
/// third of the search.
type Points = [SupportPoint; 4];

/// An index into [`Points`].
type Slot = u8;

#[inline(always)]
fn at(points: &Points, slot: Slot) -> &SupportPoint {
    &points[usize::from(slot % 4)]
}

/// The point, edge or triangle of support points that is closest to the origin so far.
#[derive(Clone, Copy)]
struct Simplex {
    /// Entries past `len` repeat an earlier one, and have no weight.
    vertices: [Slot; 3],
    len: u8,
    /// The barycentric coordinates of `closest`.
    weights: DVec3,
    closest: DVec3,
}

impl Simplex {
    #[inline]
    fn point(a: Slot, offset: DVec3) -> Self {
        Self {
            vertices: [a; 3],
            len: 1,
            weights: DVec3::X,
            closest: offset,
        }
    }

    #[inline]
    fn free_slot(&self) -> usize {
        let [a, b, c] = self.vertices;
        (1_u32 << a | 1 << b | 1 << c).trailing_ones() as usize % 4
    }

    /// Adds `new`, and returns the closest of the features that it forms with the old vertices.
    /// Returns `None` if they form a tetrahedron that encloses the origin.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn with_vertex(&self, points: &Points, new: Slot) -> Option<Self> {
        debug_assert!((1..=3).contains(&self.len));
        let [a, b, c] = self.vertices;
        match self.len {
            1 => Some(Self::edge(points, new, a)),
            2 => Some(Self::triangle(points, new, a, b)),
            _ => {
                let (mut best, offset) = (None::<Self>, |slot| at(points, slot).offset);
                for (a, b, opposite) in [(a, b, c), (b, c, a), (c, a, b)] {
                    if may_face_origin([offset(new), offset(a), offset(b)], offset(opposite)) {
                        let face = Self::triangle(points, new, a, b);
                        best = Some(best.map_or(face, |best| best.closer(face)));
                    }
                }
                best
            }
        }
    }

    #[inline]
    fn edge(points: &Points, new_slot: Slot, old_slot: Slot) -> Self {
        let (new, old) = (at(points, new_slot), at(points, old_slot));
        let edge = old.offset - new.offset;
        let (along, length_squared) = (-new.offset.dot(edge), edge.length_squared());
        if along <= 0.0 {
            return Self::point(new_slot, new.offset);
        }
        if along >= length_squared {
            return Self::point(old_slot, old.offset);
        }
        let weight = along / length_squared;
        Self {
            vertices: [new_slot, old_slot, old_slot],
            len: 2,
            weights: DVec3::new(1.0 - weight, weight, 0.0),
            // Unlike the weighted sum, this stays perpendicular to the edge even when it is tiny.
            closest: edge.cross(new.offset.cross(edge)) / length_squared,
        }
    }

    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn triangle(points: &Points, new_slot: Slot, a_slot: Slot, b_slot: Slot) -> Self {
        let (new, a, b) = (at(points, new_slot), at(points, a_slot), at(points, b_slot));
        let (to_a, to_b) = (a.offset - new.offset, b.offset - new.offset);
        let normal = to_a.cross(to_b);
        let area_squared = normal.length_squared();
        let weight_a = to_b.cross(new.offset).dot(normal);
        let weight_b = new.offset.cross(to_a).dot(normal);
        let has_area = area_squared
            > GJK_DEGENERATE_SINE
                * GJK_DEGENERATE_SINE
                * to_a.length_squared()
                * to_b.length_squared();
        if !has_area || weight_a <= 0.0 || weight_b <= 0.0 || weight_a + weight_b > area_squared {
            return Self::edge(points, new_slot, a_slot)
                .closer(Self::edge(points, new_slot, b_slot));
        }
        Self {
            vertices: [new_slot, a_slot, b_slot],
            len: 3,
            weights: DVec3::new(area_squared - weight_a - weight_b, weight_a, weight_b)
                / area_squared,
            closest: normal * (normal.dot(new.offset) / area_squared),
        }
    }

    #[inline]
    fn closer(self, other: Self) -> Self {
        if other.closest.length_squared() < self.closest.length_squared() {
            other
        } else {
            self
        }
    }
}

/// Whether the origin is outside this face of a tetrahedron, or that is too flat to tell.
#[inline]
fn may_face_origin([a, b, c]: [DVec3; 3], opposite: DVec3) -> bool {
    let normal = (b - a).cross(c - a);
    let inward = opposite - a;
    let height = normal.dot(inward);
    height * normal.dot(a) > 0.0
        || height * height
            <= GJK_DEGENERATE_SINE
                * GJK_DEGENERATE_SINE
                * normal.length_squared()
                * inward.length_squared()
}
