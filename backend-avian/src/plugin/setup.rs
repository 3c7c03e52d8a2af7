//! The plugin, and what it adds to an app for any engine.

use super::bevy::ecs::{intern::Interned, schedule::ScheduleLabel};
use super::bevy::prelude::*;
use super::paces::{self, Paces};
use super::timestep::{PendingTime, has_stepped};
use super::{
    CharacterController, ControllerCrossedSensor, ControllerHit, ControllerInput, ControllerLanded,
    ControllerLeftGround, ControllerMass, ControllerMotor, ControllerOrder, ControllerOutput,
    ControllerSensors, ControllerShoved, ControllerState, ControllerStuck, ControllerSurface,
    ControllerTasks, OneWayPlatform, Yielding, bevy_ecs, debug_lines, engine, events, frames,
    memory, placement, rollback, warnings,
};

/// The plugin's system sets, in the schedule that the engine steps in.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum AvoidanceSystems {
    /// Brings back the position and the [`ControllerOutput`] of each [`ControllerState`] that was rolled back.
    /// It comes before the engine's systems; in a rollback crate's schedule, put your own after it. If physics
    /// has a fixed schedule, it runs in `FixedFirst` too.
    Restore,
    /// Reads [`ControllerInput`], moves the controllers, and writes [`ControllerOutput`]. It comes after the
    /// engine's step, so that platforms have moved, and before the engine writes the `Transform`s. It does not
    /// run while physics is paused.
    Move,
    /// Sends the events. It comes after the engine has written the `Transform`s, so that an observer sees the
    /// new one and may change it.
    Report,
}

/// Moves every entity that has a [`CharacterController`], after each of the physics engine's steps.
///
/// Add it beside the engine's plugins, in either order. It finds the schedule that they run in.
///
#[doc = example!()]
/// # use avoidance_avian::v0_7::{AvoidancePlugin, avian3d::prelude::*, bevy::prelude::*};
/// App::new().add_plugins((MinimalPlugins, PhysicsPlugins::default(), AvoidancePlugin::default()));
/// ```
#[derive(Clone, Debug)]
pub struct AvoidancePlugin {
    schedule: Interned<dyn ScheduleLabel>,
}

/// Marks an app that has the systems.
#[derive(Resource)]
struct Scheduled;

impl AvoidancePlugin {
    /// For physics that runs in `schedule`. If the engine is only found in another, the plugin follows it there.
    pub fn new(schedule: impl ScheduleLabel) -> Self {
        Self {
            schedule: schedule.intern(),
        }
    }

    /// Adds the systems as soon as the engine is there, and says whether it is.
    fn follow_engine(&self, app: &mut App) -> bool {
        if app.world().contains_resource::<Scheduled>() {
            return true;
        }
        let found = app.world().get_resource::<Schedules>().and_then(|all| {
            let mut schedules = all
                .get(self.schedule)
                .into_iter()
                .chain(all.iter().map(|it| it.1));
            schedules
                .find(|it| engine::has_physics(it))
                .map(Schedule::label)
        });
        found
            .map(|it| add_systems(app.insert_resource(Scheduled), it))
            .is_some()
    }
}

impl Default for AvoidancePlugin {
    fn default() -> Self {
        Self::new(engine::default_schedule())
    }
}

impl Plugin for AvoidancePlugin {
    fn build(&self, app: &mut App) {
        add_types(app);
        engine::build(app);
        self.follow_engine(app);
    }

    fn finish(&self, app: &mut App) {
        if !self.follow_engine(app) {
            error!("AvoidancePlugin moves nothing without {}", engine::MISSING);
        }
    }
}

fn add_types(app: &mut App) {
    app.register_type::<CharacterController>()
        .register_type::<ControllerInput>()
        .register_type::<ControllerOutput>()
        .register_type::<ControllerState>()
        .register_type::<Yielding>()
        .register_type::<ControllerMass>()
        .register_type::<memory::ControllerMemory>()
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
        .init_resource::<Paces>()
        .init_resource::<PendingTime>()
        .init_resource::<events::EventQueue>()
        .init_resource::<warnings::Reported>();
}

fn add_systems(app: &mut App, schedule: Interned<dyn ScheduleLabel>) {
    use RunFixedMainLoopSystems::{AfterFixedMainLoop, BeforeFixedMainLoop, FixedMainLoop};
    engine::add_systems(app, schedule);
    let restore = || (rollback::restore.run_if(rollback::is_due)).in_set(AvoidanceSystems::Restore);
    let report = ((placement::note, report).chain())
        .in_set(AvoidanceSystems::Report)
        .ambiguous_with_all();
    let follow = (placement::follow.after(FixedMainLoop))
        .before(AfterFixedMainLoop)
        .ambiguous_with_all();
    app.configure_sets(
        schedule,
        (AvoidanceSystems::Move, AvoidanceSystems::Report).run_if(has_stepped),
    )
    .add_systems(schedule, (restore(), report))
    .add_systems(RunFixedMainLoop, follow);
    if is_fixed(schedule) {
        let around = (
            frames::begin.in_set(BeforeFixedMainLoop),
            frames::set_over::<true>.in_set(AfterFixedMainLoop),
            paces::begin_frame.after(AfterFixedMainLoop),
        );
        let first = frames::set_over::<false>.in_set(AvoidanceSystems::Restore);
        let rest = (frames::rest.run_if(not(has_stepped)))
            .after(AvoidanceSystems::Move)
            .before(AvoidanceSystems::Report)
            .ambiguous_with_all();
        app.add_systems(schedule, rest)
            .add_systems(RunFixedMainLoop, around)
            .add_systems(FixedFirst, (first, restore()).chain())
            .add_systems(Last, paces::end_frame);
    }
}

/// It takes the world, so that a step without events needs no pass over all systems' commands.
fn report(world: &mut World) {
    events::send(world);
    debug_lines::expire(world);
    world.resource_mut::<PendingTime>().seconds = 0.0;
}

pub fn is_fixed(schedule: Interned<dyn ScheduleLabel>) -> bool {
    [
        FixedPreUpdate.intern(),
        FixedUpdate.intern(),
        FixedPostUpdate.intern(),
        FixedLast.intern(),
    ]
    .contains(&schedule)
}
