//! Crowd members on one platform. They step one after another, so those that have not stepped yet are
//! still a tick behind. This view of the world shows them where the platform is about to take them.

use core::cell::Cell;
use core::fmt::Debug;

use glam::{DVec3, Vec3};

use super::travel::Travel;
use crate::character::context::CharacterContext;
use crate::contract::{Hit, Overlap, PhysicsQuery, forward_to_world};
use crate::geometry::Capsule;
use crate::stages::{Contact, ContactSet, way_is_free};
use crate::support::List;

/// Of more members than this round one character, the rest count as riders.
const MAX_NEIGHBOURS: usize = 32;

/// A member rides what is at most this many heights below its centre, which covers a jump.
const RIDING_RANGE: f64 = 3.0;

/// One that stands is within this many heights of its floor, with its centre.
const STANDING_RANGE: f64 = 0.5;

pub(crate) struct Riders<'a, Id> {
    world: &'a dyn PhysicsQuery<ColliderId = Id>,
    platform: Travel,
    /// Members that have not stepped yet, and do not ride the platform.
    bystanders: List<Id, MAX_NEIGHBOURS>,
}

impl<'a, Id: Copy + Eq + Debug> CharacterContext<'a, Id> {
    /// The view for a character that `platform` has carried to `at`, and that moves at most `reach` from
    /// there. `None` if nobody near it is a tick behind.
    pub fn riders(&self, platform: Travel, at: DVec3, reach: f64) -> Option<Riders<'a, Id>> {
        self.riders_within(RIDING_RANGE, platform, at, reach)
    }

    /// The view for a character `at` that nothing carries, if it is over a platform. Nothing carries
    /// the others in the air either, so only those that stand are riders.
    #[cold]
    pub fn riders_below(&self, at: DVec3, reach: f64, dt: f64) -> Option<Riders<'a, Id>> {
        self.riders_within(STANDING_RANGE, self.platform_below(at, dt)?, at, reach)
    }

    /// Where the platform below would have carried it from `start`, if it can get there from `here`. Those
    /// that ride have left that place free, also for one that is not carried.
    #[cold]
    pub fn own_place(&self, here: &ContactSet<Id>, start: DVec3, dt: f64) -> Option<DVec3> {
        let shift = self.platform_below(here.at, dt)?.shift(self.foot(start));
        let end = self.mover.contacts_at(start + shift);
        (end.depth() <= self.mover.depenetration_depth() && way_is_free(&self.mover, here, end.at))
            .then_some(end.at)
    }

    fn platform_below(&self, at: DVec3, dt: f64) -> Option<Travel> {
        let center = self.mover.capsule_at(at, self.mover.radius).exact_center();
        self.travel_of(self.hit_below(center, RIDING_RANGE)?.collider, dt)
    }

    /// The view in which all ride that are at most `range` heights over the platform.
    #[inline(never)]
    fn riders_within(
        &self,
        range: f64,
        platform: Travel,
        at: DVec3,
        reach: f64,
    ) -> Option<Riders<'a, Id>> {
        let (mut bystanders, mut has_riders) = (List::new(), false);
        let back = platform.shift_back(at);
        let before = self.pending_near(at + back, reach);
        // After a short shift, the members round both places are the same.
        let now = (back.length() > self.mover.radius).then(|| self.pending_near(at, reach));
        for &(member, center) in before.iter().chain(now.iter().flat_map(|it| it.iter())) {
            if self.rides(&platform, center.as_dvec3(), range) {
                has_riders = true;
            } else if !bystanders.contains(&member) {
                bystanders.push(member);
            }
        }
        let world = self.mover.world;
        has_riders.then_some(Riders {
            world,
            platform,
            bystanders,
        })
    }

    /// The members near the capsule `at` that have not stepped yet, with their centres. The cast accepts
    /// nothing, so it costs only the broad phase.
    fn pending_near(&self, at: DVec3, reach: f64) -> List<(Id, Vec3), MAX_NEIGHBOURS> {
        let (mover, found) = (&self.mover, Cell::new(List::new()));
        let note = |collider| {
            if let Some(center) = mover
                .world
                .motion(collider)
                .and_then(|it| it.pending_center())
            {
                let mut list = found.get();
                list.push((collider, center));
                found.set(list);
            }
            false
        };
        let wide = mover.capsule_at(at, 2.0 * mover.radius + reach);
        mover
            .world
            .capsule_cast(&wide, self.up.as_vec3(), mover.padding as f32, &note);
        found.get()
    }

    /// Whether a member whose centre is still at `center` will be over the platform once carried.
    fn rides(&self, platform: &Travel, center: DVec3, range: f64) -> bool {
        (self.hit_below(center + platform.shift(center), range))
            .is_some_and(|hit| platform.carries(self.motion_of(hit.collider), hit.point))
    }

    /// What is at most `range` heights below a member's `center`.
    fn hit_below(&self, center: DVec3, range: f64) -> Option<Contact<Id>> {
        self.drop_ball(center, self.mover.radius / 2.0, range * self.stature())
    }

    /// Whether the character `at` is in any other that `counts`.
    #[cold]
    pub fn is_in_another(&self, at: DVec3, counts: &dyn Fn(Id) -> bool) -> bool {
        let (mover, mut found) = (&self.mover, false);
        let core = mover.capsule_at(at, mover.radius - mover.tolerance);
        // Scenery is costly to measure from deep inside. Only rules can make a character of it.
        let may_be_one = |it| self.rules.is_some() || mover.world.is_character(it);
        mover.world.deepest_overlaps(&core, &may_be_one, &mut |it| {
            found |= self.is_character(&Contact::new(it.collider, it.point, it.normal))
                && counts(it.collider);
            0.0
        });
        found
    }

    /// Whether `collider` is a crowd member that has yet to step.
    pub fn is_pending(&self, collider: Id) -> bool {
        (self.mover.world.motion(collider)).is_some_and(|it| it.pending_center().is_some())
    }
}

impl<Id: Copy + Eq + Debug> Riders<'_, Id> {
    fn is_behind(&self, collider: Id) -> bool {
        (self.world.motion(collider)).is_some_and(|it| it.pending_center().is_some())
            && !self.bystanders.contains(&collider)
    }

    /// `capsule` where it would have been on the platform a tick ago.
    fn taken_back(&self, capsule: &Capsule) -> Capsule {
        capsule.translated(self.platform.shift_back(capsule.exact_center()).as_vec3())
    }

    /// A point and a normal of a tick ago, carried to now.
    fn carried(&self, point: Vec3, normal: Vec3) -> (Vec3, Vec3) {
        let (point, normal) = (point.as_dvec3(), self.platform.turn * normal.as_dvec3());
        (
            (point + self.platform.shift(point)).as_vec3(),
            normal.as_vec3(),
        )
    }
}

impl<Id: Copy + Eq + Debug> PhysicsQuery for Riders<'_, Id> {
    type ColliderId = Id;

    fn capsule_cast(
        &self,
        capsule: &Capsule,
        direction: Vec3,
        distance: f32,
        accept: &dyn Fn(Id) -> bool,
    ) -> Option<Hit<Id>> {
        let among = |is_behind| move |id| self.is_behind(id) == is_behind && accept(id);
        let now = (self.world).capsule_cast(capsule, direction, distance, &among(false));
        let back = (self.platform.turn.conjugate() * direction.as_dvec3()).as_vec3();
        let behind =
            (self.world).capsule_cast(&self.taken_back(capsule), back, distance, &among(true));
        let carried = behind.map(|hit| {
            let (point, normal) = self.carried(hit.point, hit.normal);
            Hit::new(hit.collider, hit.distance, point, normal)
        });
        carried
            .filter(|hit| now.is_none_or(|now| hit.precedes(&now)))
            .or(now)
    }

    fn overlap_capsule(&self, capsule: &Capsule, visit: &mut dyn FnMut(Overlap<Id>)) {
        self.world.overlap_capsule(capsule, &mut |overlap| {
            if !self.is_behind(overlap.collider) {
                visit(overlap);
            }
        });
        self.world
            .overlap_capsule(&self.taken_back(capsule), &mut |overlap| {
                if self.is_behind(overlap.collider) {
                    let (point, normal) = self.carried(overlap.point, overlap.normal);
                    visit(Overlap {
                        point,
                        normal,
                        ..overlap
                    });
                }
            });
    }

    forward_to_world!(motion, is_character);
}
