//! Systems that read the clock on either side of avian's step, and of the controllers' systems.
//!
//! The plugin's few small systems inside avian's step count as avian's.

use std::hint::black_box;
use std::time::{Duration, Instant};

use avoidance_avian::v0_7::AvoidanceSystems::{Move, Report};
use avoidance_avian::v0_7::avian3d::physics_transform::{
    PhysicsTransformSystems, transform_to_position,
};
use avoidance_avian::v0_7::avian3d::prelude::PhysicsSystems;
use avoidance_avian::v0_7::bevy::transform::systems::sync_simple_transforms;
use avoidance_avian::v0_7::bevy::{ecs as bevy_ecs, prelude::*};

/// More than a core's own caches hold, and than avian touches for 20,000 colliders.
const EVICTED_BYTES: usize = 32 << 20;
const CACHE_LINE: usize = 64;

/// The time taken on each tick.
#[derive(Resource)]
pub struct Timers {
    started: Instant,
    pub avian: Vec<Duration>,
    pub controllers: Vec<Duration>,
}

pub fn add(app: &mut App, is_cold: bool) {
    use PhysicsSystems::{First, Last, Prepare, StepSimulation, Writeback};
    use PhysicsTransformSystems::{Propagate, TransformToPosition};

    let evict = || evict_caches.run_if(move || is_cold);
    let systems = (
        (begin_tick, evict()).in_set(First),
        start.in_set(Propagate).after(sync_simple_transforms),
        (stop.in_set(TransformToPosition)).before(transform_to_position),
        start.after(Prepare).before(StepSimulation),
        ((stop_avian, evict(), start).chain().after(StepSimulation)).before(Move),
        stop.after(Move).before(Writeback),
        start.after(Writeback).before(Report),
        stop.after(Report).before(Last),
    );
    app.add_systems(FixedPostUpdate, systems)
        .insert_resource(Timers {
            started: Instant::now(),
            avian: Vec::new(),
            controllers: Vec::new(),
        });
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

fn evict_caches(mut memory: Local<Vec<u8>>) {
    memory.resize(EVICTED_BYTES, 0);
    for byte in memory.iter_mut().step_by(CACHE_LINE) {
        *byte = byte.wrapping_add(1);
    }
    black_box(&*memory);
}
