//! One controller's step: converts its components to the core's types, moves it, and converts back.

mod finish;
mod prepare;
mod resize;

use avoidance_core::{
    BodyStep, Capsule, Character, CharacterState, Crowd, CrowdId, Error, Filtered, Input, Mover,
    PhysicsQuery, Request,
};

pub(super) use self::finish::{Meeting, Moved, StepResult};
use super::super::{ToBevy, ToCore};
use super::active::ActiveController;
use super::bevy::prelude::*;
use super::capsule::{EntityCapsule, LocalCapsule};
use super::diagnostics::{StepRecorder, Trace};
use super::footprint::Footprint;
use super::locks::Locked;
use super::members::CrowdMembers;
use super::scenery::Scenery;
use super::{
    CharacterController, ControllerInput, ControllerMass, ControllerMemory, ControllerMode,
    ControllerMotor, ControllerOutput, ControllerState,
};

type Id = CrowdId<Entity>;

/// What a controller's components ask for.
#[derive(Clone, Copy)]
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
    pub draws_lines: bool,
    pub dt: f32,
    pub length_unit: f32,
}

/// What a step writes besides its result. It is used again and again, for what it can keep.
#[derive(Default)]
pub(super) struct Report {
    pub output: ControllerOutput,
    pub trace: Trace,
    /// The last step's. Most controllers are alike, and to compare costs less than to build.
    pub character: Option<Character>,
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
        around: Surroundings<'a, '_, '_>,
    ) -> impl PhysicsQuery<ColliderId = Id> {
        self.obstacles_at_radius(entry, around, self.start.radius())
    }

    /// The same with the walls of locked axes as far apart as a capsule of `radius` needs.
    fn obstacles_at_radius<'a>(
        &'a self,
        entry: &ActiveController,
        Surroundings {
            scenery,
            crowd,
            members,
        }: Surroundings<'a, '_, '_>,
        radius: f32,
    ) -> impl PhysicsQuery<ColliderId = Id> {
        let (entity, own, drops) = (
            entry.entity,
            entry.member,
            self.asked.memory.drop_left > 0.0,
        );
        // Controllers' colliders in avian are a step behind, so the crowd's capsules replace them.
        let view = (scenery.view(entity, entry.collider.layers)).excluding_all(&members.colliders);
        let keep = move |it| !(drops && scenery.surfaces.is_one_way(it));
        let world = scenery.obstacles(view, entity, keep);
        let world = Locked {
            world: self.bodies.view(world, scenery),
            controller: entity,
            free_axes: self.unwalled_axes.to_core(),
            capsule: self.start.with_radius(radius),
        };
        let collides = scenery.collides(entity);
        Filtered::new(crowd.over(world, Some(own)), move |id| match id {
            CrowdId::World(_) => true,
            CrowdId::Member(other) => {
                members.block_each_other(other, own) && collides(members.entity(id))
            }
        })
    }

    /// Moves a controller that does not yield. A `footprint` learns where the move looked.
    pub fn run_alone(
        asked: &Asked,
        entry: &ActiveController,
        around: Surroundings,
        footprint: Option<&Footprint>,
        report: &mut Report,
    ) -> Result<StepResult, Error> {
        // By reference, since it is large.
        let step = Self::new(asked, entry, &mut report.character);
        (step.as_ref().map_err(|&error| error)?).run(entry, around, footprint, report)
    }

    fn run(
        &self,
        entry: &ActiveController,
        around: Surroundings,
        footprint: Option<&Footprint>,
        Report { output, trace, .. }: &mut Report,
    ) -> Result<StepResult, Error> {
        let obstacles = self.obstacles(entry, around);
        let watched = footprint.map(|it| it.watch(&obstacles));
        let world: &dyn PhysicsQuery<ColliderId = Id> =
            watched.as_ref().map_or(&obstacles, |it| it);
        let mut recorder = StepRecorder::new(entry.entity, world, around.members, trace);
        (recorder.keeps_path, recorder.keeps_lines) =
            (self.asked.has_sensors, self.asked.draws_lines);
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
            return Ok(self.finish_free(entry.entity, &moved, around, output));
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
