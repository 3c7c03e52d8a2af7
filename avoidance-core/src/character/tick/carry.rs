//! Going along with a platform, or in the air with the velocity that one has handed on. The rest of
//! the tick then happens in that frame, as if it stood still.

use core::fmt::Debug;

use super::record::Tick;
use crate::character::data::Surface;
use crate::character::ground::PlatformMove;
use crate::character::moves::WalkPlaneRules;
use crate::contract::Filtered;
use crate::stages::{NearContact, Observer};
use crate::tolerances::{SAME_CURVE, same_normal};

impl<Id: Copy + Eq + Debug, O: Observer<Id> + ?Sized> Tick<'_, Id, O> {
    /// Moves with `platform` as far as still things allow, and enters its frame. A rider `stood_on` it.
    #[inline(never)]
    pub fn carry(&mut self, platform: &PlatformMove, stood_on: Option<&Surface>) {
        let (context, start) = (self.context, self.here.at);
        let shift = platform.shift(start + context.up * context.mover.radius);
        let target = (start + shift).as_vec3();
        if (context.config.mover.check_range("the platform", target)).is_err() {
            return;
        }
        // What goes along is already where the rider is going, and must not stand in its way. Nor must
        // other characters, who may not have been carried yet.
        let world = context.mover.world;
        let others = Filtered::new(world, |collider| {
            !platform.carries(world.motion(collider), target) && !world.is_character(collider)
        });
        let among_others = context.among(&others);
        self.here = among_others.mover.contacts_at(start);
        self.depenetrate(&among_others);
        if !self.stepped.status.is_stuck() {
            // By the rules of a walk, so that it is not carried up what is too steep.
            let carried = WalkPlaneRules::off_ground(&among_others).run(&self.here, shift);
            match stood_on.is_some() {
                true => self.follow(&carried.slide),
                // In the air this is only a part of the way, and its own move finds what blocks it.
                false => self.pass(&carried.slide),
            }
            self.carried = carried.slide.end.at - carried.slide.start;
            self.here.at = carried.slide.end.at;
        }
        self.shortfall = shift - self.carried;
        self.here = context.mover.contacts_at(self.here.at);
        self.frame = platform
            .motion
            .velocity_at(self.here.at.as_vec3())
            .as_dvec3();
        if let Some(surface) = stood_on {
            self.close_gap(surface);
            (self.stepped.carried, self.stepped.turn) =
                (self.carried.as_vec3(), platform.turn.as_quat());
        }
    }

    /// Whether something has blocked a part of the carry.
    pub fn has_shortfall(&self) -> bool {
        let mover = &self.context.mover;
        self.shortfall.length() > mover.f32_ulp.length() + mover.noise()
    }

    /// Far from the origin, rounding lets riders drift into a wall by half an `f32` step a tick, and packs
    /// them. So each backs out by one step while it still has room for that, and its neighbour follows.
    #[inline(never)]
    pub fn back_out(&mut self) {
        let (mover, Some(&deepest)) = (&self.context.mover, self.here.contacts.first()) else {
            return;
        };
        let step = mover.rounding_along(deepest.normal());
        let least_depth = (mover.depenetration_depth() - 2.0 * step).max(step / 2.0);
        if !(least_depth..mover.depenetration_depth()).contains(&deepest.depth()) {
            return;
        }
        let end = self.here.at + deepest.normal() * mover.f32_ulp.max_element().min(step);
        let end = mover.contacts_at(end.as_vec3().as_dvec3());
        if end.depth() < self.here.depth() {
            self.here = end;
        }
    }

    /// Rounding lets a rider drift off its floor, or off the edge that it `stood_on`. This takes it back by one `f32` step a tick, where a
    /// snap would in the end show as a jerk.
    fn close_gap(&mut self, stood_on: &Surface) {
        let (context, mover) = (self.context, &self.context.mover);
        let step = mover.f32_ulp.length();
        let is_ground = |near: &&NearContact<Id>| {
            context.is_walkable(&near.contact())
                || same_normal(near.normal, stood_on.contact_normal, SAME_CURVE)
        };
        let Some(floor) = self.here.contacts.iter().find(is_ground) else {
            return;
        };
        // Far out, two steps are more than the tolerance, past which the floor would be lost.
        let least_gap = (mover.noise() + 2.0 * step).min(mover.tolerance);
        if (least_gap..mover.tolerance + step).contains(&-floor.depth()) {
            let end =
                mover.contacts_at((self.here.at - floor.normal() * step).as_vec3().as_dvec3());
            if end.depth() <= mover.allowed_depth(self.here.depth()) {
                self.here = end;
            }
        }
    }
}
