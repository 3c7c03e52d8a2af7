//! The horizontal part of a stride, on the ground and in the air: look, solve, and look again from the answer,
//! until the answer is the place that was looked from. A refusal adds a plane, and never picks another strategy.

use core::fmt::Debug;

use glam::DVec3;

use super::nearest::{Goal, Place, nearest};
use super::planes::{Look, Plane, Planes, Source};
use crate::character::context::{CharacterContext, ContactKind};
use crate::character::data::GroundFeature;
use crate::character::ground::{Footing, Touch};
use crate::stages::{ContactSet, NearContact, PathSegment, block};
use crate::tolerances::{
    MIN_SUPPORT_UP_DOT, SAME_FACE, SAME_SIDE_COS, SETTLED, SLOT_GIVE, same_normal,
};

/// A look is at most this share of the radius from where the capsule is known to get, so that the axis cannot
/// cross a surface between the two, and the foot meets each stair.
pub(crate) const STRIDE: f64 = 0.5;

/// A plane takes one look, an edge two or three. The rest serve corners in rubble.
const LOOKS: usize = 10;

/// A backend's errors, or a wall that curves, can keep an answer from being exact. After this many looks, each asks less.
pub(super) const EXACT_LOOKS: usize = 3;

/// In this many looks a wall that is seen again replaces its earlier plane. After that both count, which ends
/// any cycle.
const FORGETFUL_LOOKS: usize = 5;

/// The answer has settled once it is within this share of the stride of where it was looked for.
const SETTLED_SHARE: f64 = 0.002;

/// A slide along a wall need not be as exact, by this many times its own length.
const SLIDE_LEEWAY: f64 = 15.0;

/// The ground is left for the level way if it allows less than this share of the progress.
const MIN_PROGRESS: f64 = 0.5;

/// What is asked of a move across.
pub(super) struct Way<'a, Id> {
    pub footing: Footing<'a>,
    /// Horizontal.
    pub target: DVec3,
    /// The normal of the plane that it moves in where it finds no ground.
    pub slope: DVec3,
    /// How far it may follow the ground down.
    pub max_drop: f64,
    /// How far above the start that plane is.
    pub rise: f64,
    /// Whether it is longer than a stride. It then settles only if a cast finds its first guess clear.
    pub is_long: bool,
    pub ledges: &'a [Plane<Id>],
}

/// The planes of the last look, and the answer among them.
pub(super) struct Across<Id> {
    pub planes: Planes<Id>,
    /// `None` if it did not settle.
    pub place: Option<Place>,
    /// How many looks it has made.
    pub looks: usize,
}

impl<Id: Copy + Eq + Debug> CharacterContext<'_, Id> {
    /// Finds the verified `end` that is horizontally nearest to the target of `way`, from the clear `from`. Here and
    /// in the strides, results are large and are made in place.
    #[inline]
    pub(super) fn across(
        &self,
        across: &mut Across<Id>,
        end: &mut ContactSet<Id>,
        from: &ContactSet<Id>,
        way: &Way<Id>,
    ) {
        let mover = &self.mover;
        let allowed_depth = mover.allowed_depth(from.depth());
        let mut look = Look {
            footing: &way.footing,
            target: way.target,
            at: DVec3::ZERO,
            is_squeezed: self
                .touching(from)
                .any(|it| self.height(it.normal()) < -MIN_SUPPORT_UP_DOT),
            give: from
                .depth()
                .max(SLOT_GIVE * mover.tolerance)
                .min(allowed_depth - mover.noise()),
        };
        look.at = self.first_guess(&mut across.planes, from, way, &look);
        let Some(known) = (if way.is_long {
            self.known_reach(from, look.at)
        } else {
            Some(DVec3::ZERO)
        }) else {
            return;
        };
        let mut fallback = DVec3::ZERO;
        for count in 0..LOOKS {
            if way.is_long && look.at.distance(known) > STRIDE * mover.radius {
                return;
            }
            across.looks += 1;
            self.look(
                &mut across.planes,
                end,
                from,
                &look,
                count < FORGETFUL_LOOKS,
            );
            let is_clear = end.depth() <= allowed_depth;
            // A riser's plane can lift it past the riser's end. From there it drops.
            let lift = if is_clear && !across.planes.iter().any(|it| it.is_floor) {
                (look.at.dot(way.slope) - way.rise).max(0.0)
            } else {
                0.0
            };
            let place = self.solve(&mut across.planes, way, lift);
            if is_clear && place.is_some_and(|it| self.has_settled(&look, &it, count)) {
                across.place = place;
                return;
            }
            if is_clear && self.is_better_fallback(way, look.at, fallback) {
                fallback = look.at;
            }
            look.at = match place {
                Some(place) => self.next_look(&across.planes, &place, &look),
                // Planes that were laid far off may shut out the start. Those laid there never do.
                None if look.at != DVec3::ZERO => {
                    across
                        .planes
                        .retain(|it| matches!(it.source, Source::Ledge));
                    DVec3::ZERO
                }
                None => break,
            };
        }
        look.at = fallback;
        self.look(&mut across.planes, end, from, &look, false);
    }

    /// Whether `motion` is too long for a stride, as seen from above.
    #[inline]
    pub(super) fn is_over_a_stride(&self, motion: DVec3) -> bool {
        let longest = STRIDE * self.mover.radius + self.mover.padding;
        self.horizontal(motion).length_squared() > longest * longest
    }

    /// How far the capsule is known to get from `from` toward `guess`: none of the way, or all that a cast finds clear.
    #[inline]
    pub fn known_reach(&self, from: &ContactSet<Id>, guess: DVec3) -> Option<DVec3> {
        if guess.length() <= STRIDE * self.mover.radius {
            return Some(DVec3::ZERO);
        }
        let is_clear = block(
            &self.mover,
            from,
            &PathSegment::between(from.at, from.at + guess),
        )
        .is_none();
        is_clear.then_some(guess)
    }

    #[inline]
    fn goal(&self, way: &Way<Id>) -> Goal {
        /// Far under the slowest stride, so that a wall stops that too.
        const SOLVER_NOISE: f64 = 1e-3;
        let noise = SOLVER_NOISE * self.mover.tolerance;
        Goal {
            target: way.target,
            up: self.up,
            noise,
        }
    }

    #[inline]
    fn air_plane(&self, way: &Way<Id>, lift: f64) -> Plane<Id> {
        Plane {
            normal: way.slope,
            offset: way.rise + lift,
            is_floor: true,
            source: Source::Air,
        }
    }

    /// Where the ground that it stands on and the faces that it touches lead. Most strides end there.
    #[inline]
    fn first_guess(
        &self,
        planes: &mut Planes<Id>,
        from: &ContactSet<Id>,
        way: &Way<Id>,
        look: &Look,
    ) -> DVec3 {
        for ledge in way.ledges {
            planes.push(*ledge);
        }
        let is_ground = |near: &NearContact<Id>| {
            way.footing
                .ground
                .is_some_and(|it| same_normal(it.contact_normal, near.normal, SAME_FACE))
        };
        for near in from
            .contacts
            .iter()
            .filter(|it| -it.depth() <= SETTLED * self.mover.tolerance && !is_ground(it))
        {
            let kind = self.kind(&near.contact());
            if kind == ContactKind::Character || kind != ContactKind::Walkable && near.is_face {
                let offset = (near.depth() - look.give).max(near.depth().min(0.0));
                planes.push(Plane {
                    normal: near.normal(),
                    offset,
                    is_floor: false,
                    source: Source::Seen(*near, None),
                });
            }
        }
        let guess = match planes.is_empty() {
            true => self.air_plane(way, 0.0).over(way.target, self.up),
            false => self
                .solve_in_air(planes, way, 0.0)
                .map_or(DVec3::ZERO, |it| self.unless_tiny(it.at)),
        };
        let edge = way
            .footing
            .ground
            .filter(|it| it.feature == GroundFeature::Edge && !self.config.flat_foot);
        let on_edge = edge.and_then(|it| self.rest_on(from.at, guess, it.point.as_dvec3()));
        let highest = if edge.is_some_and(|it| it.above_footing > 0.0) {
            0.0
        } else {
            f64::MAX
        };
        on_edge
            .filter(|&it| {
                guess != DVec3::ZERO && (-way.max_drop..=highest).contains(&self.height(it))
            })
            .unwrap_or(guess)
    }

    /// `at`, moved straight up or down until the foot rests on `point`, if that is under the foot.
    fn rest_on(&self, start: DVec3, at: DVec3, point: DVec3) -> Option<DVec3> {
        let (normal, depth) = self.resting_tangent(start + at, point);
        let is_under = self.horizontal(start + at - point).length() < self.mover.radius;
        is_under.then(|| at + self.up * (depth / self.height(normal)))
    }

    /// Measures the world for `look`, and makes planes of it. The walls of earlier looks stay.
    #[inline]
    fn look(
        &self,
        planes: &mut Planes<Id>,
        end: &mut ContactSet<Id>,
        from: &ContactSet<Id>,
        look: &Look,
        forgets: bool,
    ) {
        match look.at == DVec3::ZERO {
            true => end.copy_from(from),
            false => self.look_into(end, from.at + look.at),
        }
        let is_seen = |old: &NearContact<Id>| {
            let is_alike = |it: &NearContact<Id>| it.normal.dot(old.normal) > SAME_SIDE_COS;
            forgets
                && end
                    .contacts
                    .iter()
                    .any(|it| is_alike(it) && self.is_sure_wall(it, look.footing))
        };
        planes.retain(|it| match &it.source {
            Source::Seen(near, Some(Touch::Wall)) | Source::Met(near) => !is_seen(near),
            source => matches!(source, Source::Ledge),
        });
        let known = planes.len();
        for plane in planes.iter_mut() {
            plane.source = plane
                .source
                .near()
                .map_or(Source::Ledge, |&near| Source::Met(near));
        }
        for near in end.contacts.iter() {
            let plane = self.plane_of(near, look, &planes[..known]);
            let is_alike = |old: &Plane<Id>| matches!(old.source, Source::Met(it) if it.normal.dot(near.normal) > SAME_SIDE_COS);
            match planes[..known]
                .iter()
                .position(is_alike)
                .filter(|_| forgets && !plane.is_floor)
            {
                Some(index) => planes[index] = plane,
                None => _ = planes.push(plane),
            }
        }
    }

    /// A walk keeps to real ground, unless there is none or that holds it back. A flight keeps its height, and so
    /// does a flat foot on an edge.
    #[inline]
    fn solve(&self, planes: &mut Planes<Id>, way: &Way<Id>, lift: f64) -> Option<Place> {
        let goal = &self.goal(way);
        let follows_ground = (way.footing.ground)
            .is_some_and(|it| !self.config.flat_foot || it.feature != GroundFeature::Edge);
        let on_ground = follows_ground
            .then(|| nearest(planes, goal, |a, b| self.crease(a, b, way)))
            .flatten();
        let on_ground =
            on_ground.filter(|it| self.height(it.at) >= -way.max_drop - self.mover.noise());
        let progress = |place: &Place| place.at.dot(goal.target);
        let length = goal.target.length_squared();
        let is_in_air_plane = |it: &Place| {
            it.at.dot(way.slope).abs() <= self.mover.noise()
                && same_normal(it.normal, way.slope, SAME_FACE)
        };
        if on_ground
            .is_some_and(|it| progress(&it) >= MIN_PROGRESS * length || is_in_air_plane(&it))
        {
            return on_ground;
        }
        let least = on_ground.map_or(f64::MIN, |it| {
            (progress(&it) / MIN_PROGRESS).max(MIN_PROGRESS * length)
        });
        self.solve_in_air(planes, way, lift)
            .filter(|it| progress(it) > least)
            .or(on_ground)
    }

    /// Solves with the air plane added, raised by `lift`. In flight, a ceiling presses that down, so the head glides under it.
    fn solve_in_air(&self, planes: &mut Planes<Id>, way: &Way<Id>, lift: f64) -> Option<Place> {
        let (mut air, goal) = (self.air_plane(way, lift), &self.goal(way));
        for plane in planes.iter().filter(|_| way.footing.ground.is_none()) {
            if plane
                .source
                .near()
                .is_some_and(|it| self.kind(&it.contact()) == ContactKind::Ceiling)
            {
                air.offset = air.offset.min(
                    self.height(plane.over(goal.target, self.up))
                        .max(way.rise - goal.target.length()),
                );
            }
        }
        planes.push(air);
        nearest(planes, goal, |a, b| self.crease(a, b, way))
    }

    /// The normal of the crease between two walls of this look, if it can be walked along. Between edges
    /// that are both out of reach, the foot would be wedged upward.
    fn crease(&self, a: &Plane<Id>, b: &Plane<Id>, way: &Way<Id>) -> Option<DVec3> {
        let (Source::Seen(a, _), Source::Seen(b, _), Some(ground)) =
            (&a.source, &b.source, way.footing.ground)
        else {
            return None;
        };
        let is_scenery = |it: &NearContact<Id>| !self.is_character(&it.contact());
        let reach = ground.footing(self.up) + self.step_limit();
        let is_in_reach = a.is_face && b.is_face
            || [a, b]
                .iter()
                .any(|it| self.height(it.point.as_dvec3()) <= reach);
        let flattest = if self.height(a.normal()) > self.height(b.normal()) {
            a
        } else {
            b
        };
        (is_in_reach && is_scenery(a) && is_scenery(b))
            .then(|| self.crease_normal(flattest, [a, b].into_iter()))?
    }

    /// Whether `place` is as good as where `look` was made.
    #[inline]
    fn has_settled(&self, look: &Look, place: &Place, count: usize) -> bool {
        let (miss, leeway) = (
            place.at - look.at,
            1.0 + (count + 1).saturating_sub(EXACT_LOOKS) as f64,
        );
        let near = SETTLED * self.mover.tolerance * leeway.min(3.0);
        let length = if place.is_blocked {
            SLIDE_LEEWAY * look.at.length()
        } else {
            0.0
        };
        let aside = SETTLED_SHARE * leeway * length.max(look.target.length()) + near * SETTLED;
        miss.dot(place.normal).abs() <= near
            && self.horizontal(miss).length_squared() <= aside * aside
    }

    /// Whether a walk that does not settle should rather end `at` than at the `best` so far. It may not climb.
    fn is_better_fallback(&self, way: &Way<Id>, at: DVec3, best: DVec3) -> bool {
        let miss = |at: DVec3| self.horizontal(at).distance_squared(way.target);
        miss(at) < miss(best) && at.dot(way.slope) <= self.mover.noise()
    }

    /// Where to look for `place`. The tangent of a steep edge overshoots, so the foot is put on that edge.
    #[inline]
    fn next_look(&self, planes: &[Plane<Id>], place: &Place, look: &Look) -> DVec3 {
        let start = look.footing.feet;
        let highest = match planes.get(place.on).map(|it| &it.source) {
            Some(Source::Seen(near, Some(Touch::Rim))) => {
                let resting =
                    self.rest_on(start, place.at, self.exact_point(start + look.at, near));
                resting.map_or(f64::MAX, |it| self.height(it) + self.mover.padding / 2.0)
            }
            Some(&Source::Seen(_, Some(Touch::Riser(top)))) => top - self.height(start),
            _ => f64::MAX,
        };
        self.unless_tiny(place.at - self.up * (self.height(place.at) - highest).max(0.0))
    }

    /// A blocked character must lie still, and not creep by the rounding of its planes.
    #[inline]
    fn unless_tiny(&self, motion: DVec3) -> DVec3 {
        let tiny = SETTLED * SETTLED * SETTLED * self.mover.tolerance;
        if motion.length_squared() <= 4.0 * tiny * tiny {
            DVec3::ZERO
        } else {
            motion
        }
    }
}
