//! One controller's step: converts its components to the core's types, moves it, and converts back.

use avoidance_core::{
    Character, CharacterState, CrowdId, Error, Fit, Gravity, Input, Mover, PhysicsQuery, Request,
    Status,
};

use super::super::{Contact, Ground, ToBevy, ToCore};
use super::bevy::prelude::*;
use super::capsule::EntityCapsule;

use super::diagnostics::StepRecorder;
use super::{
    CharacterController, ControllerInput, ControllerMode, ControllerOutput, ControllerState,
};

type Id = CrowdId<Entity>;

pub(super) struct ControllerStep<'a, 'w, 's> {
    pub controller: &'a CharacterController,
    pub input: ControllerInput,
    pub capsule: EntityCapsule,
    pub dt: f32,
    pub length_unit: f32,
    pub recorder: StepRecorder<'a, 'w, 's>,
}

/// What `apply` needs to write a step to avian's world.
pub(super) struct StepResult {
    pub capsule: EntityCapsule,
    /// The velocity with which it pushes dynamic bodies. A character's is horizontal, so that it does
    /// not push the body that it stands on.
    pub pushing_velocity: Vec3,
    pub resized: bool,
}

impl ControllerStep<'_, '_, '_> {
    /// Moves the controller. On an error, `state` is unchanged.
    pub fn run(
        mut self,
        world: &impl PhysicsQuery<ColliderId = Id>,
        state: &mut ControllerState,
        output: &mut ControllerOutput,
    ) -> Result<StepResult, Error> {
        output.reset();
        let height = self.capsule.height();
        let character = match self.controller.mode {
            ControllerMode::Character => Some(self.move_character(world, state, output)?),
            ControllerMode::Free => self.move_free(world, output).map(|()| None)?,
        };
        *state = ControllerState {
            character,
            position: self.capsule.position.to_core(),
        };
        let wished = self.input.wished_velocity(self.dt);
        Ok(StepResult {
            capsule: self.capsule,
            resized: self.capsule.height() != height,
            pushing_velocity: match character {
                Some(_) => wished.reject_from_normalized(self.capsule.up()),
                None => wished,
            },
        })
    }

    fn move_free(
        &mut self,
        world: &impl PhysicsQuery<ColliderId = Id>,
        output: &mut ControllerOutput,
    ) -> Result<(), Error> {
        let config = self.controller.free_config(self.length_unit);
        let mover = Mover::new(self.capsule.shape(), config)?;
        let velocity = self.input.wished_velocity(self.dt).to_core();
        let request = Request::by(self.capsule.position.to_core(), velocity * self.dt);
        self.recorder.to_center = self.capsule.offset();
        let moved = mover.move_with(world, request, &mut self.recorder)?;
        self.capsule.position = moved.position().to_bevy();
        output.velocity = moved.clip_velocity(velocity).to_bevy();
        self.write_status_and_contacts(moved.status(), moved.contacts(), output);
        Ok(())
    }

    fn move_character(
        &mut self,
        world: &impl PhysicsQuery<ColliderId = Id>,
        before: &ControllerState,
        output: &mut ControllerOutput,
    ) -> Result<CharacterState, Error> {
        let config = self.controller.character_config(self.length_unit);
        let character = Character::new(self.capsule.radius, self.capsule.height(), config)?;
        let mut state = self.starting_state(&character, before);
        if let Some(height) = self.input.height.filter(|&it| !self.capsule.has_height(it)) {
            // The next step starts from this height, so the settings must allow it.
            Character::new(self.capsule.radius, height, config)?;
            match character.resize(world, &mut state, height)? {
                Fit::Fits => self.capsule.resize(height),
                Fit::Blocked(id) => output.resize_blocker = Some(self.recorder.members.entity(id)),
            }
        }
        let input = self.character_input(&state);
        self.recorder.to_center = self.capsule.up() * (self.capsule.height() / 2.0);
        let stepped = character.step_with(world, &mut state, input, &mut self.recorder)?;

        self.capsule.set_feet(state.position().to_bevy());
        output.velocity = state.velocity().to_bevy();
        output.ground = match stepped.ground() {
            avoidance_core::Ground::Walkable(it) => Ground::Walkable(self.contact(&it)),
            avoidance_core::Ground::TooSteep(it) => Ground::TooSteep(self.contact(&it)),
            _ => Ground::Airborne,
        };
        output.step_height = stepped.step_height();
        output.hit_ceiling = stepped.hit_ceiling();
        output.carried = stepped.carried().to_bevy();
        output.turn = stepped.turn().to_bevy();
        self.write_status_and_contacts(stepped.status(), stepped.contacts(), output);
        Ok(state)
    }

    /// The last step's state, or a new one if the game has since teleported or resized the entity.
    fn starting_state(&self, character: &Character, before: &ControllerState) -> CharacterState {
        if let Some(state) = before.character
            && self.capsule.has_height(state.height())
            && self.capsule.is_at(before.position.to_bevy())
        {
            return state;
        }
        let fresh = character.spawn(self.capsule.feet().to_core());
        let mut state = fresh.with_up(self.capsule.up().to_core());
        // Keep the velocity. A moving parent teleports it on every frame, which would end each jump.
        if let Some(earlier) = before.character {
            state.set_velocity(earlier.velocity());
        }
        state
    }

    fn character_input(&self, state: &CharacterState) -> Input {
        let wished = self.input.wished_velocity(self.dt).to_core();
        let gravity = self.controller.gravity * self.length_unit;
        let input = if gravity > 0.0 {
            Gravity::new(gravity).input(state, wished, self.input.jump, self.dt)
        } else {
            Input::velocity(wished, self.dt)
        };
        input.with_up(self.capsule.up().to_core())
    }

    fn write_status_and_contacts(
        &self,
        status: Status<Id>,
        contacts: &[avoidance_core::Contact<Id>],
        output: &mut ControllerOutput,
    ) {
        let entity = |id| self.recorder.members.entity(id);
        output.status = match status {
            Status::Recovered => Status::Recovered,
            Status::Stuck { collider, against } => Status::Stuck {
                collider: entity(collider),
                against: against.map(entity),
            },
            _ => Status::Clear,
        };
        (output.contacts).extend(contacts.iter().map(|contact| self.contact(contact)));
    }

    fn contact(&self, contact: &avoidance_core::Contact<Id>) -> Contact {
        Contact {
            collider: self.recorder.members.entity(contact.collider),
            point: contact.point.to_bevy(),
            normal: contact.normal.to_bevy(),
        }
    }
}
