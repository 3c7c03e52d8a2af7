//! The heart of the walk: look, solve, and look again from the answer, until the answer is the place that was
//! looked from. A refusal adds a plane, and never picks another strategy.

use core::fmt::Debug;

use glam::DVec3;

use super::nearest::{Goal, Place, nearest};
use super::way::{Plane, STRIDE, Source, Way};
use crate::character::context::{CharacterContext, ContactKind};
use crate::character::data::GroundFeature;
use crate::character::ground::Touch;
use crate::stages::{ContactSet, NearContact, PathSegment, block, clip};
use crate::tolerances::{MIN_SUPPORT_UP_DOT, SAME_FACE, SETTLED, SOLVER_NOISE, same_normal};

/// A plane takes one look, an edge two or three. The rest serve corners in rubble.
const LOOKS: usize = 10;

/// A backend's errors, or a wall that curves, can keep an answer from being exact. After this many looks, each
/// asks less.
pub(super) const EXACT_LOOKS: usize = 3;

/// The answer has settled once it is within this share of the stride of where it was looked for.
pub(super) const SETTLED_SHARE: f64 = 0.002;

/// A slide along a wall owes no exact way, and has settled within this share of its own length.
const SLIDE_SHARE: f64 = 0.03;

/// The ground is left for the level way if only that allows this share of the progress, and twice as much.
const MIN_PROGRESS: f64 = 0.5;

impl<Id: Copy + Eq + Debug> CharacterContext<'_, Id> {
    /// Whether the capsule gets from `from` by `motion`, if it is clear at the end. A long one takes a cast.
    #[inline]
    pub fn is_clear_between(&self, from: &ContactSet<Id>, motion: DVec3) -> bool {
        let way = || PathSegment::between(from.at, from.at + motion);
        motion.length() <= STRIDE * self.mover.radius || block(&self.mover, from, &way()).is_none()
    }
}

impl<Id: Copy + Eq + Debug> Way<'_, Id> {
    /// Ends the stride on the verified place that is horizontally nearest to the target, within `ledges`. A long
    /// one that does not settle has no end.
    #[inline]
    pub(super) fn across(&mut self, ledges: &[Plane<Id>]) {
        if let Some(fallback) = self.settle(ledges) {
            self.settle_along_walls(ledges, fallback);
        }
    }

    /// Where a wall leans over a step, each bit of the climb costs more way sideways than it gains, and no answer
    /// settles. The target is then first turned along the walls. Failing that, it ends at the clear `fallback`.
    #[cold]
    fn settle_along_walls(&mut self, ledges: &[Plane<Id>], fallback: DVec3) {
        let (context, target) = (self.context, self.target);
        let walls = self.planes.iter().filter(|it| !it.is_floor);
        self.target = clip(target, walls.map(|it| context.outward(it.normal)));
        let has_settled = self.target != target && self.settle(ledges).is_none();
        (self.target, self.looks) = (target, LOOKS);
        match self
            .place
            .filter(|it| has_settled && self.miss(it.at) < self.miss(fallback))
        {
            Some(place) => {
                self.place = Some(Place {
                    is_blocked: true,
                    ..place
                })
            }
            None => {
                (self.place, self.at) = (None, fallback);
                self.look();
            }
        }
    }

    /// Looks and solves in turn. If a short stride does not settle, this gives the best clear place that it saw.
    #[inline(never)]
    fn settle(&mut self, ledges: &[Plane<Id>]) -> Option<DVec3> {
        let (mover, is_long) = (&self.context.mover, self.is_long());
        self.guess(ledges);
        let (guess, mut fallback) = (self.at, DVec3::ZERO);
        if is_long && !self.context.is_clear_between(self.from, guess) {
            return None;
        }
        while self.looks < LOOKS && !(is_long && self.at.distance(guess) > STRIDE * mover.radius) {
            self.look();
            let is_clear = self.stride.end.depth() <= mover.allowed_depth(self.from.depth());
            let place = self.solve(is_clear);
            if is_clear && place.is_some_and(|it| self.has_settled(&it)) {
                self.place = place;
                return None;
            }
            let is_nearer = self.miss(self.at) < self.miss(fallback);
            if is_clear && is_nearer && self.at.dot(self.air.0) <= mover.noise() {
                fallback = self.at;
            }
            match place {
                Some(place) => self.go_toward(&place),
                None if self.at == DVec3::ZERO => break,
                // Planes that were laid far off may shut out the start. Those laid there never do.
                None => self.restart(ledges),
            }
        }
        (!is_long).then_some(fallback)
    }

    fn restart(&mut self, ledges: &[Plane<Id>]) {
        self.at = DVec3::ZERO;
        self.planes.truncate(0);
        ledges.iter().for_each(|&it| _ = self.planes.push(it));
    }

    fn miss(&self, at: DVec3) -> f64 {
        self.context.horizontal(at).distance_squared(self.target)
    }

    /// Goes where the ground that it stands on and the faces that it touches lead. Most strides end there.
    #[inline]
    fn guess(&mut self, ledges: &[Plane<Id>]) {
        let (context, ground) = (self.context, self.footing.ground);
        (self.looks, self.place) = (0, None);
        self.restart(ledges);
        for near in self.from.contacts.iter() {
            let is_ground = ground.is_some_and(|it| it.contact_normal == near.normal);
            let is_wall = || match context.kind(&near.contact()) {
                ContactKind::Character => true,
                kind => kind != ContactKind::Walkable && near.is_face,
            };
            if !is_ground && -near.depth() <= SETTLED * context.mover.tolerance && is_wall() {
                let offset = near.depth() - near.depth().min(self.give).max(0.0);
                let source = Source::Seen(*near, None);
                self.planes
                    .push(Plane::new(near.normal(), offset, false, source));
            }
        }
        let place = self.solve_in_air(0.0);
        self.at = place.map_or(DVec3::ZERO, |it| self.unless_tiny(&it));
        // Round an edge it goes down, and up only if that edge is a footing.
        let Some(edge) = ground.filter(|it| it.feature == GroundFeature::Edge) else {
            return;
        };
        let highest = if edge.above_footing > 0.0 {
            0.0
        } else {
            f64::MAX
        };
        let height = self.resting_height(self.at, edge.point.as_dvec3());
        if (-self.max_drop..=highest).contains(&height)
            && self.at != DVec3::ZERO
            && !context.config.flat_foot
        {
            self.at += context.up * (height - context.height(self.at));
        }
    }

    /// The height at which the foot over `at` rests on `point`. It is infinite if that is not under the foot.
    fn resting_height(&self, at: DVec3, point: DVec3) -> f64 {
        let (context, feet) = (self.context, self.from.at + at);
        let (normal, depth) = context.resting_tangent(feet, point);
        match context.horizontal(feet - point).length() < context.mover.radius {
            true => context.height(at) + depth / context.height(normal),
            false => f64::INFINITY,
        }
    }

    /// A walk keeps to real ground, unless there is none or that holds it back. A flight keeps its height, and so
    /// does a flat foot on an edge.
    #[inline]
    fn solve(&mut self, is_clear: bool) -> Option<Place> {
        let (context, (slope, rise), target) = (self.context, self.air, self.target);
        let is_level = |it| context.config.flat_foot && it == GroundFeature::Edge;
        let on_ground = (self.footing.ground.filter(|it| !is_level(it.feature)))
            .and_then(|_| self.nearest())
            .filter(|it| context.height(it.at) >= -self.max_drop - context.mover.noise());
        let enough = MIN_PROGRESS * target.length_squared();
        let is_in_air_plane = |it: &Place| {
            it.at.dot(slope).abs() <= context.mover.noise()
                && same_normal(it.normal, slope, SAME_FACE)
        };
        if on_ground.is_some_and(|it| it.at.dot(target) >= enough || is_in_air_plane(&it)) {
            return on_ground;
        }
        // A riser's plane can lift it past the riser's end. From there it drops. If that has turned out to be a
        // wall, the lift is taken back.
        let is_over_all = is_clear && !self.has_floor() && !self.rests_on_a_wall();
        let lift = if is_over_all {
            self.at.dot(slope) - rise
        } else {
            0.0
        };
        let least = on_ground.map_or(f64::MIN, |it| {
            (it.at.dot(target) / MIN_PROGRESS).max(enough)
        });
        let in_air = self.solve_in_air(lift.max(0.0));
        in_air.filter(|it| it.at.dot(target) > least).or(on_ground)
    }

    fn rests_on_a_wall(&self) -> bool {
        let context = self.context;
        self.planes.iter().any(|it| match it.source {
            Source::Seen(near, Some(Touch::Wall)) => {
                near.depth() >= -context.slack() && context.height(it.normal) > MIN_SUPPORT_UP_DOT
            }
            _ => false,
        })
    }

    /// Solves with the air plane added, raised by `lift`. In flight, a ceiling presses that down, so the head
    /// glides under it.
    #[inline]
    fn solve_in_air(&mut self, lift: f64) -> Option<Place> {
        let (context, (slope, rise)) = (self.context, self.air);
        let mut offset = rise + lift;
        for plane in self.planes.iter().filter(|_| self.footing.ground.is_none()) {
            let kind = plane.source.near().map(|it| context.kind(&it.contact()));
            if kind == Some(ContactKind::Ceiling) {
                let under = context.height(plane.over(self.target, context.up));
                offset = offset.min(under.max(rise - self.target.length()));
            }
        }
        (self.planes).push(Plane::new(slope, offset, true, Source::Air));
        self.nearest()
    }

    #[inline]
    fn nearest(&self) -> Option<Place> {
        let (target, up) = (self.target, self.context.up);
        let noise = SOLVER_NOISE * self.context.mover.tolerance;
        let goal = Goal { target, up, noise };
        nearest(&self.planes, &goal, |a, b| match (&a.source, &b.source) {
            (Source::Seen(a, _), Source::Seen(b, _)) => self.crease(a, b),
            _ => None,
        })
    }

    /// The normal of the crease between two walls, if it can be walked along. `a` is the flatter. Between edges
    /// that are both out of reach, the foot would be wedged upward.
    fn crease(&self, a: &NearContact<Id>, b: &NearContact<Id>) -> Option<DVec3> {
        let context = self.context;
        let reach = self.footing.ground?.footing(context.up) + context.step_limit();
        let is_low = |it: &NearContact<Id>| context.height(it.point.as_dvec3()) <= reach;
        let is_in_reach = a.is_face && b.is_face || is_low(a) || is_low(b);
        let is_scenery = ![a, b].iter().any(|it| context.is_character(&it.contact()));
        (is_in_reach && is_scenery).then(|| context.crease_normal(a, [a, b].into_iter()))?
    }

    /// Whether `place` is as good as where it has looked from.
    #[inline]
    fn has_settled(&self, place: &Place) -> bool {
        let (miss, near) = (place.at - self.at, SETTLED * self.context.mover.tolerance);
        let leeway = 1.0 + self.looks.saturating_sub(EXACT_LOOKS) as f64;
        let slide = if place.is_blocked {
            self.at.length()
        } else {
            0.0
        };
        let aside = leeway * (SETTLED_SHARE * self.target.length()).max(SLIDE_SHARE * slide);
        miss.dot(place.normal).abs() <= near * leeway.min(EXACT_LOOKS as f64)
            && self.context.horizontal(miss).length() <= aside + SETTLED * near
    }

    /// Goes to `place` for the next look. The tangent of a steep edge overshoots, so it stays down on that edge.
    #[inline]
    fn go_toward(&mut self, place: &Place) {
        let (context, start) = (self.context, self.from.at);
        let highest = match self.planes.get(place.on).map(|it| &it.source) {
            Some(Source::Seen(near, Some(Touch::Rim))) => {
                let point = context.exact_point(start + self.at, near);
                self.resting_height(place.at, point) + context.mover.padding / 2.0
            }
            Some(Source::Seen(_, Some(Touch::Riser(top)))) => top - context.height(start),
            _ => f64::MAX,
        };
        let excess = (context.height(place.at) - highest).max(0.0);
        self.at = self.unless_tiny(place) - context.up * excess;
    }

    /// A blocked character must lie still, and not creep by the rounding of its planes.
    #[inline]
    fn unless_tiny(&self, place: &Place) -> DVec3 {
        let tiny = 2.0 * SOLVER_NOISE * self.context.mover.tolerance;
        place.at * f64::from(!place.is_blocked || place.at.length_squared() > tiny * tiny)
    }
}
