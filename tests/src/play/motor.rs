//! How a stick and a button become a character's input, and what the judge is told of that.

use avoidance_core::glam::Vec3;
use avoidance_core::{CharacterState, Controls, Error, Input, MotorState};

use super::step::{Driven, Step};
use crate::scene::Scene;

/// What a character's motor keeps between ticks.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Pilot {
    state: MotorState,
    was_button_down: bool,
}

impl Pilot {
    pub fn ask(
        &mut self,
        scene: &Scene,
        character: &CharacterState,
        driven: Driven,
        step: &mut Step,
    ) -> Result<Input, Error> {
        let (motor, up) = (scene.world_motor(), character.up());
        let controls = Controls::new(driven.stick)
            .with_jump(driven.is_button_down)
            .with_grip(driven.grip.unwrap_or(1.0));
        let input = motor.input(&mut self.state, character, controls, step.dt)?;
        let is_pressed = driven.is_button_down && !self.was_button_down;
        self.was_button_down = driven.is_button_down;
        // A press on the ground is a jump that is owed, whatever the motor makes of it.
        let jumps = self.state.jumped() || is_pressed && character.is_grounded();
        let take_off = (2.0 * motor.gravity * motor.jump_height).sqrt();
        step.jump = input.jump().or(jumps.then_some(take_off));
        step.rise_speed = match step.jump.filter(|_| !character.is_grounded()) {
            Some(take_off) => take_off,
            None => character.velocity().dot(up),
        };
        step.asked = level(input.wished_velocity(), up) * step.dt;
        (step.gravity, step.driven) = (Some(motor.gravity), Some(driven));
        Ok(input)
    }
}

fn level(vector: Vec3, up: Vec3) -> Vec3 {
    vector.as_dvec3().reject_from(up.as_dvec3()).as_vec3()
}
