//! The people in the suite's game, who have the same components on every engine.
//!
//! The test in `examples/bevy_rapier` includes this file too.

use avoidance_conformance::game::Seen;

use super::version::bevy::prelude::*;
use super::version::{
    CharacterController, ControllerCrossedSensor, ControllerInput, ControllerMotor,
    ControllerOutput, ControllerSensors, ControllerState, Crossing, ToBevy, ToCore, Yielding,
};
use super::{Controls, Settings, glam};

pub struct Players {
    entities: Vec<Entity>,
    /// Those of the last tick.
    crossings: Vec<ControllerCrossedSensor>,
}

impl Players {
    pub fn spawn(world: &mut World, people: &[(Settings, glam::Vec3)]) -> Self {
        let spawn = |(settings, feet): &(Settings, glam::Vec3)| {
            let place =
                Transform::from_translation(feet.to_bevy() + Vec3::Y * settings.height / 2.0);
            let parts = (
                ControllerMotor::new(settings.motor),
                ControllerSensors::default(),
                Yielding::new(settings.mass),
            );
            world
                .spawn((CharacterController::default(), parts, place))
                .id()
        };
        Self {
            entities: people.iter().map(spawn).collect(),
            crossings: Vec::new(),
        }
    }

    pub fn tick(&mut self, app: &mut App, controls: &[Controls]) {
        for (&person, controls) in self.entities.iter().zip(controls) {
            let mut entity = app.world_mut().entity_mut(person);
            let mut motor = entity.get_mut::<ControllerMotor>().unwrap();
            motor.stick = controls.stick.to_bevy();
            motor.hold_jump(controls.jump);
            let mut input = entity.get_mut::<ControllerInput>().unwrap();
            (input.height, input.drop_through) =
                (controls.height.or(Some(1.8)), controls.drop_through);
        }
        app.update();
        let mut messages = app.world_mut().resource_mut::<Messages<_>>();
        self.crossings = messages.drain().collect();
    }

    /// It names sensors by their indices in `props`.
    pub fn seen(&self, world: &World, props: &[Entity], index: usize) -> Seen {
        let person = self.entities[index];
        let state = world.get::<ControllerState>(person).unwrap();
        let state = state.character().unwrap();
        let crossed = |crossing| {
            (self.crossings.iter())
                .filter(|it| (it.entity, it.crossing) == (person, crossing))
                .filter_map(|event| props.iter().position(|&it| it == event.sensor))
                .collect()
        };
        let output = world.get::<ControllerOutput>(person).unwrap();
        Seen {
            position: state.position().to_core(),
            height: state.height(),
            is_grounded: output.is_grounded(),
            velocity: output.true_velocity().to_core(),
            entered: crossed(Crossing::Entered),
            left: crossed(Crossing::Left),
        }
    }

    pub fn save(&self, world: &World) -> Vec<ControllerState> {
        let state = |&it: &Entity| *world.get(it).unwrap();
        self.entities.iter().map(state).collect()
    }

    pub fn restore(&self, world: &mut World, states: &[ControllerState]) {
        world.insert_batch(self.entities.iter().copied().zip(states.iter().copied()));
    }
}
