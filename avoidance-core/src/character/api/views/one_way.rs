//! Platforms that hold from above and let the character through from every other side.

use glam::{DVec3, Vec3};

use super::piecewise::{PiecewiseCast, earlier};
use crate::character::api::definition::Character;
use crate::character::data::{CharacterState, Input};
use crate::contract::{Hit, Overlap, PhysicsQuery, forward_to_world};
use crate::geometry::Capsule;
use crate::stages::NearContact;
use crate::support::List;
use crate::tolerances::{DEPENETRATION_DEPTH, MIN_SUPPORT_UP_DOT, NOISE};

/// With the foot in more one-way colliders than this, it counts as being in all of them.
const MAX_ENTERED: usize = 8;

/// In the air, an edge holds the foot up to 60° from its lowest point, and lets the rest through.
const MIN_LANDING_UP_DOT: f64 = 0.5;

impl Character {
    /// `world` as one step with `input` should see it, where the colliders for which `is_one_way` is
    /// true are solid only under the foot.
    ///
    /// Such a collider holds a foot that comes from above, and is climbed like any other step or
    /// ramp. Whatever is higher, or is met from below, lets the character through.
    ///
    /// To drop through one, leave it out with [`Filtered`](crate::Filtered) until the foot is in it.
    pub fn with_one_way<W: PhysicsQuery, F: Fn(W::ColliderId) -> bool>(
        &self,
        world: W,
        state: &CharacterState,
        input: Input,
        is_one_way: F,
    ) -> impl PhysicsQuery<ColliderId = W::ColliderId> + use<W, F> {
        let (foot, capsule) = Foot::at_start(self, state, &input);
        let mut view = OneWay::new(world, ByPredicate(is_one_way), foot);
        view.foot = view.find_entered(capsule);
        view
    }
}

/// Which colliders are one-way.
pub(super) trait OneWayColliders<Id> {
    fn contains(&self, collider: Id) -> bool;

    /// True spares a cast the search for them.
    fn is_empty(&self) -> bool {
        false
    }
}

struct ByPredicate<F>(F);

impl<Id, F: Fn(Id) -> bool> OneWayColliders<Id> for ByPredicate<F> {
    fn contains(&self, collider: Id) -> bool {
        self.0(collider)
    }
}

impl<Id> OneWayColliders<Id> for &dyn OneWayColliders<Id> {
    fn contains(&self, collider: Id) -> bool {
        (**self).contains(collider)
    }

    fn is_empty(&self) -> bool {
        (**self).is_empty()
    }
}

/// The round foot at the start of the step.
#[derive(Clone, Copy)]
pub(super) struct Foot<Id> {
    center: DVec3,
    up: DVec3,
    radius: f64,
    padding: f64,
    /// How deep it can be in what it rests on.
    resting_depth: f64,
    /// The doubt in a height that is measured from a stored point.
    slack: f64,
    /// A gap that is only rounding.
    noise: f64,
    dt: f64,
    /// The least part along up of a face that it lands on.
    landing_up_dot: f64,
    /// The highest point that it can step or land on, from its centre.
    reach: f64,
    /// The height of the ground that it stands on, from its centre.
    ground: Option<f64>,
    /// The normal of that ground, and a point of it from its centre.
    slope: Option<(DVec3, DVec3)>,
    /// Whether it walks far enough in this tick to climb several stairs.
    is_running: bool,
    /// Whether it is in the air, and surely on its way through `sunk_in`.
    is_passing: bool,
    /// The one-way colliders that it starts in or is about to pass. `None` stands for all.
    entered: Option<List<Id, MAX_ENTERED>>,
    /// The piece under its centre that it is deepest in. One above that can hold nothing.
    sunk_in: Option<NearContact<Id>>,
}

impl<Id: Copy + Eq> Foot<Id> {
    /// The foot for a step with `input`, and the capsule. There is none if the step will refuse the
    /// state, which must not reach the engine first.
    pub fn at_start(
        character: &Character,
        state: &CharacterState,
        input: &Input,
    ) -> (Self, Option<Capsule>) {
        let start = character.turned(state, input.up_for(state).unwrap_or(state.up));
        let capsule = character
            .validate(&start)
            .map(|()| character.capsule(&start));
        (Self::new(character, &start, input), capsule.ok())
    }

    fn new(character: &Character, state: &CharacterState, input: &Input) -> Self {
        let (config, radius) = (character.config(), f64::from(character.radius()));
        let (up, tolerance) = (state.up.as_dvec3(), f64::from(config.mover.tolerance));
        let center = state.exact_position() + up * radius;
        let wish = input.split(up, state.is_grounded().then_some(tolerance), 0.0);
        let ground = (state.ground).map(|ground| (ground.point.as_dvec3() - center).dot(up));
        let follows_ground = (state.ground).is_some_and(|it| input.slides_along(it.contact_normal));
        let takes_off = wish.rises() && !follows_ground;
        let step = if takes_off {
            0.0
        } else {
            f64::from(config.max_step)
        };
        let landing = -MIN_LANDING_UP_DOT * radius;
        Self {
            center,
            up,
            radius,
            padding: config.mover.padding.into(),
            resting_depth: DEPENETRATION_DEPTH * tolerance,
            slack: DEPENETRATION_DEPTH * tolerance
                + 2.0 * f64::from(state.position.abs().max_element() * f32::EPSILON),
            noise: NOISE * tolerance,
            dt: input.dt.into(),
            landing_up_dot: character.cos_max_slope.min(MIN_LANDING_UP_DOT),
            reach: ground.map_or(landing, |ground| ground + step + tolerance),
            ground,
            slope: (state.ground).map(|it| (it.normal.as_dvec3(), it.point.as_dvec3() - center)),
            is_running: ground.is_some() && !takes_off && wish.stride.length() > radius / 4.0,
            entered: Some(List::new()),
            sunk_in: None,
            is_passing: false,
        }
    }

    /// Whether `overlap` is more of the surface that it is sunk in: the rim of the next tile, or in a fall through a
    /// mesh, any edge of that or its next face round a bend. A face under that surface is another floor.
    fn is_seam(&self, sphere: &Capsule, overlap: &Overlap<Id>) -> bool {
        self.sunk_in.is_some_and(|it| {
            let (way, up_dot) = (
                (overlap.point - it.point).as_dvec3(),
                it.normal().dot(self.up),
            );
            // The normal at an edge says where the foot is, and not how the surface lies.
            let is_ramp = it.is_face && up_dot > MIN_SUPPORT_UP_DOT;
            let above = way.dot(if is_ramp { it.normal() } else { self.up });
            let falls_through = self.is_passing && it.collider == overlap.collider;
            match overlap.is_face {
                true => falls_through && up_dot >= self.landing_up_dot && above >= -self.slack,
                false => {
                    falls_through && !self.flies_over(sphere, overlap) || above.abs() <= self.slack
                }
            }
        })
    }

    /// Whether the foot's tip, on its line to `sphere`, comes down beyond `edge`, or misses that by no more than
    /// the padding. It then lands on the floor there.
    fn flies_over(&self, sphere: &Capsule, edge: &Overlap<Id>) -> bool {
        let tip = self.center - self.up * (self.radius - self.padding - self.slack);
        let to_edge = edge.point.as_dvec3() - tip;
        let way = sphere.exact_center() - self.center;
        let across = -edge.normal.as_dvec3().reject_from_normalized(self.up);
        let (drop, fall) = (-to_edge.dot(self.up), -way.dot(self.up));
        drop > 0.0 && way.dot(across) * drop >= to_edge.dot(across) * fall
    }

    /// The lower sphere of `capsule`, which is all of it that a one-way collider can stop.
    fn of(&self, capsule: &Capsule) -> Capsule {
        let half = capsule.half_axis();
        let down = if half.as_dvec3().dot(self.up) > 0.0 {
            -half
        } else {
            half
        };
        capsule.with_half_axis(Vec3::ZERO).translated(down)
    }
}

pub(super) struct OneWay<W: PhysicsQuery, F> {
    world: W,
    one_way: F,
    pub foot: Foot<W::ColliderId>,
}

impl<W: PhysicsQuery, F: OneWayColliders<W::ColliderId>> OneWay<W, F> {
    pub fn new(world: W, one_way: F, foot: Foot<W::ColliderId>) -> Self {
        Self {
            world,
            one_way,
            foot,
        }
    }

    /// The foot, with the colliders that it has entered when the character is `capsule`.
    pub fn find_entered(&self, capsule: Option<Capsule>) -> Foot<W::ColliderId> {
        let (mut foot, mut entered, mut all_fit) = (self.foot, List::new(), true);
        let Some(capsule) = capsule else {
            return foot;
        };
        let sphere = foot
            .of(&capsule)
            .with_radius((foot.radius + foot.padding) as f32);
        self.world.overlap_capsule(&sphere, &mut |overlap| {
            if !self.one_way.contains(overlap.collider) {
                return;
            }
            let sunk = f64::from(overlap.depth) - foot.padding > self.allowed_depth(&overlap);
            let is_face = overlap.normal.as_dvec3().dot(foot.up) >= foot.landing_up_dot;
            let is_high = (overlap.point.as_dvec3() - foot.center).dot(foot.up) > foot.reach;
            if sunk || is_high && !is_face {
                all_fit &= entered.contains(&overlap.collider) || entered.push(overlap.collider);
            }
            let near = NearContact::new(&overlap, 0.0);
            let is_under = overlap.normal.as_dvec3().dot(foot.up) > 0.0;
            if sunk && is_under && foot.sunk_in.is_none_or(|it| near.is_deeper_than(&it)) {
                foot.sunk_in = Some(near);
            }
        });
        Foot {
            entered: all_fit.then_some(entered),
            is_passing: foot.ground.is_none()
                && foot.sunk_in.is_some_and(|it| self.is_past_its_travel(&it)),
            ..foot
        }
    }

    /// Whether the foot is deeper in a piece than that has moved in this tick. If not, a slope that moves
    /// sideways may only have run into a foot that was above it.
    fn is_past_its_travel(&self, piece: &NearContact<W::ColliderId>) -> bool {
        let speed = (self.world.motion(piece.collider))
            .map_or(0.0, |it| it.velocity_at(piece.point).length());
        piece.depth() - self.foot.padding > f64::from(speed) * self.foot.dt
    }

    /// How deep the foot may start in the surface at `overlap` and still count as above it. A surface
    /// that moves has come toward the foot in this tick, and its turn adds some doubt.
    fn allowed_depth(&self, overlap: &Overlap<W::ColliderId>) -> f64 {
        let foot = &self.foot;
        self.world
            .motion(overlap.collider)
            .map_or(foot.resting_depth, |motion| {
                let speed = motion.velocity_at(overlap.point).dot(overlap.normal);
                f64::from(speed).max(0.0) * foot.dt + foot.padding
            })
    }

    /// Whether the one-way piece at `overlap` stops `sphere`.
    fn is_solid(&self, sphere: &Capsule, overlap: &Overlap<W::ColliderId>) -> bool {
        let (foot, normal) = (&self.foot, overlap.normal.as_dvec3());
        if foot.ground.is_none() && foot.is_seam(sphere, overlap) {
            return false;
        }
        // Unlike the reported point, this one is not rounded.
        let point = sphere.exact_center() - normal * f64::from(sphere.radius() - overlap.depth);
        let (way, up_dot) = (point - foot.center, normal.dot(foot.up));
        // A foot that starts wholly above a piece's plane lands on it, whatever else it is in.
        let depth = foot.radius + way.dot(normal);
        let is_high_edge =
            foot.ground.is_some() && !overlap.is_face && way.dot(foot.up) > foot.reach;
        if up_dot >= foot.landing_up_dot
            && depth <= self.allowed_depth(overlap)
            && !is_high_edge
            && !foot.is_seam(sphere, overlap)
        {
            return true;
        }
        let has_climbed = || {
            let feet = sphere.exact_center() - foot.up * f64::from(sphere.radius());
            (feet - foot.center).dot(foot.up) > foot.padding - foot.radius
        };
        // A probe must find the tread of every edge that stops the foot.
        let is_probe = f64::from(sphere.radius()) < foot.radius / 3.0;
        // A foot that rests on a rim from inside must not be lifted onto the face that it is in.
        let is_clear = way.length() >= foot.radius - self.allowed_depth(overlap);
        // The crest of the ramp that it walks up is no step, however high it is.
        let is_on_its_slope = is_clear
            && (foot.slope)
                .is_some_and(|(normal, point)| (way - point).dot(normal).abs() <= foot.slack);
        let is_underfoot =
            is_clear && (foot.ground).is_some_and(|ground| way.dot(foot.up) <= ground + foot.slack);
        let is_outside = |entered: &List<_, MAX_ENTERED>| !entered.contains(&overlap.collider);
        let is_below = (point - sphere.exact_center()).dot(foot.up) < 0.0;
        up_dot > MIN_SUPPORT_UP_DOT
            && is_below
            && (is_probe
                || is_underfoot
                || is_on_its_slope
                || foot.entered.as_ref().is_some_and(is_outside))
            && (way.dot(foot.up) <= foot.reach
                || is_on_its_slope
                || foot.is_running && has_climbed())
    }

    /// The first hit of `sphere` on a solid part of a one-way collider. Past the last advance, it passes
    /// them all.
    fn cast_foot(
        &self,
        sphere: &Capsule,
        direction: Vec3,
        distance: f32,
        accept: &dyn Fn(W::ColliderId) -> bool,
    ) -> Option<Hit<W::ColliderId>> {
        let cast = PiecewiseCast {
            world: &self.world,
            margin: self.foot.radius as f32 / 2.0,
            noise: self.foot.noise as f32,
            accept: &|collider| self.one_way.contains(collider) && accept(collider),
            is_solid: &|sphere, overlap| self.is_solid(sphere, overlap),
        };
        cast.run(sphere, direction, distance).unwrap_or(None)
    }
}

impl<W: PhysicsQuery, F: OneWayColliders<W::ColliderId>> PhysicsQuery for OneWay<W, F> {
    type ColliderId = W::ColliderId;

    fn capsule_cast(
        &self,
        capsule: &Capsule,
        direction: Vec3,
        distance: f32,
        accept: &dyn Fn(Self::ColliderId) -> bool,
    ) -> Option<Hit<Self::ColliderId>> {
        let is_two_way = |collider| !self.one_way.contains(collider) && accept(collider);
        let wall = (self.world).capsule_cast(capsule, direction, distance, &is_two_way);
        if self.one_way.is_empty() {
            return wall;
        }
        let reach = wall.map_or(distance, |wall| wall.distance);
        let platform = self.cast_foot(&self.foot.of(capsule), direction, reach, accept);
        earlier(wall, platform)
    }

    fn overlap_capsule(&self, capsule: &Capsule, visit: &mut dyn FnMut(Overlap<Self::ColliderId>)) {
        let sphere = self.foot.of(capsule);
        self.world.overlap_capsule(capsule, &mut |overlap| {
            if !self.one_way.contains(overlap.collider) || self.is_solid(&sphere, &overlap) {
                visit(overlap);
            }
        });
    }

    fn deepest_overlaps(
        &self,
        capsule: &Capsule,
        accept: &dyn Fn(Self::ColliderId) -> bool,
        visit: &mut dyn FnMut(Overlap<Self::ColliderId>) -> f32,
    ) {
        let (sphere, mut wanted) = (self.foot.of(capsule), 0.0);
        (self.world).deepest_overlaps(capsule, accept, &mut |overlap| {
            if !self.one_way.contains(overlap.collider) || self.is_solid(&sphere, &overlap) {
                wanted = visit(overlap);
            }
            wanted
        });
    }

    fn focus(
        &self,
        capsule: &Capsule,
        travel: Vec3,
        run: &mut dyn FnMut(&dyn PhysicsQuery<ColliderId = Self::ColliderId>),
    ) {
        let one_way: &dyn OneWayColliders<Self::ColliderId> = &self.one_way;
        self.world.focus(capsule, travel, &mut |world| {
            run(&OneWay::new(world, one_way, self.foot));
        });
    }

    forward_to_world!(motion, moving_colliders, is_character);
}
