//! What one more character costs, in time and in memory.

use avoidance_parry::{CharacterState, ColliderHandle, Crowd, Input, Stepped};
use rayon::ThreadPoolBuilder;

use crate::timing::{Job, Target, report, time_interleaved};
use crate::walkers::Walkers;
use crate::worlds;

const COUNTS: [usize; 3] = [1_000, 10_000, 100_000];

/// Every job makes this many steps, so that all are equally open to interruptions.
const STEPS: usize = 100_000;

/// How far from the middle of the hills walkers start.
const REACH: f32 = 120.0;

/// Walkers spread over the same hills, stepped in batches on one thread and on two.
pub fn count() {
    let world = worlds::hills();
    let pools = [1, 2].map(|count| ThreadPoolBuilder::new().num_threads(count).build().unwrap());
    let times: [_; 2 * COUNTS.len()] = time_interleaved(std::array::from_fn(|index| {
        let (count, pool) = (COUNTS[index / 2], &pools[index % 2]);
        let mut walkers = Walkers::new(&world, count, REACH);
        Job::new(STEPS, move || {
            pool.install(|| (0..STEPS / count).for_each(|_| walkers.step_batch()));
        })
    }));
    let (pairs, _) = times.as_chunks::<2>();
    println!("A character's step on hills of 130,000 triangles, with 7,000 props");
    println!("  characters   one thread   two threads   speed-up");
    for (count, [one, two]) in COUNTS.iter().zip(pairs) {
        let speed_up = one / two;
        println!("  {count:>10} {one:>9.0} ns {two:>10.0} ns {speed_up:>9.2}x");
    }
    let serial = pairs.iter().map(|[one, _]| *one);
    let spread = serial.clone().fold(0.0, f64::max) / serial.fold(f64::MAX, f64::min);
    let least = (pairs.iter().map(|[one, two]| one / two)).fold(f64::MAX, f64::min);
    report("dearest over cheapest", spread, Target::AtMost(1.5));
    report("least speed-up", least, Target::AtLeast(1.7));
}

pub fn memory() {
    let count = COUNTS[2];
    let world = worlds::props(1);
    let walkers = Walkers::new(&world, count, REACH);
    let mut crowd = Crowd::new(2.0).unwrap();
    let heap = allocation_counter::measure(|| {
        for state in &walkers.states {
            crowd.insert(walkers.character.capsule(state)).unwrap();
        }
    });
    println!("Bytes for each character");
    let sizes = [
        ("kept between ticks", size_of::<CharacterState>()),
        ("input to a batch", size_of::<Input>()),
        ("result of a batch", size_of::<Stepped<ColliderHandle>>()),
        ("place in a crowd", heap.bytes_current as usize / count),
    ];
    for (name, bytes) in sizes {
        println!("  {name:<19} {bytes:>8}");
    }
}
