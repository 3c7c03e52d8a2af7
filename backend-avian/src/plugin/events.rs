//! The events of a controller. Each is sent both to observers and as a message.

use avoidance_core::{Crossing, Status};

use super::bevy::prelude::*;
use super::{Contact, ControllerOutput, bevy_ecs, bevy_reflect};

/// A normal within 25° of a remembered one is of the same surface.
const SAME_SURFACE_COS: f32 = 0.9;

/// A body that already presses on a controller sends another event if it closes in faster than this, in
/// metres a second.
const IMPACT_SPEED: f32 = 1.0;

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
pub struct EventQueue {
    hits: Vec<ControllerHit>,
    landings: Vec<ControllerLanded>,
    departures: Vec<ControllerLeftGround>,
    stuck: Vec<ControllerStuck>,
    shoves: Vec<ControllerShoved>,
    pub crossings: Vec<ControllerCrossedSensor>,
}

impl EventQueue {
    /// Queues an event for each change between two steps.
    pub fn queue_changes(
        &mut self,
        entity: Entity,
        [before, now]: [&ControllerOutput; 2],
        length_unit: f32,
    ) {
        for (index, &contact) in now.contacts.iter().enumerate() {
            let is_same = |other: &&Contact| other.collider == contact.collider;
            let is_first = !now.contacts[..index].iter().any(|it| is_same(&it));
            if is_first && !(now.contacts.iter().filter(is_same)).any(|it| touched(before, it)) {
                self.hits.push(ControllerHit { entity, contact });
            }
        }
        match (before.is_grounded(), now.walkable_ground()) {
            (false, Some(ground)) => self.landings.push(ControllerLanded {
                entity,
                ground,
                velocity: before.velocity,
                impact_speed: now.impact_speed,
            }),
            (true, None) => self.departures.push(ControllerLeftGround { entity }),
            _ => {}
        }
        if let Status::Stuck { collider, against } = now.status
            && !before.status.is_stuck()
        {
            self.stuck.push(ControllerStuck {
                entity,
                collider,
                against,
            });
        }
        let is_news =
            |it: &ControllerShoved| before.shove.is_none() || it.speed > IMPACT_SPEED * length_unit;
        self.shoves.extend(now.shove.filter(is_news));
    }
}

/// A state from another app may have left a collider of `output` without a name.
fn touched(output: &ControllerOutput, contact: &Contact) -> bool {
    let mut all = output
        .contacts
        .iter()
        .copied()
        .chain(output.walkable_ground());
    all.any(|it| match it.collider == Entity::PLACEHOLDER {
        true => it.normal.dot(contact.normal) > SAME_SURFACE_COS,
        false => it.collider == contact.collider,
    })
}

pub(super) fn send(world: &mut World) {
    let queue = std::mem::take(&mut *world.resource_mut::<EventQueue>());
    send_all(queue.hits, world);
    send_all(queue.landings, world);
    send_all(queue.departures, world);
    send_all(queue.stuck, world);
    send_all(queue.shoves, world);
    send_all(queue.crossings, world);
}

fn send_all<E>(events: Vec<E>, world: &mut World)
where
    E: Message + Copy + for<'a> Event<Trigger<'a>: Default>,
{
    for event in events {
        world.write_message(event);
        world.trigger(event);
        // The next observer sees what this one has commanded.
        world.flush();
    }
}
