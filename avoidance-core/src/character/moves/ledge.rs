//! The ledge guard: a stride may not take the character over a drop that is too high. Such a ledge becomes one
//! more wall for the same stride.

use core::fmt::Debug;

use glam::DVec3;

use super::way::{Plane, Source, Way};
use crate::character::context::CharacterContext;
use crate::character::data::{GroundFeature, Surface};
use crate::character::ground::Support;
use crate::stages::Contact;
use crate::support::List;

/// How far the axis may pass an edge, as a share of the radius. The foot sinks by 3% of the radius there.
const OVERHANG: f64 = 0.25;

/// One for each edge of a corner, and some to close in on a round one.
const MAX_LEDGES: usize = 5;

impl<'a, Id: Copy + Eq + Debug> Way<'a, Id> {
    /// Makes a stride from `ground` with a snap of `snap`, which stays off drops over `max_drop`. False if it is
    /// long, and short strides must take its place.
    #[inline]
    pub fn walk(&mut self, ground: &'a Surface, snap: f64) -> bool {
        match self.context.config.max_drop {
            None => self.walk_within(ground, snap, &[]),
            Some(_) => !self.is_long() && self.walk_guarded(ground, snap),
        }
    }

    #[inline(never)]
    fn walk_guarded(&mut self, ground: &'a Surface, snap: f64) -> bool {
        let (mut ledges, mut leeway) = (List::<Plane<Id>, MAX_LEDGES>::new(), 0.0);
        // A flat foot may be held under an edge that rises, and drops from where it is.
        let stood = match self.context.config.flat_foot && ground.feature == GroundFeature::Edge {
            true => ground.with_footing_under(self.context.height(self.from.at), self.context.up),
            false => *ground,
        };
        while self.walk_within(ground, snap, &ledges)
            && let Some(ledge) = self.overstepped(&stood, leeway)
        {
            if !ledges.push(ledge) {
                self.stay();
                break;
            }
            // Along a sloping edge, each wall is only nearly right.
            leeway = self.context.mover.padding;
        }
        true
    }

    /// The wall that keeps the stride off the drop that it has gone out over by more than `leeway`, if it has.
    fn overstepped(&self, ground: &Surface, leeway: f64) -> Option<Plane<Id>> {
        let (context, mut end) = (self.context, self.stride.end);
        let (feet, limit) = (end.at, OVERHANG * context.mover.radius);
        let edge = match self.stride.support {
            Support::Firm(_, it) if it.feature != GroundFeature::Edge => return None,
            Support::Firm(_, it)
                if context.horizontal(feet - it.point.as_dvec3()).length() <= limit + leeway =>
            {
                return None;
            }
            _ if context.is_safe_drop(feet, ground) => return None,
            Support::Firm(_, it) => it.point,
            _ => (context.drop_onto(&mut end, context.mover.radius))
                .map_or(ground.point, |it| it.point),
        };
        // Across a gap or down a stair, it is the next floor that the foot must stay over.
        let (edge, outward) = (edge.as_dvec3(), context.outward(feet - edge.as_dvec3()));
        let edge = match context
            .next_floor(feet, edge, ground)
            .map(|it| it.point.as_dvec3())
        {
            Some(next) if (next - feet).dot(outward) > 0.0 => return None,
            next => next.unwrap_or(edge),
        };
        // One that is too far out already may stay there.
        let inward = context.outward(edge - feet);
        let offset = (inward.dot(edge - self.from.at) - limit).min(0.0);
        let ledge = Plane::new(inward, offset, false, Source::Ledge);
        (ledge.gap(self.moved()) < -context.slack()).then_some(ledge)
    }
}

impl<Id: Copy + Eq + Debug> CharacterContext<'_, Id> {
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
