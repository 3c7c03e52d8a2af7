//! The settings for ledges: how far out the foot may stand on one, and how high a flight gets onto one.

use core::fmt::Debug;

use glam::DVec3;

use super::step::Footing;
use crate::character::context::CharacterContext;
use crate::stages::Contact;

/// The ball that looks for ground under a perched foot has this share of the radius, so that a crack is no drop.
const PERCH_BALL: f64 = 0.15;

/// The ledge guard stops the axis a quarter of the radius past an edge, and the foot must still hold there.
const MIN_GUARDED_PERCH: f64 = 0.35;

impl<Id: Copy + Eq + Debug> CharacterContext<'_, Id> {
    /// Whether `feet` are too far past the ledge at `contact` to stand on it.
    #[inline]
    pub fn is_past_perch(&self, contact: &Contact<Id>, feet: DVec3) -> bool {
        (self.config.max_perch).is_some_and(|it| self.overhangs(contact, feet, it.into()))
    }

    /// Whether `contact` is an edge that the axis is over `limit` past, with neither a slope nor a stair below.
    #[inline(never)]
    fn overhangs(&self, contact: &Contact<Id>, feet: DVec3, limit: f64) -> bool {
        let (point, radius) = (contact.point.as_dvec3(), self.mover.radius);
        let least = (self.config.max_drop).map_or(0.0, |_| MIN_GUARDED_PERCH * radius);
        let (outward, distance) = self.horizontal(feet - point).normalize_and_length();
        if distance <= limit.max(least) + self.mover.padding / 2.0
            || self.face_beside(point, outward).is_some()
        {
            return false;
        }
        let (ball, step) = (
            PERCH_BALL * radius,
            self.step_limit().max(self.config.snap.into()),
        );
        let lowest = self.height(point) - step.max(self.max_rise_over(distance + ball));
        (self.drop_ball_to(self.foot(feet) + outward * ball, ball, lowest)).is_none()
    }

    /// The height up to which the edge at `contact` helps a flight on, if that has come toward it to `feet`.
    /// One that falls past an edge, or has just walked off it, gets no help.
    pub(super) fn lip_reach(
        &self,
        contact: &Contact<Id>,
        feet: DVec3,
        footing: &Footing,
    ) -> Option<f64> {
        let lip = f64::from(self.config.max_lip).min(self.step_limit_at(contact));
        let approach = (footing.feet - feet).dot(self.outward(contact.normal.as_dvec3()));
        (lip > 0.0 && approach > self.mover.noise()).then(|| self.height(footing.feet) + lip)
    }
}
