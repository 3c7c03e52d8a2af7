//! From the core's results to a controller's components.

use avoidance_core::{
    BodyStep, Capsule, Character, CharacterState, Error, MassState, Status, Stepped,
};

use super::super::super::{Ground, ToBevy, ToCore};
use super::super::active::ActiveController;
use super::super::bevy::prelude::*;
use super::super::capsule::EntityCapsule;
use super::super::members::CrowdMembers;
use super::super::scenery::Scenery;
use super::super::{ControllerMemory, ControllerOutput, ControllerState};
use super::prepare::standing_for;
use super::{ControllerStep, Id, Surroundings};

/// What a step gives, besides its report.
pub struct StepResult {
    pub state: ControllerState,
    pub memory: ControllerMemory,
    pub moved: Moved,
}

/// What the systems after the steps need of one.
pub struct Moved {
    pub capsule: EntityCapsule,
    /// At the start and at the end, placed by the points that the core reports.
    pub capsules: (Capsule, Capsule),
    /// `None` if no dynamic body is near. It is large, and most have none.
    pub meeting: Option<Box<Meeting>>,
}

/// A step that may have met dynamic bodies.
pub struct Meeting {
    pub bodies: BodyStep,
    pub character: Character,
    /// The character's state, which in the free mode stands for the capsule.
    pub end: CharacterState,
}

impl ControllerStep {
    pub(super) fn finish_free(
        &self,
        entity: Entity,
        moved: &avoidance_core::Moved<Id>,
        around: Surroundings,
        output: &mut ControllerOutput,
    ) -> StepResult {
        let mut capsule = self.capsule;
        capsule.position = self.held(moved.position().to_bevy(), self.capsule.position);
        let mut end = standing_for(&self.character, &capsule);
        end.set_velocity(moved.clip_velocity(self.input.wished_velocity()));
        start_output(
            entity,
            moved.status(),
            moved.contacts(),
            around.members,
            output,
        );
        output.velocity = end.velocity().to_bevy();
        output.velocity_along_ground = output.velocity;
        let mut memory = self.asked.memory;
        (memory.drop_left, memory.radius) = (0.0, None);
        let mut result = self.result(
            capsule,
            (self.character, end),
            memory,
            around.scenery,
            output,
        );
        (result.state.character, result.moved.capsules.1) = (None, capsule.in_world());
        result
    }

    /// Lets a character whose step ended in `state` grow, and writes its output.
    pub fn finish_character(
        &self,
        entry: &ActiveController,
        around: Surroundings,
        mut state: CharacterState,
        stepped: &Stepped<Id>,
        output: &mut ControllerOutput,
    ) -> Result<StepResult, Error> {
        let (members, mut capsule) = (around.members, self.capsule);
        let mut character = self.character;
        self.hold(&mut state);
        let blocker = self.grow(entry, around, &mut character, &mut state)?;
        (capsule.local).resize(&self.base, character.radius(), state.height());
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
        memory.radius = Some(character.radius());
        Ok(self.result(capsule, (character, state), memory, around.scenery, output))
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

    /// The walls of locked axes hold it only to within the tolerance, which would add up.
    pub(super) fn hold(&self, state: &mut CharacterState) {
        if self.unwalled_axes != Vec3::ONE {
            let start = self.state.position().to_bevy();
            state.set_position(self.held(state.position().to_bevy(), start).to_core());
        }
    }

    /// `end` with the coordinates of `start` on the axes that walls hold.
    fn held(&self, end: Vec3, start: Vec3) -> Vec3 {
        Vec3::select(self.unwalled_axes.cmpeq(Vec3::ONE), end, start)
    }

    #[inline]
    fn result(
        &self,
        capsule: EntityCapsule,
        (character, end): (Character, CharacterState),
        mut memory: ControllerMemory,
        scenery: &Scenery,
        output: &ControllerOutput,
    ) -> StepResult {
        let blockers = output.contacts.iter().map(|it| it.collider);
        let bodies = &self.bodies;
        let meeting = (scenery.has_dynamic_bodies() && bodies.may_meet(scenery, &end, blockers))
            .then(|| {
                Box::new(Meeting {
                    bodies: *bodies,
                    character,
                    end,
                })
            });
        if meeting.is_none() {
            (memory.mass, memory.is_shoved) = (MassState::default(), false);
        }
        StepResult {
            state: ControllerState {
                character: Some(end),
                position: capsule.position.to_core(),
            },
            memory,
            moved: Moved {
                capsule,
                capsules: (self.start, character.capsule(&end)),
                meeting,
            },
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
