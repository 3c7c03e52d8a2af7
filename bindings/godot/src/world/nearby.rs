//! The world round one character, for one move.

use std::cell::{Cell, RefCell};
use std::ops::ControlFlow;

use avoidance_parry::glam::Vec3;
use avoidance_parry::parry3d::bounding_volume::{Aabb, BoundingVolume};
use avoidance_parry::parry3d::shape::SharedShape;
use avoidance_parry::v0_31::{Colliders, Visitor, Walk};
use avoidance_parry::{Capsule, Contact, Hit, Motion, Overlap, Patch, PhysicsQuery};
use godot::builtin::Rid;
use godot::classes::Node;

use super::facts::{Facts, Role};
use super::finder::{Filter, Finder, Parts};
use super::record::Part;
use super::solid::Side;
use super::track::scaled;

/// A search that has to be widened is made this many times as wide as is needed, so that few follow.
const GROWTH: f32 = 1.25;
/// The search for what moves starts this many times as wide as the last had to be.
const SPARE: f32 = 1.02;
/// Nothing is looked for beyond this many metres. The engines' queries fail in a far larger ball.
const MAX_RADIUS: f32 = 100_000.0;

/// One shape of a body of the physics server.
#[derive(Clone, Copy, Debug)]
pub struct ShapeId {
    /// The body.
    pub rid: Rid,
    index: i32,
    /// The member of the step whose [`Nearby`] holds it.
    pub(super) viewer: u32,
}

impl PartialEq for ShapeId {
    fn eq(&self, other: &Self) -> bool {
        (self.rid, self.index) == (other.rid, other.index)
    }
}

impl Eq for ShapeId {}

/// A move of a character in a running game.
#[derive(Clone, Copy)]
pub struct Step<'a> {
    /// The character.
    pub node: &'a Node,
    /// The move's seconds.
    pub dt: f32,
    /// Whether it has just been put in its place. What leaps now was put in place with it, and takes it nowhere.
    pub is_placed: bool,
}

/// The shapes in a ball round a character. A query that leaves the ball makes it grow.
pub struct Nearby {
    finder: RefCell<Finder>,
    parts: Parts,
    center: Vec3,
    /// Within this, all shapes have been found.
    radius: Cell<f32>,
    /// Within this, all bodies have. It is wider, for those that may have passed through the character.
    body_radius: Cell<f32>,
    /// What the last search for those needed, and the next will.
    mover_radius: Cell<f32>,
    viewer: u32,
    frame: Option<u64>,
    /// How many times as fast platforms go in a move that is shorter than the tick, to make their whole way in it.
    haste: f32,
    is_placed: bool,
}

impl Default for Nearby {
    fn default() -> Self {
        Self {
            finder: RefCell::new(Finder::new()),
            parts: Parts::new(),
            center: Vec3::ZERO,
            radius: Cell::new(0.0),
            body_radius: Cell::new(0.0),
            mover_radius: Cell::new(0.0),
            viewer: 0,
            frame: None,
            haste: 1.0,
            is_placed: false,
        }
    }
}

impl Nearby {
    /// Reads the world anew, within `radius` of the character's `center`. With a `step`, a platform carries
    /// the character once in each physics frame, by the way that it has made.
    ///
    /// `None` if Godot allows no queries now.
    pub fn gather(
        &mut self,
        filter: Filter,
        center: Vec3,
        radius: f32,
        step: Option<Step>,
    ) -> Option<()> {
        let radius = radius.min(MAX_RADIUS);
        let wide = radius.max(self.mover_radius.get());
        (self.center, self.is_placed) = (center, step.is_some_and(|it| it.is_placed));
        (self.radius, self.body_radius) = (Cell::new(radius), Cell::new(wide));
        self.parts.as_mut().clear();
        let finder = self.finder.get_mut();
        finder.recall(filter, center, wide, step.map(|it| it.node), &self.parts);
        let clock = finder.clock();
        self.frame = clock.map(|it| it.frame);
        self.haste = match clock.zip(step) {
            Some((clock, step)) if step.dt > 0.0 => (clock.seconds / step.dt).max(1.0),
            _ => 1.0,
        };
        finder.find_bodies(center, wide, &self.parts)?;
        finder.find_shapes(center, radius, &self.parts)
    }

    pub(crate) const fn set_viewer(&mut self, index: usize) {
        self.viewer = index as u32;
    }

    pub(crate) fn facts(&self, body: ShapeId) -> Option<&Facts> {
        self.bodies().find(|it| it.rid == body.rid)
    }

    /// It repeats a body for each of its shapes.
    pub(crate) fn bodies(&self) -> impl Iterator<Item = &Facts> {
        self.parts.iter().map(|it| &it.body)
    }

    /// The bodies whose bounds can have met the line from `a` to `b`, now or a tick ago.
    pub(crate) fn bodies_at(&self, a: Vec3, b: Vec3) -> impl Iterator<Item = &Facts> {
        let seconds = self.finder.borrow().clock().map_or(0.0, |it| it.seconds);
        let line = Aabb::new(a.min(b), a.max(b));
        let meets = move |part: &&Part| {
            let velocity = part.body.movement.motion.map(|it| it.velocity_at(a));
            let way = velocity.map_or(0.0, |it| it.length() * seconds);
            part.bounds.loosened(way).intersects(&line)
        };
        self.parts.iter().filter(meets).map(|it| &it.body)
    }

    pub(super) fn parts(&self) -> impl Iterator<Item = (ShapeId, &Part)> {
        self.parts.iter().map(|it| {
            (
                ShapeId {
                    rid: it.body.rid,
                    index: it.index,
                    viewer: self.viewer,
                },
                it,
            )
        })
    }

    /// Whether `contact` meets nothing but the backs of one-sided triangles. While `passing`, those that the
    /// character starts behind count too, or their fronts would stop it half-way through.
    pub(crate) fn is_behind(&self, contact: &Contact<ShapeId>, passing: bool) -> bool {
        let parts = || {
            let parts = self.parts.iter();
            parts.filter(|it| {
                it.body.rid == contact.collider.rid && it.bounds.contains_local_point(contact.point)
            })
        };
        let side = |part: &Part| {
            part.solid.side(
                &part.pose,
                contact.point,
                contact.normal,
                passing.then_some(self.center),
            )
        };
        parts().any(|it| it.solid.is_one_sided()) && parts().map(side).max() == Some(Side::Back)
    }

    #[inline]
    fn cover(&self, aabb: &Aabb) {
        let farthest = (aabb.maxs - self.center)
            .max(self.center - aabb.mins)
            .length()
            .min(MAX_RADIUS);
        if farthest > self.radius.get() {
            self.grow(GROWTH * farthest);
        }
    }

    #[cold]
    fn grow(&self, radius: f32) {
        self.cover_bodies(radius);
        self.radius.set(radius);
        self.finder
            .borrow_mut()
            .find_shapes(self.center, radius, &self.parts);
    }

    fn cover_bodies(&self, radius: f32) {
        if radius > self.body_radius.get() {
            self.body_radius.set(radius);
            self.finder
                .borrow_mut()
                .find_bodies(self.center, radius, &self.parts);
        }
    }

    /// That search is metres wide, and on Jolt would list every triangle of a `GridMap` in it. So it takes the
    /// shapes of large bodies only if one of them moves.
    fn cover_movers(&self, capsule: &Capsule) {
        // What has passed from the feet to the head is that much nearer, so the ends need not be covered.
        let reach = capsule.radius().hypot(capsule.half_axis().length());
        let radius = (reach + capsule.center().distance(self.center)).min(MAX_RADIUS);
        self.mover_radius.set(SPARE * radius);
        self.cover_bodies(radius);
        if radius > self.radius.get() && self.finder.borrow().has_large_mover() {
            self.grow(radius);
        }
    }
}

/// The broad phase. It searches farther when it has to, unless `GROWS` is false.
struct BroadPhase<'a, const GROWS: bool>(&'a Nearby);

impl<const GROWS: bool> Colliders for BroadPhase<'_, GROWS> {
    type Id = ShapeId;

    fn near<'a>(&'a self, aabb: &Aabb, visit: &mut Visitor<'_, 'a, ShapeId>) {
        if GROWS {
            self.0.cover(aabb);
        }
        let mut near = self
            .0
            .parts()
            .filter(|(_, part)| part.bounds.intersects(aabb));
        let _: ControlFlow<()> =
            near.try_for_each(|(id, part)| visit(id, &part.pose, &**part.shape()));
    }

    fn motion(&self, body: ShapeId) -> Option<Motion> {
        let movement = &self.0.facts(body)?.movement;
        let motion = match self.0.is_placed && movement.has_leapt {
            true => movement.pace?,
            false => scaled(movement.motion?, self.0.haste),
        };
        Some(
            self.0
                .frame
                .map_or(motion, |it| motion.with_stamp(it as u32)),
        )
    }

    fn shared_shape(&self, id: ShapeId) -> Option<&SharedShape> {
        self.0.parts().find(|it| it.0 == id).map(|it| it.1.shape())
    }

    fn is_character(&self, id: ShapeId) -> bool {
        self.0
            .facts(id)
            .is_some_and(|it| it.role == Role::Character)
    }

    fn is_still(&self) -> bool {
        self.0
            .parts
            .iter()
            .all(|it| it.body.movement.motion.is_none())
    }
}

impl PhysicsQuery for Nearby {
    type ColliderId = ShapeId;

    fn capsule_cast(
        &self,
        capsule: &Capsule,
        direction: Vec3,
        distance: f32,
        accept: &dyn Fn(ShapeId) -> bool,
    ) -> Option<Hit<ShapeId>> {
        Walk(&BroadPhase::<true>(self)).capsule_cast(capsule, direction, distance, accept)
    }

    fn overlap_capsule(&self, capsule: &Capsule, visit: &mut dyn FnMut(Overlap<ShapeId>)) {
        Walk(&BroadPhase::<true>(self)).overlap_capsule(capsule, visit);
    }

    fn deepest_overlaps(
        &self,
        capsule: &Capsule,
        accept: &dyn Fn(ShapeId) -> bool,
        visit: &mut dyn FnMut(Overlap<ShapeId>) -> f32,
    ) {
        Walk(&BroadPhase::<true>(self)).deepest_overlaps(capsule, accept, visit);
    }

    fn focus(
        &self,
        capsule: &Capsule,
        travel: Vec3,
        run: &mut dyn FnMut(&dyn PhysicsQuery<ColliderId = ShapeId>),
    ) {
        Walk(&BroadPhase::<true>(self)).focus(capsule, travel, run);
    }

    fn focus_with(
        &self,
        patch: &mut Patch,
        capsule: &Capsule,
        travel: Vec3,
        run: &mut dyn FnMut(&dyn PhysicsQuery<ColliderId = ShapeId>),
    ) {
        Walk(&BroadPhase::<true>(self)).focus_with(patch, capsule, travel, run);
    }

    fn is_unchanged(
        &self,
        patch: &mut Patch,
        bounds: (Vec3, Vec3),
        visit: &mut dyn FnMut(ShapeId),
    ) -> bool {
        Walk(&BroadPhase::<true>(self)).is_unchanged(patch, bounds, visit)
    }

    fn is_character(&self, id: ShapeId) -> bool {
        BroadPhase::<true>(self).is_character(id)
    }

    fn motion(&self, body: ShapeId) -> Option<Motion> {
        BroadPhase::<true>(self).motion(body)
    }

    fn moving_colliders(&self, capsule: &Capsule, visit: &mut dyn FnMut(ShapeId)) {
        self.cover_movers(capsule);
        Walk(&BroadPhase::<false>(self)).moving_colliders(capsule, visit);
    }
}
