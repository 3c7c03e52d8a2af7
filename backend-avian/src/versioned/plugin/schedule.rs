//! The plugin, and the order of its systems around avian's step.

use super::avian3d::physics_transform::PhysicsTransformSystems;
use super::avian3d::prelude::*;
use super::bevy::ecs::{intern::Interned, schedule::ScheduleLabel};
use super::bevy::prelude::*;
use super::timestep::{self, PendingTime};
use super::{
    CharacterController, ControllerCrossedSensor, ControllerHit, ControllerInput, ControllerLanded,
    ControllerLeftGround, ControllerMass, ControllerMemory, ControllerMotor, ControllerOrder,
    ControllerOutput, ControllerSensors, ControllerShoved, ControllerState, ControllerStuck,
    ControllerSurface, ControllerTasks, DebugLines, OneWayPlatform, Yielding, active, apply,
    bevy_ecs, debug_lines, default_capsule, events, mass, movement, poses, sensors, solver,
    transforms, trees, voxels, warnings, yielding_movement,
};

/// Moves every entity that has a [`CharacterController`], once for each of avian's steps.
///
/// Add it beside avian's `PhysicsPlugins`, in either order.
///
#[doc = example!()]
/// # use avoidance_avian::v0_7::{AvoidancePlugin, avian3d::prelude::*, bevy::prelude::*};
/// App::new().add_plugins((MinimalPlugins, PhysicsPlugins::default(), AvoidancePlugin::default()));
/// ```
#[derive(Clone, Debug)]
pub struct AvoidancePlugin {
    schedule: Interned<dyn ScheduleLabel>,
}

impl AvoidancePlugin {
    /// For physics that runs in another schedule than `FixedPostUpdate`: pass the same one as to
    /// `PhysicsPlugins::new`. If the two differ, the plugin follows avian.
    pub fn new(schedule: impl ScheduleLabel) -> Self {
        Self {
            schedule: schedule.intern(),
        }
    }
}

impl Default for AvoidancePlugin {
    fn default() -> Self {
        Self::new(FixedPostUpdate)
    }
}

/// The plugin's system sets, in the schedule that avian steps in. Neither runs while physics is
/// paused.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum AvoidanceSystems {
    /// Reads [`ControllerInput`], and writes `Position`, `LinearVelocity` and [`ControllerOutput`].
    /// After `PhysicsSystems::StepSimulation`, so that platforms have moved, and before
    /// `PhysicsSystems::Writeback`, which copies the position to the `Transform`.
    Move,
    /// Sends the events. After `PhysicsSystems::Writeback`, so that an observer sees the new
    /// `Transform` and may change it, and before `PhysicsSystems::Last`.
    Report,
}

impl Plugin for AvoidancePlugin {
    fn build(&self, app: &mut App) {
        app.register_type::<CharacterController>()
            .register_type::<ControllerInput>()
            .register_type::<ControllerOutput>()
            .register_type::<ControllerState>()
            .register_type::<Yielding>()
            .register_type::<ControllerMass>()
            .register_type::<ControllerMemory>()
            .register_type::<ControllerMotor>()
            .register_type::<ControllerOrder>()
            .register_type::<ControllerSensors>()
            .register_type::<ControllerSurface>()
            .register_type::<OneWayPlatform>()
            .add_message::<ControllerCrossedSensor>()
            .add_message::<ControllerShoved>()
            .add_message::<ControllerHit>()
            .add_message::<ControllerLanded>()
            .add_message::<ControllerLeftGround>()
            .add_message::<ControllerStuck>()
            .init_resource::<ControllerTasks>()
            .init_resource::<PendingTime>()
            .init_resource::<active::ActiveControllers>()
            .init_resource::<events::EventQueue>()
            .init_resource::<poses::BodyPoses>()
            .init_resource::<warnings::Reported>()
            .add_observer(default_capsule::make_way_for_constructor)
            .add_plugins((solver::plugin, transforms::plugin, voxels::plugin))
            .add_systems(
                PhysicsSchedule,
                timestep::accumulate
                    .after(PhysicsStepSystems::First)
                    .before(PhysicsStepSystems::BroadPhase)
                    .ambiguous_with_all(),
            );
        add_systems(app, self.schedule);
    }

    fn finish(&self, app: &mut App) {
        if !app.is_plugin_added::<PhysicsSchedulePlugin>() {
            error!("AvoidancePlugin moves nothing without avian: add `PhysicsPlugins::default()`");
        }
        if let Some(schedule) = avians_other_schedule(app, self.schedule) {
            add_systems(app, schedule);
        }
    }
}

/// The schedule that avian runs in, unless that is `own`.
fn avians_other_schedule(
    app: &App,
    own: Interned<dyn ScheduleLabel>,
) -> Option<Interned<dyn ScheduleLabel>> {
    // The plugin orders nothing against this set, so only avian's schedule has it.
    let has_avian = |it: &&Schedule| {
        (it.graph().system_sets).contains(PhysicsTransformSystems::PositionToTransform)
    };
    let schedules = app.world().get_resource::<Schedules>()?;
    if schedules.get(own).filter(has_avian).is_some() {
        return None;
    }
    (schedules.iter().map(|(_, it)| it).find(has_avian)).map(Schedule::label)
}

fn add_systems(app: &mut App, schedule: Interned<dyn ScheduleLabel>) {
    let sets = (
        AvoidanceSystems::Move
            .after(PhysicsSystems::StepSimulation)
            .before(PhysicsSystems::Writeback),
        AvoidanceSystems::Report
            .after(PhysicsSystems::Writeback)
            .before(PhysicsSystems::Last),
    );
    let preparations = (
        transforms::keep_restored_poses,
        transforms::copy_slow_turns,
        poses::note,
    )
        .chain()
        .after(PhysicsTransformSystems::Propagate)
        .before(PhysicsTransformSystems::TransformToPosition);
    let moves = (
        trees::update_moved_children,
        active::collect_controllers,
        active::list_platforms,
        movement::move_controllers,
        yielding_movement::move_yielding_controllers,
        mass::meet_bodies,
        sensors::find_crossings,
        apply::write_results,
        trees::update_controllers,
        apply::stop_disabled,
    );
    let reports = (
        events::send,
        debug_lines::expire.run_if(resource_exists::<DebugLines>),
        voxels::report_scaled,
        timestep::clear,
    );
    let has_controllers = any_with_component::<CharacterController>;
    app.configure_sets(
        schedule,
        sets.run_if(|pending: Res<PendingTime>| pending.seconds > 0.0),
    )
    .add_systems(
        schedule,
        (
            preparations.run_if(has_controllers),
            (moves.chain().run_if(has_controllers)).in_set(AvoidanceSystems::Move),
            reports.chain().in_set(AvoidanceSystems::Report),
        ),
    );
}
