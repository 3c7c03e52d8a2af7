//! Getting out of an overlap: being pushed, being crushed, and leaving a heap of characters.

use core::f64::consts::TAU;
use core::fmt::Debug;

use glam::DVec3;

use super::record::Tick;
use crate::character::context::CharacterContext;
use crate::character::data::Surface;
use crate::character::ground::{Arrival, Support};
use crate::character::moves::WalkPlaneRules;
use crate::contract::{Filtered, Overlap};
use crate::stages::{
    ContactSet, DEPENETRATION_QUERIES, ExitLimit, MoveContext, NearContact, Observer, PlaneRules,
    SLIDE_QUERIES, Status, TruePlanes, depenetrate,
};
use crate::support::math::{sin_cos, sqrt};

/// A push may move the character against its pusher's motion by this share of the radius, as when it
/// slides off a slope. Any farther, it would be leaving by the pusher's trailing side.
const MAX_SLIDE_BACK: f64 = 0.25;

/// With this many characters deep in it, there is no way out close by.
const HEAP: usize = 3;

/// The places round a heap lie on a sunflower's spiral, whose turn keeps them evenly apart.
const GOLDEN_ANGLE: f64 = TAU * 0.381_966_011_250_105_1;

/// The spiral's scale in radii. Its places are then over a diameter apart.
const SPIRAL_SCALE: f64 = 1.3;

/// How many places are tried. Each is a quarter farther along the spiral.
const SPIRAL_TRIES: usize = 16;

pub(super) const OVERLAP_QUERIES: usize =
    DEPENETRATION_QUERIES + 3 + SPIRAL_TRIES * (SLIDE_QUERIES + 2);

impl<Id: Copy + Eq + Debug, O: Observer<Id> + ?Sized> Tick<'_, Id, O> {
    /// Frees the character from whatever it overlaps in the world of `context`, or finds it stuck.
    #[inline]
    pub fn depenetrate(&mut self, context: &CharacterContext<Id>) {
        if self.here.depth() > context.mover.depenetration_depth() {
            self.leave_overlap(context);
        } else if self.stepped.status.is_stuck() {
            self.stepped.status = Status::Clear;
        }
    }

    #[cold]
    fn leave_overlap(&mut self, context: &CharacterContext<Id>) {
        let (mover, deepest) = (&context.mover, self.here.contacts[0]);
        let pusher = self.pusher(context);
        let cause = pusher.map_or(deepest, |(near, _)| near);
        let limit = match (self.crush, pusher) {
            (Some(direction), _) => Some(ExitLimit::new(direction, mover.tolerance)),
            (None, Some((_, direction))) => {
                Some(ExitLimit::new(direction, MAX_SLIDE_BACK * mover.radius))
            }
            (None, None) => None,
        };
        let planar = WalkPlaneRules::off_ground(context);
        let rules: &dyn PlaneRules<Id> = if context.config.planar {
            &planar
        } else {
            &TruePlanes
        };

        let heap = self.characters_deep_in(context);
        let mut status = Status::Recovered;
        if heap < HEAP || !self.leave_heap(context, heap) {
            status = depenetrate(mover, rules, &mut self.here, None, limit, self.observer);
            if status.is_stuck() && (1..HEAP).contains(&heap) && self.leave_heap(context, heap) {
                status = Status::Recovered;
            }
        }
        if status != Status::Clear {
            self.stepped.pushed_by = Some(Overlap::new(
                cause.collider,
                cause.depth,
                cause.point,
                cause.normal,
            ));
        }
        if status != Status::Clear || self.stepped.status.is_stuck() {
            self.stepped.status = status;
        }
        if status.is_stuck() {
            self.crush = limit.map(|limit| limit.direction());
        }
    }

    /// The ground of a character that is stuck. What it is stuck in is no ground, and must not carry it.
    #[cold]
    pub fn support_while_stuck(&self, stood_on: Option<&Surface>) -> Support<Id> {
        let context = self.context;
        let is_deep = |near: &&NearContact<Id>| near.depth() > context.mover.tolerance;
        let is_outside = |collider| {
            self.here
                .contacts
                .iter()
                .filter(is_deep)
                .all(|near| near.collider != collider)
        };
        let others = Filtered::new(context.mover.world, is_outside);
        let mover = MoveContext {
            world: &others,
            ..context.mover
        };
        let arrival = stood_on.map_or(Arrival::Fell, Arrival::Stayed);
        CharacterContext { mover, ..*context }.support(&mover.contacts_at(self.here.at), arrival)
    }

    /// The deepest overlap with something that is moving into the character, and its direction.
    fn pusher(&self, context: &CharacterContext<Id>) -> Option<(NearContact<Id>, DVec3)> {
        let is_deep = |near: &&NearContact<Id>| near.depth() > context.mover.depenetration_depth();
        self.here.contacts.iter().filter(is_deep).find_map(|&near| {
            let motion = context.motion_of(near.collider)?;
            let shift = motion.velocity_at(near.point).as_dvec3() * self.dt - self.carried;
            (shift.dot(near.normal()) > context.mover.noise()).then(|| (near, shift.normalize()))
        })
    }

    /// How many other characters are over half a radius deep in it.
    fn characters_deep_in(&self, context: &CharacterContext<Id>) -> usize {
        let (mover, deepest) = (&context.mover, self.here.contacts[0]);
        let mut count = 0;
        if deepest.depth() > mover.radius / 2.0 && mover.world.is_character(deepest.collider) {
            let core = mover.capsule_at(self.here.at, mover.radius / 2.0);
            (mover.world).overlap_capsule(&core, &mut |it| {
                count += usize::from(mover.world.is_character(it.collider))
            });
        }
        count
    }

    /// Walks through the `count` characters on its spot to a free place round them, if there is one.
    /// Each that leaves counts one fewer, and so finds a place of its own at the first try.
    fn leave_heap(&mut self, context: &CharacterContext<Id>, count: usize) -> bool {
        let (world, up, radius) = (context.mover.world, context.up, context.mover.radius);
        let scenery = Filtered::new(world, |collider| !world.is_character(collider));
        let mover = MoveContext {
            world: &scenery,
            ..context.mover
        };
        let alone = CharacterContext { mover, ..*context };
        let start = mover.contacts_at(self.here.at);
        let has_floor = |feet: DVec3| {
            alone
                .floor_under(feet + up * radius, context.height(feet) - 2.0 * radius)
                .is_some()
        };
        if start.depth() > mover.depenetration_depth() {
            return false;
        }
        let (needs_floor, (side, front)) = (has_floor(start.at), up.any_orthonormal_pair());
        let mut places =
            core::iter::successors(Some(count + HEAP), |place| Some(place + place / 4 + 1))
                .take(SPIRAL_TRIES);
        let try_place = |place: usize| {
            let (sin, cos) = sin_cos(place as f64 * GOLDEN_ANGLE);
            let way = (side * cos + front * sin) * SPIRAL_SCALE * radius * sqrt(place as f64);
            let slide = WalkPlaneRules::off_ground(&alone).run(&start, way).slide;
            let end: ContactSet<Id> = context.mover.contacts_at(slide.end.at);
            (end.depth() <= mover.allowed_depth(start.depth())
                && (!needs_floor || has_floor(end.at)))
            .then_some((slide, end))
        };
        let Some((slide, end)) = places.find_map(try_place) else {
            return false;
        };
        let deepest = self.here.contacts[0];
        self.observer.fail_safe(deepest.collider, deepest.depth);
        self.pass(&slide);
        self.here = end;
        true
    }
}
