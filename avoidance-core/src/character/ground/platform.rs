//! Platforms: finding the one that the character stood on, and how it has moved.

use core::fmt::Debug;

use glam::{DQuat, DVec3, Vec3};

use crate::character::context::{CharacterContext, ContactKind};
use crate::character::data::Surface;
use crate::contract::{Motion, Overlap};
use crate::geometry::answers::compare_vectors;
use crate::stages::{Contact, ContactSet};
use crate::support::List;
use crate::support::math::sin_cos;
use crate::tolerances::SAME_MOTION;

/// A platform that starts all at once is found up to this many paddings a second: 128 m/s.
const MAX_SUDDEN_SPEED: f64 = 12_800.0;

/// That search reaches at most this many radii, however long the tick.
const MAX_SEARCH: f64 = 32.0;

/// It tries this many different motions.
const MAX_MOTIONS: usize = 4;

/// What a platform did over one tick.
#[derive(Clone, Copy)]
pub(crate) struct PlatformMove {
    pub motion: Motion,
    pub turn: DQuat,
    dt: f64,
}

impl PlatformMove {
    pub(super) fn new(motion: Motion, dt: f64) -> Self {
        let (axis, rate) = motion.angular.as_dvec3().normalize_and_length();
        let (sin, cos) = sin_cos(rate * dt / 2.0);
        Self {
            motion,
            turn: DQuat::from_vec4((axis * sin).extend(cos)),
            dt,
        }
    }

    /// A steady move at `velocity`, as of the platform that a character has jumped from.
    pub fn steady(velocity: Vec3, dt: f64) -> Self {
        Self::new(Motion::new(velocity, Vec3::ZERO, Vec3::ZERO), dt)
    }

    fn travel(&self) -> DVec3 {
        self.motion.linear.as_dvec3() * self.dt
    }

    /// How far the platform's point that was at `point` has moved, along its arc.
    pub fn shift(&self, point: DVec3) -> DVec3 {
        let arm = point - (self.motion.pivot.as_dvec3() - self.travel());
        self.travel() + (self.turn * arm - arm)
    }

    /// The way back from `point` to where that point of the platform was.
    pub fn shift_back(&self, point: DVec3) -> DVec3 {
        let arm = point - self.motion.pivot.as_dvec3();
        (self.turn.conjugate() * arm - arm) - self.travel()
    }

    /// Whether something with `other` motion goes along with the platform near `point`: it is fixed to
    /// it, or nearer to its velocity than to standing still, as a door in a train is.
    pub fn carries(&self, other: Option<Motion>, point: Vec3) -> bool {
        let own = &self.motion;
        other.is_some_and(|other| {
            let apart = other.velocity_at(own.pivot).distance(own.linear);
            let size = own.linear.length() + own.angular.length();
            let velocity = other.velocity_at(point);
            apart + other.angular.distance(own.angular) <= SAME_MOTION * size
                || velocity.distance(own.velocity_at(point)) < velocity.length()
        })
    }
}

/// A collider that may be the one that the character stood on.
#[derive(Clone, Copy)]
struct Candidate {
    /// How far the old footprint is from lying on it, once moved along with it.
    mismatch: f64,
    shift: DVec3,
    /// `None` if it stands still.
    platform: Option<PlatformMove>,
}

impl Candidate {
    /// The better of two, whichever came first.
    fn or_better(best: Option<Self>, other: Self) -> Option<Self> {
        let beats = |best: &Self| {
            let by_shift = compare_vectors(other.shift.as_vec3(), best.shift.as_vec3());
            other
                .mismatch
                .total_cmp(&best.mismatch)
                .then(by_shift)
                .is_lt()
        };
        best.filter(|best| !beats(best)).or(Some(other))
    }
}

impl<Id: Copy + Eq + Debug> CharacterContext<'_, Id> {
    /// The motion of `collider`, unless it stands still or its numbers are of no use.
    #[inline]
    pub fn motion_of(&self, collider: Id) -> Option<Motion> {
        self.mover.world.motion(collider).filter(|motion| {
            let moves = motion.linear != Vec3::ZERO || motion.angular != Vec3::ZERO;
            let speed = || {
                motion
                    .velocity_at(self.mover.capsule.origin())
                    .as_dvec3()
                    .length()
            };
            let rim_speed = || motion.angular.as_dvec3().length() * self.mover.radius;
            // Written so that a NaN is refused too.
            moves && speed() + rim_speed() <= self.config.mover.max_speed()
        })
    }

    /// The velocity of `collider` at `point`.
    #[inline]
    pub fn velocity_of(&self, collider: Id, point: Vec3) -> DVec3 {
        (self.motion_of(collider))
            .map_or(DVec3::ZERO, |motion| motion.velocity_at(point).as_dvec3())
    }

    /// The velocity at which `ground` carries a character whose feet are `at`.
    #[inline]
    pub fn ground_velocity(&self, collider: Id, ground: &Surface, at: DVec3) -> DVec3 {
        self.velocity_of(collider, at.as_vec3()) + self.surface_velocity(collider, ground)
    }

    /// The speed along `normal`, zero or less, at which the surface at `contact` draws back in `frame`.
    /// Other characters may be riding along, and count as still.
    pub fn receding_speed(&self, contact: &Contact<Id>, normal: DVec3, frame: DVec3) -> f64 {
        match self.kind(contact) {
            ContactKind::Character => 0.0,
            _ => (normal.dot(self.velocity_of(contact.collider, contact.point) - frame)).min(0.0),
        }
    }

    /// What has become of `surface`, which the character stood on at `start` a tick ago. At its last
    /// velocity it would have moved by `expected`.
    ///
    /// The state holds no id, so the platform is known by its fit: moved along with it, the old
    /// footprint lies on its surface again.
    #[inline]
    pub fn find_platform(
        &self,
        start: &ContactSet<Id>,
        surface: &Surface,
        expected: DVec3,
        dt: f64,
    ) -> Option<PlatformMove> {
        let mut under = (start.contacts.iter()).filter(|near| self.height(near.normal()) > 0.0);
        let near_enough = (self.mover.padding * self.mover.padding) as f32;
        let is_still_there = (self.touching(start)).any(|near| {
            near.point.distance_squared(surface.point) <= near_enough
                && self.height(near.normal()) > 0.0
        });
        if is_still_there && under.all(|near| self.motion_of(near.collider).is_none()) {
            return None;
        }
        let best = |seen_after| self.best_fit(start.at, surface, seen_after, dt);
        let mut found = best(expected);
        if expected != DVec3::ZERO && found.is_none_or(|it| it.mismatch > self.mover.padding) {
            found = best(DVec3::ZERO)
                .into_iter()
                .fold(found, Candidate::or_better);
        }
        found
            .or_else(|| self.search_widely(start.at, surface, dt))?
            .platform
    }

    /// The best fit among what lies round the character after a shift by `seen_after`.
    fn best_fit(
        &self,
        start: DVec3,
        surface: &Surface,
        seen_after: DVec3,
        dt: f64,
    ) -> Option<Candidate> {
        let (radius, mut best) = (self.mover.radius, None);
        let wide = self.mover.capsule_at(start + seen_after, 2.0 * radius);
        self.mover.world.overlap_capsule(&wide, &mut |overlap| {
            let platform = (self.motion_of(overlap.collider)).map(|it| PlatformMove::new(it, dt));
            let shift = platform.map_or(DVec3::ZERO, |it| it.shift(surface.point.as_dvec3()));
            if let Some(mismatch) = self.mismatch(&overlap, surface, shift, shift - seen_after) {
                best = Candidate::or_better(
                    best,
                    Candidate {
                        mismatch,
                        shift,
                        platform,
                    },
                );
            }
        });
        best
    }

    /// How far the character would be from touching this piece after a `shift`, of which it has yet to
    /// make the `rest`, if the piece can be the one that it stood on.
    fn mismatch(
        &self,
        overlap: &Overlap<Id>,
        surface: &Surface,
        shift: DVec3,
        rest: DVec3,
    ) -> Option<f64> {
        let (normal, radius) = (overlap.normal.as_dvec3(), self.mover.radius);
        let footprint = surface.point.as_dvec3() + shift;
        let off_plane = (footprint - overlap.point.as_dvec3()).dot(normal).abs();
        // Seen from another place, an edge or a curve shows another plane.
        let mut doubt = self.mover.padding + rest.length_squared() / radius;
        // A flat foot that is held level can be nearer to another part of a piece than to its footprint.
        if self.config.flat_foot && shift != DVec3::ZERO && rest.length() <= self.mover.padding {
            doubt += radius;
        }
        let gap = radius - f64::from(overlap.depth) + rest.dot(normal);
        let can_be = off_plane <= doubt && self.height(normal) > 0.0;
        (can_be && !self.mover.world.is_character(overlap.collider))
            .then_some(gap.abs() + off_plane)
    }

    /// The ground is gone from where it was expected. It may have set off at a high speed, so this tries
    /// the motion of each collider that could have come from here.
    #[cold]
    fn search_widely(&self, start: DVec3, surface: &Surface, dt: f64) -> Option<Candidate> {
        let mover = &self.mover;
        let reach = (MAX_SUDDEN_SPEED * mover.padding * dt).min(MAX_SEARCH * mover.radius);
        let mut shifts = List::<Vec3, MAX_MOTIONS>::new();
        mover.world.overlap_capsule(
            &mover.capsule_at(start, mover.radius + reach),
            &mut |overlap| {
                let Some(motion) = self.motion_of(overlap.collider) else {
                    return;
                };
                let shift = PlatformMove::new(motion, dt)
                    .shift(surface.point.as_dvec3())
                    .as_vec3();
                if !shifts.contains(&shift) {
                    shifts.insert_sorted(shift, |a, b| compare_vectors(*a, *b).is_lt());
                }
            },
        );
        (shifts.iter())
            .filter_map(|shift| self.best_fit(start, surface, shift.as_dvec3(), dt))
            .filter(|candidate| candidate.mismatch <= mover.padding)
            .fold(None, Candidate::or_better)
    }
}
