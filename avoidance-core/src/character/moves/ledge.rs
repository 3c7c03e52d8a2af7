//! The ledge guard: a stride may not take the character over a drop that is too high.

use core::fmt::Debug;

use glam::DVec3;

use super::stride::Stride;
use super::walk::STRIDE_QUERIES;
use crate::character::context::CharacterContext;
use crate::character::data::{GroundFeature, Surface};
use crate::stages::{Contact, ContactSet, SWEEP_QUERIES, clip, sweep};
use crate::support::List;

/// How far the axis may pass an edge, as a share of the radius. The foot sinks by 3% of the radius
/// there, and cracks twice as wide are no obstacle.
const OVERHANG: f64 = 0.25;

/// One edge, then the other edge of a corner.
const MAX_EDGES: usize = 2;

pub(crate) const GUARDED_QUERIES: usize = (MAX_EDGES + 1) * (STRIDE_QUERIES + SWEEP_QUERIES + 2);

/// The horizontal directions out over the edges that held a stride back.
pub(crate) type LedgeNormals = List<DVec3, { MAX_EDGES + 1 }>;

impl<'a, Id: Copy + Eq + Debug> CharacterContext<'a, Id> {
    /// As much of a stride as stays off drops over `max_drop`, which may be none of it.
    pub fn guarded_stride(
        &'a self,
        from: &ContactSet<Id>,
        surface: &Surface,
        wished: DVec3,
        max_drop: f64,
        ledges: &mut LedgeNormals,
    ) -> Option<Stride<'a, Id>> {
        let mut motion = wished;
        for _ in 0..=MAX_EDGES {
            let stride = self.stride(from, surface, motion);
            let moved = self.horizontal(stride.down.end.at - from.at);
            let Some((outward, excess)) = self.overstep(&stride, surface, moved, max_drop) else {
                return Some(stride);
            };
            ledges.push(outward);
            // Back to the limit of this edge, but not out over the one before.
            let back = -outward * excess;
            let along_others = clip(back, ledges.iter().map(|&ledge| -ledge));
            let share = along_others.dot(back) / back.length_squared();
            motion = moved + along_others / share.max(OVERHANG);
            motion = motion.clamp_length_max(wished.length());
        }
        None
    }

    /// The direction in which `stride` went too far out over a drop, and by how much.
    fn overstep(
        &self,
        stride: &Stride<Id>,
        surface: &Surface,
        moved: DVec3,
        max_drop: f64,
    ) -> Option<(DVec3, f64)> {
        let (end, radius) = (&stride.down.end, self.mover.radius);
        let near = match stride.down.support.surface() {
            Some(end) if end.feature != GroundFeature::Edge => return None,
            Some(end) => Some(end.point),
            None => self.contact_below(end).map(|near| near.point),
        };
        let foot = end.at + self.up * radius;
        let overhang = near.map_or(moved.normalize_or_zero() * radius, |point| {
            self.horizontal(foot - point.as_dvec3())
        });
        let (outward, distance) = overhang.normalize_and_length();
        // One that is already too far out may stay there, as long as it stands.
        let mut excess = (distance - OVERHANG * radius).min(moved.dot(outward));
        if stride.down.support.surface().is_none() {
            excess = excess
                .max(moved.length() * OVERHANG)
                .max(self.mover.tolerance);
        }
        let has_floor = |spot: DVec3| {
            let over_surface = surface
                .rise_to(spot, self.up)
                .max((spot - surface.top(self.up)).dot(self.up));
            self.has_floor(spot, spot - self.up * (over_surface + max_drop))
        };
        let is_too_far = excess > self.mover.noise_along(outward)
            && !has_floor(foot)
            && !has_floor(foot + outward * (radius - distance));
        is_too_far.then_some((outward, excess))
    }

    fn contact_below(&self, from: &ContactSet<Id>) -> Option<Contact<Id>> {
        let swept = sweep(&self.mover, from, -self.up * self.mover.radius)?;
        Some(swept.stopped_by?.contact())
    }
}
