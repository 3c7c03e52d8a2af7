//! Platforms that hold from above and let the character through from every other side.

use glam::{DVec3, Vec3};

use super::Character;
use crate::character::data::{CharacterState, Input};
use crate::contract::{Hit, Motion, Overlap, PhysicsQuery};
use crate::geometry::Capsule;
use crate::support::List;
use crate::tolerances::{DEPENETRATION_DEPTH, MIN_SUPPORT_UP_DOT, NOISE};

/// With the foot in more one-way colliders than this, it counts as being in all of them.
const MAX_ENTERED: usize = 8;

/// In the air, an edge holds the foot up to 60° from its lowest point, and lets the rest through.
const MIN_LANDING_UP_DOT: f64 = 0.5;

/// A cast passes at most this many radii of one-way colliders, and then all the rest at once.
const MAX_ADVANCES: usize = 64;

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
        let start = self.turned(state, input.up_for(state).unwrap_or(state.up));
        let mut view = OneWay {
            world,
            is_one_way,
            foot: Foot::new(self, &start, &input),
            entered: Some(List::new()),
        };
        // The step will refuse a bad state, which must not reach the engine first.
        if self.validate(&start).is_ok() {
            view.find_entered(self.capsule(&start));
        }
        view
    }
}

/// The round foot at the start of the step.
#[derive(Clone, Copy)]
struct Foot {
    center: DVec3,
    up: DVec3,
    radius: f64,
    padding: f64,
    /// How deep it can be in what it rests on.
    resting_depth: f64,
    /// A gap that is only rounding.
    noise: f64,
    dt: f64,
    /// The least part along up of a face that it lands on.
    landing_up_dot: f64,
    /// The highest point that it can step or land on, from its centre.
    reach: f64,
    /// The height of the ground that it stands on, from its centre.
    ground: Option<f64>,
    /// Whether it walks far enough in this tick to climb several stairs.
    is_running: bool,
}

impl Foot {
    fn new(character: &Character, state: &CharacterState, input: &Input) -> Self {
        let (config, radius) = (character.config(), f64::from(character.radius()));
        let (up, tolerance) = (state.up.as_dvec3(), f64::from(config.mover.tolerance));
        let center = state.position.as_dvec3() + up * radius;
        let wish = input.split(up, state.is_grounded().then_some(tolerance), 0.0);
        let ground = (state.stands_on()).map(|ground| (ground.top(up) - center).dot(up));
        let step = if wish.rises() {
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
            resting_depth: DEPENETRATION_DEPTH * tolerance
                + 2.0 * f64::from(state.position.abs().max_element() * f32::EPSILON),
            noise: NOISE * tolerance,
            dt: input.dt.into(),
            landing_up_dot: character.cos_max_slope.min(MIN_LANDING_UP_DOT),
            reach: ground.map_or(landing, |ground| ground + step + tolerance),
            ground,
            is_running: ground.is_some() && !wish.rises() && wish.stride.length() > radius / 4.0,
        }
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

struct OneWay<W: PhysicsQuery, F> {
    world: W,
    is_one_way: F,
    foot: Foot,
    /// The one-way colliders that the foot starts in or is about to pass. `None` stands for all.
    entered: Option<List<W::ColliderId, MAX_ENTERED>>,
}

impl<W: PhysicsQuery, F: Fn(W::ColliderId) -> bool> OneWay<W, F> {
    fn find_entered(&mut self, capsule: Capsule) {
        let (foot, mut entered, mut all_fit) = (self.foot, List::new(), true);
        let sphere = foot
            .of(&capsule)
            .with_radius((foot.radius + foot.padding) as f32);
        self.world.overlap_capsule(&sphere, &mut |overlap| {
            if !(self.is_one_way)(overlap.collider) || entered.contains(&overlap.collider) {
                return;
            }
            let sunk = f64::from(overlap.depth) - foot.padding > self.allowed_depth(&overlap);
            let is_face = overlap.normal.as_dvec3().dot(foot.up) >= foot.landing_up_dot;
            let is_high = (overlap.point.as_dvec3() - foot.center).dot(foot.up) > foot.reach;
            if sunk || is_high && !is_face {
                all_fit &= entered.push(overlap.collider);
            }
        });
        self.entered = all_fit.then_some(entered);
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
        let (way, up_dot) = (overlap.point.as_dvec3() - foot.center, normal.dot(foot.up));
        // A foot that starts wholly above a piece's plane lands on it, whatever else it is in.
        let depth = foot.radius + way.dot(normal);
        if up_dot >= foot.landing_up_dot && depth <= self.allowed_depth(overlap) {
            return true;
        }
        let has_climbed = || {
            let feet = sphere.exact_center() - foot.up * f64::from(sphere.radius());
            (feet - foot.center).dot(foot.up) > foot.padding - foot.radius
        };
        // A probe must find the tread of every edge that stops the foot.
        let is_probe = f64::from(sphere.radius()) < foot.padding;
        // A foot that rests on a rim from inside must not be lifted onto the face that it is in.
        let is_underfoot = way.length() >= foot.radius - self.allowed_depth(overlap)
            && (foot.ground).is_some_and(|ground| way.dot(foot.up) <= ground + foot.resting_depth);
        let is_outside = |entered: &List<_, MAX_ENTERED>| !entered.contains(&overlap.collider);
        let is_below = (overlap.point.as_dvec3() - sphere.exact_center()).dot(foot.up) < 0.0;
        up_dot > MIN_SUPPORT_UP_DOT
            && is_below
            && (is_probe || is_underfoot || self.entered.as_ref().is_some_and(is_outside))
            && (way.dot(foot.up) <= foot.reach || foot.is_running && has_climbed())
    }

    /// The first hit of `sphere` on a solid part of a one-way collider.
    ///
    /// A cast can only leave out whole colliders, but one collider may hold a piece to pass and a
    /// piece to land on. So among such pieces it advances by overlaps, each as far as is sure to be free.
    fn cast_foot(
        &self,
        sphere: &Capsule,
        direction: Vec3,
        distance: f32,
        accept: &dyn Fn(W::ColliderId) -> bool,
    ) -> Option<Hit<W::ColliderId>> {
        let (mut travelled, margin) = (0.0, self.foot.radius as f32 / 2.0);
        let accept = |collider| (self.is_one_way)(collider) && accept(collider);
        for _ in 0..MAX_ADVANCES {
            let here = sphere.translated(direction * travelled);
            match self.advance(&here, direction, margin, &accept) {
                Advance::Arrived(hit) => {
                    let hit = Hit::new(
                        hit.collider,
                        travelled + hit.distance,
                        hit.point,
                        hit.normal,
                    );
                    return (hit.distance <= distance).then_some(hit);
                }
                Advance::By(length) => travelled += length,
                Advance::Clear => {
                    let hit = (self.world).capsule_cast(
                        &here,
                        direction,
                        distance - travelled,
                        &accept,
                    )?;
                    travelled += (hit.distance - margin / 2.0).max(margin / 2.0);
                }
            }
            if travelled > distance {
                break;
            }
        }
        None
    }

    /// How far `sphere` can go by what lies within `margin` of it.
    fn advance(
        &self,
        sphere: &Capsule,
        direction: Vec3,
        margin: f32,
        accept: &dyn Fn(W::ColliderId) -> bool,
    ) -> Advance<W::ColliderId> {
        let (mut is_clear, mut first) = (true, None::<(Hit<_>, f32)>);
        let wide = sphere.with_radius(sphere.radius() + margin);
        self.world.overlap_capsule(&wide, &mut |overlap| {
            if !accept(overlap.collider) {
                return;
            }
            is_clear = false;
            let (gap, closing) = (margin - overlap.depth, -overlap.normal.dot(direction));
            // Whether a piece is solid depends on where it is met, so it is asked only on arrival.
            let has_arrived = f64::from(gap) <= self.foot.noise;
            if closing <= 0.0 || has_arrived && !self.is_solid(sphere, &overlap) {
                return;
            }
            let hit = Hit::new(
                overlap.collider,
                gap.max(0.0) / closing,
                overlap.point,
                overlap.normal,
            );
            if first.is_none_or(|(known, _)| hit.precedes(&known)) {
                first = Some((hit, gap));
            }
        });
        match first {
            Some((hit, gap)) if f64::from(gap) <= self.foot.noise => Advance::Arrived(hit),
            Some((hit, _)) => Advance::By(hit.distance.min(margin)),
            None if is_clear => Advance::Clear,
            None => Advance::By(margin),
        }
    }
}

/// What lies just ahead of a cast among one-way colliders.
enum Advance<Id> {
    /// None is near, so a plain cast finds the next.
    Clear,
    /// It can go this far and meet nothing solid.
    By(f32),
    Arrived(Hit<Id>),
}

impl<W: PhysicsQuery, F: Fn(W::ColliderId) -> bool> PhysicsQuery for OneWay<W, F> {
    type ColliderId = W::ColliderId;

    fn capsule_cast(
        &self,
        capsule: &Capsule,
        direction: Vec3,
        distance: f32,
        accept: &dyn Fn(Self::ColliderId) -> bool,
    ) -> Option<Hit<Self::ColliderId>> {
        let is_two_way = |collider| !(self.is_one_way)(collider) && accept(collider);
        let wall = (self.world).capsule_cast(capsule, direction, distance, &is_two_way);
        let reach = wall.map_or(distance, |wall| wall.distance);
        let platform = self.cast_foot(&self.foot.of(capsule), direction, reach, accept);
        platform
            .filter(|hit| wall.is_none_or(|wall| hit.precedes(&wall)))
            .or(wall)
    }

    fn overlap_capsule(&self, capsule: &Capsule, visit: &mut dyn FnMut(Overlap<Self::ColliderId>)) {
        let sphere = self.foot.of(capsule);
        self.world.overlap_capsule(capsule, &mut |overlap| {
            if !(self.is_one_way)(overlap.collider) || self.is_solid(&sphere, &overlap) {
                visit(overlap);
            }
        });
    }

    fn focus(
        &self,
        capsule: &Capsule,
        travel: Vec3,
        run: &mut dyn FnMut(&dyn PhysicsQuery<ColliderId = Self::ColliderId>),
    ) {
        let is_one_way: &dyn Fn(Self::ColliderId) -> bool = &self.is_one_way;
        self.world.focus(capsule, travel, &mut |world| {
            run(&OneWay {
                world,
                is_one_way,
                foot: self.foot,
                entered: self.entered,
            });
        });
    }

    fn motion(&self, collider: Self::ColliderId) -> Option<Motion> {
        self.world.motion(collider)
    }

    fn is_character(&self, collider: Self::ColliderId) -> bool {
        self.world.is_character(collider)
    }
}
