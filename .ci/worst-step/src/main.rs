//! Times steps beside the same steps of the release, and measures how much stack a step needs.

mod features;
mod levels;
mod many;
mod scenes;
mod stack;
mod versions;

use std::error::Error;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use cpu_time::ThreadTime;
use scenes::Scene;
use versions::Play;

/// Each walk counts with its best round, since noise only ever adds.
const ROUNDS: usize = 7;

const USAGE: &str = "usage: run [worst | stack | yielding | ordinary [LEVEL.obj]... | (many | features) LEVEL... | profile (SCENE | LEVEL.obj) [COLUMN]]";

/// No step may be slower than the release's, by more than the noise of a shared machine.
const LEAST_SPEEDUP: f64 = 0.85;

fn main() -> Result<ExitCode, Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let arguments: Vec<&str> = arguments.iter().map(String::as_str).collect();
    let holds = match arguments[..] {
        [] => compare(&scenes::worst()) & stack::check(),
        ["worst"] => compare(&scenes::worst()),
        ["stack"] => stack::check(),
        ["ordinary", ref files @ ..] => compare(&levels::all(files)?),
        ["many", ref files @ ..] => {
            let levels = files.iter().map(|file| find(file, many::COUNT));
            many::compare(&levels.collect::<Result<Vec<_>, _>>()?);
            true
        }
        ["features", ref files @ ..] => {
            let levels = files.iter().map(|file| find(file, many::COUNT));
            features::compare(&levels.collect::<Result<Vec<_>, _>>()?);
            true
        }
        ["yielding"] => {
            many::yielding(&find("hills", 1)?);
            true
        }
        ["profile", name] => profile(name, versions::current)?,
        ["profile", name, "released"] => profile(name, versions::released)?,
        ["profile", name, "alone"] => profile(name, versions::controller)?,
        ["profile", name, column] => {
            let steps = many::profile(&find(name, many::COUNT)?, column).ok_or(USAGE)?;
            println!("{name}: {steps} steps");
            true
        }
        _ => return Err(USAGE.into()),
    };
    Ok(ExitCode::from(u8::from(!holds)))
}

/// Prints a table, and says whether every scene is as fast as it must be.
fn compare(scenes: &[Scene]) -> bool {
    println!("| One step | Release, µs | Bare step | Controller |\n|---|--:|--:|--:|");
    let mut holds = true;
    for scene in scenes {
        let plays =
            [versions::released, versions::current, versions::controller].map(|it| it(scene));
        let [before, now, kept] = microseconds_a_step(scene, &plays);
        let (name, ratio) = (&scene.name, before / now);
        println!(
            "| {name} | {before:.2} | {now:.2} ({ratio:.2}×) | {kept:.2} ({:.2}×) |",
            before / kept
        );
        if ratio < LEAST_SPEEDUP {
            eprintln!("{name} must be at least {LEAST_SPEEDUP}× as fast as the release.");
            holds = false;
        }
    }
    holds
}

/// The versions take turns, so that load on the machine slows both alike.
fn microseconds_a_step(scene: &Scene, plays: &[Play; 3]) -> [f64; 3] {
    let mut best = vec![[Duration::MAX; 3]; scene.walks.len()];
    for _ in 0..ROUNDS {
        for (version, play) in plays.iter().enumerate() {
            for (walk, best) in scene.walks.iter().zip(&mut best) {
                best[version] = time(|| _ = play(walk)).min(best[version]);
            }
        }
    }
    [0, 1, 2].map(|version| {
        let total: Duration = best.iter().map(|best| best[version]).sum();
        total.as_secs_f64() * 1e6 / scene.steps() as f64
    })
}

/// The wall clock counts other programs' turns, and the thread's clock is slow to read. The lesser is truer.
fn time(task: impl FnOnce()) -> Duration {
    let (thread, wall) = (ThreadTime::now(), Instant::now());
    task();
    wall.elapsed().min(thread.elapsed())
}

/// Plays one scene once, for a profiler. An optimisation must not change the hash that it prints.
fn profile(name: &str, version: fn(&Scene) -> Play) -> Result<bool, Box<dyn Error>> {
    let scene = find(name, levels::WALKS)?;
    let hash = play_all(&scene, &version(&scene));
    println!("{}: {} steps, hash {hash:08x}", scene.name, scene.steps());
    Ok(true)
}

/// The level in the file `name`, or the first scene that has it in its name.
fn find(name: &str, walks: usize) -> Result<Scene, Box<dyn Error>> {
    if name.ends_with(".obj") {
        return levels::load(name, walks);
    }
    // The large scenes take long to build under a profiler, so they are built only if need be.
    if name == "city" {
        return Ok(levels::city(walks));
    }
    let has_name = |scenes: Vec<Scene>| scenes.into_iter().find(|it| it.name.contains(name));
    let scene = has_name(levels::built_in(walks)).or_else(|| has_name(scenes::worst()));
    Ok(scene.ok_or_else(|| format!("no scene has \"{name}\" in its name"))?)
}

/// Has a frame of its own, for `valgrind --tool=callgrind --toggle-collect='*play_all*'`.
#[inline(never)]
fn play_all(scene: &Scene, play: &Play) -> u32 {
    let ends = scene.walks.iter().flat_map(|walk| play(walk).to_array());
    ends.fold(0, |hash, part| hash.wrapping_mul(31) ^ part.to_bits())
}
