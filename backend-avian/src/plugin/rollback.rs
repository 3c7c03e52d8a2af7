//! Brings back what goes with a [`ControllerState`] that the game has restored, before anything reads it.

use super::bevy::ecs::change_detection::Tick;
use super::bevy::ecs::lifecycle::HookContext;
use super::bevy::ecs::query::QueryData;
use super::bevy::ecs::world::{DeferredWorld, WorldId};
use super::bevy::prelude::*;
use super::engine::Places;
use super::level::Surroundings;
use super::member::Member;
use super::state::Remembered;
use super::{Contact, ControllerOutput, ControllerSensors, ControllerState, ToBevy, bevy_ecs};

/// When the state last changed that the plugin knows of. Any later change is the game's.
#[derive(Component, Default)]
pub struct LastWrite(pub Option<Tick>);

#[derive(QueryData)]
#[query_data(mutable)]
pub struct Restored {
    entity: Entity,
    state: Ref<'static, ControllerState>,
    last_write: &'static mut LastWrite,
    member: &'static mut Member,
    output: &'static mut ControllerOutput,
    sensors: Option<&'static mut ControllerSensors>,
}

type Physics<'w, 's> = ParamSet<'w, 's, (Surroundings<'static, 'static>, Places<'static, 'static>)>;

/// A rollback crate may write a state in place, which no hook sees.
pub fn is_due(controllers: Query<(Ref<ControllerState>, &LastWrite)>) -> bool {
    (controllers.iter()).any(|(state, last_write)| last_write.0 != Some(state.last_changed()))
}

pub fn restore(mut physics: Physics, mut controllers: Query<Restored>, world: WorldId) {
    for mut it in &mut controllers {
        let changed = Some(it.state.last_changed());
        if it.last_write.0 == changed {
            continue;
        }
        it.last_write.0 = changed;
        let Some(remembered) = &it.state.remembered else {
            continue;
        };
        let (around, own) = (physics.p0(), it.entity);
        let is_other = |collider| around.surfaces.owners.body_of(collider) != Some(own);
        let find = |contact: &Contact| Some(around.find(contact, is_other)?.0);
        let inside = remembered.tell(own, world, find, &mut it.output);
        if let Some(sensors) = it.sensors.as_mut().filter(|it| it.inside != inside) {
            sensors.inside = inside;
        }
        (it.member.is_restored, *it.member.controller.state_mut()) = (true, remembered.core);
        // A place that the game has written as well is a correction, and stays.
        let feet = remembered.core.character.position();
        let unless_left = it.member.position.filter(|_| remembered.position.is_some());
        if let Some(position) = remembered.position.or(it.member.position_at(feet))
            && it.member.position != Some(position)
            && physics.p1().put(own, position, unless_left)
        {
            it.member.position = Some(position);
        }
    }
}

/// An inserted state tells its output at once, whichever schedule the game runs next.
pub fn on_state_inserted(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    let id = world.id();
    if let Some(remembered) = world
        .get::<ControllerState>(entity)
        .and_then(|it| it.remembered)
        && let Some(mut output) = world.get_mut::<ControllerOutput>(entity)
    {
        remembered.tell(entity, id, |_| None, &mut output);
    }
}

impl Remembered {
    /// Writes the output that went with it, and gives the sensors that it was in.
    fn tell(
        &self,
        entity: Entity,
        world: WorldId,
        find: impl Fn(&Contact) -> Option<Entity>,
        output: &mut Mut<ControllerOutput>,
    ) -> Vec<Entity> {
        let (mut told, sensors) = self.recap.output(entity, world, find);
        let feet = self.core.character.position().to_bevy();
        (told.smoothed, told.frame) = ([self.position.unwrap_or(feet); 2], output.frame);
        // An output that is read next is read for the step that it is of.
        told.frame.is_over = false;
        **output = told;
        sensors
    }
}
