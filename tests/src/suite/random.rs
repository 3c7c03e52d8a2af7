//! Seeded worlds of clutter, with a walk through them that only the oracle judges.

use std::f64::consts::TAU;

use avoidance_core::glam::{DVec3, Vec3, vec3};
use fastrand::Rng;

use super::specimens::specimens;
use crate::oracle::{Oracle, Pill};
use crate::scene::{Collider, Frame, Input, Mode, Shape};
use crate::{Ability, Scene};

/// Random worlds of one mode, with seeds from 0.
pub(super) struct Series {
    label: &'static str,
    mode: Mode,
    count: u64,
}

pub(super) const WORLDS: [Series; 3] = [
    Series::new("free", Mode::Free, 16),
    Series::new("classic", Mode::Classic, 4),
    Series::new("character", Mode::Character, 8),
];

impl Series {
    const fn new(label: &'static str, mode: Mode, count: u64) -> Self {
        Self { label, mode, count }
    }

    pub fn each(&self) -> impl Iterator<Item = (String, Mode, u64)> {
        (0..self.count).map(|seed| (format!("{}::seed_{seed}", self.label), self.mode, seed))
    }
}

/// Half the room's width. With this much clutter, most moves touch several things.
const ROOM: f32 = 6.0;
const CLUTTER: usize = 24;
const LEGS: usize = 24;
const SPEEDS: [f64; 5] = [0.3, 1.5, 5.0, 30.0, 200.0];

pub(super) fn between(random: &mut Rng, low: f64, high: f64) -> f64 {
    low + (high - low) * random.f64()
}

pub(super) fn direction(random: &mut Rng) -> DVec3 {
    let height = between(random, -1.0, 1.0);
    (heading(random) * (1.0 - height * height).sqrt()).with_y(height)
}

fn heading(random: &mut Rng) -> DVec3 {
    let (sine, cosine) = between(random, 0.0, TAU).sin_cos();
    DVec3::new(cosine, 0.0, sine)
}

/// A closed room full of shapes that overlap each other, and a few hundred moves through it from a
/// clear start. It needs nothing in `lacks` but the boxes of its walls.
///
/// The capsule's size varies with the seed. Every fourth world stands 5 km out, and every fourth is
/// in centimetres.
pub fn random_world(mode: Mode, seed: u64, lacks: &[Ability]) -> Scene {
    let mut scene = furnished(mode, seed, lacks);
    let mut random = Rng::with_seed(!seed);
    scene.radius = between(&mut random, 0.2, 0.5) as f32;
    scene.height = 2.0 * scene.radius + between(&mut random, -0.2, 1.2).max(0.0) as f32;
    scene.start = clear_start(&scene, &mut random);
    scene.inputs = (0..LEGS).map(|_| leg(mode, &mut random)).collect();
    match seed % 4 {
        1 => scene.frame = Frame::new(Vec3::ZERO, vec3(4998.0, -300.0, 3003.0), 1.0),
        3 => scene.frame.scale = 100.0,
        _ => {}
    }
    scene
}

/// The world alone, which tells what it needs.
pub(super) fn furnished(mode: Mode, seed: u64, lacks: &[Ability]) -> Scene {
    let mut random = Rng::with_seed(seed);
    let mut shapes: Vec<_> = specimens().into_iter().map(|(_, shape)| shape).collect();
    shapes.retain(|shape| {
        let needs = Scene::of([Collider::new(shape.clone())]).abilities();
        *shape != Shape::Plane && !needs.iter().any(|ability| lacks.contains(ability))
    });
    let mut scene = Scene::of(room());
    (scene.mode, scene.about) = (mode, format!("Random world {seed}."));
    for _ in 0..CLUTTER {
        let Some(shape) = random.choice(&shapes) else {
            break;
        };
        let mut thing = Collider::new(shape.scaled(between(&mut random, 0.2, 1.0) as f32));
        thing.position = spot(&mut random, 2.0);
        if !lacks.contains(&Ability::Rotation) && random.u8(..4) > 0 {
            thing.rotation = (direction(&mut random) * 180.0).as_vec3();
        }
        scene.colliders.push(thing);
    }
    scene
}

fn room() -> impl Iterator<Item = Collider> {
    let sides = Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]);
    sides.map(|side| {
        let size = Vec3::splat(2.0 * ROOM + 2.0) - side.abs() * (2.0 * ROOM + 1.0);
        Collider::cuboid(size).at(Vec3::Y * ROOM + side * (ROOM + 0.5))
    })
}

fn spot(random: &mut Rng, ceiling: f64) -> Vec3 {
    let [x, z] = [(); 2].map(|()| between(random, -1.0, 1.0) * f64::from(ROOM - 1.0));
    DVec3::new(x, between(random, 0.0, ceiling), z).as_vec3()
}

/// Nothing reaches the top of the room, so this soon ends.
fn clear_start(scene: &Scene, random: &mut Rng) -> Vec3 {
    const CLEARANCE: f64 = 0.01;
    let (oracle, radius, height) = (Oracle::new(scene), scene.radius, scene.height);
    loop {
        let tip = spot(random, ROOM.into());
        let pill = Pill::standing(tip.as_dvec3(), DVec3::Y, radius.into(), height.into());
        if oracle.gap(&pill, CLEARANCE) >= CLEARANCE {
            return tip;
        }
    }
}

fn leg(mode: Mode, random: &mut Rng) -> Input {
    let speed = SPEEDS[random.usize(..SPEEDS.len())];
    let ticks = random.u32(1..=if speed > 10.0 { 6 } else { 30 });
    let level = heading(random) * speed;
    if mode == Mode::Character {
        return Input {
            jump: (random.u8(..4) == 0).then_some(6.0),
            ..Input::new(ticks, level.as_vec3())
        };
    }
    // Mostly downward, which keeps it among the clutter.
    let sink = between(random, -0.3, 1.0) * speed;
    Input::new(ticks, level.with_y(-sink).as_vec3())
}
