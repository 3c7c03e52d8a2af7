//! Pushes the bodies that blocked a step, and gives the character their pace.
//!
//! The step has clipped its velocity as if they stood still. A game that accelerates from that velocity
//! would start from rest on every tick.

use core::fmt::Debug;

use glam::Vec3;

use super::DynamicBodies;
use super::contacts::BodyContacts;
use crate::character::CharacterState;
use crate::error::Error;
use crate::stages::Contact;
use crate::support::List;

/// The passes in which the velocity is clipped by all blockers, which settle a corner.
const PASSES: usize = 4;

/// As many as a step reports.
const MAX_BLOCKERS: usize = 8;

/// The most that friction takes from a sliding body, in metres a second squared. One that has lost more
/// of the last push is jammed.
const MAX_DRAG: f32 = 10.0;

impl<Id: Copy + Eq + Debug> BodyContacts<Id> {
    /// Gives the normal of a body that it pushed. `bodies` are seen from the character's ground.
    pub(super) fn push(
        &self,
        bodies: &mut impl DynamicBodies<ColliderId = Id>,
        state: &mut CharacterState,
    ) -> Result<Option<Vec3>, Error> {
        let (step, asked) = (&self.step, self.step.push_velocity);
        let is_pushed =
            |it: &&Contact<Option<Id>>| it.collider.is_some() && asked.dot(it.normal) < 0.0;
        let Some(pushed) = self.blockers.iter().find(is_pushed) else {
            return Ok(None);
        };
        let mut paces = List::<f32, MAX_BLOCKERS>::new();
        for contact in self.blockers.iter() {
            paces.push(match self.was_pushed(contact.normal) {
                true => pace(bodies, contact) + step.metres(MAX_DRAG) * step.dt,
                false => f32::INFINITY,
            });
        }
        step.push.apply(bodies, &self.blockers, asked, step.dt)?;
        for (limit, contact) in paces.iter_mut().zip(self.blockers.iter()) {
            *limit = limit.min(pace(bodies, contact));
        }
        if paces.iter().any(|&pace| pace > 0.0) {
            self.keep_pace(&paces, state);
        }
        Ok(Some(pushed.normal))
    }

    /// Clips the asked velocity again, by blockers that draw back at their `paces`.
    fn keep_pace(&self, paces: &[f32], state: &mut CharacterState) {
        let (up, mut velocity) = (state.up(), self.step.push_velocity);
        let rise = velocity.dot(up).max(0.0);
        for _ in 0..PASSES {
            for (contact, pace) in self.blockers.iter().zip(paces) {
                let excess = -velocity.dot(contact.normal) - pace;
                // A wall must not turn its speed into height.
                let away = match contact.normal.dot(up) < 0.0 && rise > 0.0 {
                    true => contact.normal,
                    false => contact.normal.reject_from_normalized(up),
                };
                if excess > 0.0 && !self.step.is_walkable(contact.normal) && away != Vec3::ZERO {
                    velocity += away * (excess / away.length_squared());
                }
            }
        }
        let own_rise = state.velocity().dot(up);
        let kept_rise = match rise > 0.0 && self.blockers.iter().any(|it| it.normal.dot(up) < 0.0) {
            true => velocity.dot(up).min(rise).max(own_rise),
            false => own_rise,
        };
        let level = velocity.reject_from_normalized(up);
        if level.length() <= self.step.push_velocity.length() {
            state.set_velocity(level + up * kept_rise);
        }
    }
}

/// How fast the surface at `contact` draws back.
fn pace<Id: Copy>(
    bodies: &impl DynamicBodies<ColliderId = Id>,
    contact: &Contact<Option<Id>>,
) -> f32 {
    let body = contact.collider.and_then(|it| bodies.body(it));
    body.map_or(0.0, |it| {
        (-it.motion.velocity_at(contact.point).dot(contact.normal)).max(0.0)
    })
}
