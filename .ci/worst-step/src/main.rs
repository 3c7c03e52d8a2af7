//! Times steps beside the same steps of the release, and measures how much stack a step needs.

mod levels;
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

const USAGE: &str =
    "usage: run [worst | stack | ordinary [LEVEL.obj]... | profile (SCENE | LEVEL.obj) [released]]";

/// No step may be slower than the release's, by more than the noise of a shared machine.
const LEAST_SPEEDUP: f64 = 0.85;

fn main() -> Result<ExitCode, Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let arguments: Vec<&str> = arguments.iter().map(String::as_str).collect();
    let holds = match arguments[..] {
        [] => compare(&scenes::worst()) & stack::check(),
        ["worst"] => compare(&scenes::worst()),
        ["stack"] => stack::check(),
        ["ordinary", ref files @ ..] => {
            let mut scenes = levels::built_in();
            for file in files {
                scenes.push(levels::load(file)?);
            }
            compare(&scenes)
        }
        ["profile", name] => profile(name, versions::current)?,
        ["profile", name, "released"] => profile(name, versions::released)?,
        _ => return Err(USAGE.into()),
    };
    Ok(ExitCode::from(u8::from(!holds)))
}

/// Prints a table, and says whether every scene is as fast as it must be.
fn compare(scenes: &[Scene]) -> bool {
    println!("| One step | Release, µs | Now, µs | Faster by |\n|---|--:|--:|--:|");
    let mut holds = true;
    for scene in scenes {
        let plays = [versions::released(scene), versions::current(scene)];
        let [before, now] = microseconds_a_step(scene, &plays);
        let (name, ratio) = (&scene.name, before / now);
        println!("| {name} | {before:.2} | {now:.2} | {ratio:.2}× |");
        if ratio < LEAST_SPEEDUP {
            eprintln!("{name} must be at least {LEAST_SPEEDUP}× as fast as the release.");
            holds = false;
        }
    }
    holds
}

/// The versions take turns, so that load on the machine slows both alike.
fn microseconds_a_step(scene: &Scene, plays: &[Play; 2]) -> [f64; 2] {
    let mut best = vec![[Duration::MAX; 2]; scene.walks.len()];
    for _ in 0..ROUNDS {
        for (version, play) in plays.iter().enumerate() {
            for (walk, best) in scene.walks.iter().zip(&mut best) {
                best[version] = time(|| _ = play(walk)).min(best[version]);
            }
        }
    }
    [0, 1].map(|version| {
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
    // The dense scenes take long to build under a profiler, so they are built only if need be.
    let mut known = [levels::built_in, scenes::worst]
        .into_iter()
        .flat_map(|scenes| scenes());
    let scene = match name.ends_with(".obj") {
        true => levels::load(name)?,
        false => (known.find(|it| it.name.contains(name)))
            .ok_or_else(|| format!("no scene has \"{name}\" in its name"))?,
    };
    let hash = play_all(&scene, &version(&scene));
    println!("{}: {} steps, hash {hash:08x}", scene.name, scene.steps());
    Ok(true)
}

/// Has a frame of its own, for `valgrind --tool=callgrind --toggle-collect='*play_all*'`.
#[inline(never)]
fn play_all(scene: &Scene, play: &Play) -> u32 {
    let ends = scene.walks.iter().flat_map(|walk| play(walk).to_array());
    ends.fold(0, |hash, part| hash.wrapping_mul(31) ^ part.to_bits())
}
