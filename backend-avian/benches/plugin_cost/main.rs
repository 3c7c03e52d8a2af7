//! Times the plugin beside avian's own step, and beside the same walks made by bare `Character::step`s.
//!
//! `cargo bench -p avoidance-avian` runs every case. A word after `--` picks those whose names hold it.
//! With `--features _threads` it also times the plugin on all cores.

mod apps;
mod bare;
mod level;
mod timers;

use std::time::Duration;

use avoidance_avian::v0_7::ControllerTasks;
use avoidance_avian::v0_7::bevy::prelude::App;
use avoidance_avian::v0_7::bevy::tasks::{ComputeTaskPool, TaskPool};

use self::level::Floor;
use self::timers::Timers;

/// Enough for all to land, and for avian to put its crates to sleep.
const WARM_UP_TICKS: usize = 64;
const TIMED_TICKS: usize = 256;

/// The two apps round their velocities alike, so their walks differ only by the rounding of the feet.
const SAME_PLACE: f32 = 0.01;

#[derive(Clone, Copy)]
struct Case {
    name: &'static str,
    floor: Floor,
    walkers: usize,
    /// Colliders that stand still, and that no one comes near.
    far_colliders: usize,
    yields: bool,
    /// Whether to empty the processor's caches after avian's step, as the rest of a game's frame does.
    is_cold: bool,
}

const ONE: Case = Case {
    name: "1",
    floor: Floor::Hills,
    walkers: 1,
    far_colliders: 0,
    yields: false,
    is_cold: false,
};

const CASES: [Case; 7] = [
    ONE,
    Case {
        name: "1 beside 20,000 colliders",
        far_colliders: 20_000,
        ..ONE
    },
    Case {
        name: "1, cold cache",
        is_cold: true,
        ..ONE
    },
    Case {
        name: "1 beside 20,000 colliders, cold cache",
        far_colliders: 20_000,
        is_cold: true,
        ..ONE
    },
    Case {
        name: "1,000 on hills",
        walkers: 1000,
        ..ONE
    },
    Case {
        name: "1,000 on a flat box",
        walkers: 1000,
        floor: Floor::Flat,
        ..ONE
    },
    Case {
        name: "1,000 yielding on hills",
        walkers: 1000,
        yields: true,
        ..ONE
    },
];

fn main() {
    let word = std::env::args().skip(1).find(|it| !it.starts_with('-'));
    let is_picked = |case: &&Case| word.as_ref().is_none_or(|it| case.name.contains(it));
    let threads = ComputeTaskPool::get_or_init(TaskPool::default).thread_num();
    println!(
        "| Controllers | Plugin, µs | Bare steps, µs | Ratio | Plugin on all cores, µs | avian's step, µs |"
    );
    println!("|---|--:|--:|--:|--:|--:|");
    CASES
        .iter()
        .filter(is_picked)
        .for_each(|case| run(case, threads));
    println!("\nMedians of {TIMED_TICKS} ticks. Threads in Bevy's pool: {threads}.");
}

/// The apps take turns, so that a busy machine slows all alike.
fn run(case: &Case, threads: usize) {
    let mut plugin = apps::with_plugin(case, ControllerTasks::Exactly(1));
    let mut bare = apps::with_bare_steps(case);
    let mut pooled =
        (threads > 1 && case.walkers > 1).then(|| apps::with_plugin(case, ControllerTasks::Auto));
    for _ in 0..WARM_UP_TICKS + TIMED_TICKS {
        [&mut plugin, &mut bare]
            .into_iter()
            .chain(&mut pooled)
            .for_each(App::update);
    }
    let feet = apps::feet(&mut plugin);
    let pairs = feet.iter().zip(bare::feet(&bare));
    let alike = pairs.filter(|(a, b)| a.distance(*b) < SAME_PLACE).count();
    // One rounding can send a walker round the other side of what it meets.
    assert!(
        alike * 10 >= case.walkers * 9,
        "only {alike} walks were the same in both apps"
    );
    assert!(
        pooled.as_mut().is_none_or(|app| apps::feet(app) == feet),
        "threads changed a walk"
    );

    let time = |app: &App| median(&app.world().resource::<Timers>().controllers);
    let avian = median(&plugin.world().resource::<Timers>().avian);
    let pooled = pooled.map_or(String::new(), |app| format!("{:.1}", time(&app)));
    let (name, plugin, bare) = (case.name, time(&plugin), time(&bare));
    let ratio = plugin / bare;
    println!("| {name} | {plugin:.1} | {bare:.1} | {ratio:.2} | {pooled} | {avian:.0} |");
}

/// In microseconds, over the timed ticks.
fn median(ticks: &[Duration]) -> f64 {
    let mut timed = ticks[ticks.len() - TIMED_TICKS..].to_vec();
    timed.sort_unstable();
    timed[TIMED_TICKS / 2].as_secs_f64() * 1e6
}
