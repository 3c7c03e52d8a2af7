//! Log lines that name entities, each written once.

use std::collections::HashSet;
use std::mem::{Discriminant, discriminant};

use super::bevy::ecs::{entity::EntityHashMap, system::SystemParam};
use super::bevy::prelude::*;
use super::bevy_ecs;
use super::body::Fault;

/// What has been said about each controller.
#[derive(Resource, Default)]
pub(super) struct Warned(EntityHashMap<HashSet<Topic>>);

impl Warned {
    pub fn forget(&mut self, controller: Entity) {
        self.0.remove(&controller);
    }
}

#[derive(PartialEq, Eq, Hash)]
enum Topic {
    Obstacle(Entity),
    // By kind, because the values in the message may change on every step.
    Fault(Discriminant<Fault>),
    Refusal(Discriminant<avoidance_core::Error>),
}

#[derive(SystemParam)]
pub(super) struct Warnings<'w, 's> {
    warned: ResMut<'w, Warned>,
    hierarchy: Query<'w, 's, (Option<&'static Name>, Option<&'static ChildOf>)>,
}

impl Warnings<'_, '_> {
    pub fn fault(&mut self, entity: Entity, fault: &Fault) {
        let topic = match fault {
            Fault::Refused(error) => Topic::Refusal(discriminant(error)),
            _ => Topic::Fault(discriminant(fault)),
        };
        if self.warned.0.entry(entity).or_default().insert(topic) {
            let who = self.describe(entity);
            error!("the CharacterController of {who} is not moved: {fault}");
        }
    }

    pub fn fail_safe(&mut self, entity: Entity, obstacle: Entity, depth: f32) {
        let topics = self.warned.0.entry(entity).or_default();
        if !topics.insert(Topic::Obstacle(obstacle)) {
            return;
        }
        // A long-lived player outlasts many obstacles.
        topics.retain(|topic| match topic {
            Topic::Obstacle(obstacle) => self.hierarchy.contains(*obstacle),
            _ => true,
        });
        let (who, what) = (self.describe(entity), self.describe(obstacle));
        warn!("fail-safe: {who} was {depth:.4} deep in {what}");
    }

    /// The entity's name, or else its nearest named ancestor's, as colliders often have none.
    fn describe(&self, entity: Entity) -> String {
        let mut next = Some(entity);
        while let Some(current) = next {
            match self.hierarchy.get(current) {
                Ok((Some(name), _)) if current == entity => {
                    return format!("\"{name}\" ({entity})");
                }
                Ok((Some(name), _)) => return format!("{entity}, a part of \"{name}\""),
                Ok((None, parent)) => next = parent.map(ChildOf::parent),
                Err(_) => break,
            }
        }
        format!("entity {entity}")
    }
}
