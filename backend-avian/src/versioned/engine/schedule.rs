//! The order of the plugin's systems around avian's step.

use super::super::view::excluded::Excluded;
use super::avian3d::physics_transform::PhysicsTransformSystems;
use super::avian3d::prelude::*;
use super::bevy::ecs::{intern::Interned, schedule::ScheduleLabel};
use super::bevy::prelude::*;
use super::plugin::timestep::PendingTime;
use super::plugin::{AvoidanceSystems, paces};
use super::{advance, default_capsule, poses, solver, transforms, voxels};

pub const MISSING: &str = "avian: add `PhysicsPlugins::default()`";

pub fn default_schedule() -> Interned<dyn ScheduleLabel> {
    FixedPostUpdate.intern()
}

pub fn has_physics(schedule: &Schedule) -> bool {
    (schedule.graph().system_sets).contains(PhysicsTransformSystems::PositionToTransform)
}

/// Adds what does not depend on the schedule that avian steps in.
pub fn build(app: &mut App) {
    let accumulate = (accumulate.after(PhysicsStepSystems::First))
        .before(PhysicsStepSystems::BroadPhase)
        .ambiguous_with_all();
    app.init_resource::<Excluded>()
        .init_resource::<poses::BodyPoses>()
        .add_observer(default_capsule::make_way_for_constructor)
        .add_plugins((solver::plugin, transforms::plugin, voxels::plugin))
        .add_systems(PhysicsSchedule, accumulate);
}

/// Runs inside avian's step, so it follows pauses, slow motion and steps taken by hand.
fn accumulate(time: Res<Time>, mut pending: ResMut<PendingTime>) {
    pending.seconds += time.delta_secs();
}

pub fn add_systems(app: &mut App, schedule: Interned<dyn ScheduleLabel>) {
    let sets = (
        AvoidanceSystems::Restore.before(PhysicsSystems::First),
        AvoidanceSystems::Move
            .after(PhysicsSystems::StepSimulation)
            .before(PhysicsSystems::Writeback),
        AvoidanceSystems::Report
            .after(PhysicsSystems::Writeback)
            .before(PhysicsSystems::Last),
    );
    let preparations = (transforms::keep_edits, poses::note)
        .chain()
        .after(PhysicsTransformSystems::Propagate)
        .before(PhysicsTransformSystems::TransformToPosition);
    // It takes the world, but must not clash with unrelated systems in a schedule that refuses ambiguities.
    let moves = (paces::note_step, advance::advance)
        .chain()
        .in_set(AvoidanceSystems::Move)
        .ambiguous_with_all();
    app.configure_sets(schedule, sets)
        .add_systems(schedule, (preparations, moves));
}
