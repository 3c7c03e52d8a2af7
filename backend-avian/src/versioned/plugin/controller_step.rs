//! One controller's step: converts its components to the core's types, moves it, and converts back.

use avoidance_core::{
    Character, CharacterState, CrowdId, CrowdMember, Error, Fit, Gravity, Input, Mover,
    PhysicsQuery, Request, Status, Stepped,
};

use super::super::{Ground, ToBevy, ToCore};
use super::bevy::prelude::*;
use super::capsule::EntityCapsule;
use super::diagnostics::StepRecorder;
use super::members::CrowdMembers;
use super::{
    CharacterController, ControllerInput, ControllerMode, ControllerOutput, ControllerState,
};

type Id = CrowdId<Entity>;

#[derive(Clone, Copy)]
pub(super) struct ControllerStep {
    pub controller: CharacterController,
    pub input: ControllerInput,
    pub before: ControllerState,
    pub capsule: EntityCapsule,
    pub dt: f32,
    pub length_unit: f32,
    pub resized: bool,
    pub resize_blocker: Option<Entity>,
}

/// What is written back after a step, besides the output.
pub(super) struct StepResult {
    pub state: ControllerState,
    pub capsule: EntityCapsule,
    /// The velocity with which it pushes dynamic bodies. A character's is horizontal, so that it does
    /// not push the body that it stands on.
    pub pushing_velocity: Vec3,
    pub resized: bool,
}

impl ControllerStep {
    /// Moves the controller by itself.
    pub fn run(
        self,
        world: &impl PhysicsQuery<ColliderId = Id>,
        recorder: &mut StepRecorder,
        output: &mut ControllerOutput,
    ) -> Result<StepResult, Error> {
        match self.controller.mode {
            ControllerMode::Character => self.move_character(world, recorder, output),
            ControllerMode::Free => self.move_free(world, recorder, output),
        }
    }

    fn move_free(
        mut self,
        world: &impl PhysicsQuery<ColliderId = Id>,
        recorder: &mut StepRecorder,
        output: &mut ControllerOutput,
    ) -> Result<StepResult, Error> {
        let config = self.controller.free_config(self.length_unit);
        let mover = Mover::new(self.capsule.shape(), config)?;
        let velocity = self.input.wished_velocity(self.dt).to_core();
        let request = Request::by(self.capsule.position.to_core(), velocity * self.dt);
        recorder.to_center = self.capsule.offset();
        let moved = mover.move_with(world, request, recorder)?;
        self.capsule.position = moved.position().to_bevy();
        start_output(moved.status(), moved.contacts(), recorder.members, output);
        output.velocity = moved.clip_velocity(velocity).to_bevy();
        Ok(self.result(None))
    }

    fn move_character(
        mut self,
        world: &impl PhysicsQuery<ColliderId = Id>,
        recorder: &mut StepRecorder,
        output: &mut ControllerOutput,
    ) -> Result<StepResult, Error> {
        let CrowdMember {
            character,
            mut state,
            input,
            ..
        } = self.prepare_character(world, recorder.members)?;
        recorder.to_center = self.capsule.up() * (self.capsule.height() / 2.0);
        let stepped = character.step_with(world, &mut state, input, recorder)?;
        Ok(self.finish_character(state, &stepped, recorder.members, output))
    }

    /// Resizes the character if it asks for that, and gives all that the core needs to step it.
    pub fn prepare_character(
        &mut self,
        world: &impl PhysicsQuery<ColliderId = Id>,
        members: &CrowdMembers,
    ) -> Result<CrowdMember, Error> {
        let config = self.controller.character_config(self.length_unit);
        let character = Character::new(self.capsule.radius, self.capsule.height(), config)?;
        let mut state = self.starting_state(&character);
        if let Some(height) = self.input.height.filter(|&it| !self.capsule.has_height(it)) {
            // The next step starts from this height, so the settings must allow it.
            Character::new(self.capsule.radius, height, config)?;
            match character.resize(world, &mut state, height)? {
                Fit::Fits => {
                    self.capsule.resize(height);
                    self.resized = true;
                }
                Fit::Blocked(id) => self.resize_blocker = Some(members.entity(id)),
            }
        }
        let mut member = CrowdMember::new(character, state);
        member.input = self.character_input(&state);
        Ok(member)
    }

    /// Writes the output of a character's step that ended in `state`.
    pub fn finish_character(
        mut self,
        state: CharacterState,
        stepped: &Stepped<Id>,
        members: &CrowdMembers,
        output: &mut ControllerOutput,
    ) -> StepResult {
        self.capsule.set_feet(state.position().to_bevy());
        start_output(stepped.status(), stepped.contacts(), members, output);
        output.velocity = state.velocity().to_bevy();
        output.ground = match stepped.ground() {
            avoidance_core::Ground::Walkable(it) => Ground::Walkable(members.contact(&it)),
            avoidance_core::Ground::TooSteep(it) => Ground::TooSteep(members.contact(&it)),
            _ => Ground::Airborne,
        };
        output.pushed_by =
            (stepped.pushed_by()).map(|it| it.with_collider(members.entity(it.collider)).into());
        output.step_height = stepped.step_height();
        output.hit_ceiling = stepped.hit_ceiling();
        output.carried = stepped.carried().to_bevy();
        output.turn = stepped.turn().to_bevy();
        output.resize_blocker = self.resize_blocker;
        self.result(Some(state))
    }

    fn result(self, character: Option<CharacterState>) -> StepResult {
        let wished = self.input.wished_velocity(self.dt);
        StepResult {
            state: ControllerState {
                character,
                position: self.capsule.position.to_core(),
            },
            capsule: self.capsule,
            resized: self.resized,
            pushing_velocity: match character {
                Some(_) => wished.reject_from_normalized(self.capsule.up()),
                None => wished,
            },
        }
    }

    /// The last step's state, or a new one if the game has since teleported or resized the entity.
    fn starting_state(&self, character: &Character) -> CharacterState {
        if let Some(state) = self.before.character
            && self.capsule.has_height(state.height())
            && self.capsule.is_at(self.before.position.to_bevy())
        {
            return state;
        }
        let fresh = character.spawn(self.capsule.feet().to_core());
        let mut state = fresh.with_up(self.capsule.up().to_core());
        // Keep the velocity. A moving parent teleports it on every frame, which would end each jump.
        if let Some(earlier) = self.before.character {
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
}

/// Resets `output`, and writes what both modes have.
fn start_output(
    status: Status<Id>,
    contacts: &[avoidance_core::Contact<Id>],
    members: &CrowdMembers,
    output: &mut ControllerOutput,
) {
    output.reset();
    output.status = match status {
        Status::Recovered => Status::Recovered,
        Status::Stuck { collider, against } => Status::Stuck {
            collider: members.entity(collider),
            against: against.map(|id| members.entity(id)),
        },
        _ => Status::Clear,
    };
    (output.contacts).extend(contacts.iter().map(|contact| members.contact(contact)));
}
