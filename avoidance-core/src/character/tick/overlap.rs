//! Getting out of an overlap: being pushed, being crushed, and leaving a heap of characters.

use core::f64::consts::TAU;
use core::fmt::Debug;

use glam::DVec3;

use super::record::Tick;
use crate::character::context::CharacterContext;
use crate::character::data::Surface;
use crate::character::ground::Support;
use crate::character::moves::Upright;
use crate::contract::{Filtered, Overlap, PhysicsQuery};
use crate::geometry::answers::compare_vectors;
use crate::stages::{
    ContactSet, ExitLimit, MAX_LIMITS, NearContact, Observer, PlaneRules, Status, TruePlanes,
    depenetrate,
};
use crate::support::List;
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

/// No place is tried that is farther than this many heights, or this many times the first one's distance.
const MAX_LEAP: f64 = 1.5;

/// The deepest overlaps with what moves relative to the character, and that move.
type Movers<Id> = List<(NearContact<Id>, DVec3), MAX_LIMITS>;

impl<Id: Copy + Eq + Debug, O: Observer<Id> + ?Sized> Tick<'_, Id, O> {
    /// Frees the character from whatever it overlaps in the world of `context`, or finds it stuck.
    #[inline]
    pub fn depenetrate(&mut self, context: &CharacterContext<Id>) {
        let status = match self.here.depth() > context.mover.depenetration_depth() {
            true => self.leave_overlap(context),
            false => Status::Clear,
        };
        // A recovery earlier in the tick is still reported.
        if status != Status::Clear || self.stepped.status.is_stuck() {
            self.stepped.status = status;
        }
    }

    #[cold]
    fn leave_overlap(&mut self, context: &CharacterContext<Id>) -> Status<Id> {
        let (start, movers) = (self.here, self.movers(context));
        let limit = self.exit_limit(context, &movers);
        let push = (movers.iter().copied()).find(|(near, shift)| is_pushing(context, near, *shift));
        let cause = push.map_or(start.contacts[0], |(near, _)| near);
        let mut status = self.find_exit(context, limit);
        if status.is_stuck() && push.is_some_and(|(_, shift)| self.go_along(context, shift)) {
            status = Status::Recovered;
        }
        if status.is_stuck() {
            let squeezed = (self.has_character_in_reach(context))
                .then(|| self.squeeze_between_characters(context, limit));
            match squeezed.flatten() {
                Some(squeezed) => (status, self.crush) = (squeezed, None),
                None => self.crush = self.next_crush(context, &movers).or(limit.direction()),
            }
        }
        if context.is_spent() {
            (self.here, status) = (
                start,
                Status::Stuck {
                    collider: cause.collider,
                    against: None,
                },
            );
        }
        if status != Status::Clear {
            let overlap = Overlap::new(cause.collider, cause.depth, cause.point, cause.normal);
            self.stepped.pushed_by = Some(overlap);
        }
        status
    }

    fn find_exit(&mut self, context: &CharacterContext<Id>, limit: ExitLimit) -> Status<Id> {
        // One that a collider pushes into others is in a crowd, and must not leap out of it.
        let heap = match limit.direction() {
            Some(_) => 0,
            None => self.characters_deep_in(context),
        };
        if heap >= HEAP && self.leave_heap(context, heap) {
            return Status::Recovered;
        }
        let status = self.shortest_way_out(context, limit);
        let may_leave = status.is_stuck() && (1..HEAP).contains(&heap);
        match may_leave && self.leave_heap(context, heap) {
            true => Status::Recovered,
            false => status,
        }
    }

    fn shortest_way_out(&mut self, context: &CharacterContext<Id>, limit: ExitLimit) -> Status<Id> {
        let planar = Upright(context);
        let rules: &dyn PlaneRules<Id> = match context.config.planar {
            true => &planar,
            false => &TruePlanes,
        };
        depenetrate(
            &context.mover,
            rules,
            &mut self.here,
            None,
            Some(limit),
            self.observer,
        )
    }

    /// Moves by a pusher's `shift`, if that is clear. The search for a way out can miss the place that the
    /// character had a tick ago, where parts of one vehicle have wedged it from opposite sides.
    #[inline(never)]
    fn go_along(&mut self, context: &CharacterContext<Id>, shift: DVec3) -> bool {
        let mover = &context.mover;
        // A longer way could lead through a wall.
        if self.crush.is_some() || context.config.planar || shift.length() > mover.radius {
            return false;
        }
        let end = mover.contacts_at(self.here.at + shift);
        let is_clear = end.depth() <= mover.depenetration_depth();
        if is_clear {
            self.here = end;
            self.observer.passed(end.at.as_vec3());
        }
        is_clear
    }

    /// Characters cannot crush, or a wall would pass over the one that they hold against it. So a
    /// character with no way out leaves the world's colliders alone, and is stuck in its neighbours
    /// until they make room. `None` if the world alone holds it.
    #[inline(never)]
    fn squeeze_between_characters(
        &mut self,
        context: &CharacterContext<Id>,
        limit: ExitLimit,
    ) -> Option<Status<Id>> {
        let (world, start) = (context.mover.world, self.here);
        let scenery = without_characters(world);
        let alone = context.among(&scenery);
        let mover = &alone.mover;
        self.here = mover.contacts_at(start.at);
        if self.here.depth() <= mover.tolerance || (self.shortest_way_out(&alone, limit)).is_stuck()
        {
            self.here = start;
            return None;
        }
        let against =
            (start.contacts.iter().map(|near| near.collider)).find(|&it| !world.is_character(it));
        self.here = context.mover.contacts_at(self.here.at);
        let deepest = self
            .here
            .contacts
            .first()
            .filter(|near| near.depth() > mover.depenetration_depth());
        Some(deepest.map_or(Status::Recovered, |near| Status::Stuck {
            collider: near.collider,
            against,
        }))
    }

    /// Whether another character may have barred a way out. If none has, a search without them fails too.
    fn has_character_in_reach(&self, context: &CharacterContext<Id>) -> bool {
        let (mover, mut found) = (&context.mover, false);
        let reach = mover.radius + f64::from(mover.capsule.half_axis().length());
        let wide = mover.capsule_at(self.here.at, mover.radius + reach + 2.0 * mover.padding);
        let is_character = |collider| mover.world.is_character(collider);
        mover
            .world
            .deepest_overlaps(&wide, &is_character, &mut |_| {
                found = true;
                f32::INFINITY
            });
        found
    }

    /// No way out may lead behind what pushes the character. Once it is crushed, its axis may have passed
    /// a thin collider, so all that move count as pushing.
    fn exit_limit(&self, context: &CharacterContext<Id>, movers: &Movers<Id>) -> ExitLimit {
        let (mover, mut limit) = (&context.mover, ExitLimit::new());
        if let Some(direction) = self.crush {
            // Behind a crusher that has passed its axis, every way out is by the trailing side.
            let has_passed = |(near, shift): &(NearContact<Id>, DVec3)| {
                near.normal().dot(direction) < 0.0 && is_pushing(context, near, -*shift)
            };
            if movers.iter().any(has_passed) {
                return ExitLimit::closed(direction);
            }
            limit.add(direction, mover.tolerance);
        }
        for &(near, shift) in movers.iter() {
            if is_pushing(context, &near, shift) {
                limit.add(shift.normalize(), MAX_SLIDE_BACK * mover.radius);
            } else if self.crush.is_some() {
                limit.add(shift.normalize(), mover.tolerance);
            }
        }
        limit
    }

    /// The direction of the deepest crusher, which is the next to pass the axis. One that pushes against the
    /// known crush may be the old crusher on its way back, so it counts only while another goes the old way.
    fn next_crush(&self, context: &CharacterContext<Id>, movers: &Movers<Id>) -> Option<DVec3> {
        let (known, &(near, shift)) = (self.crush?, movers.first()?);
        let is_deepest = near.collider == self.here.contacts.first()?.collider;
        let goes_on = movers.iter().any(|(_, shift)| shift.dot(known) > 0.0);
        (is_deepest && goes_on && is_pushing(context, &near, shift)).then(|| shift.normalize())
    }

    /// The ground of a character that is stuck. What it is stuck in is no ground, and must not carry it.
    #[cold]
    pub fn support_while_stuck(&self, stood_on: Option<&Surface>) -> Support<Id> {
        let context = self.context;
        let is_outside = |collider| self.deep_contacts().all(|near| near.collider != collider);
        let world = context.mover.world;
        let others = Filtered::new(world, |it| is_outside(it) && !world.is_character(it));
        let among_others = context.among(&others);
        let nearby = among_others.mover.contacts_at(self.here.at);
        match stood_on {
            Some(known) => among_others.support_as_before(&nearby, known),
            None => among_others.support(&nearby, None),
        }
    }

    /// Asks the world again, since in a contact set a deep contact hides those behind its plane.
    fn movers(&self, context: &CharacterContext<Id>) -> Movers<Id> {
        let (mover, mut movers) = (&context.mover, Movers::new());
        let precedes = |a: &(NearContact<Id>, DVec3), b: &(NearContact<Id>, DVec3)| {
            let by_shift = compare_vectors(a.1.as_vec3(), b.1.as_vec3());
            b.0.depth.total_cmp(&a.0.depth).then(by_shift).is_lt()
        };
        let capsule = mover.capsule_at(self.here.at, mover.radius);
        let moves = |collider| context.motion_of(collider).is_some();
        mover.world.deepest_overlaps(&capsule, &moves, &mut |it| {
            let Some(motion) = context.motion_of(it.collider) else {
                return 0.0;
            };
            let shift = motion.velocity_at(it.point).as_dvec3() * self.dt - self.carried;
            if f64::from(it.depth) > mover.depenetration_depth()
                && shift.length() > mover.noise() + mover.f32_ulp.length()
            {
                movers.insert_sorted((NearContact::new(&it, 0.0), shift), precedes);
            }
            movers.get(MAX_LIMITS - 1).map_or(0.0, |last| last.0.depth)
        });
        movers
    }

    /// Whether all that it is stuck in are crowd members that have yet to step. They are only expected
    /// where it sees them, and may never come there. It asks the world, since in a contact set such a
    /// member can hide one that has stepped.
    pub fn is_stuck_in_expected_riders(&self) -> bool {
        let (mover, mut are_all_pending) = (&self.context.mover, self.expects_riders);
        if self.expects_riders {
            let core = mover.capsule_at(self.here.at, mover.radius - mover.tolerance);
            (mover.world).overlap_capsule(&core, &mut |it| {
                are_all_pending &= self.is_pending(it.collider)
            });
        }
        are_all_pending
    }

    /// Whether it overlaps another character, or a collider that moves.
    #[inline]
    pub fn is_pushed(&self) -> bool {
        let context = self.context;
        self.deep_contacts().any(|near| {
            context.is_character(&near.contact()) || context.motion_of(near.collider).is_some()
        })
    }

    /// Whether it overlaps a crowd member that has yet to step.
    pub fn is_in_a_rider(&self) -> bool {
        self.deep_contacts()
            .any(|near| self.is_pending(near.collider))
    }

    /// The contacts that are past the tolerance.
    pub fn deep_contacts(&self) -> impl Iterator<Item = &NearContact<Id>> {
        (self.here.contacts.iter()).filter(|near| near.depth() > self.context.mover.tolerance)
    }

    /// Whether `collider` is a crowd member that has yet to step.
    fn is_pending(&self, collider: Id) -> bool {
        (self.context.mover.world.motion(collider)).is_some_and(|it| it.pending_center().is_some())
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
    #[inline(never)]
    fn leave_heap(&mut self, context: &CharacterContext<Id>, count: usize) -> bool {
        let (world, up, radius) = (context.mover.world, context.up, context.mover.radius);
        let scenery = without_characters(world);
        let alone = context.among(&scenery);
        let mover = &alone.mover;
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
        let distance = |place: usize| SPIRAL_SCALE * radius * sqrt(place as f64);
        let height = 2.0 * (radius + f64::from(mover.capsule.half_axis().length()));
        let reach = (MAX_LEAP * height).max(MAX_LEAP * distance(count + HEAP));
        let places =
            core::iter::successors(Some(count + HEAP), |place| Some(place + place / 4 + 1))
                .take(SPIRAL_TRIES)
                .take_while(|&place| distance(place) <= reach);
        let mut ways = places.map(|place| {
            let (sin, cos) = sin_cos(place as f64 * GOLDEN_ANGLE);
            let way = Upright(&alone).slide(&start, (side * cos + front * sin) * distance(place));
            (context.mover.contacts_at(way.end.at), way)
        });
        let is_free = |end: &ContactSet<Id>| {
            end.depth() <= mover.allowed_depth(start.depth()) && (!needs_floor || has_floor(end.at))
        };
        let Some((end, way_out)) = ways.find(|it| is_free(&it.0)) else {
            return false;
        };
        let deepest = self.here.contacts[0];
        self.observer.fail_safe(deepest.collider, deepest.depth);
        self.pass(&way_out);
        self.here = end;
        true
    }
}

fn without_characters<Id: Copy + Eq + Debug>(
    world: &dyn PhysicsQuery<ColliderId = Id>,
) -> impl PhysicsQuery<ColliderId = Id> {
    Filtered::new(world, |collider| !world.is_character(collider))
}

/// Whether a collider that has moved by `shift` has moved into the character at `near`.
fn is_pushing<Id: Copy + Eq + Debug>(
    context: &CharacterContext<Id>,
    near: &NearContact<Id>,
    shift: DVec3,
) -> bool {
    shift.dot(near.normal()) > context.mover.noise()
}
