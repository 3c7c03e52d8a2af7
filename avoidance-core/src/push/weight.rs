//! The weight of a character on the body that it stands on.
//!
//! Its mass falls for one tick and then meets the ground. That gives the whole weight to a body that holds,
//! a jolt on landing, and no more than free fall to a light plank that gives way.

use core::fmt::Debug;

use glam::Vec3;

use super::contacts::BodyContacts;
use super::{BodyStep, DynamicBodies, NearbyBodies};
use crate::character::CharacterState;
use crate::contract::PhysicsQuery;
use crate::geometry::Capsule;
use crate::stages::Contact;

/// One tick's weight speeds a body up by at most this many times what gravity does. More would drive a
/// light one into the floor.
const MAX_LOAD: f32 = 20.0;

/// The weight is followed down through this many stacked bodies.
const MAX_STACK: usize = 4;

/// It is followed through a body up to this thick, in metres.
const MAX_THICKNESS: f32 = 3.0;

impl BodyStep {
    /// What bears a weight on `ground`. A crate that lies on something right under the foot only passes it
    /// on, and an impulse on such a crate would make it creep.
    pub(super) fn bearing<Id: Copy + Eq + Debug>(
        &self,
        world: &(impl PhysicsQuery<ColliderId = Id> + ?Sized),
        bodies: &(impl NearbyBodies<ColliderId = Id> + ?Sized),
        ground: Contact<Id>,
        up: Vec3,
    ) -> Contact<Id> {
        let padding = self.character.config().mover.padding;
        let support = |top: &Contact<Id>| {
            bodies.dynamic_body(top.collider)?;
            let is_top = |collider| bodies.is_same_body(collider, top.collider);
            let probe = Capsule::new(top.point, Vec3::ZERO, padding / 2.0);
            let hit =
                world.capsule_cast(&probe, -up, self.metres(MAX_THICKNESS), &|it| !is_top(it))?;
            let mut rests = false;
            let there = Capsule::new(hit.point, Vec3::ZERO, padding / 2.0);
            world.overlap_capsule(&there, &mut |it| rests |= is_top(it.collider));
            (rests && hit.distance > 0.0).then(|| Contact::new(hit.collider, hit.point, hit.normal))
        };
        let stack = core::iter::successors(Some(ground), support);
        stack.take(MAX_STACK + 1).last().unwrap_or(ground)
    }
}

impl<Id: Copy + Eq + Debug> BodyContacts<Id> {
    /// Gives the speed along up that the character's mass then has.
    pub(super) fn weigh(
        &self,
        bodies: &mut impl DynamicBodies<ColliderId = Id>,
        state: &CharacterState,
    ) -> f32 {
        let (step, up) = (&self.step, state.up());
        if !step.mass.has_weight() {
            return 0.0;
        }
        let Some((ground, body)) = (self.load).and_then(|it| Some((it, bodies.body(it.collider)?)))
        else {
            return (state.velocity() + super::step::frame_velocity(state)).dot(up);
        };
        let fall = self.gravity.length() * step.dt;
        let ground_rise = body.motion.velocity_at(ground.point).dot(up);
        let inverse_mass = body.inverse_mass_at(ground.point, up);
        let closing = ground_rise - (step.remembered.rise_speed - fall);
        let impulse = (closing / (inverse_mass + step.mass.mass().recip()))
            .min(MAX_LOAD * fall / inverse_mass)
            .max(0.0);
        bodies.apply_impulse(ground.collider, -up * impulse, ground.point);
        ground_rise - impulse * inverse_mass
    }
}
