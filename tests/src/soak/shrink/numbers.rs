//! Default settings and round numbers, wherever the fault survives them.

use avoidance_core::glam::Vec3;

use super::Shrinker;
use crate::scene::{Collider, Scene, Shape};

/// Each gives one setting of a scene the value that it has in another.
const SETTINGS: [fn(&mut Scene, &Scene); 14] = [
    |scene, plain| scene.frame.offset = plain.frame.offset,
    |scene, plain| scene.frame.rotation = plain.frame.rotation,
    |scene, plain| *scene = scene.at_tick_rate(plain.tick_rate),
    |scene, plain| scene.tick_rate = plain.tick_rate,
    |scene, plain| (scene.radius, scene.height) = (plain.radius, plain.height),
    |scene, plain| scene.height = plain.height,
    |scene, plain| scene.max_slope = plain.max_slope,
    |scene, plain| scene.max_step = plain.max_step,
    |scene, plain| scene.snap = plain.snap,
    |scene, plain| scene.max_drop = plain.max_drop,
    |scene, plain| scene.stay_with_platform = plain.stay_with_platform,
    |scene, plain| scene.flat_foot = plain.flat_foot,
    |scene, plain| scene.constant_ground_speed = plain.constant_ground_speed,
    |scene, _| scene.colliders.iter_mut().for_each(|it| it.one_way = false),
];

/// Numbers are rounded to one over each of these, coarsest first.
const PRECISIONS: [f32; 4] = [10.0, 100.0, 1_000.0, 10_000.0];

impl Shrinker {
    pub(super) fn default_settings(&mut self) {
        let plain = Scene::default();
        for reset in SETTINGS {
            self.try_change(|scene| reset(scene, &plain));
        }
    }

    pub(super) fn round_numbers(&mut self) {
        for index in 0..self.case.scene.colliders.len() {
            self.try_rounding(|scene, to| round_collider(&mut scene.colliders[index], to));
        }
        self.try_rounding(|scene, to| scene.start = rounded(scene.start, to));
        self.try_rounding(|scene, to| {
            for input in &mut scene.inputs {
                input.velocity = rounded(input.velocity, to);
                input.stick = input.stick.map(|it| rounded(it, to));
            }
        });
        self.try_rounding(|scene, to| scene.frame.rotation = rounded(scene.frame.rotation, to));
    }

    fn try_rounding(&mut self, round: impl Fn(&mut Scene, f32)) {
        for precision in PRECISIONS {
            if self.try_change(|scene| round(scene, precision)) {
                return;
            }
        }
    }
}

fn rounded(vector: Vec3, precision: f32) -> Vec3 {
    // Adding zero turns -0 into 0.
    (vector * precision).round() / precision + 0.0
}

fn round_collider(collider: &mut Collider, precision: f32) {
    collider.position = rounded(collider.position, precision);
    collider.rotation = rounded(collider.rotation, precision);
    round_shape(&mut collider.shape, precision);
}

fn round_shape(shape: &mut Shape, precision: f32) {
    let round = |vector: &mut Vec3| *vector = rounded(*vector, precision);
    match shape {
        Shape::Box { size } => round(size),
        Shape::Hull { points } => points.iter_mut().for_each(round),
        Shape::Rounded { inner, .. } => round_shape(inner, precision),
        Shape::Mesh(mesh) if mesh.file.is_none() => {
            *shape = mesh.mapped(|vertex| rounded(vertex, precision)).into();
        }
        Shape::Compound { parts } => {
            for part in parts {
                round(&mut part.position);
                round(&mut part.rotation);
                round_shape(&mut part.shape, precision);
            }
        }
        _ => {}
    }
}
