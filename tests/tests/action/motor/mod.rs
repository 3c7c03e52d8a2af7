//! The motor, with its defaults: 6 m/s, 50 m/s² up and 40 down, gravity 25 and a jump of 1.2 m.

mod bad_input;
mod interruptions;
mod jumping;
mod replays;
mod running;

use avoidance_conformance::Scene;
use avoidance_conformance::scene::{Action, Collider, Edit};
use avoidance_core::glam::Vec3;
use avoidance_core::{
    Character, CharacterConfig, Controls, CrowdMember, Error, Gravity, Motor, MotorState, Stepped,
    YieldingCrowd,
};

use crate::engines::ENGINES;
use crate::rig::{GRAVITY, Rig, assert_at, assert_near, floor, slope, wall};

const IDLE: Controls = Controls::new(Vec3::ZERO);
const RUN: Controls = Controls::new(Vec3::X);
const JUMP: Controls = IDLE.with_jump(true);

/// A tick at 30 Hz can miss the top of a jump by g dt² / 8.
const APEX: f32 = 0.005;

struct Player<'a> {
    rig: Rig<'a>,
    motor: Motor,
    state: MotorState,
    highest: f32,
    jumps: u32,
}

impl Player<'_> {
    fn tick(&mut self, controls: Controls) -> Stepped<usize> {
        let input = (self.motor).input(&mut self.state, &self.rig.state, controls, self.rig.dt);
        let stepped = self.rig.step(input.unwrap());
        self.highest = self.highest.max(self.rig.position().y);
        self.jumps += u32::from(self.state.jumped());
        stepped
    }

    fn hold(&mut self, controls: Controls, seconds: f32) -> Vec3 {
        for _ in 0..self.rig.ticks(seconds) {
            self.tick(controls);
        }
        self.rig.position()
    }

    /// Lets another input drive it.
    fn walk(&mut self, wish: Vec3, seconds: f32) {
        for _ in 0..self.rig.ticks(seconds) {
            self.rig.walk(wish);
        }
    }

    /// The seconds until it lands.
    fn flight(&mut self, controls: Controls) -> f32 {
        let ticks = (1..10_000).find(|_| self.tick(controls).landed()).unwrap();
        ticks as f32 * self.rig.dt
    }
}

/// Runs `test` on each backend at 30, 60 and 240 Hz, with the player standing.
fn each_rate(scene: &Scene, test: impl Fn(&mut Player)) {
    for (&engine, rate) in ENGINES
        .iter()
        .flat_map(|it| [30.0, 60.0, 240.0].map(|rate| (it, rate)))
    {
        println!("{} at {rate} Hz", engine.name());
        let mut scene = scene.clone();
        scene.tick_rate = rate;
        test(&mut Player {
            rig: Rig::new(&scene, engine).settled(),
            motor: Motor::default(),
            state: MotorState::default(),
            highest: f32::MIN,
            jumps: 0,
        });
    }
}

fn on_a_floor(test: impl Fn(&mut Player)) {
    each_rate(&Scene::of([floor()]), test);
}

/// A floor that ends at x = 3, over a long drop.
fn cliff() -> Scene {
    Scene::of([Collider::cuboid([10.0, 1.0, 10.0]).at([-2.0, -0.5, 0.0])])
}
