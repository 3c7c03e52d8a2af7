//! Being crushed. Deep in a collider, its normal may point to any side. So the state remembers the sides that
//! crushers came from, and no move leads back against one of them.

use core::f64::consts::FRAC_1_SQRT_2;
use core::fmt::Debug;

use glam::DVec3;

use super::sweep::{LEVERAGE, Sweep};
use crate::character::context::CharacterContext;
use crate::character::data::Crush;
use crate::character::moves::{STRIDE, Upright};
use crate::contract::Filtered;
use crate::stages::{
    ContactSet, NearContact, Slide, Status, TruePlanes, clip, push_out, way_is_free,
};
use crate::tolerances::{NO_WALL, SAME_SIDE_COS};

/// Room has opened in front of a crusher if the way out is within 45° of its push.
const AHEAD_COS: f64 = FRAC_1_SQRT_2;

impl<Id: Copy + Eq + Debug> Sweep<'_, Id> {
    /// Whether the motion of this one tick explains all of the overlap at `near`.
    pub fn is_fresh(&self, near: &NearContact<Id>, slack: f64) -> bool {
        near.depth() <= self.approach(near).map_or(0.0, |it| it.dot(near.normal())) + slack
    }
}

impl<Id: Copy + Eq + Debug> CharacterContext<'_, Id> {
    /// The contacts of `nearby` that are past the tolerance.
    pub fn deep<'n>(
        &self,
        nearby: &'n ContactSet<Id>,
    ) -> impl Iterator<Item = &'n NearContact<Id>> + Clone + use<'n, Id> {
        let tolerance = self.mover.tolerance;
        (nearby.contacts.iter()).filter(move |near| near.depth() > tolerance)
    }

    /// `crush`, with the sides of the crushers that have come since. One that turns, as a door does, goes on
    /// from another side than it came from.
    pub(super) fn crush_now(&self, sweep: &Sweep<Id>, mut crush: Crush) -> Crush {
        for near in self.deep(sweep.target) {
            let Some(approach) = sweep.approach(near).and_then(DVec3::try_normalize) else {
                continue;
            };
            if sweep.is_fresh(near, self.mover.tolerance) {
                crush.add(near.normal);
            } else if crush.sides().all(|side| side.dot(approach) > 0.0)
                && approach.dot(near.normal()).abs() > AHEAD_COS
            {
                crush.add(approach.as_vec3());
            }
        }
        crush
    }

    /// The way out of a crush: ahead of the crusher, or else no faster than a push.
    pub(super) fn leave_crush(&self, sweep: &Sweep<Id>, crush: Crush) -> Option<ContactSet<Id>> {
        let (mover, here) = (&self.mover, sweep.target);
        let closing = self
            .deep(here)
            .filter_map(|it| sweep.approach(it))
            .map(DVec3::length);
        let pushed = LEVERAGE * closing.fold(0.0, f64::max) + mover.padding;
        let is_allowed = |end: &DVec3| {
            let way = *end - here.at;
            let is_ahead = crush
                .sides()
                .any(|side| way.dot(side) >= AHEAD_COS * way.length());
            crush.sides().all(|side| way.dot(side) >= -mover.tolerance)
                && (is_ahead || way.length() <= pushed)
        };
        let reach = self.stature() / 2.0;
        let end = (push_out(mover, &Upright(self), here, reach).filter(is_allowed))
            .or_else(|| push_out(mover, &TruePlanes, here, reach).filter(is_allowed))?;
        Some(mover.contacts_at(end))
    }

    /// The status of a character `here` that `crusher` has pushed along `side`.
    pub(super) fn crushed_by(&self, crusher: Id, side: DVec3, here: &ContactSet<Id>) -> Status<Id> {
        let mover = &self.mover;
        let opposes = |it: &&NearContact<Id>| {
            it.collider != crusher && it.normal().dot(side) < -self.mover.noise()
        };
        let ahead = || {
            let core = mover.capsule_at(here.at, mover.radius / 2.0);
            let hit =
                (mover.world).capsule_cast(&core, side.as_vec3(), self.stature() as f32, &|it| {
                    it != crusher
                });
            hit.map(|it| it.collider)
        };
        Status::Stuck {
            collider: crusher,
            against: (here.contacts.iter().find(opposes).map(|it| it.collider)).or_else(ahead),
        }
    }

    /// As much of a level `stride` from `here` as takes a crushed character no deeper, and behind no crusher.
    #[cold]
    pub fn walk_crushed(
        &self,
        here: &ContactSet<Id>,
        crush: Crush,
        stride: DVec3,
    ) -> Option<Slide<Id>> {
        let (mover, deep) = (&self.mover, self.deep(here));
        let sides = crush.sides().chain(deep.clone().map(NearContact::normal));
        let walls = sides
            .map(|it| self.horizontal(it))
            .filter(|it| it.length() > NO_WALL);
        let stride = clip(stride, walls).clamp_length_max(STRIDE * mover.radius);
        (stride.length() > mover.noise()).then_some(())?;
        let others = Filtered::new(mover.world, |collider| {
            deep.clone().all(|it| it.collider != collider)
        });
        let among_others = self.among(&others);
        let start = among_others.mover.contacts_at(here.at);
        (start.depth() <= mover.tolerance).then_some(())?;
        let mut slide = Upright(&among_others).slide(&start, stride);
        slide.end = mover.contacts_at(slide.end.at);
        // A crusher's other parts are walls too. With the axis inside, its nearest side changes as it walks.
        let is_known = |near: &NearContact<Id>| {
            deep.clone().any(|old| {
                let is_same_side =
                    old.normal.dot(near.normal) > SAME_SIDE_COS || near.depth() >= mover.radius;
                old.collider == near.collider
                    && is_same_side
                    && near.depth() <= old.depth() + mover.noise()
            })
        };
        (self.deep(&slide.end).all(is_known) && way_is_free(mover, here, slide.end.at))
            .then_some(slide)
    }
}
