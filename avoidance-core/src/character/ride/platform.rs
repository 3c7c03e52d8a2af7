//! Finding what carries the character. The state holds no id, so a platform is known by its fit: moved along
//! with it, the old footprint lies on its surface again.

use core::fmt::Debug;

use glam::{DVec3, Vec3};

use super::movers::Movers;
use super::travel::Travel;
use crate::character::context::CharacterContext;
use crate::character::data::Surface;
use crate::geometry::answers::compare_vectors;
use crate::stages::{ContactSet, NearContact};
use crate::tolerances::{SAME_CONTACT, same_normal};

/// A new character rides what is at most this many heights under its feet.
const BOARDING_RANGE: f64 = 0.5;

/// One that stays with its vehicle does so up to this many heights over it, which covers any jump.
const STAYING_RANGE: f64 = 8.0;

/// A collider that may be the platform.
#[derive(Clone, Copy)]
struct Candidate {
    /// How far the character is from resting on it, once moved along with it.
    mismatch: f64,
    shift: Vec3,
    /// `None` if it stands still.
    travel: Option<Travel>,
}

impl Candidate {
    /// The better of two, whichever came first.
    fn or_better(best: Option<Self>, other: Self) -> Option<Self> {
        let beats = |best: &Self| {
            let by_shift = compare_vectors(other.shift, best.shift);
            (other.mismatch.total_cmp(&best.mismatch).then(by_shift)).is_lt()
        };
        best.filter(|best| !beats(best)).or(Some(other))
    }
}

impl<Id: Copy + Eq + Debug> CharacterContext<'_, Id> {
    /// What has become of `surface`, on which its `feet` were a tick ago. It is looked for where `velocity` leads,
    /// and then where each other motion does.
    pub fn find_platform(
        &self,
        movers: &Movers,
        (feet, surface): (DVec3, &Surface),
        velocity: Vec3,
    ) -> Option<Travel> {
        let (radius, expected) = (self.mover.radius, velocity.as_dvec3() * movers.dt);
        let fit_within = |reach, shift| self.best_fit((feet, surface), (shift, reach), movers.dt);
        let fits = |it: &Candidate| it.mismatch <= self.mover.padding;
        // Most platforms have kept their velocity, and then a narrow look is enough.
        if let Some(found) =
            fit_within(self.mover.padding, expected).filter(|it| it.mismatch <= self.slack())
        {
            return found.travel;
        }
        let fit = |shift: DVec3| fit_within(radius, shift);
        let mut found = fit(expected);
        if velocity != Vec3::ZERO && !found.as_ref().is_some_and(fits) {
            found = fit(DVec3::ZERO)
                .into_iter()
                .fold(found, Candidate::or_better);
        }
        let others = movers.shifts.iter().filter_map(|it| fit(it.as_dvec3()));
        found
            .or_else(|| others.filter(fits).fold(None, Candidate::or_better))?
            .travel
    }

    /// One that stands still loses to one that moves in the same plane, or rounding would choose on each tick.
    fn candidate(&self, mismatch: f64, shift: Vec3, travel: Option<Travel>) -> Candidate {
        let handicap = travel.map_or(self.mover.noise_along(self.up), |_| 0.0);
        Candidate {
            mismatch: mismatch + handicap,
            shift,
            travel,
        }
    }

    /// The best fit among what lies within `reach` of the capsule after a shift by `seen_after`.
    fn best_fit(
        &self,
        (feet, surface): (DVec3, &Surface),
        (seen_after, reach): (DVec3, f64),
        dt: f64,
    ) -> Option<Candidate> {
        let (mover, mut best) = (&self.mover, None);
        let wide = mover.capsule_at(feet + seen_after, mover.radius + reach);
        // The pieces of one mesh come one after another.
        let (mut last, mut travel, mut shift) = (None, None, DVec3::ZERO);
        mover.world.overlap_capsule(&wide, &mut |overlap| {
            if last.replace(overlap.collider) != Some(overlap.collider) {
                travel = self.travel_of(overlap.collider, dt);
                shift = travel.map_or(DVec3::ZERO, |it| it.shift(surface.point.as_dvec3()));
            }
            let near = NearContact::new(&overlap, reach as f32);
            if let Some(mismatch) = self.mismatch(&near, surface, shift, shift - seen_after) {
                best =
                    Candidate::or_better(best, self.candidate(mismatch, shift.as_vec3(), travel));
            }
        });
        best
    }

    /// How far the character would be from touching this piece after a `shift`, of which it has yet to
    /// make the `rest`, if the piece can be the one that it stood on.
    fn mismatch(
        &self,
        near: &NearContact<Id>,
        surface: &Surface,
        shift: DVec3,
        rest: DVec3,
    ) -> Option<f64> {
        let (normal, radius) = (near.normal(), self.mover.radius);
        let footprint = surface.point.as_dvec3() + shift;
        let off_plane = (footprint - near.point.as_dvec3()).dot(normal).abs();
        // Seen from another place, an edge or a curve shows another plane.
        let mut doubt = self.mover.padding + rest.length_squared() / radius;
        // A flat foot that is held level can be nearer to another part of a piece than to its footprint.
        if self.config.flat_foot && shift != DVec3::ZERO && rest.length() <= self.mover.padding {
            doubt += radius;
        }
        let gap = rest.dot(normal) - near.depth();
        let can_be = off_plane <= doubt && self.height(normal) > 0.0;
        (can_be && !self.mover.world.is_character(near.collider)).then_some(gap.abs() + off_plane)
    }

    /// What will carry a character `here` that stands on the `ground` of `floor`. A still floor can hide a platform
    /// that is flush with it.
    #[cold]
    pub fn flush_platform(&self, here: &ContactSet<Id>, floor: Id, ground: &Surface) -> Id {
        let (mover, mut best) = (&self.mover, floor);
        let velocity_of = |it| (self.motion_of(it)).map(|motion| motion.velocity_at(ground.point));
        let least =
            here.contacts.first().map_or(0.0, NearContact::depth) - mover.noise_along(self.up);
        let capsule = mover.capsule_at(here.at, mover.radius + mover.padding);
        mover.world.overlap_capsule(&capsule, &mut |it| {
            let is_flush = f64::from(it.depth) - mover.padding >= least
                && same_normal(it.normal, ground.contact_normal, SAME_CONTACT);
            let wins = |velocity| {
                velocity_of(best).is_none_or(|best| compare_vectors(velocity, best).is_lt())
            };
            if is_flush && velocity_of(it.collider).is_some_and(wins) {
                best = it.collider;
            }
        });
        best
    }

    /// The deck that a new character was put on or just over. That was before the world moved, unless it is over
    /// the deck as it is, and the carry would take it through a wall.
    pub fn find_deck(&self, movers: &Movers) -> Option<Travel> {
        let (mover, start) = (&self.mover, movers.start);
        let depth = (BOARDING_RANGE * self.stature() + mover.radius / 2.0) as f32;
        let drop = |shift: Vec3, feet: DVec3| {
            let ball = mover.sphere_at(self.foot(feet), mover.radius / 2.0);
            let has_shift =
                |it| !mover.world.is_character(it) && self.shift_of(it, movers) == shift;
            let hit = (mover.world).capsule_cast(&ball, -self.up.as_vec3(), depth, &has_shift)?;
            let travel = self.travel_of(hit.collider, movers.dt);
            (hit.distance > 0.0).then(|| self.candidate(hit.distance.into(), shift, travel))
        };
        let ride = |&shift: &Vec3| {
            let end = start + shift.as_dvec3();
            let aboard = self
                .cast_in_frame(movers, shift, start, end)
                .and_then(|_| drop(shift, start));
            let stays = |it: Candidate| Candidate {
                travel: it.travel.map(Travel::already_made),
                ..it
            };
            aboard.map(stays).or_else(|| drop(shift, end))
        };
        let decks = movers.shifts.iter().chain(&[Vec3::ZERO]).filter_map(ride);
        decks.fold(None, Candidate::or_better)?.travel
    }

    /// What the vehicle has done that the character left at `take_off`, and whether it is still over that.
    pub fn find_vehicle(
        &self,
        movers: &Movers,
        take_off: &Surface,
        velocity: Vec3,
    ) -> (Travel, bool) {
        let to_feet = (take_off.contact_normal.as_dvec3() - self.up) * self.mover.radius;
        let feet = take_off.point.as_dvec3() + to_feet;
        let found = self.find_platform(movers, (feet, take_off), velocity);
        let travel = found.unwrap_or(Travel::steady(Vec3::ZERO, movers.dt));
        let foot = self.foot(movers.start);
        let range = STAYING_RANGE * self.stature();
        let below = self.drop_ball(foot + travel.shift(foot), self.mover.radius / 2.0, range);
        let is_over = below.is_some_and(|hit| match self.motion_of(hit.collider) {
            None => found.is_none(),
            motion => found.is_some() && travel.carries(motion, hit.point),
        });
        (travel, is_over)
    }
}
