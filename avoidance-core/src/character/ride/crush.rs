//! Being crushed. Deep in a collider, its normal may point to any side. So the state remembers the sides that
//! crushers came from, and no move leads back against one of them.

use core::f64::consts::FRAC_1_SQRT_2;
use core::fmt::Debug;

use glam::DVec3;

use super::movers::Movers;
use super::sweep::{LEVERAGE, Sweep};
use crate::character::context::CharacterContext;
use crate::character::data::Crush;
use crate::character::moves::{STRIDE, Upright};
use crate::contract::Filtered;

use crate::stages::{
    ContactSet, NearContact, Slide, Status, TruePlanes, clip, push_out, way_is_free,
};
use crate::support::List;
use crate::tolerances::{GRAZING, NO_WALL};

/// Room has opened in front of a crusher if the way out is within 45° of its push.
const AHEAD_COS: f64 = FRAC_1_SQRT_2;

/// A crusher that draws back shows a side within 60° of the one that it came with.
const ENTRY_COS: f64 = 0.5;

/// The colliders that a character is in, each with its deepest contact, and the deepest first.
pub(crate) type Holders<Id> = List<NearContact<Id>, 8>;

/// Whether a crusher that goes this `way` shows its trailing side at `near`. It is then about to leave by itself, and
/// every way out is behind it.
fn is_passing<Id: Copy + Eq + Debug>(near: &NearContact<Id>, way: DVec3, crush: Crush) -> bool {
    way.normalize_or_zero().dot(near.normal()) < -f64::from(GRAZING)
        && crush.first().dot(near.normal()) < ENTRY_COS
}

impl<Id: Copy + Eq + Debug> CharacterContext<'_, Id> {
    /// What the character `at` is in, past the tolerance. In a contact set, one of them can hide another.
    pub fn holders(&self, at: DVec3) -> Holders<Id> {
        let (mover, mut holders) = (&self.mover, Holders::new());
        let precedes = NearContact::is_deeper_than;
        let core = mover.capsule_at(at, mover.radius - mover.tolerance);
        mover.world.overlap_capsule(&core, &mut |overlap| {
            let near = NearContact::new(&overlap, -mover.tolerance as f32);
            match holders.iter().position(|it| it.collider == near.collider) {
                None => holders.insert_sorted(near, precedes),
                Some(index) if precedes(&near, &holders[index]) => {
                    holders.replace_sorted(index, near, precedes)
                }
                Some(_) => {}
            }
        });
        holders
    }

    /// `crush` a tick later. A door that turns over a character takes its sides along, or its back would
    /// come to face the way that its front did.
    pub(super) fn turned(&self, crush: Crush, holders: &Holders<Id>, movers: &Movers) -> Crush {
        let mut travels = holders
            .iter()
            .filter_map(|it| self.travel_of(it.collider, movers.dt));
        match (travels.next(), travels.next()) {
            (Some(only), None) => crush.turned(only.turn),
            _ => crush,
        }
    }

    /// `crush`, with the direction in which each of the `holders` moves now, unless that is drawing back.
    pub(super) fn crush_now(
        &self,
        sweep: &Sweep<Id>,
        holders: &Holders<Id>,
        mut crush: Crush,
    ) -> Crush {
        let known = crush;
        for near in holders.iter() {
            let shows_entry = known
                .sides()
                .any(|side| side.dot(near.normal()) > ENTRY_COS);
            let approach = sweep
                .approach(near)
                .filter(|it| it.length() > self.mover.noise() + self.mover.f32_ulp.length());
            if let Some(approach) = approach.filter(|_| sweep.is_pushing(near) || !shows_entry) {
                crush.add(approach.normalize().as_vec3());
            }
        }
        crush
    }

    /// The way out of a crush: ahead of the crusher, or else no faster than a push.
    pub(super) fn leave_crush(
        &self,
        sweep: &Sweep<Id>,
        holders: &Holders<Id>,
        crush: Crush,
    ) -> Option<DVec3> {
        let (mover, here) = (&self.mover, sweep.target);
        let closing = (holders.iter().filter_map(|it| sweep.approach(it))).map(DVec3::length);
        let pushed = LEVERAGE * closing.fold(0.0, f64::max) + mover.padding;
        let waits = (holders.iter()).any(|it| {
            sweep
                .approach(it)
                .is_some_and(|way| is_passing(it, way, crush))
        });
        (!waits).then_some(())?;
        let is_allowed = |end: &DVec3| {
            let way = *end - here.at;
            let is_ahead = crush
                .sides()
                .any(|side| way.dot(side) >= AHEAD_COS * way.length());
            crush.sides().all(|side| way.dot(side) >= -mover.tolerance)
                && (is_ahead || way.length() <= pushed)
        };
        let reach = self.stature() / 2.0;
        (push_out(mover, &Upright(self), here, reach).filter(is_allowed))
            .or_else(|| push_out(mover, &TruePlanes, here, reach).filter(is_allowed))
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
        frame: DVec3,
    ) -> Option<Slide<Id>> {
        let (mover, holders) = (&self.mover, self.holders(here.at));
        let velocity = |it: &NearContact<Id>| self.velocity_of(it.collider, it.point) - frame;
        (!holders.iter().any(|it| is_passing(it, velocity(it), crush))).then_some(())?;
        let sides = crush.sides().chain(holders.iter().map(NearContact::normal));
        let walls = sides
            .map(|it| self.horizontal(it))
            .filter(|it| it.length() > NO_WALL);
        let stride = clip(stride, walls).clamp_length_max(STRIDE * mover.radius);
        (stride.length() > mover.noise()).then_some(())?;
        let others = Filtered::new(mover.world, |collider| {
            holders.iter().all(|it| it.collider != collider)
        });
        let among_others = self.among(&others);
        let start = among_others.mover.contacts_at(here.at);
        (start.depth() <= mover.tolerance).then_some(())?;
        let mut slide = Upright(&among_others).slide(&start, stride);
        slide.end = mover.contacts_at(slide.end.at);
        // A crusher's other parts are walls too.
        let (way, no_deeper) = (slide.end.at - here.at, mover.noise());
        let faces_it = |it: &NearContact<Id>| {
            it.depth() > mover.tolerance && it.normal().dot(way) < -no_deeper
        };
        let is_no_deeper = |near: &NearContact<Id>| {
            (holders.iter())
                .any(|old| old.collider == near.collider && near.depth() <= old.depth() + no_deeper)
        };
        let is_behind = |it: &NearContact<Id>| {
            let recedes = velocity(it).normalize_or_zero().dot(it.normal()) < -f64::from(GRAZING);
            recedes && holders.iter().any(|old| old.collider == it.collider)
        };
        let is_allowed = !slide
            .end
            .contacts
            .iter()
            .any(|it| faces_it(it) || is_behind(it))
            && self.holders(slide.end.at).iter().all(is_no_deeper);
        (is_allowed && way_is_free(mover, here, slide.end.at)).then_some(slide)
    }
}
