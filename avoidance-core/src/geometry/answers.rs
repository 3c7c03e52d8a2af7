use core::cmp::Ordering;

use glam::Vec3;

/// Where a cast capsule first touches something.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit<Id> {
    /// What it touches.
    pub collider: Id,
    /// How far the capsule travels until then, as a length and not a fraction.
    pub distance: f32,
    /// The touching point, on the obstacle.
    pub point: Vec3,
    /// Unit length, from the obstacle to the capsule.
    pub normal: Vec3,
}

impl<Id> Hit<Id> {
    /// A hit from its fields.
    #[inline]
    pub const fn new(collider: Id, distance: f32, point: Vec3, normal: Vec3) -> Self {
        Self {
            collider,
            distance,
            point,
            normal,
        }
    }

    /// Whether this hit wins over `other`: it is nearer, or as near and first by normal and point.
    /// Keeping the winner gives the same geometry in whatever order the hits arrive.
    #[inline]
    pub fn precedes<Other>(&self, other: &Hit<Other>) -> bool {
        self.distance
            .total_cmp(&other.distance)
            .then_with(|| compare_vectors(self.normal, other.normal))
            .then_with(|| compare_vectors(self.point, other.point))
            .is_lt()
    }

    /// The same hit under another id, for a backend that wraps another.
    #[inline]
    pub fn with_collider<Other>(self, collider: Other) -> Hit<Other> {
        Hit::new(collider, self.distance, self.point, self.normal)
    }
}

/// One piece of a collider that a capsule overlaps.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Overlap<Id> {
    /// What it overlaps.
    pub collider: Id,
    /// How far the capsule must move along `normal` to only touch this piece.
    pub depth: f32,
    /// The point on the obstacle that reaches deepest into the capsule.
    pub point: Vec3,
    /// Unit length, from the obstacle to the capsule.
    pub normal: Vec3,
    /// True if `point` is known to lie on a flat face, and not on an edge, a corner or a curve. A backend
    /// need not say so, but it spares a character some probes.
    pub is_face: bool,
}

impl<Id> Overlap<Id> {
    /// An overlap from its fields.
    #[inline]
    pub const fn new(collider: Id, depth: f32, point: Vec3, normal: Vec3) -> Self {
        Self {
            collider,
            depth,
            point,
            normal,
            is_face: false,
        }
    }

    /// The same overlap, known to be with a flat face or not.
    #[inline]
    #[must_use]
    pub const fn with_face(mut self, is_face: bool) -> Self {
        self.is_face = is_face;
        self
    }

    /// The same overlap under another id, for a backend that wraps another.
    #[inline]
    pub fn with_collider<Other>(self, collider: Other) -> Overlap<Other> {
        Overlap::new(collider, self.depth, self.point, self.normal).with_face(self.is_face)
    }
}

/// A total order on vectors, which breaks ties by geometry.
#[inline]
pub(crate) fn compare_vectors(a: Vec3, b: Vec3) -> Ordering {
    a.x.total_cmp(&b.x)
        .then_with(|| a.y.total_cmp(&b.y))
        .then_with(|| a.z.total_cmp(&b.z))
}
