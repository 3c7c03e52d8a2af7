//! Choosing one stride on the ground: across, over a step if there is one, and down to the floor.

use core::fmt::Debug;

use glam::DVec3;

use super::descend::DESCENT_QUERIES;
use super::lateral::{LATERAL_QUERIES, LateralMove, WalkPlaneRules};
use super::step_up::STEP_UP_QUERIES;
use super::stride::Stride;
use crate::character::context::CharacterContext;
use crate::character::data::{GroundFeature, Surface};
use crate::character::ground::Arrival;
use crate::stages::{Contact, ContactSet};
use crate::support::math::sqrt;

pub(crate) const STRIDE_QUERIES: usize = LATERAL_QUERIES + STEP_UP_QUERIES + DESCENT_QUERIES;

impl<'a, Id: Copy + Eq + Debug> CharacterContext<'a, Id> {
    /// Walks the horizontal `motion` from `from`, where it stands on `surface`.
    #[inline]
    pub fn stride(
        &'a self,
        from: &ContactSet<Id>,
        surface: &Surface,
        motion: DVec3,
    ) -> Stride<'a, Id> {
        let across = self.move_along(from, surface, motion);
        if let Some(stride) = self.step_up(from, surface, motion, &across) {
            return stride;
        }
        Stride {
            lift: None,
            down: self.snap(&across.slide.end, surface, from.at, motion.length()),
            across,
        }
    }

    /// A stride of any length, if it stays on one face and meets nothing but tall walls.
    pub fn plain_stride(
        &'a self,
        from: &ContactSet<Id>,
        surface: &Surface,
        motion: DVec3,
    ) -> Option<Stride<'a, Id>> {
        let across = self.move_along(from, surface, motion);
        let rise = |point: glam::Vec3| surface.rise_to(point.as_dvec3(), self.up);
        let tall = self
            .step_limit()
            .max(self.mover.radius - self.mover.padding);
        let is_plain = |contact: &Contact<Id>| {
            rise(contact.point) > tall || surface.is_parallel_to(contact.normal)
        };
        if !across.slide.contacts.iter().all(is_plain) {
            return None;
        }
        let down = self.descend(&across.slide.end, 0.0, Arrival::Walked(surface));
        let end = down.support.surface()?;
        let is_same_face =
            surface.is_parallel_to(end.contact_normal) && rise(end.point).abs() <= self.slack();
        is_same_face.then_some(Stride {
            lift: None,
            across,
            down,
        })
    }

    #[inline]
    fn move_along(
        &'a self,
        from: &ContactSet<Id>,
        surface: &Surface,
        motion: DVec3,
    ) -> LateralMove<'a, Id> {
        // Following a slope down spares the snap.
        let follows = surface.feature == GroundFeature::Face && self.config.snap > 0.0;
        let drop = if follows {
            surface.rise_over(motion, self.up).max(0.0)
        } else {
            0.0
        };
        WalkPlaneRules::on(self, surface, motion).run_from(surface, from, motion - self.up * drop)
    }

    /// The share of the horizontal `motion` to make on `surface`.
    #[inline]
    pub fn pace(&self, surface: &Surface, motion: DVec3) -> f64 {
        if !self.config.constant_ground_speed {
            return 1.0;
        }
        let slope = surface.rise_over(motion.normalize_or_zero(), self.up);
        sqrt(1.0 + slope * slope).recip()
    }
}
