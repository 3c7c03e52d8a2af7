//! The plugin, and the order of its systems around avian's step.

use super::super::refresh;
use super::avian3d::prelude::*;
use super::bevy::ecs::{intern::Interned, schedule::ScheduleLabel};
use super::bevy::prelude::*;
use super::timestep::{self, PendingTime};
use super::{
    CharacterController, ControllerHit, ControllerInput, ControllerLanded, ControllerLeftGround,
    ControllerOutput, ControllerState, ControllerStuck, DebugLines, Yielding, active, apply,
    bevy_ecs, debug_lines, events, movement, warnings, yielding_movement,
};

/// Moves every entity that has a [`CharacterController`], once for each of avian's steps.
///
/// Add it beside avian's `PhysicsPlugins`, in either order.
#[derive(Clone, Debug)]
pub struct AvoidancePlugin {
    schedule: Interned<dyn ScheduleLabel>,
}

impl AvoidancePlugin {
    /// For physics that runs in another schedule than `FixedPostUpdate`: pass the same one as to
    /// `PhysicsPlugins::new`.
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
            .add_message::<ControllerHit>()
            .add_message::<ControllerLanded>()
            .add_message::<ControllerLeftGround>()
            .add_message::<ControllerStuck>()
            .init_resource::<PendingTime>()
            .init_resource::<active::ActiveControllers>()
            .init_resource::<events::EventQueue>()
            .init_resource::<warnings::Reported>();
        self.add_systems(app);
    }

    fn finish(&self, app: &mut App) {
        if !app.is_plugin_added::<PhysicsSchedulePlugin>() {
            error!("AvoidancePlugin moves nothing without avian: add `PhysicsPlugins::default()`");
        }
    }
}

impl AvoidancePlugin {
    fn add_systems(&self, app: &mut App) {
        let sets = (
            AvoidanceSystems::Move
                .after(PhysicsSystems::StepSimulation)
                .before(PhysicsSystems::Writeback),
            AvoidanceSystems::Report
                .after(PhysicsSystems::Writeback)
                .before(PhysicsSystems::Last),
        );
        let moves = (
            // Child colliders are a step behind their bodies until this.
            refresh,
            active::collect_controllers,
            movement::move_controllers,
            yielding_movement::move_yielding_controllers,
            apply::push_bodies,
            apply::write_results,
            // Lets avian's own queries find the controllers where they now are.
            refresh,
            apply::backdate_position_changes,
        );
        let reports = (
            events::send,
            debug_lines::expire.run_if(resource_exists::<DebugLines>),
            timestep::clear,
        );
        app.configure_sets(
            self.schedule,
            sets.run_if(|pending: Res<PendingTime>| pending.seconds > 0.0),
        )
        .add_systems(
            self.schedule,
            (
                moves
                    .chain()
                    .run_if(any_with_component::<CharacterController>)
                    .in_set(AvoidanceSystems::Move),
                reports.chain().in_set(AvoidanceSystems::Report),
            ),
        )
        .add_systems(
            PhysicsSchedule,
            (timestep::accumulate, apply::zero_velocities)
                .after(PhysicsStepSystems::First)
                .before(PhysicsStepSystems::BroadPhase)
                .ambiguous_with_all(),
        );
    }
}
