//! Tells the characters that move before this one in the next tick what will carry it.

use avoidance_parry::glam::Vec3;
use avoidance_parry::{Capsule, PhysicsQuery};

use super::walker::Walker;
use crate::convert::vec3;
use crate::world::{Carrier, Library, Role};

/// A wall this many radii ahead can hold it back through a queue of two others.
const QUEUE: f32 = 4.0;
/// And by this many ticks' ways more, since an animation may make two in one.
const TICKS_AHEAD: f32 = 2.0;

impl Walker {
    pub(super) fn announce_ride(&self, dt: f32) {
        if self.lineage.is_carried
            && self.nearby.bodies().any(|it| it.role == Role::Character)
            && let Some(carrier) = self.carrier(dt)
        {
            let origin = vec3(self.body.get_global_position());
            Library::note_ride(self.body.get_rid(), origin, carrier);
        }
    }

    /// `None` if something may hold it back, or if it treads on debris.
    fn carrier(&self, dt: f32) -> Option<Carrier> {
        let state = &self.controller.state().character;
        let (stepped, floor) = (&self.controller.report().stepped, self.floor());
        let velocity = floor.map_or(state.inherited_velocity(), |it| it.velocity);
        let level = velocity.reject_from_normalized(state.up());
        if stepped.pushed_by().is_some() || self.nears_a_wall(level * dt) {
            return None;
        }
        match floor {
            Some(floor) if floor.is_loose && stepped.carried() == Vec3::ZERO => None,
            Some(floor) => Some(Carrier::Deck(self.body_under(&floor)?.rid)),
            None => Some(Carrier::Flight(level)),
        }
    }

    /// Whether it is being carried toward still scenery, by `way` in each tick.
    fn nears_a_wall(&self, way: Vec3) -> bool {
        let Some(direction) = way.try_normalize() else {
            return false;
        };
        let (state, radius) = (&self.controller.state().character, self.form.radius);
        let half = state.up() * (state.height() / 2.0);
        // Half as thick, so that it grazes no floor or wall that it passes.
        let core = Capsule::new(
            state.position() + half,
            half - state.up() * radius,
            radius / 2.0,
        );
        let distance = radius / 2.0 + QUEUE * radius + TICKS_AHEAD * way.length();
        let is_still = |id| {
            let body = self.nearby.facts(id);
            body.is_some_and(|it| it.role == Role::Scenery && it.movement.pace.is_none())
        };
        (self
            .nearby
            .capsule_cast(&core, direction, distance, &is_still))
        .is_some()
    }
}
