//! Strides in the air.

use core::fmt::Debug;

use glam::DVec3;

use super::way::{Plane, Way};
use crate::character::ground::Support;
use crate::stages::{Contact, ContactSet, NearContact};
use crate::tolerances::MIN_SUPPORT_UP_DOT;

impl<Id: Copy + Eq + Debug> Way<'_, Id> {
    /// Makes a stride that keeps its height. It ends on a support only if that has lifted it.
    pub fn fly_level(&mut self) {
        self.fly_within(&[]);
    }

    #[inline(never)]
    pub(super) fn fly_within(&mut self, ledges: &[Plane<Id>]) {
        let (context, noise) = (self.context, self.context.mover.noise());
        (self.footing.ground, self.air) = (None, (context.up, 0.0));
        self.stride_across(ledges);
        if self.moved() == DVec3::ZERO {
            self.stride.support = *self.support;
        } else if self.rise() <= noise {
            self.stride.support = Support::Nothing;
        } else if let Support::Nothing = self.stride.support {
            let down = context.fall_straight(&self.stride.end, self.rise(), None);
            (self.stride.end, self.stride.support) = (down.end, down.support);
            // Else it would climb what it slides back down.
            if self.rise() > noise && down.support.surface().is_none() {
                self.stay();
            }
        }
    }

    /// Makes a whole flight with this `rise` in one go, as along a wall or down onto a floor. False if anything
    /// else is near: only going across and going down in turn slide rightly along that.
    pub fn fly_plainly(&mut self, rise: f64) -> bool {
        let context = self.context;
        let is_upright =
            |it: Contact<Id>| context.height(it.normal.as_dvec3()).abs() <= MIN_SUPPORT_UP_DOT;
        let is_floor =
            |it: &NearContact<Id>| rise < 0.0 && it.is_face && context.is_walkable(&it.contact());
        let is_plain = |set: &ContactSet<Id>| {
            set.contacts
                .iter()
                .all(|it| is_upright(it.contact()) || is_floor(it))
        };
        self.air.1 = rise;
        is_plain(self.from)
            && self.stride_across(&[])
            && is_plain(&self.stride.end)
            && (self.stride.walls.iter()).all(|it| it.0.is_some_and(is_upright))
            && ((self.rise() - rise).abs() <= context.mover.noise()
                || self.stride.support.surface().is_some())
    }
}
