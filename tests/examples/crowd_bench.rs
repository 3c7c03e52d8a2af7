//! Times a dense yielding crowd of 10,000 on a level, on one thread and on all.
//!
//! ```sh
//! cargo run --release -p avoidance-conformance --example crowd_bench -- level.obj [members]
//! ```
//!
//! The level is +Y up and in metres. It is repeated side by side until the crowd fits.

use std::error::Error;
use std::process::ExitCode;
use std::time::Instant;

use avoidance_conformance::backends::Parry;
use avoidance_conformance::oracle::Oracle;
use avoidance_conformance::scene::Collider;
use avoidance_conformance::soak::Spawner;
use avoidance_conformance::{Scene, backend};
use avoidance_core::glam::Vec3;
use avoidance_core::{Character, CharacterConfig, Crowd, CrowdMember, Gravity, YieldingCrowd};
use avoidance_parry::{ColliderHandle, World};

const DT: f32 = 1.0 / 60.0;
const SPEED: f32 = 3.0;
/// All who start in one square of this size press toward its middle.
const SQUARE: f32 = 16.0;
/// Ticks in which the crowd packs, before any is timed.
const WARM_UP: usize = 180;
const TIMED: usize = 120;

fn main() -> ExitCode {
    let failed = run().inspect_err(|error| eprintln!("{error}")).is_err();
    ExitCode::from(u8::from(failed))
}

fn run() -> Result<(), Box<dyn Error>> {
    let mut arguments = std::env::args().skip(1);
    let path = (arguments.next()).ok_or("usage: crowd_bench LEVEL.obj [MEMBERS]")?;
    let count = arguments.next().map_or(Ok(10_000), |text| text.parse())?;
    let mesh = avoidance_tool::level::load_mesh(&path)?;
    let corner = |pick: fn(Vec3, Vec3) -> Vec3| mesh.vertices.iter().copied().reduce(pick);
    let (low, high) = (corner(Vec3::min).zip(corner(Vec3::max))).ok_or("the level is empty")?;
    let level = Collider::new(mesh);
    let character = Character::new(0.4, 1.8, CharacterConfig::default())?;
    let places = places(&Scene::of([level.clone()]), &character, count)?;

    let shift = |copy: usize| Vec3::X * (high.x - low.x + 5.0) * copy as f32;
    let copies = count.div_ceil(places.len());
    let scene = Scene::of((0..copies).map(|copy| level.clone().at(shift(copy))));
    let backend = backend::build::<Parry>(&scene).map_err(|error| format!("{error:?}"))?;
    let start = |index: usize| places[index % places.len()] + shift(index / places.len());
    let starts: Vec<_> = (0..count).map(start).collect();
    let member = |&feet: &Vec3| CrowdMember::new(character, character.spawn(feet));
    let mut bench = Bench {
        members: starts.iter().map(member).collect(),
        crowd: YieldingCrowd::new(),
        world: backend.world(),
        lowest: low.y,
        starts,
    };
    println!("{count} members on {copies} copies of {path}");
    bench.report();
    Ok(())
}

/// Up to `count` places to stand on the level, as close together as random picks get.
fn places(level: &Scene, character: &Character, count: usize) -> Result<Vec<Vec3>, Box<dyn Error>> {
    let (oracle, spawner) = (Oracle::new(level), Spawner::new(level));
    let (mut taken, mut places) = (Crowd::new(character.height())?, Vec::new());
    let mut random = fastrand::Rng::with_seed(1);
    let picks = std::iter::from_fn(|| spawner.pick(&oracle, &mut random));
    for feet in picks.take(count.saturating_mul(4)) {
        let (capsule, mut is_free) = (character.capsule(&character.spawn(feet)), true);
        taken.near(capsule.center(), capsule.radius(), |_| is_free = false)?;
        if is_free && places.len() < count {
            taken.insert(capsule)?;
            places.push(feet);
        }
    }
    match places.is_empty() {
        true => Err("nobody to place, or no floor to stand on".into()),
        false => Ok(places),
    }
}

struct Bench<'a> {
    world: &'a World,
    lowest: f32,
    starts: Vec<Vec3>,
    members: Vec<CrowdMember>,
    crowd: YieldingCrowd<ColliderHandle>,
}

impl Bench<'_> {
    fn report(&mut self) {
        (0..WARM_UP).for_each(|_| _ = self.tick(true));
        // In turns, so that load on the machine slows both alike.
        let ticks = [(); TIMED].map(|()| [false, true].map(|parallel| self.tick(parallel)));
        for (index, name) in ["one thread ", "all threads"].into_iter().enumerate() {
            let mut times = ticks.map(|pair| pair[index]);
            times.sort_by(f64::total_cmp);
            let (best, median, worst) = (times[0], times[TIMED / 2], times[TIMED - 1]);
            println!("  {name}: {median:.2} ms a tick (from {best:.2} to {worst:.2})");
        }
        let count = self.members.len();
        let touches: usize = (0..count).map(|who| self.crowd.touched(who).count()).sum();
        let standing = self.members.iter().filter(|it| it.state.is_grounded());
        let (touches, standing) = (touches as f64 / count as f64, standing.count());
        println!("  each touches {touches:.1} others, and {standing} stand on the ground");
    }

    /// Gives the milliseconds of the crowd's step.
    fn tick(&mut self, parallel: bool) -> f64 {
        for (member, &start) in self.members.iter_mut().zip(&self.starts) {
            if member.state.position().y < self.lowest - 1.0 {
                member.state.teleport(start);
            }
            let goal = ((start / SQUARE).floor() + 0.5) * SQUARE;
            let way = (goal - member.state.position()).with_y(0.0);
            let wish = way.normalize_or_zero() * SPEED;
            member.input = Gravity::new(20.0).input(&member.state, wish, None, DT);
        }
        let (world, started) = (self.world, Instant::now());
        match parallel {
            true => self.crowd.par_step(&mut self.members, |_, _| world),
            false => self.crowd.step(&mut self.members, |_, _| world),
        }
        started.elapsed().as_secs_f64() * 1e3
    }
}
