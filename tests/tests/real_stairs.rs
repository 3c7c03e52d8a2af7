//! A character walks up and down the stairs of real levels, where those are at hand.
//!
//! The heights are those of the levels' own floors. A test whose level is absent is listed as ignored,
//! which the standard harness cannot decide at run time.

#[path = "common/engines.rs"]
mod engines;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use avoidance_conformance::Scene;
use avoidance_conformance::play::play;
use avoidance_conformance::scene::{Collider, Expect, Input, Mesh, Mode, Want};
use avoidance_core::glam::{Vec2, Vec3};
use libtest_mimic::{Arguments, Trial};

use crate::engines::ENGINES;

const LEVELS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../shared/levels");
const SPEED: f32 = 3.0;
/// The walk starts this far over the floor, and has this many ticks to land.
const DROP: (f32, u32) = (0.01, 12);

struct Flight {
    name: &'static str,
    level: &'static str,
    max_step: f32,
    /// Of the floor below and the one above.
    heights: [f64; 2],
    /// The x and z of the way up.
    way: &'static [[f32; 2]],
}

impl Flight {
    fn file(&self) -> PathBuf {
        Path::new(LEVELS).join(self.level)
    }

    fn into_trial(self) -> Trial {
        let is_absent = !self.file().exists();
        let title = match is_absent {
            true => format!("{} (needs ../shared/levels/{})", self.name, self.level),
            false => self.name.to_owned(),
        };
        let run = move || {
            self.walk();
            Ok(())
        };
        Trial::test(title, run).with_ignored_flag(is_absent)
    }

    fn walk(&self) {
        let scene = self.scene(avoidance_tool::level::load_mesh(self.file()).unwrap());
        let mut failures = Vec::new();
        for &engine in ENGINES {
            for (label, variant) in scene.variants() {
                let failed = play(&variant, engine).unwrap().failures.into_iter();
                failures.extend(failed.map(|it| format!("{}, {label}: {it}", engine.name())));
            }
        }
        assert!(failures.is_empty(), "{}", failures.join("\n"));
    }

    fn scene(&self, level: Mesh) -> Scene {
        let mut scene = Scene::of([Collider::new(level)]);
        let ([x, z], [bottom, top]) = (self.way[0], self.heights);
        (scene.mode, scene.start) = (Mode::Character, Vec3::new(x, bottom as f32 + DROP.0, z));
        (scene.max_step, scene.snap) = (self.max_step, self.max_step);
        (scene.sweep.speeds, scene.sweep.tick_rates) = (vec![8.0], vec![20.0]);

        let legs = self.way.windows(2).map(|ends| {
            let leg = Vec2::from(ends[1]) - Vec2::from(ends[0]);
            let ticks = (leg.length() / SPEED * scene.tick_rate).round();
            let velocity = leg * scene.tick_rate / ticks;
            Input::new(ticks as u32, [velocity.x, 0.0, velocity.y])
        });
        let up: Vec<_> = legs.collect();
        scene.inputs = [&[Input::new(DROP.1, Vec3::ZERO)], &up[..]].concat();
        let turn = scene.ticks();
        let down = up
            .iter()
            .rev()
            .map(|leg| Input::new(leg.ticks, -leg.velocity));
        scene.inputs.extend(down);

        let [mut always, mut at_the_top, mut at_the_end] = [(); 3].map(|()| Expect::default());
        (always.from, always.grounded) = (Some(DROP.1 + 1), Some(true));
        let (min, max) = (None, Some(1.01));
        always.pace = Some(Want::Between { min, max });
        (at_the_top.at, at_the_top.y) = (Some(turn), Some(Want::Near(top)));
        at_the_end.y = Some(Want::Near(bottom));
        scene.expect = vec![always, at_the_top, at_the_end];
        scene
    }
}

const FLIGHTS: [Flight; 4] = [
    Flight {
        name: "the_straight_stairs_of_the_dungeon",
        level: "dungeon.obj",
        max_step: 0.3,
        heights: [9.998, 15.0],
        way: &[[19.84, -52.5], [19.84, -67.0]],
    },
    Flight {
        name: "the_curved_stairs_of_the_dungeon",
        level: "dungeon.obj",
        max_step: 0.3,
        heights: [0.0, 9.998],
        way: &[
            [-11.0, 0.3],
            [-13.1, 0.26],
            [-16.1, -1.25],
            [-18.9, -3.9],
            [-20.5, -7.5],
            [-20.5, -12.0],
            [-18.7, -16.1],
            [-15.7, -19.0],
            [-13.0, -20.3],
            [-6.0, -20.5],
        ],
    },
    // The stairs of this level rise by up to 1.53 each.
    Flight {
        name: "the_west_stairs_of_nav_test",
        level: "nav_test.obj",
        max_step: 1.6,
        heights: [-2.368, 7.133],
        way: &[[-18.4, 22.9], [-20.08, 9.1]],
    },
    Flight {
        name: "the_east_stairs_of_nav_test",
        level: "nav_test.obj",
        max_step: 1.6,
        heights: [-2.368, 8.236],
        way: &[[-15.2, 1.42], [-5.45, -8.99], [-2.5, -9.5]],
    },
];

fn main() -> ExitCode {
    let trials = FLIGHTS.map(Flight::into_trial);
    libtest_mimic::run(&Arguments::from_args(), trials.into()).exit_code()
}
