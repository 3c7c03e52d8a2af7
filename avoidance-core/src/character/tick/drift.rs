//! Rounding moves a rider on its platform by up to half an `f32` step a tick, and often the same way each
//! time. This takes that back a step at a time. To wait for a snap or a depenetration would show as a jerk.

use core::fmt::Debug;

use glam::{DVec3, dvec3};

use super::record::Tick;
use crate::character::data::Surface;
use crate::stages::{NearContact, Observer};
use crate::tolerances::{SAME_CURVE, same_normal};

impl<Id: Copy + Eq + Debug, O: Observer<Id> + ?Sized> Tick<'_, Id, O> {
    /// For a character that has been carried, and that `stood_on` its platform or was in the air.
    #[inline(never)]
    pub fn undo_drift(&mut self, stood_on: Option<&Surface>) {
        if !self.back_out()
            && let Some(surface) = stood_on
        {
            self.close_gap(surface);
        }
    }

    /// Backs out of what it drifts into, two steps before it would be depenetrated. Riders that are packed
    /// against a wall need that room to pass the push on, one after another. Gives whether it has moved.
    fn back_out(&mut self) -> bool {
        let (mover, Some(deepest)) = (&self.context.mover, self.here.contacts.first()) else {
            return false;
        };
        let step = mover.rounding_along(deepest.normal());
        let harmless = (mover.depenetration_depth() - 2.0 * step).max(step / 2.0);
        if deepest.depth() <= harmless {
            return false;
        }
        let way = self.shallowest_neighbour(harmless);
        let end = mover.contacts_at((self.here.at + way).as_vec3().as_dvec3());
        let is_better = end.depth() < self.here.depth();
        if is_better {
            self.here = end;
        }
        is_better
    }

    /// The way to the next `f32` position that is least deep in the contacts' planes. Of those that are
    /// only `harmless`ly deep, it is the nearest. In a narrowing slot, no single normal leads there.
    fn shallowest_neighbour(&self, harmless: f64) -> DVec3 {
        let depth = |way: DVec3| {
            let depths = self.here.contacts.iter();
            depths.fold(harmless, |most, it| {
                most.max(it.depth() - it.normal().dot(way))
            })
        };
        let steps = [0.0, -1.0, 1.0].into_iter();
        let ways = (steps.clone()).flat_map(|x| steps.clone().map(move |y| (x, y)));
        ways.flat_map(|(x, y)| steps.clone().map(move |z| dvec3(x, y, z)))
            .map(|steps| steps * self.context.mover.f32_ulp)
            .map(|way| (depth(way), way.length_squared(), way))
            .min_by(|a, b| a.0.total_cmp(&b.0).then(a.1.total_cmp(&b.1)))
            .map_or(DVec3::ZERO, |best| best.2)
    }

    /// Goes back toward its floor, or the edge that it `stood_on`.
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
