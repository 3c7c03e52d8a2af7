//! The order of the plugin's systems around rapier's step.

use bevy_rapier3d::prelude::PhysicsSet;

use super::bevy::ecs::{intern::Interned, schedule::ScheduleLabel};
use super::bevy::prelude::*;
use super::plugin::timestep::has_stepped;
use super::plugin::{AvoidanceSystems, frames, paces, placement, setup};
use super::{capsules, places, step};

pub const MISSING: &str = "bevy_rapier: add `RapierPhysicsPlugin::<NoUserData>::default()`";

pub fn default_schedule() -> Interned<dyn ScheduleLabel> {
    PostUpdate.intern()
}

pub fn has_physics(schedule: &Schedule) -> bool {
    (schedule.graph().system_sets).contains(PhysicsSet::StepSimulation)
}

/// Adds what does not depend on the schedule that rapier steps in.
pub fn build(app: &mut App) {
    app.init_resource::<step::Stepper>();
}

pub fn add_systems(app: &mut App, schedule: Interned<dyn ScheduleLabel>) {
    use AvoidanceSystems::{Move, Report, Restore};
    use PhysicsSet::{StepSimulation, SyncBackend, Writeback};
    let sets = (
        Restore.before(SyncBackend),
        Move.after(StepSimulation).before(Writeback),
        Report.after(Writeback).before(TransformSystems::Propagate),
    );
    let systems = (
        (places::take_edits, step::take_rollback)
            .chain()
            .after(SyncBackend)
            .before(StepSimulation),
        step::count_time.after(StepSimulation).before(Move),
        (
            paces::note_step,
            capsules::prepare,
            step::step,
            places::take_moves,
        )
            .chain()
            .in_set(Move),
        places::interpolate.after(Move).before(Writeback),
        places::note_shown.after(Writeback).before(Report),
    );
    app.configure_sets(schedule, sets)
        .add_systems(schedule, systems);
    // A frame may have no step there too.
    if !setup::is_fixed(schedule) {
        let around = (
            frames::begin.before(Restore),
            frames::set_over::<true>.after(Move).before(Writeback),
            // Its interpolation writes the `Transform`s on such a frame, which is no teleport.
            placement::follow.before(Restore).ambiguous_with_all(),
            (placement::note.run_if(not(has_stepped)))
                .after(Writeback)
                .before(Report)
                .ambiguous_with_all(),
        );
        app.add_systems(schedule, around);
    }
}
