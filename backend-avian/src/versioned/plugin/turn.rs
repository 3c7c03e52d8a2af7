//! One controller's step: from its components to the core, and back.

use avoidance_core::{
    Character, CharacterState, CrowdId, Error, Fit, Gravity, Input, Mover, PhysicsQuery, Request,
    Status,
};

use super::super::{Contact, Ground, ToBevy, ToCore};
use super::bevy::prelude::*;
use super::body::Body;
use super::roster::Outcome;
use super::trace::Trace;
use super::{
    CharacterController, ControllerInput, ControllerMode, ControllerOutput, ControllerState,
};

type Id = CrowdId<Entity>;

pub(super) struct Turn<'a, 'w, 's> {
    pub controller: &'a CharacterController,
    pub input: ControllerInput,
    pub body: Body,
    pub dt: f32,
    pub length_unit: f32,
    pub trace: Trace<'a, 'w, 's>,
}

impl Turn<'_, '_, '_> {
    /// Takes the step. On an error, `state` is as it was.
    pub fn take(
        mut self,
        world: &impl PhysicsQuery<ColliderId = Id>,
        state: &mut ControllerState,
        output: &mut ControllerOutput,
    ) -> Result<Outcome, Error> {
        output.reset();
        let height = self.body.height();
        let character = match self.controller.mode {
            ControllerMode::Character => Some(self.walk(world, state, output)?),
            ControllerMode::Free => self.fly(world, output).map(|()| None)?,
        };
        *state = ControllerState {
            character,
            position: self.body.position.to_core(),
        };
        let wished = self.input.wished_velocity(self.dt);
        Ok(Outcome {
            body: self.body,
            resized: self.body.height() != height,
            pushing_velocity: match character {
                Some(_) => wished.reject_from_normalized(self.body.up()),
                None => wished,
            },
        })
    }

    fn fly(
        &mut self,
        world: &impl PhysicsQuery<ColliderId = Id>,
        output: &mut ControllerOutput,
    ) -> Result<(), Error> {
        let config = self.controller.free_config(self.length_unit);
        let mover = Mover::new(self.body.shape(), config)?;
        let velocity = self.input.wished_velocity(self.dt).to_core();
        let request = Request::by(self.body.position.to_core(), velocity * self.dt);
        self.trace.to_centre = self.body.offset();
        let moved = mover.move_with(world, request, &mut self.trace)?;
        self.body.position = moved.position().to_bevy();
        output.velocity = moved.clip_velocity(velocity).to_bevy();
        self.report(moved.status(), moved.contacts(), output);
        Ok(())
    }

    fn walk(
        &mut self,
        world: &impl PhysicsQuery<ColliderId = Id>,
        before: &ControllerState,
        output: &mut ControllerOutput,
    ) -> Result<CharacterState, Error> {
        let config = self.controller.character_config(self.length_unit);
        let character = Character::new(self.body.radius, self.body.height(), config)?;
        let mut state = self.resume(&character, before);
        if let Some(height) = self.input.height.filter(|&it| !self.body.has_height(it)) {
            // The next step starts from this height, so the settings must allow it.
            Character::new(self.body.radius, height, config)?;
            match character.resize(world, &mut state, height)? {
                Fit::Fits => self.body.resize(height),
                Fit::Blocked(id) => output.resize_blocker = Some(self.trace.members.entity(id)),
            }
        }
        let input = self.character_input(&state);
        self.trace.to_centre = self.body.up() * (self.body.height() / 2.0);
        let stepped = character.step_with(world, &mut state, input, &mut self.trace)?;

        self.body.stand_at(state.position().to_bevy());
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
        self.report(stepped.status(), stepped.contacts(), output);
        Ok(state)
    }

    /// The last step's state, brought in line with what the game has done to the entity since.
    fn resume(&self, character: &Character, before: &ControllerState) -> CharacterState {
        if let Some(state) = before.character
            && self.body.has_height(state.height())
            && self.body.is_at(before.position.to_bevy())
        {
            return state;
        }
        let fresh = character.spawn(self.body.feet().to_core());
        let mut state = fresh.with_up(self.body.up().to_core());
        // A parent that moves on every frame must not cut a jump short.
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
        input.with_up(self.body.up().to_core())
    }

    fn report(
        &self,
        status: Status<Id>,
        contacts: &[avoidance_core::Contact<Id>],
        output: &mut ControllerOutput,
    ) {
        let entity = |id| self.trace.members.entity(id);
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
            collider: self.trace.members.entity(contact.collider),
            point: contact.point.to_bevy(),
            normal: contact.normal.to_bevy(),
        }
    }
}
