//! One controller's step: converts its components to the core's types, moves it, and converts back.

mod finish;
mod prepare;

use avoidance_core::{
    BodyStep, Capsule, Character, CharacterState, Crowd, CrowdId, Error, Filtered, Input, Mover,
    PhysicsQuery, Request,
};

pub(super) use self::finish::StepResult;
use super::super::{ToBevy, ToCore};
use super::active::ActiveController;
use super::bevy::prelude::*;
use super::capsule::{EntityCapsule, LocalCapsule};
use super::diagnostics::{Diagnostics, StepRecorder};
use super::locks::Locked;
use super::members::CrowdMembers;
use super::scenery::Scenery;
use super::{
    CharacterController, ControllerInput, ControllerMass, ControllerMemory, ControllerMode,
    ControllerMotor, ControllerOutput, ControllerState,
};

type Id = CrowdId<Entity>;

/// What a controller's components ask for.
pub(super) struct Asked {
    pub controller: CharacterController,
    pub input: ControllerInput,
    pub motor: Option<ControllerMotor>,
    pub mass: ControllerMass,
    pub state: ControllerState,
    pub memory: ControllerMemory,
    /// 1 on each axis along which it may move, and else 0.
    pub free_axes: Vec3,
    pub has_parent: bool,
    pub has_sensors: bool,
    pub dt: f32,
    pub length_unit: f32,
}

/// All that is round the controllers.
#[derive(Clone, Copy)]
pub(super) struct Surroundings<'a, 'w, 's> {
    pub scenery: &'a Scenery<'w, 's>,
    pub crowd: &'a Crowd,
    pub members: &'a CrowdMembers,
}

/// A step that is ready for the core. In the free mode, the character stands for its capsule.
pub(super) struct ControllerStep {
    asked: Asked,
    pub character: Character,
    pub state: CharacterState,
    pub input: Input,
    bodies: BodyStep,
    capsule: EntityCapsule,
    base: LocalCapsule,
    /// The capsule at the start, as the core has it.
    start: Capsule,
    /// The axes that walls must hold it on. A lock along up makes it planar, and needs none.
    unwalled_axes: Vec3,
}

impl ControllerStep {
    /// All that blocks it: avian's colliders, and the controllers that it does not yield to.
    pub fn obstacles<'a>(
        &'a self,
        entry: &ActiveController,
        Surroundings {
            scenery,
            crowd,
            members,
        }: Surroundings<'a, '_, '_>,
    ) -> impl PhysicsQuery<ColliderId = Id> {
        let (entity, own, drops) = (
            entry.entity,
            entry.member,
            self.asked.memory.drop_left > 0.0,
        );
        // Controllers' colliders in avian are a step behind, so the crowd's capsules replace them.
        let keep =
            move |it| !(members.has_collider(it) || drops && scenery.surfaces.is_one_way(it));
        let world = scenery.obstacles(scenery.view(entity, entry.collider.layers), entity, keep);
        let world = Locked {
            world: self.bodies.view(world, scenery),
            controller: entity,
            free_axes: self.unwalled_axes.to_core(),
            capsule: self.start,
        };
        let collides = scenery.collides(entity);
        Filtered::new(crowd.over(world, Some(own)), move |id| match id {
            CrowdId::World(_) => true,
            CrowdId::Member(other) => {
                members.block_each_other(other, own) && collides(members.entity(id))
            }
        })
    }

    /// Moves the controller by itself. The corners of its way go to `path`, if it looks for sensors.
    pub fn run(
        &self,
        entry: &ActiveController,
        around: Surroundings,
        diagnostics: &mut Diagnostics,
        path: &mut Vec<avoidance_core::glam::Vec3>,
        output: &mut ControllerOutput,
    ) -> Result<StepResult, Error> {
        let world = self.obstacles(entry, around);
        let mut recorder = StepRecorder::new(entry.entity, &world, around.members, diagnostics);
        recorder.path = self.asked.has_sensors.then_some(path);
        if self.asked.controller.mode == ControllerMode::Free {
            let config = self.asked.controller.free_config(self.asked.length_unit);
            let way = self.input.wished_velocity() * self.asked.dt;
            let request = Request::by(self.capsule.position.to_core(), way);
            recorder.to_center = self.capsule.offset();
            let moved = Mover::new(self.capsule.shape(), config)?.move_with(
                &world,
                request,
                &mut recorder,
            )?;
            return Ok(self.finish_free(entry.entity, &moved, around.members, output));
        }
        let (character, mut state) = (&self.character, self.state);
        recorder.to_center = state.up().to_bevy() * (state.height() / 2.0);
        let stepped = match around.scenery.surfaces.rules() {
            Some(rules) => {
                character.step_with_rules(&world, &mut state, self.input, rules, &mut recorder)
            }
            None => character.step_with(&world, &mut state, self.input, &mut recorder),
        }?;
        self.finish_character(entry, around, state, &stepped, output)
    }
}
