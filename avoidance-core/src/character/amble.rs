//! The commonest stride, across open level floor, which needs no slip, step or snap.

use core::fmt::Debug;

use glam::DVec3;

use super::footing::{Support, Surface};
use super::tick::Tick;
use crate::stages::{Leg, Observer, Touch, block, needs_no_cast};

/// A cast and a verify.
pub(super) const AMBLE_QUERIES: usize = 2;

impl<Id: Copy + Eq + Debug, O: Observer<Id> + ?Sized> Tick<'_, Id, O> {
    /// Walks the level `motion` if the way is clear, and a level floor is all that is near both its
    /// ends. Otherwise it changes nothing, and says so.
    #[inline]
    pub fn amble(&mut self, surface: &Surface, motion: DVec3) -> bool {
        let (body, from) = (&self.walker.body, self.here.at);
        let is_unguarded = self.walker.config.max_drop.is_none();
        let Some(floor) = self.lone_floor().filter(|_| is_unguarded) else {
            return false;
        };
        let end = (from + motion).as_vec3().as_dvec3();
        let leg = Leg::between(from, end);
        if !needs_no_cast(body, &leg) && block(body, &self.here, &leg).is_some() {
            return false;
        }
        self.here.measure(body, end, body.padding);
        let Some(Touch {
            collider, point, ..
        }) = self.lone_floor()
        else {
            self.here.at = from;
            self.here.touches.truncate(0);
            self.here.touches.push(floor);
            return false;
        };
        self.support = Support::Firm(collider, Surface { point, ..*surface });
        self.observer.passed(end.as_vec3());
        true
    }

    /// The level floor that the character rests on, if nothing else is near.
    #[inline]
    fn lone_floor(&self) -> Option<Touch<Id>> {
        let (walker, body) = (self.walker, &self.walker.body);
        let &[floor] = &*self.here.touches else {
            return None;
        };
        let resting = -body.noise_along(walker.up)..=body.allowed_depth(0.0);
        let is_floor = floor.normal == walker.up.as_vec3() && !walker.is_character(floor.collider);
        (is_floor && resting.contains(&floor.depth())).then_some(floor)
    }
}
