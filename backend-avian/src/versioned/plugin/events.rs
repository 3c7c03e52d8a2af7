//! The events of a controller. Each is sent both to observers and as a message.

use avoidance_core::Status;

use super::super::Contact;
use super::bevy::prelude::*;
use super::{ControllerOutput, bevy_ecs, bevy_reflect};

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

/// Events wait here until the positions are written, so that an observer's teleport is not undone.
#[derive(Resource, Default)]
pub(super) struct EventQueue {
    hits: Vec<ControllerHit>,
    landings: Vec<ControllerLanded>,
    departures: Vec<ControllerLeftGround>,
    stuck: Vec<ControllerStuck>,
}

impl EventQueue {
    /// Queues an event for each change between two steps' outputs.
    pub fn queue_changes(
        &mut self,
        entity: Entity,
        before: &ControllerOutput,
        now: &ControllerOutput,
    ) {
        for (index, &contact) in now.contacts.iter().enumerate() {
            let repeats = |other: &Contact| other.collider == contact.collider;
            let known = before.contacts.iter().chain(&now.contacts[..index]);
            if !known.chain(before.walkable_ground().as_ref()).any(repeats) {
                self.hits.push(ControllerHit { entity, contact });
            }
        }
        match (before.walkable_ground(), now.walkable_ground()) {
            (None, Some(ground)) => self.landings.push(ControllerLanded {
                entity,
                ground,
                velocity: before.velocity,
            }),
            (Some(_), None) => self.departures.push(ControllerLeftGround { entity }),
            _ => {}
        }
        if let Status::Stuck { collider, against } = now.status
            && !matches!(before.status, Status::Stuck { .. })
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
