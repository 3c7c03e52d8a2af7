//! The events of a controller. Each is sent both to observers and as a message.

use avoidance_core::{Crossing, Status};

use super::super::{Contact, ToBevy};
use super::bevy::prelude::*;
use super::memory::ControllerMemory;
use super::{ControllerOutput, ControllerState, bevy_ecs, bevy_reflect};

/// A controller has come up against a collider that it did not touch on the step before.
/// [`ControllerOutput::contacts`] has what it goes on touching.
#[derive(EntityEvent, Message, Reflect, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ControllerHit {
    /// The controller.
    pub entity: Entity,
    /// What it hit, and where.
    pub contact: Contact,
}

/// A controller has come to stand on walkable ground.
#[derive(EntityEvent, Message, Reflect, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ControllerLanded {
    /// The controller.
    pub entity: Entity,
    /// What it stands on.
    pub ground: Contact,
    /// Its velocity on the step before, for fall damage.
    pub velocity: Vec3,
    /// The speed at which it met the ground: along the ground's normal, and relative to the ground.
    pub impact_speed: f32,
}

/// A controller no longer stands on walkable ground, as after a jump or walking off a ledge.
#[derive(EntityEvent, Message, Reflect, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ControllerLeftGround {
    /// The controller.
    pub entity: Entity,
}

/// A controller is inside something with no way out. Sent once, until it has been free again.
#[derive(EntityEvent, Message, Reflect, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ControllerStuck {
    /// The controller.
    pub entity: Entity,
    /// What it is inside.
    pub collider: Entity,
    /// What it is squeezed against, if anything.
    pub against: Option<Entity>,
}

/// A dynamic body has begun to press on a controller, or closes in on it at over 1 m/s.
#[derive(EntityEvent, Message, Reflect, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ControllerShoved {
    /// The controller.
    pub entity: Entity,
    /// The body's collider, and where it meets the controller.
    pub contact: Contact,
    /// The momentum that the controller takes along the normal on this step, in kilograms times world
    /// units a second. An impact can be spread over two steps, whose impulses add up.
    pub impulse: f32,
    /// How fast the body was closing in.
    pub speed: f32,
}

/// A controller with [`ControllerSensors`](super::ControllerSensors) has gone into a sensor or out of it.
/// Those of one step come in the order crossed.
#[derive(EntityEvent, Message, Clone, Copy, Debug, PartialEq)]
#[doc(alias = "trigger")]
#[non_exhaustive]
pub struct ControllerCrossedSensor {
    /// The controller.
    pub entity: Entity,
    /// The sensor's collider.
    pub sensor: Entity,
    /// Which way it went.
    pub crossing: Crossing,
    /// Where it was then: its feet, or in the free mode its position.
    pub position: Vec3,
}

/// Events wait here until the positions are written, so that an observer's teleport is not undone.
#[derive(Resource, Default)]
pub(super) struct EventQueue {
    hits: Vec<ControllerHit>,
    landings: Vec<ControllerLanded>,
    departures: Vec<ControllerLeftGround>,
    stuck: Vec<ControllerStuck>,
    pub shoves: Vec<ControllerShoved>,
    pub crossings: Vec<ControllerCrossedSensor>,
}

/// What is known of a controller's last step.
pub(super) enum Before<'a> {
    Output(&'a ControllerOutput),
    /// After a rollback the output is of a later step, and no collider is known by name.
    Restored(&'a ControllerState, &'a ControllerMemory),
}

impl Before<'_> {
    fn touched(&self, contact: &Contact) -> bool {
        match self {
            Self::Output(output) => (output.contacts.iter().copied())
                .chain(output.walkable_ground())
                .any(|it| it.collider == contact.collider),
            Self::Restored(_, memory) => memory.touched(contact.normal),
        }
    }

    /// Its velocity, unless it stood.
    fn flight(&self) -> Option<Vec3> {
        match self {
            Self::Output(output) => (!output.is_grounded()).then_some(output.velocity),
            Self::Restored(state, _) => match state.character {
                Some(it) => (!it.is_grounded()).then(|| it.velocity().to_bevy()),
                None => Some(Vec3::ZERO),
            },
        }
    }

    fn was_stuck(&self) -> bool {
        match self {
            Self::Output(output) => output.status.is_stuck(),
            Self::Restored(_, memory) => memory.is_stuck,
        }
    }
}

impl EventQueue {
    /// Queues an event for each change between two steps.
    pub fn queue_changes(&mut self, entity: Entity, before: &Before, now: &ControllerOutput) {
        for (index, &contact) in now.contacts.iter().enumerate() {
            let is_same = |other: &&Contact| other.collider == contact.collider;
            let is_first = !now.contacts[..index].iter().any(|it| is_same(&it));
            if is_first
                && !now
                    .contacts
                    .iter()
                    .filter(is_same)
                    .any(|it| before.touched(it))
            {
                self.hits.push(ControllerHit { entity, contact });
            }
        }
        match (before.flight(), now.walkable_ground()) {
            (Some(velocity), Some(ground)) => self.landings.push(ControllerLanded {
                entity,
                ground,
                velocity,
                impact_speed: now.impact_speed,
            }),
            (None, None) => self.departures.push(ControllerLeftGround { entity }),
            _ => {}
        }
        if let Status::Stuck { collider, against } = now.status
            && !before.was_stuck()
        {
            self.stuck.push(ControllerStuck {
                entity,
                collider,
                against,
            });
        }
    }
}

pub(super) fn send(mut queue: ResMut<EventQueue>, mut commands: Commands) {
    send_all(&mut queue.hits, &mut commands);
    send_all(&mut queue.landings, &mut commands);
    send_all(&mut queue.departures, &mut commands);
    send_all(&mut queue.stuck, &mut commands);
    send_all(&mut queue.shoves, &mut commands);
    send_all(&mut queue.crossings, &mut commands);
}

fn send_all<E>(events: &mut Vec<E>, commands: &mut Commands)
where
    E: Message + Copy + for<'a> Event<Trigger<'a>: Default>,
{
    for event in events.drain(..) {
        commands.write_message(event);
        commands.trigger(event);
    }
}
