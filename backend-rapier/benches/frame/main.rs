//! A whole frame on rapier: its own step and the characters', against plain kinematic capsules and bare steps.
//!
//! ```sh
//! cargo bench -p avoidance-rapier -- "$PWD/LEVEL.obj"
//! ```
//!
//! It runs on each OBJ file, or with none on four made-up levels.

mod levels;
mod walkers;

use std::error::Error;
use std::path::Path;
use std::time::{Duration, Instant};

use avoidance_rapier::Character;
use avoidance_rapier::glam::Vec3;

use levels::Level;
use walkers::{Bare, Singles, Together, Walkers};

/// How many characters, and for how many ticks.
const CROWDS: [(usize, usize); 3] = [(1, 1500), (100, 90), (1000, 20)];
/// Each time is that of the best round, since noise only ever adds.
const ROUNDS: usize = 5;
/// Ticks that are not timed, in which rapier builds its tree.
const WARM_UP: usize = 10;
/// The most that either part may cost, over its plain counterpart.
const TARGET: f64 = 1.5;
/// One that is this far below its start has left the level, and starts again.
const FALL: f32 = 10.0;

fn main() -> Result<(), Box<dyn Error>> {
    // Cargo passes flags of its own.
    let paths = std::env::args().skip(1).filter(|it| !it.starts_with('-'));
    let read = |path: String| Level::read(Path::new(&path)).map_err(|it| format!("{path}: {it}"));
    let mut levels = paths.map(read).collect::<Result<Vec<_>, _>>()?;
    if levels.is_empty() {
        levels = vec![
            Level::floor(),
            Level::posts(),
            Level::crates(),
            Level::hills(),
        ];
    }
    let character = Character::new(0.4, 1.8, Default::default())?;
    println!("Microseconds a tick with plain capsules, and the ratios to those");
    println!(
        "{:18} {:>17} {:>17} {:>17}",
        "", "plain", "RapierCharacters", "RapierCharacter"
    );
    println!("{:18}{}", "", "   rapier    steps".repeat(3));
    for level in &levels {
        for (count, ticks) in CROWDS {
            match level.starts(&character, count) {
                Some(starts) => compare(level, character, &starts, ticks),
                None => println!("{:12} {count:>5} do not fit", level.name),
            }
        }
    }
    Ok(())
}

fn compare(level: &Level, character: Character, starts: &[Vec3], ticks: usize) {
    let mut best = [[f64::MAX; 2]; 3];
    for _ in 0..ROUNDS {
        for (play, best) in [play::<Bare>, play::<Together>, play::<Singles>]
            .iter()
            .zip(&mut best)
        {
            let times = play(level, character, starts, ticks);
            *best =
                [0, 1].map(|part| best[part].min(times[part].as_secs_f64() * 1e6 / ticks as f64));
        }
    }
    let [engine, steps] = best[0];
    let [together, singles] = [best[1], best[2]].map(|it| [it[0] / engine, it[1] / steps]);
    print!(
        "{:12} {:>5} {engine:>8.1} {steps:>8.1}",
        level.name,
        starts.len()
    );
    (together.iter().chain(&singles)).for_each(|ratio| print!(" {ratio:>7.2}x"));
    println!(
        "{}",
        if together.iter().all(|&it| it <= TARGET) {
            ""
        } else {
            "  MISSED"
        }
    );
}

/// The time in rapier's steps, and in those of the walkers. They go round wide bends at 3 m/s.
fn play<W: Walkers>(
    level: &Level,
    character: Character,
    starts: &[Vec3],
    ticks: usize,
) -> [Duration; 2] {
    let (mut world, mut times) = (level.world(), [Duration::ZERO; 2]);
    let mut walkers = W::new(&mut world, character, starts);
    for tick in 0..WARM_UP + ticks {
        let heading = |index: usize| (index as f32 + tick as f32 * 0.01).sin_cos();
        let wishes: Vec<_> = (0..starts.len())
            .map(heading)
            .map(|(x, z)| Vec3::new(x, 0.0, z) * 3.0)
            .collect();
        let started = Instant::now();
        world.step();
        let between = Instant::now();
        walkers.step(&mut world, &wishes);
        let spent = [between - started, between.elapsed()];
        if tick >= WARM_UP {
            times = [0, 1].map(|part| times[part] + spent[part]);
        }
        walkers.finish(&mut world);
        for (index, &start) in starts.iter().enumerate() {
            if walkers.feet(index).y < start.y - FALL {
                walkers.teleport(&mut world, index, start);
            }
        }
    }
    times
}
