//! The ledge guard: a stride may not take the character over a drop that is too high. Such a ledge becomes one
//! more wall for the same stride.

use core::fmt::Debug;

use glam::DVec3;

use super::planes::{Plane, Source};
use super::stride::{Stance, Stride};
use crate::character::context::CharacterContext;
use crate::character::data::{GroundFeature, Surface};
use crate::character::ground::Support;
use crate::stages::Contact;
use crate::support::List;

/// How far the axis may pass an edge, as a share of the radius. The foot sinks by 3% of the radius there.
const OVERHANG: f64 = 0.25;

/// One for each edge of a corner, and some to close in on a round one.
const MAX_LEDGES: usize = 5;

impl<Id: Copy + Eq + Debug> CharacterContext<'_, Id> {
    /// A stride by `target` from `ground`, with a snap of `snap`, that stays off drops over `max_drop`.
    #[inline]
    pub fn stride(
        &self,
        stride: &mut Stride<Id>,
        stance: Stance<Id>,
        ground: &Surface,
        target: DVec3,
        snap: f64,
    ) {
        match self.config.max_drop {
            None => self.stride_on(stride, stance, ground, target, snap, &[]),
            Some(_) => self.guarded_stride(stride, stance, ground, target, snap),
        }
    }

    #[inline(never)]
    fn guarded_stride(
        &self,
        stride: &mut Stride<Id>,
        stance: Stance<Id>,
        ground: &Surface,
        target: DVec3,
        snap: f64,
    ) {
        let mut ledges = List::<Plane<Id>, MAX_LEDGES>::new();
        loop {
            self.stride_on(stride, stance, ground, target, snap, &ledges);
            // Along a sloping edge, each wall is only nearly right.
            let leeway = if ledges.is_empty() {
                0.0
            } else {
                self.mover.padding
            };
            let Some(ledge) = self.overstepped(stance.here.at, stride, ground, leeway) else {
                return;
            };
            if !ledges.push(ledge) {
                return stride.stay(stance, target);
            }
        }
    }

    /// The wall that keeps a `stride` from `start` on `ground` off the drop that it has gone out over, if it has.
    fn overstepped(
        &self,
        start: DVec3,
        stride: &Stride<Id>,
        ground: &Surface,
        leeway: f64,
    ) -> Option<Plane<Id>> {
        let (feet, limit) = (stride.end.at, OVERHANG * self.mover.radius);
        let edge = match stride.support {
            Support::Firm(_, it) if it.feature != GroundFeature::Edge => return None,
            Support::Firm(_, it) => Some(it.point),
            _ => self
                .drop_onto(&mut stride.end.clone(), self.mover.radius)
                .map(|it| it.point),
        };
        let edge = edge.unwrap_or(ground.point).as_dvec3();
        let stands_within_limit = stride.support.surface().is_some()
            && self.horizontal(feet - edge).length() <= limit + leeway;
        if stands_within_limit || self.is_safe_drop(feet, ground) {
            return None;
        }
        // Across a gap or down a stair, it is the next floor that the foot must stay over.
        let outward = self.outward(feet - edge);
        let edge = match self
            .next_floor(feet, edge, ground)
            .map(|it| it.point.as_dvec3())
        {
            Some(next) if (next - feet).dot(outward) > 0.0 => return None,
            next => next.unwrap_or(edge),
        };
        // One that is too far out already may stay there.
        let normal = self.outward(edge - feet);
        let offset = (normal.dot(edge - start) - limit).min(0.0);
        let ledge = Plane {
            normal,
            offset,
            is_floor: false,
            source: Source::Ledge,
        };
        (ledge.gap(feet - start) < -self.slack()).then_some(ledge)
    }

    /// Whether `feet` are over a floor that is within `max_drop` of `ground`, or over its very edge.
    pub fn is_safe_drop(&self, feet: DVec3, ground: &Surface) -> bool {
        let (foot, lowest) = (self.foot(feet), self.lowest_floor(feet, ground));
        // A little narrower than the overhang, so that it passes the edge that the foot is on.
        let width = (OVERHANG * self.mover.radius - self.slack()).max(self.mover.tolerance);
        self.floor_under(foot, lowest).is_some() || self.floor_within(foot, width, lowest).is_some()
    }

    /// Where a foot that rolls off `edge` comes down, by the largest ball within it that is clear of that edge.
    fn next_floor(&self, feet: DVec3, edge: DVec3, ground: &Surface) -> Option<Contact<Id>> {
        let (radius, padding) = (self.mover.radius, self.mover.padding);
        let (outward, distance) = self.horizontal(feet - edge).normalize_and_length();
        let width = ((radius + distance.min(radius)) / 2.0 - padding).max(padding / 2.0);
        let center = self.foot(feet) + outward * (radius - padding - width);
        self.floor_within(center, width, self.lowest_floor(feet, ground))
    }

    /// The height of the lowest floor under `feet` that is within `max_drop` of `ground`. A slope that
    /// falls away counts for one radius, and no farther.
    fn lowest_floor(&self, feet: DVec3, ground: &Surface) -> f64 {
        let way =
            (self.horizontal(feet - ground.point.as_dvec3())).clamp_length_max(self.mover.radius);
        let max_drop = self.config.max_drop.map_or(0.0, f64::from);
        ground.footing(self.up) - ground.rise_over(way, self.up).max(0.0) - max_drop
    }
}
