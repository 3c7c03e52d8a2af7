//! From a controller's components to the core's character, state and input.

use avoidance_core::{BodyStep, Character, CharacterState, Error, Gravity, Input};

use super::super::super::{ToBevy, ToCore};
use super::super::active::ActiveController;
use super::super::bevy::prelude::*;
use super::super::capsule::EntityCapsule;
use super::super::{ControllerMemory, ControllerMode, ControllerState};
use super::{Asked, ControllerStep};

/// A locked axis within 1° of up is up.
const ALONG_UP_COS: f32 = 0.9998;

/// After this many paddings of a fall, the foot is in the one-way platform that it drops through.
const DROP_PADDINGS: f32 = 3.0;

impl ControllerStep {
    /// `last` is a character that may serve again, and becomes this step's.
    pub fn new(
        asked: &Asked,
        entry: &ActiveController,
        last: &mut Option<Character>,
    ) -> Result<Self, Error> {
        let mut asked = *asked;
        if asked.state == ControllerState::default() {
            asked.memory = ControllerMemory::default();
        }
        let (mut capsule, mut unwalled_axes) = (entry.capsule, asked.free_axes);
        let mut config = asked.controller.character_config(asked.length_unit);
        let is_free = asked.controller.mode == ControllerMode::Free;
        let up = capsule.up().abs();
        if is_free {
            // It reads none of the settings of a walk, so none of them may be refused.
            config = avoidance_core::CharacterConfig::default()
                .with_mover(config.mover)
                .with_max_step(0.0);
        } else if up.max_element() > ALONG_UP_COS && asked.free_axes[up.max_position()] == 0.0 {
            (config.planar, unwalled_axes[up.max_position()]) = (true, 1.0);
        }
        let (radius, height) = (capsule.local.radius, capsule.local.height());
        let mut character = match *last {
            Some(it) if (it.radius(), it.height(), it.config()) == (radius, height, &config) => it,
            _ => *last.insert(Character::new(radius, height, config)?),
        };
        let (state, input) = match is_free {
            true => asked.fly(&character, &capsule),
            false => asked.walk(&mut character, &capsule)?,
        };
        if !is_free {
            (capsule.local).resize(&entry.base, character.radius(), state.height());
        }
        let mass = asked
            .mass
            .to_core(asked.controller.push_force, asked.length_unit)?;
        let bodies = BodyStep::new(&character, &state, input, &mass, &asked.memory.mass)?;
        Ok(Self {
            asked,
            character,
            state,
            input,
            bodies: if is_free {
                bodies.with_push_velocity(input.wished_velocity())
            } else {
                bodies
            },
            capsule,
            base: entry.base,
            start: if is_free {
                capsule.in_world()
            } else {
                character.capsule(&state)
            },
            unwalled_axes,
        })
    }
}

impl Asked {
    fn fly(&self, character: &Character, capsule: &EntityCapsule) -> (CharacterState, Input) {
        let velocity = self.input.wished_velocity(self.dt) * self.free_axes;
        (
            standing_for(character, capsule),
            Input::velocity(velocity.to_core(), self.dt),
        )
    }

    fn walk(
        &mut self,
        character: &mut Character,
        capsule: &EntityCapsule,
    ) -> Result<(CharacterState, Input), Error> {
        let mut state = self.starting_state(character, capsule);
        self.shrink(&capsule.local, character, &mut state)?;
        if self.input.drop_through && state.is_grounded() {
            self.memory.drop_left = DROP_PADDINGS * character.config().mover.padding;
        }
        if let Some(velocity) = self.input.launch {
            state.set_velocity((velocity * self.free_axes).to_core());
        }
        let input = match self.motor {
            Some(motor) => motor.input(
                &mut self.memory,
                &state,
                self.free_axes,
                self.length_unit,
                self.dt,
            )?,
            None => self.plain_input(character, &state),
        };
        let input = if self.input.no_snap {
            input.without_snap()
        } else {
            input
        };
        Ok((state, input.with_up(capsule.up().to_core())))
    }

    /// The last step's state, or a new one if the game has since teleported or resized the entity.
    fn starting_state(&self, character: &Character, capsule: &EntityCapsule) -> CharacterState {
        let (feet, last_position) = (capsule.feet().to_core(), self.state.position.to_bevy());
        if let Some(mut state) = self
            .state
            .character
            .filter(|it| capsule.local.has_height(it.height()))
        {
            if capsule.is_at(last_position) {
                return state;
            }
            // A short move along the ground is a correction. A parent's would be made twice on a platform.
            let shift = capsule.position - last_position;
            let is_level = shift.dot(capsule.up()).abs() <= character.config().mover.padding;
            if is_level && shift.length() <= character.radius() && !self.has_parent {
                state.set_position(feet);
                return state;
            }
        }
        let mut state = character.spawn(feet).with_up(capsule.up().to_core());
        // Keep the velocity. A moving parent teleports it on every frame, which would end each jump.
        if let Some(earlier) = self.state.character {
            state.set_velocity(earlier.velocity());
        }
        state
    }

    fn plain_input(&self, character: &Character, state: &CharacterState) -> Input {
        let (gravity, dt) = (self.controller.gravity * self.length_unit, self.dt);
        if let Some(steering) = self.input.slide {
            let jump = self.input.jump.filter(|_| state.is_grounded());
            let velocity = jump.map_or(state.velocity(), |speed| {
                character.velocity_along_ground(state) + state.up() * speed
            });
            return Input::slide(
                velocity,
                (steering * self.free_axes).to_core() - state.up() * gravity,
                dt,
            );
        }
        let wished = (self.input.wished_velocity(dt) * self.free_axes).to_core();
        match gravity > 0.0 {
            true => Gravity::new(gravity).input(state, wished, self.input.jump, dt),
            false => Input::velocity(wished, dt),
        }
    }
}

/// The state of a character that takes up the space of `capsule`, which may lie along any axis.
pub(super) fn standing_for(character: &Character, capsule: &EntityCapsule) -> CharacterState {
    let axis = capsule.axis() * 1_f32.copysign(capsule.axis().dot(capsule.up()));
    let feet = capsule.position + capsule.offset() - axis * (capsule.local.height() / 2.0);
    character.spawn(feet.to_core()).with_up(axis.to_core())
}
