//! Times whole frames with the plugin: its own part beside the same walks made by bare `Character::step`s, and
//! avian's step beside one with plain kinematic capsules that go the same ways.
//!
//! `cargo bench -p avoidance-avian` runs it on a box and on hills. Name OBJ files after `--` to add those levels,
//! or give a number for only so many walkers. With `--features _threads` it also times the plugin on all cores.

mod apps;
mod bare;
mod level;
mod timers;

use std::time::Duration;

use avoidance_avian::v0_7::ControllerTasks;
use avoidance_avian::v0_7::bevy::prelude::{App, Result, Vec3};
use avoidance_avian::v0_7::bevy::tasks::{ComputeTaskPool, TaskPool};

use self::level::Level;
use self::timers::Timers;

/// Enough for all to land, and for avian to put its crates to sleep.
const WARM_UP_TICKS: usize = 48;
const TIMED_TICKS: usize = 128;

/// The two apps round their velocities alike, so their walks differ only by the rounding of the feet.
const SAME_PLACE: f32 = 0.01;

struct Case<'a> {
    level: &'a Level,
    starts: &'a [Vec3],
    yields: bool,
}

fn main() -> Result {
    let (mut levels, mut counts) = (vec![Level::flat(), Level::hills()], vec![1, 100, 1000]);
    for argument in std::env::args().skip(1).filter(|it| !it.starts_with('-')) {
        match argument.parse() {
            Ok(count) => counts = vec![count],
            Err(_) => levels.push(Level::load(&argument)?),
        }
    }
    let threads = ComputeTaskPool::get_or_init(TaskPool::default).thread_num();
    println!(
        "| Level | Walkers | Plugin, µs | Bare steps | Ratio | avian's step | With plain capsules | Ratio \
         | Frame | Plain frame and bare steps | Plugin on all cores |"
    );
    println!("|---{}|", "|--:".repeat(10));
    for (index, level) in levels.iter().enumerate() {
        for &count in &counts {
            let starts = &level.starts[..count.min(level.starts.len())];
            run(
                &Case {
                    level,
                    starts,
                    yields: false,
                },
                threads,
            );
            if index == 1 && count == 1000 {
                run(
                    &Case {
                        level,
                        starts,
                        yields: true,
                    },
                    threads,
                );
            }
        }
    }
    println!("\nMedians of {TIMED_TICKS} ticks. Threads in Bevy's pool: {threads}.");
    Ok(())
}

/// The apps take turns, so that a busy machine slows all alike.
fn run(case: &Case, threads: usize) {
    let mut plugin = apps::with_plugin(case, ControllerTasks::Exactly(1));
    let (mut bare, mut plain) = (apps::with_bare_steps(case), apps::with_plain_capsules(case));
    let count = case.starts.len();
    let mut pooled =
        (threads > 1 && count > 1).then(|| apps::with_plugin(case, ControllerTasks::Auto));
    for _ in 0..WARM_UP_TICKS + TIMED_TICKS {
        [&mut plugin, &mut bare]
            .into_iter()
            .chain(&mut pooled)
            .for_each(timers::update);
        apps::follow(&mut plain, &Vec::from_iter(bare::feet(&bare)));
        timers::update(&mut plain);
    }
    let feet = apps::feet(&mut plugin);
    let pairs = feet.iter().zip(bare::feet(&bare));
    let alike = pairs.filter(|(a, b)| a.distance(*b) < SAME_PLACE).count();
    // One rounding can send a walker round the other side of what it meets.
    assert!(
        alike * 10 >= count * 9,
        "only {alike} walks were the same in both apps"
    );
    assert!(
        pooled.as_mut().is_none_or(|app| apps::feet(app) == feet),
        "threads changed a walk"
    );

    let times = |app: &App| {
        let timers = app.world().resource::<Timers>();
        [&timers.controllers, &timers.avian, &timers.frame].map(|it| median(it))
    };
    let ([ours, avian, frame], [bare, ..], [_, plain, plain_frame]) =
        (times(&plugin), times(&bare), times(&plain));
    println!(
        "| {} | {count}{} | {ours:.1} | {bare:.1} | {:.2} | {avian:.0} | {plain:.0} | {:.2} | {frame:.0} | {:.0} | {} |",
        case.level.name,
        if case.yields { " yielding" } else { "" },
        ours / bare,
        avian / plain,
        plain_frame + bare,
        pooled.map_or(String::new(), |app| format!("{:.1}", times(&app)[0])),
    );
}

/// In microseconds, over the timed ticks.
fn median(ticks: &[Duration]) -> f64 {
    let mut timed = ticks[ticks.len() - TIMED_TICKS..].to_vec();
    timed.sort_unstable();
    timed[TIMED_TICKS / 2].as_secs_f64() * 1e6
}
