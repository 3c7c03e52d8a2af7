//! Log lines that name entities, each written once.

use std::collections::HashSet;
use std::mem::{Discriminant, discriminant};

use super::bevy::ecs::{entity::EntityHashMap, system::SystemParam};
use super::bevy::prelude::*;
use super::bevy_ecs;
use super::error::ControllerError;

/// The messages that have already been logged for each controller.
#[derive(Resource, Default)]
pub struct Reported(EntityHashMap<HashSet<MessageKey>>);

impl Reported {
    pub fn forget(&mut self, controller: Entity) {
        self.0.remove(&controller);
    }
}

#[derive(PartialEq, Eq, Hash)]
enum MessageKey {
    Obstacle(Entity),
    Rollback,
    // By kind, because the values in the message may change on every step.
    Plugin(Discriminant<ControllerError>),
    Core(Discriminant<avoidance_core::Error>),
}

#[derive(SystemParam)]
pub struct Warnings<'w, 's> {
    reported: ResMut<'w, Reported>,
    hierarchy: Query<'w, 's, (Option<&'static Name>, Option<&'static ChildOf>)>,
}

impl Warnings<'_, '_> {
    pub fn error(&mut self, entity: Entity, error: &ControllerError) {
        let key = match error {
            ControllerError::ColliderPending => return,
            ControllerError::Core(error) => MessageKey::Core(discriminant(error)),
            _ => MessageKey::Plugin(discriminant(error)),
        };
        if self.is_new(entity, key) {
            let who = self.describe(entity);
            error!("the CharacterController of {who} is not moved: {error}");
        }
    }

    /// Warns of a controller once, whatever the `warning`.
    pub fn rolled_back(&mut self, entity: Entity, warning: &str) {
        if self.is_new(entity, MessageKey::Rollback) {
            warn!("{} was rolled back {warning}", self.describe(entity));
        }
    }

    pub fn fail_safe(&mut self, entity: Entity, obstacle: Entity, depth: f32) {
        let keys = self.reported.0.entry(entity).or_default();
        if !keys.insert(MessageKey::Obstacle(obstacle)) {
            return;
        }
        // Drop despawned obstacles, or the set would grow for as long as the controller lives.
        keys.retain(|key| match key {
            MessageKey::Obstacle(obstacle) => self.hierarchy.contains(*obstacle),
            _ => true,
        });
        let (who, what) = (self.describe(entity), self.describe(obstacle));
        warn!("fail-safe: {who} was {depth:.4} deep in {what}");
    }

    fn is_new(&mut self, entity: Entity, key: MessageKey) -> bool {
        self.reported.0.entry(entity).or_default().insert(key)
    }

    fn describe(&self, entity: Entity) -> String {
        describe(entity, |it| self.hierarchy.get(it).ok())
    }
}

/// The entity's name, or else its nearest named ancestor's, as colliders often have none.
pub fn describe<'a>(
    entity: Entity,
    read: impl Fn(Entity) -> Option<(Option<&'a Name>, Option<&'a ChildOf>)>,
) -> String {
    let mut family = std::iter::successors(Some(entity), |&it| Some(read(it)?.1?.parent()));
    match family.find_map(|it| Some((it, read(it)?.0?))) {
        Some((named, name)) if named == entity => format!("\"{name}\" ({entity})"),
        Some((_, name)) => format!("{entity}, a part of \"{name}\""),
        None => format!("entity {entity}"),
    }
}
