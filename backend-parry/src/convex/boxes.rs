//! Bounding boxes that are tested four at a time.

use avoidance_core::glam::{Vec3A, Vec4};

use super::lanes::Vec3x4;

/// The lowest and the highest corner of the box round a triangle.
#[inline(always)]
pub(crate) fn bounds_of([a, b, c]: [Vec3A; 3]) -> [Vec3A; 2] {
    [a.min(b).min(c), a.max(b).max(c)]
}

/// Four boxes, one in each SIMD lane.
#[derive(Clone, Copy)]
pub(crate) struct BoxX4 {
    low: Vec3x4,
    high: Vec3x4,
}

impl BoxX4 {
    /// Up to four boxes. A lane that is left over is near nothing.
    #[inline]
    pub fn new(boxes: impl Iterator<Item = [Vec3A; 2]>) -> Self {
        let (mut low, mut high) = ([Vec3A::INFINITY; 4], [Vec3A::NEG_INFINITY; 4]);
        for (lane, bounds) in boxes.take(4).enumerate() {
            [low[lane], high[lane]] = bounds;
        }
        Self {
            low: Vec3x4::transpose(low),
            high: Vec3x4::transpose(high),
        }
    }

    /// One box in every lane.
    #[inline]
    pub fn splat([low, high]: [Vec3A; 2]) -> Self {
        Self {
            low: Vec3x4::splat(low),
            high: Vec3x4::splat(high),
        }
    }

    /// The box round all four.
    #[inline]
    pub fn union(&self) -> [Vec3A; 2] {
        let (Self { low, high }, least, most) = (self, Vec4::min_element, Vec4::max_element);
        [
            Vec3A::new(least(low.x), least(low.y), least(low.z)),
            Vec3A::new(most(high.x), most(high.y), most(high.z)),
        ]
    }

    /// A bit for each lane whose box is within `reach` of that of `other`.
    #[inline(always)]
    pub fn near_bits(&self, other: &Self, reach: f32) -> u32 {
        let apart = |a: Vec4, b: Vec4| a.max(b).max(Vec4::ZERO);
        let gap = (self.low - other.high).zip(other.low - self.high, apart);
        gap.dot(gap).cmple(Vec4::splat(reach * reach)).bitmask()
    }
}
