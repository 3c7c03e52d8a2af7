//! From the core's results to a controller's components.

use avoidance_core::{
    BodyStep, Capsule, Character, CharacterState, Error, Fit, Moved, Status, Stepped,
};

use super::super::super::{Ground, ToBevy, ToCore};
use super::super::active::ActiveController;
use super::super::bevy::prelude::*;
use super::super::capsule::EntityCapsule;
use super::super::members::CrowdMembers;
use super::super::{ControllerMemory, ControllerOutput, ControllerState};
use super::prepare::standing_for;
use super::{ControllerStep, Id, Surroundings};

/// What is written back after a step, besides the output, and what the systems after it need.
pub struct StepResult {
    pub state: ControllerState,
    pub memory: ControllerMemory,
    pub capsule: EntityCapsule,
    pub character: Character,
    /// The character's state, which in the free mode stands for the capsule.
    pub end: CharacterState,
    pub bodies: BodyStep,
    /// At the start and at the end, placed by the points that the core reports.
    pub capsules: (Capsule, Capsule),
}

impl ControllerStep {
    pub(super) fn finish_free(
        &self,
        entity: Entity,
        moved: &Moved<Id>,
        members: &CrowdMembers,
        output: &mut ControllerOutput,
    ) -> StepResult {
        let mut capsule = self.capsule;
        capsule.position = self.held(moved.position().to_bevy(), self.capsule.position);
        let mut end = standing_for(&self.character, &capsule);
        end.set_velocity(moved.clip_velocity(self.input.wished_velocity()));
        start_output(entity, moved.status(), moved.contacts(), members, output);
        output.velocity = end.velocity().to_bevy();
        output.velocity_along_ground = output.velocity;
        let mut memory = self.asked.memory;
        memory.drop_left = 0.0;
        let mut result = self.result(capsule, end, memory);
        (result.state.character, result.capsules.1) = (None, capsule.in_world());
        result
    }

    /// Lets a character whose step ended in `state` stand up, and writes its output.
    pub fn finish_character(
        &self,
        entry: &ActiveController,
        around: Surroundings,
        mut state: CharacterState,
        stepped: &Stepped<Id>,
        output: &mut ControllerOutput,
    ) -> Result<StepResult, Error> {
        let (members, mut capsule) = (around.members, self.capsule);
        if self.unwalled_axes != Vec3::ONE {
            // The walls hold it only to within the tolerance, which would add up.
            let start = self.state.position().to_bevy();
            state.set_position(self.held(state.position().to_bevy(), start).to_core());
        }
        let blocker = self.grow(entry, around, &mut state)?;
        if !capsule.local.has_height(state.height()) {
            capsule.local = self.base.resized(state.height());
        }
        capsule.set_feet(state.position().to_bevy());

        start_output(
            entry.entity,
            stepped.status(),
            stepped.contacts(),
            members,
            output,
        );
        output.velocity = state.velocity().to_bevy();
        output.velocity_along_ground = self.character.velocity_along_ground(&state).to_bevy();
        output.inherited_velocity = state.inherited_velocity().to_bevy();
        output.ground = match stepped.ground() {
            avoidance_core::Ground::Walkable(it) => Ground::Walkable(members.contact(&it)),
            avoidance_core::Ground::TooSteep(it) => Ground::TooSteep(members.contact(&it)),
            _ => Ground::Airborne,
        };
        output.pushed_by =
            (stepped.pushed_by()).map(|it| it.with_collider(members.entity(it.collider)).into());
        output.step_height = stepped.step_height();
        output.hit_ceiling = stepped.hit_ceiling();
        output.impact_speed = stepped.impact_speed();
        output.carried = stepped.carried().to_bevy();
        output.turn = stepped.turn().to_bevy();
        output.resize_blocker = blocker.map(|id| members.entity(id));

        let mut memory = self.asked.memory;
        memory.grip =
            (output.walkable_ground()).and_then(|it| around.scenery.surfaces.grip(it.collider));
        memory.drop_left = self.drop_left(&state);
        Ok(self.result(capsule, state, memory))
    }

    /// Gives `state` a greater wished height, or says what is in the way.
    fn grow(
        &self,
        entry: &ActiveController,
        around: Surroundings,
        state: &mut CharacterState,
    ) -> Result<Option<Id>, Error> {
        let Some(height) =
            (self.asked.input.height).filter(|&it| !self.capsule.local.has_height(it))
        else {
            return Ok(None);
        };
        let (obstacles, anchor) = (self.obstacles(entry, around), self.asked.anchor(state));
        let world = self
            .character
            .solid_parts(obstacles, state, &around.scenery.surfaces);
        Ok(
            match self.character.resize_from(&world, state, height, anchor)? {
                Fit::Fits => None,
                Fit::Blocked(id) => Some(id),
            },
        )
    }

    /// How much farther it must fall from the platform that it drops through, which may move.
    fn drop_left(&self, state: &CharacterState) -> f32 {
        if state.is_grounded() || self.asked.memory.drop_left == 0.0 {
            return 0.0;
        }
        let carried = self.state.inherited_velocity() * self.asked.dt;
        let fallen = (self.state.position() + carried - state.position()).dot(state.up());
        // A rise ends it too, since the platform may have gone from under it.
        if fallen < 0.0 {
            0.0
        } else {
            (self.asked.memory.drop_left - fallen).max(0.0)
        }
    }

    /// `end` with the coordinates of `start` on the axes that walls hold.
    fn held(&self, end: Vec3, start: Vec3) -> Vec3 {
        Vec3::select(self.unwalled_axes.cmpeq(Vec3::ONE), end, start)
    }

    fn result(
        &self,
        capsule: EntityCapsule,
        end: CharacterState,
        memory: ControllerMemory,
    ) -> StepResult {
        StepResult {
            state: ControllerState {
                character: Some(end),
                position: capsule.position.to_core(),
            },
            memory,
            capsule,
            character: self.character,
            end,
            bodies: self.bodies,
            capsules: (self.start, self.character.capsule(&end)),
        }
    }
}

/// Resets `output`, and writes what both modes have. The walls of locked axes have the controller's own id,
/// and are left out.
fn start_output(
    entity: Entity,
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
            against: against
                .map(|id| members.entity(id))
                .filter(|&it| it != entity),
        },
        _ => Status::Clear,
    };
    let contacts = contacts.iter().map(|contact| members.contact(contact));
    output
        .contacts
        .extend(contacts.filter(|it| it.collider != entity));
}
