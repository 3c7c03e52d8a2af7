//! Systems that read the clock on either side of avian's step, and of the controllers' systems.
//!
//! The plugin's few small systems inside avian's step count as avian's. Those that run once a frame, outside the
//! fixed schedules, count only in the frame.

use std::time::{Duration, Instant};

use avoidance_avian::v0_7::AvoidanceSystems::{Move, Report, Restore};
use avoidance_avian::v0_7::avian3d::physics_transform::{
    PhysicsTransformSystems, transform_to_position,
};
use avoidance_avian::v0_7::avian3d::prelude::PhysicsSystems;
use avoidance_avian::v0_7::bevy::transform::systems::sync_simple_transforms;
use avoidance_avian::v0_7::bevy::{ecs as bevy_ecs, prelude::*};

/// The time taken on each tick.
#[derive(Resource)]
pub struct Timers {
    started: Instant,
    pub frame: Vec<Duration>,
    pub avian: Vec<Duration>,
    pub controllers: Vec<Duration>,
}

pub fn add(app: &mut App) {
    use PhysicsSystems::{First, Last, Prepare, StepSimulation, Writeback};
    use PhysicsTransformSystems::{Propagate, TransformToPosition};

    let systems = (
        start.before(Restore),
        stop.after(Restore).before(First),
        start.in_set(Propagate).after(sync_simple_transforms),
        (stop.in_set(TransformToPosition)).before(transform_to_position),
        start.after(Prepare).before(StepSimulation),
        ((stop_avian, start).chain().after(StepSimulation)).before(Move),
        stop.after(Move).before(Writeback),
        start.after(Writeback).before(Report),
        stop.after(Report).before(Last),
    );
    app.add_systems(FixedPostUpdate, systems)
        .add_systems(
            FixedFirst,
            (
                (begin_tick, start).chain().before(Restore),
                stop.after(Restore),
            ),
        )
        .insert_resource(Timers {
            started: Instant::now(),
            frame: Vec::new(),
            avian: Vec::new(),
            controllers: Vec::new(),
        });
}

pub fn update(app: &mut App) {
    let started = Instant::now();
    app.update();
    let taken = started.elapsed();
    app.world_mut().resource_mut::<Timers>().frame.push(taken);
}

fn begin_tick(mut timers: ResMut<Timers>) {
    timers.controllers.push(Duration::ZERO);
}

fn start(mut timers: ResMut<Timers>) {
    timers.started = Instant::now();
}

fn stop(mut timers: ResMut<Timers>) {
    let taken = timers.started.elapsed();
    *timers.controllers.last_mut().expect("the tick has begun") += taken;
}

fn stop_avian(mut timers: ResMut<Timers>) {
    let taken = timers.started.elapsed();
    timers.avian.push(taken);
}
