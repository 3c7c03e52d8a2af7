//! The space that a capsule passes through, and quick proofs that something lies outside it. They only
//! save measuring: one that fails proves nothing.

use std::cell::Cell;

use avoidance_core::glam::DVec3;

use super::Pill;
use super::tree::Bounds;

/// Keeps rounding from hiding a piece that the capsule just touches, as a share of its size.
const SLACK: f64 = 1.0 + 1e-6;
/// The same in metres for a ray, which has no size. It is a hundred times a sweep's own error.
const MARGIN: f64 = 1e-7;

/// How far along its travel a query still cares. It shrinks as things are struck.
pub(super) struct Limit {
    length: f64,
    share: Cell<f64>,
}

impl Limit {
    pub fn new(travel: DVec3) -> Self {
        let (length, share) = (travel.length(), Cell::new(1.0));
        Self { length, share }
    }

    pub fn shorten(&self, distance: f64) {
        self.share.set(self.share.get().min(distance / self.length));
    }

    /// The query has its answer.
    pub fn end(&self) {
        self.share.set(-1.0);
    }
}

pub(super) struct Corridor<'a> {
    pill: Pill,
    travel: DVec3,
    limit: &'a Limit,
    /// The radius with its slack.
    radius: f64,
    /// Half of the capsule's box.
    reach: DVec3,
    /// An offset's dot product with these is its share of the half axis, and of the travel.
    shares: [DVec3; 2],
}

impl<'a> Corridor<'a> {
    /// `unit` lengths make a metre.
    pub fn new(pill: &Pill, travel: DVec3, limit: &'a Limit, unit: f64) -> Self {
        let radius = pill.radius * SLACK + MARGIN * unit;
        Self {
            pill: *pill,
            travel,
            limit,
            radius,
            reach: pill.half_axis.abs() * SLACK + radius,
            shares: [pill.half_axis, travel]
                .map(|it| it / it.length_squared().max(f64::MIN_POSITIVE)),
        }
    }

    pub fn meets(&self, bounds: &Bounds) -> bool {
        let half = (bounds.max - bounds.min) / 2.0;
        self.meets_box(bounds) && !self.passes(bounds.center(), |toward| half.dot(toward.abs()))
    }

    /// Whether the capsule's box meets it.
    pub fn meets_box(&self, bounds: &Bounds) -> bool {
        let (start, share) = (self.pill.center, self.limit.share.get());
        let (low, high) = (
            bounds.min - self.reach - start,
            bounds.max + self.reach - start,
        );
        let way = self.travel * share;
        if share < 0.0 || (way.min(DVec3::ZERO).cmpgt(high) | way.max(DVec3::ZERO).cmplt(low)).any()
        {
            return false;
        }
        let (mut from, mut to) = (0.0_f64, 1.0_f64);
        for axis in (0..3).filter(|&axis| way[axis].abs() > self.reach[axis]) {
            let (low, high) = (low[axis] / way[axis], high[axis] / way[axis]);
            (from, to) = (from.max(low.min(high)), to.min(low.max(high)));
        }
        from <= to
    }

    /// Whether one plane parts it from a convex thing round `center`. `extent` gives the greatest dot
    /// product of a vector with the thing's offsets from there.
    pub fn passes(&self, center: DVec3, extent: impl FnOnce(DVec3) -> f64) -> bool {
        let (half_axis, share) = (self.pill.half_axis, self.limit.share.get());
        let offset = center - self.pill.center;
        let on_axis = |offset: DVec3| half_axis * offset.dot(self.shares[0]).clamp(-1.0, 1.0);
        let nearest_at = (offset - on_axis(offset))
            .dot(self.shares[1])
            .min(share)
            .max(0.0);
        let left = offset - self.travel * nearest_at;
        // Any direction gives a true answer, and the one from the thing to the axis most often a yes.
        let toward = on_axis(left) - left;
        let closing = (self.travel.dot(toward) * share).min(0.0);
        let gap = closing - offset.dot(toward) - half_axis.dot(toward).abs() - extent(toward);
        gap > 0.0 && gap * gap > self.radius * self.radius * toward.length_squared()
    }

    /// Whether a capsule that moves starts farther from `a` than from `b`. One that stays has no order.
    pub fn is_farther(&self, a: &Bounds, b: &Bounds) -> bool {
        let distance = |bounds: &Bounds| {
            let offset = bounds.center() - self.pill.center;
            let along = offset.dot(self.shares[0]).clamp(-1.0, 1.0);
            offset.distance_squared(self.pill.half_axis * along)
        };
        self.travel != DVec3::ZERO && distance(a) > distance(b)
    }

    /// The ends of the axis, at the start and at the limit.
    pub fn corners(&self) -> [DVec3; 4] {
        let ([a, b], way) = (self.pill.ends(), self.travel * self.limit.share.get());
        [a, b, a + way, b + way]
    }

    pub fn radius(&self) -> f64 {
        self.radius
    }
}
