//! Getting out of an overlap: as a push if motion explains it, and else by the shortest way.

use core::fmt::Debug;

use glam::DVec3;

use super::movers::Movers;
use super::sweep::Sweep;
use crate::character::context::CharacterContext;
use crate::character::data::Crush;
use crate::character::moves::Upright;
use crate::contract::{Filtered, PhysicsQuery};
use crate::stages::{ContactSet, NearContact, PlaneRules, Status, TruePlanes, push_out, way_out};

/// With no floor within this many heights below it, a character that is pushed down falls for good.
const ABYSS: f64 = 4.0;

/// How an overlap ends.
pub(crate) struct Exit<Id> {
    pub end: DVec3,
    pub status: Status<Id>,
    /// What it was in, and how deep.
    pub cause: Option<NearContact<Id>>,
    pub crush: Option<Crush>,
}

impl<Id: Copy> Exit<Id> {
    /// The exit of a character that was inside something `here`, and is clear at `end`.
    pub fn recovered(here: &ContactSet<Id>, end: DVec3) -> Self {
        Self {
            end,
            status: Status::Recovered,
            cause: here.contacts.first().copied(),
            crush: None,
        }
    }
}

impl<Id: Copy + Eq + Debug> CharacterContext<'_, Id> {
    /// The world without other characters.
    pub fn scenery(&self) -> impl PhysicsQuery<ColliderId = Id> {
        let world = self.mover.world;
        Filtered::new(world, move |collider| !world.is_character(collider))
    }

    /// Where a character goes that was carried `here`, and had this `crush` a tick ago.
    #[cold]
    pub fn give_way(
        &self,
        movers: &Movers,
        here: &ContactSet<Id>,
        crush: Option<Crush>,
    ) -> Exit<Id> {
        if crush.is_none() && movers.shifts.is_empty() {
            return self.shortest_way_out(here);
        }
        let (holders, mut sweep) = (self.holders(here.at), Sweep::new(self, movers, here));
        if let Some(crush) = crush.filter(|_| !holders.iter().all(|it| sweep.is_fresh(it))) {
            let crush = self.crush_now(&sweep, &holders, self.turned(crush, &holders, movers));
            let cause = holders
                .iter()
                .find(|it| sweep.is_pushing(it))
                .unwrap_or(&holders[0]);
            return self.pushed(
                here,
                self.leave_crush(&sweep, &holders, crush),
                *cause,
                crush,
            );
        }
        let end = (!movers.shifts.is_empty()).then(|| sweep.run()).flatten();
        match sweep.pusher {
            Some(it) if end.is_some() || self.was_clear(movers) => self.pushed(
                here,
                end,
                it,
                self.crush_now(&sweep, &holders, Crush::new(it.normal)),
            ),
            _ => self.shortest_way_out(here),
        }
    }

    /// The exit of a character that `cause` has pushed from `here` to `end`, or else crushes.
    fn pushed(
        &self,
        here: &ContactSet<Id>,
        end: Option<DVec3>,
        cause: NearContact<Id>,
        crush: Crush,
    ) -> Exit<Id> {
        let is_crushed = end.is_none() && here.depth() > self.mover.tolerance;
        let status = match is_crushed {
            true => self.crushed_by(cause.collider, crush.first(), here),
            false if cause.depth().max(here.depth()) > self.mover.tolerance => Status::Recovered,
            false => Status::Clear,
        };
        Exit {
            end: end.unwrap_or(here.at),
            status,
            cause: Some(cause),
            crush: is_crushed.then_some(crush),
        }
    }

    /// Whether it was clear of all that moves a tick ago, and was not put there. A tilt makes that uncertain.
    fn was_clear(&self, movers: &Movers) -> bool {
        let (mover, mut was_clear) = (&self.mover, true);
        for &shift in movers.shifts.iter() {
            let capsule = mover.capsule_at(
                movers.start + shift.as_dvec3(),
                mover.radius - mover.padding,
            );
            let has_shift = |it| self.shift_of(it, movers) == shift;
            mover
                .world
                .deepest_overlaps(&capsule, &has_shift, &mut |it| {
                    let turn = self.travel_of(it.collider, movers.dt).map(|it| it.turn);
                    let tilt = turn.map_or(0.0, |it| (it * self.up).distance(self.up));
                    was_clear &= f64::from(it.depth) <= tilt * self.stature();
                    0.0
                });
        }
        was_clear
    }

    /// The way out of what a character `here` was put into, or what was put into it.
    pub fn shortest_way_out(&self, here: &ContactSet<Id>) -> Exit<Id> {
        let (mover, planar) = (&self.mover, Upright(self));
        let rules: &dyn PlaneRules<Id> = if self.config.planar {
            &planar
        } else {
            &TruePlanes
        };
        let (end, status) = match here.depth() > mover.tolerance {
            true => way_out(mover, rules, here, None),
            // Rounding has wedged it, which is no reason to go far.
            false => (push_out(mover, rules, here, mover.padding), Status::Clear),
        };
        Exit {
            status,
            ..Exit::recovered(here, end.unwrap_or(here.at))
        }
    }

    /// The top of ground that was raised through a character `here`, if it has no other floor. Only under the
    /// axis of one that `stood` can that be told from a ceiling at its head.
    #[inline(never)]
    pub fn raised_ground(&self, here: &ContactSet<Id>, stood: bool) -> Option<Exit<Id>> {
        let (mover, feet, stature) = (&self.mover, self.height(here.at), self.stature());
        let top = if stood {
            stature
        } else {
            stature - mover.radius
        };
        let ground = self.floor_under(here.at + self.up * top, feet + mover.radius)?;
        let floor = self.drop_ball(
            here.at + self.up * mover.padding,
            mover.padding / 2.0,
            ABYSS * stature,
        );
        floor
            .is_none_or(|it| it.normal == glam::Vec3::ZERO)
            .then_some(())?;
        let rise = self.height(ground.point.as_dvec3()) - feet;
        let on_top = mover.contacts_at(here.at + self.up * rise);
        let end = match on_top.depth() > mover.depenetration_depth() {
            true => push_out(mover, &Upright(self), &on_top, mover.radius)?,
            false => on_top.at,
        };
        Some(Exit::recovered(here, end))
    }
}
