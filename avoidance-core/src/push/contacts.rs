//! Finding the bodies that a character meets, and giving them their impulses.

use core::fmt::Debug;

use glam::Vec3;

use super::bodies::InFrame;
use super::step::frame_velocity;
use super::{BodyStep, DynamicBodies, DynamicBody, MassState, NearbyBodies, Shove};
use crate::character::CharacterState;
use crate::contract::PhysicsQuery;
use crate::error::Error;
use crate::geometry::Capsule;
use crate::geometry::answers::compare_vectors;
use crate::stages::Contact;
use crate::support::List;

/// Bodies are seen coming up to this speed, in metres a second.
const MAX_BODY_SPEED: f32 = 60.0;

/// A body within this many paddings touches the character.
const TOUCHING: f32 = 2.0;

/// Of more contacts with bodies than this, the nearest are kept.
pub(super) const MAX_CONTACTS: usize = 24;

/// As many as a step reports.
const MAX_SURFACES: usize = 8;

/// Surfaces within 8° of each other count as one.
const SAME_SURFACE_COS: f32 = 0.99;

/// A surface, and how far the capsule is from it. An overlap is a negative gap.
#[derive(Clone, Copy, Debug)]
pub(super) struct Near<Id> {
    pub contact: Contact<Id>,
    pub gap: f32,
}

/// The dynamic bodies that a character meets after its step, from [`BodyStep::find_contacts`].
#[derive(Clone, Debug)]
#[must_use = "nothing happens to the bodies until it is applied"]
pub struct BodyContacts<Id> {
    pub(super) step: BodyStep,
    pub(super) gravity: Vec3,
    /// The bodies that touch the character, or will in the engine's next step.
    pub(super) bodies: List<Near<Id>, MAX_CONTACTS>,
    /// What else is near, which leaves it no room to give way.
    pub(super) walls: List<Near<()>, MAX_SURFACES>,
    /// What blocked its step. The collider is given if that is a body which it may push.
    pub(super) blockers: List<Contact<Option<Id>>, MAX_SURFACES>,
    /// Where its weight bears, if it has any.
    pub(super) load: Option<Contact<Id>>,
}

impl BodyStep {
    /// Looks for bodies once the character has stepped to `state`. `contacts` and the walkable `ground` are
    /// those of the step, and may be a crowd's. `world` is the one that was passed to [`view`](Self::view).
    pub fn find_contacts<Id: Copy + Eq + Debug, Stepped: Copy + Into<Option<Id>>>(
        &self,
        world: &(impl PhysicsQuery<ColliderId = Id> + ?Sized),
        bodies: &(impl NearbyBodies<ColliderId = Id> + ?Sized),
        state: &CharacterState,
        contacts: &[Contact<Stepped>],
        ground: Option<Contact<Stepped>>,
    ) -> BodyContacts<Id> {
        let ground =
            ground.and_then(|it| Some(Contact::new(it.collider.into()?, it.point, it.normal)));
        let mut found = BodyContacts {
            step: *self,
            gravity: bodies.gravity(),
            bodies: List::new(),
            walls: List::new(),
            blockers: List::new(),
            load: (ground.filter(|_| self.mass.has_weight()))
                .map(|it| self.bearing(world, bodies, it, state.up())),
        };
        // It cannot push what carries it, and is not shoved by that.
        let free_body = |collider| {
            let is_ground = ground.is_some_and(|it| bodies.is_same_body(it.collider, collider));
            (bodies.dynamic_body(collider)).filter(|body| !is_ground || self.is_debris(body))
        };
        for contact in contacts {
            let body = (contact.collider.into()).filter(|&it| free_body(it).is_some());
            (found.blockers).push(Contact::new(body, contact.point, contact.normal));
        }
        let (capsule, frame) = (self.character.capsule(state), frame_velocity(state));
        let mut margin = None::<f32>;
        bodies.visit_near(self.reach(&capsule), &mut |collider| {
            if let Some(body) = free_body(collider) {
                let travel = found.add_arriving(world, &capsule, collider, &body, frame);
                margin = Some(margin.unwrap_or(0.0).max(travel));
            }
        });
        if let Some(margin) = margin {
            found.add_near(world, &capsule, margin.min(capsule.radius()), free_body);
        }
        found
    }

    /// A quick test before [`find_contacts`](Self::find_contacts), given the colliders that blocked the step.
    /// If it is false, skip that and `apply`: they would only reset the [`MassState`] to its default.
    pub fn may_meet<Id: Copy + Eq + Debug>(
        &self,
        bodies: &(impl NearbyBodies<ColliderId = Id> + ?Sized),
        state: &CharacterState,
        blockers: impl IntoIterator<Item = Id>,
    ) -> bool {
        let mut is_near = false;
        let reach = self.reach(&self.character.capsule(state));
        bodies.visit_near(reach, &mut |_| is_near = true);
        let is_body = |collider| bodies.dynamic_body(collider).is_some();
        is_near || self.mass.has_weight() || blockers.into_iter().any(is_body)
    }

    /// The box from which a body can arrive at `capsule` in the engine's next step.
    fn reach(&self, capsule: &Capsule) -> (Vec3, Vec3) {
        let reach = self.metres(MAX_BODY_SPEED) * self.dt + self.touching();
        let (low, high) = capsule.bounds();
        (low - reach, high + reach)
    }

    /// The widest gap that counts as a touch.
    pub(super) fn touching(&self) -> f32 {
        TOUCHING * self.character.config().mover.padding
    }
}

impl<Id: Copy + Eq + Debug> BodyContacts<Id> {
    /// Adds a body that flies into the character. Its nearest point would not do, since the plane there
    /// also stops a body that passes by. Gives how far any part of the body may come in the next step.
    fn add_arriving(
        &mut self,
        world: &(impl PhysicsQuery<ColliderId = Id> + ?Sized),
        capsule: &Capsule,
        collider: Id,
        body: &DynamicBody,
        frame: Vec3,
    ) -> f32 {
        let (step, motion) = (&self.step, &body.motion);
        let padding = step.character.config().mover.padding;
        let swing = motion.angular.length() * motion.pivot.distance(capsule.center()) * step.dt;
        let (direction, travel) = ((frame - motion.linear) * step.dt).normalize_and_length();
        if travel > padding && travel.is_finite() && !body.is_stopped_by_engine {
            let thin = capsule.with_radius(capsule.radius() - padding);
            let reach = travel + step.touching();
            if let Some(hit) = world.capsule_cast(&thin, direction, reach, &|it| it == collider) {
                let gap = -hit.distance * direction.dot(hit.normal) - padding;
                if gap > step.touching() {
                    self.add_body(Contact::new(collider, hit.point, hit.normal), gap, body);
                }
            }
        }
        travel + swing
    }

    /// Adds the bodies that touch the character or swing into it, and all else within `margin`.
    fn add_near(
        &mut self,
        world: &(impl PhysicsQuery<ColliderId = Id> + ?Sized),
        capsule: &Capsule,
        margin: f32,
        free_body: impl Fn(Id) -> Option<DynamicBody>,
    ) {
        let (touching, dt) = (self.step.touching(), self.step.dt);
        let margin = margin + touching;
        let wide = capsule.with_radius(capsule.radius() + margin);
        world.overlap_capsule(&wide, &mut |overlap| {
            let (point, normal, gap) = (overlap.point, overlap.normal, margin - overlap.depth);
            let Some(body) = free_body(overlap.collider) else {
                return self.add_wall(Contact::new((), point, normal), gap);
            };
            let swing = body.motion.angular.cross(point - body.motion.pivot);
            if gap <= touching + swing.dot(normal).max(0.0) * dt {
                self.add_body(Contact::new(overlap.collider, point, normal), gap, &body);
            }
        });
    }

    fn add_body(&mut self, contact: Contact<Id>, gap: f32, body: &DynamicBody) {
        // A heavy body under the foot is about to be its ground.
        if body.is_lighter_than(self.step.mass.mass()) || !self.step.is_walkable(contact.normal) {
            self.bodies.insert_sorted(Near { contact, gap }, precedes);
        }
    }

    fn add_wall(&mut self, contact: Contact<()>, gap: f32) {
        let near = Near { contact, gap };
        let is_same = |it: &Near<()>| it.contact.normal.dot(contact.normal) > SAME_SURFACE_COS;
        if !self.walls.iter().any(|it| is_same(it) && it.gap <= gap) {
            self.walls.insert_sorted(near, precedes);
        }
    }

    /// Gives the bodies their impulses, and returns the hardest shove among them.
    ///
    /// It stops the bodies that run into the character, pushes those that blocked it, and weighs on its
    /// ground. The velocity of `state` gets back the pace of what it pushes.
    ///
    /// # Errors
    ///
    /// A push velocity that is not finite.
    pub fn apply<B: DynamicBodies<ColliderId = Id> + ?Sized>(
        self,
        bodies: &mut B,
        state: &mut CharacterState,
        mass_state: &mut MassState,
    ) -> Result<Option<Shove<Id>>, Error> {
        crate::error::finite_vector("velocity", self.step.push_velocity)?;
        if self.step.dt == 0.0 {
            return Ok(None);
        }
        let mut next = MassState::default();
        let mut relative = InFrame {
            bodies,
            velocity: frame_velocity(state),
        };
        let shove = self.collide(&mut relative, state, &mut next);
        next.pushed = self.push(&mut relative, state)?.unwrap_or(next.pushed);
        relative.velocity = Vec3::ZERO;
        next.rise_speed = self.weigh(&mut relative, state);
        // A body with broken numbers must not spoil the ticks after it is gone.
        *mass_state = next.validate().map_or(MassState::default(), |()| next);
        Ok(shove)
    }
}

/// Nearest first, and then by geometry, so that the order of the colliders changes no bit.
fn precedes<Id>(a: &Near<Id>, b: &Near<Id>) -> bool {
    let by_place = || compare_vectors(a.contact.point, b.contact.point);
    a.gap.total_cmp(&b.gap).then_with(by_place).is_lt()
}
