//! The ledge guard: a stride may not take the character over a drop that is too high.

use core::fmt::Debug;

use glam::DVec3;

use super::stride::{Goal, MIN_AHEAD, Stride};
use super::walk::STRIDE_QUERIES;
use crate::character::context::CharacterContext;
use crate::character::data::{GroundFeature, Surface};
use crate::character::ground::{FLOOR_QUERIES, Support};
use crate::stages::{Contact, ContactSet, SWEEP_QUERIES, clip, sweep};
use crate::support::List;

/// How far the axis may pass an edge, as a share of the radius. The foot sinks by 3% of the radius
/// there.
const OVERHANG: f64 = 0.25;

/// The cosine of 28°. Two edges that face the same way to within this are one ledge, and to slide along
/// each in turn would shake.
const SAME_LEDGE_COS: f64 = 0.88;

/// The whole stride, one along the edge that it stands on, and one for each edge of a corner.
const MAX_TRIES: usize = 4;

pub(crate) const GUARDED_QUERIES: usize =
    (MAX_TRIES + 1) * (STRIDE_QUERIES + SWEEP_QUERIES + FLOOR_QUERIES);

/// The horizontal directions out over the edges that held a stride back.
pub(crate) type LedgeNormals = List<DVec3, MAX_TRIES>;

impl<'a, Id: Copy + Eq + Debug> CharacterContext<'a, Id> {
    /// Makes `stride` as much of `wished` as stays off drops over `max_drop`, which may be none of it.
    #[inline]
    pub fn guarded_stride(
        &'a self,
        stride: &mut Stride<'a, Id>,
        from: &ContactSet<Id>,
        base: &Surface,
        goal: &Goal,
        wished: DVec3,
        ledges: &mut LedgeNormals,
    ) -> Option<()> {
        let Some(max_drop) = self.config.max_drop.map(f64::from) else {
            return self.stride(stride, from, base, goal, wished);
        };
        let (mut asked, lowest_base) = (wished, self.lowest_base(from, base));
        for _ in 0..MAX_TRIES {
            self.stride(stride, from, base, goal, asked)?;
            let moved = self.horizontal(stride.down.end.at - from.at);
            if let Some(&ledge) = ledges.first()
                && let Some(way) = self.way_to_tip(from, base, stride, ledge, wished)
            {
                return self.stride(stride, from, base, goal, way);
            }
            let Some((outward, excess)) = self.overstep(stride, &lowest_base, moved, max_drop)
            else {
                let gets_ahead = moved.dot(wished) >= MIN_AHEAD * moved.length() * wished.length();
                return (ledges.is_empty() || gets_ahead).then_some(());
            };
            // At its limit already, the edge's direction is known best from where it stands.
            if let Some(here) = self.outward_at_limit(from, base).filter(|&it| {
                ledges.is_empty() && it.dot(wished) > 0.0 && it.dot(outward) > SAME_LEDGE_COS
            }) {
                ledges.push(here);
                asked = wished.reject_from_normalized(here);
                continue;
            }
            ledges.push(outward);
            // Back to the limit of this edge, but not out over the one before.
            let back = -outward * excess;
            let along_others = clip(back, ledges.iter().map(|&ledge| -ledge));
            let share = along_others.dot(back) / back.length_squared();
            asked = (moved + along_others / share.max(OVERHANG)).clamp_length_max(wished.length());
        }
        None
    }

    /// `base`, or a lower edge that the foot rests on too. A drop counts from there.
    fn lowest_base(&self, from: &ContactSet<Id>, base: &Surface) -> Surface {
        let height = |point: glam::Vec3| self.height(point.as_dvec3());
        let points = (self.touching(from))
            .filter(|near| self.height(near.normal()) > self.height(base.contact_normal.as_dvec3()))
            .map(|near| near.point);
        let lowest = points.min_by(|&a, &b| height(a).total_cmp(&height(b)));
        match lowest.filter(|&point| height(point) < height(base.point) - self.mover.padding) {
            Some(point) => Surface {
                point,
                tread_height: 0.0,
                ..*base
            },
            None => *base,
        }
    }

    /// The way to where `wished` points straight out over the corner `base`, if `stride` has swung
    /// round that corner and past there. It would else swing back on the next tick. `ledge` is the
    /// direction in which it was held back.
    fn way_to_tip(
        &self,
        from: &ContactSet<Id>,
        base: &Surface,
        stride: &Stride<Id>,
        ledge: DVec3,
        wished: DVec3,
    ) -> Option<DVec3> {
        let corner = base.point.as_dvec3();
        let is_same_corner = |end: &&Surface| end.point.as_dvec3().distance(corner) <= self.slack();
        stride.down.support.surface().filter(is_same_corner)?;
        let [before, after] =
            [from.at, stride.down.end.at].map(|feet| self.horizontal(feet - corner));
        let has_passed = before.cross(wished).dot(after.cross(wished)) < 0.0;
        // Held by this corner, the direction lies between the two. Else a lower floor held it.
        let heading = wished.normalize();
        let turn = |direction: DVec3| direction.normalize_or_zero().distance(heading);
        let is_held_here = turn(ledge) <= turn(before) + MIN_AHEAD;
        (has_passed && is_held_here).then(|| heading * before.length() - before)
    }

    /// The direction out over the edge `base`, if the foot is as far out as it may go.
    fn outward_at_limit(&self, from: &ContactSet<Id>, base: &Surface) -> Option<DVec3> {
        let (outward, distance) = self
            .horizontal(from.at - base.point.as_dvec3())
            .normalize_and_length();
        let is_at_limit = distance >= OVERHANG * self.mover.radius - self.slack();
        (base.feature == GroundFeature::Edge && is_at_limit).then_some(outward)
    }

    /// The direction in which `stride` went too far out over a drop, and by how much.
    fn overstep(
        &self,
        stride: &Stride<Id>,
        base: &Surface,
        moved: DVec3,
        max_drop: f64,
    ) -> Option<(DVec3, f64)> {
        let (end, radius) = (&stride.down.end, self.mover.radius);
        let edge = match stride.down.support {
            Support::Firm(_, end) if end.feature != GroundFeature::Edge => return None,
            Support::Firm(id, end) => Some(Contact::new(id, end.point, end.contact_normal)),
            _ => self.contact_below(end),
        };
        let foot = end.at + self.up * radius;
        let excess_over = |edge: Option<Contact<Id>>| {
            let overhang = edge.map_or(moved.normalize_or_zero() * radius, |edge| {
                self.horizontal(foot - edge.point.as_dvec3())
            });
            let (outward, distance) = overhang.normalize_and_length();
            // One that is already too far out may stay there, as long as it stands.
            (
                outward,
                (distance - OVERHANG * radius).min(moved.dot(outward)),
            )
        };
        let (outward, mut excess) = excess_over(edge);
        // Without a snap, it drops to the next edge. That holds it, if it is not too far out over it.
        let lands_lower = edge.is_some_and(|edge| {
            let drop = self.height(base.top(self.up) - edge.point.as_dvec3());
            (self.mover.padding..=max_drop).contains(&drop) && self.is_walkable(&edge)
        });
        if stride.down.support.surface().is_none() && !lands_lower {
            excess = (excess.max(moved.length() * OVERHANG)).max(self.mover.tolerance);
        }
        let lowest = self.lowest_floor(
            foot,
            stride.down.support.surface().unwrap_or(base),
            max_drop,
        );
        if excess <= self.mover.noise_along(outward) || self.floor_under(foot, lowest).is_some() {
            return None;
        }
        // Across a gap or down a stair, it is the next floor that the foot must stay over.
        let next = edge.and_then(|edge| self.next_floor(&edge, lowest));
        let (outward, excess) = next.map_or((outward, excess), |next| excess_over(Some(next)));
        (excess > self.mover.noise_along(outward)).then_some((outward, excess))
    }

    /// Whether a foot whose centre is at `foot` is over a floor within `max_drop` of `base`.
    pub fn is_safe_drop(&self, foot: DVec3, base: &Surface, max_drop: f64) -> bool {
        let lowest = self.lowest_floor(foot, base, max_drop);
        // A little narrower than the overhang, so that it passes the edge that the foot is on.
        let width = OVERHANG * self.mover.radius - self.slack();
        self.floor_under(foot, lowest).is_some()
            || width > 0.0 && self.floor_within(width, foot, lowest).is_some()
    }

    /// The height of the lowest floor under `foot` that is within `max_drop` of `base`. A slope that
    /// falls away counts for one radius, and no farther.
    fn lowest_floor(&self, foot: DVec3, base: &Surface, max_drop: f64) -> f64 {
        let top = base.top(self.up);
        let way = (self.horizontal(foot - top)).clamp_length_max(self.mover.radius);
        self.height(top) - base.rise_over(way, self.up).max(0.0) - max_drop
    }

    #[inline(never)]
    fn contact_below(&self, from: &ContactSet<Id>) -> Option<Contact<Id>> {
        let swept = sweep(&self.mover, from, -self.up * self.mover.radius)?;
        Some(swept.stopped_by?.contact())
    }
}
