//! Terrain, as a heightfield or as a mesh with an uneven grid.

use std::f32::consts::TAU;

use avoidance_core::glam::{Vec2, Vec3, vec2, vec3};
use fastrand::Rng;

use super::walls;
use crate::scene::{Collider, Heightfield, Shape};
use crate::soak::draw::Draw;

/// How uneven a terrain is. Heights are shares of a cell's width, and so are slopes.
pub(super) struct Relief {
    /// The least and the most width of a cell.
    cell: [f32; 2],
    /// The steepest slope of each of the two waves.
    wave_slope: f32,
    /// The most that a vertex is above or below the waves.
    noise: f32,
    /// The share of the vertices that are the bottom of a pit.
    pits: f32,
}

pub(super) const GENTLE: Relief = Relief {
    cell: [0.6, 1.4],
    wave_slope: 0.2,
    noise: 0.05,
    pits: 0.0,
};
pub(super) const ROUGH: Relief = Relief {
    cell: [0.45, 1.0],
    wave_slope: 0.25,
    noise: 0.45,
    pits: 0.0,
};
pub(super) const CRAGGY: Relief = Relief {
    cell: [0.6, 1.3],
    wave_slope: 0.25,
    noise: 0.8,
    pits: 0.08,
};

/// Half the width between the walls.
const HALF: f32 = 7.0;
/// The terrain reaches into the walls by this much, so that no gap is left beside them.
const OVERLAP: f32 = 0.1;
/// A mesh's vertices leave the grid by up to this share of a cell, which folds no triangle over.
const JITTER: f32 = 0.15;

pub(super) fn generate(relief: &Relief, random: &mut Rng) -> Vec<Collider> {
    let width = 2.0 * (HALF + OVERLAP);
    let cells = (width / random.between(relief.cell[0], relief.cell[1])).round() as usize;
    let cell = width / cells as f32;
    let waves = [(); 2].map(|()| Wave::new(relief.wave_slope, random));
    let mut height = |row: usize, column: usize| {
        let place = vec2(column as f32, row as f32) * cell;
        let ground: f32 = waves.iter().map(|wave| wave.height(place)).sum();
        let pit = match random.chance(relief.pits) {
            true => random.between(1.0, 2.5) * cell,
            false => 0.0,
        };
        let noise = relief.noise * cell;
        random.between(ground - pit - noise, ground - pit + noise)
    };
    let heights = (0..=cells).map(|row| (0..=cells).map(|column| height(row, column)).collect());
    let field = Heightfield::new(vec3(width, 1.0, width), heights.collect());
    let shape = match random.bool() {
        true => field.into(),
        false => jittered(&field, JITTER * cell, random),
    };
    walls(HALF).chain([Collider::new(shape)]).collect()
}

fn jittered(field: &Heightfield, reach: f32, random: &mut Rng) -> Shape {
    let mut mesh = field.to_mesh();
    let is_inner = |vertex: &&mut Vec3| vertex.x.abs().max(vertex.z.abs()) < HALF;
    for vertex in mesh.vertices.iter_mut().filter(is_inner) {
        *vertex += random.spot(reach);
    }
    mesh.into()
}

struct Wave {
    /// Radians a metre, along x and z.
    frequency: Vec2,
    phase: f32,
    amplitude: f32,
}

impl Wave {
    fn new(slope: f32, random: &mut Rng) -> Self {
        let frequency = TAU / random.between(4.0, 12.0);
        Self {
            frequency: Vec2::from_angle(random.between(0.0, TAU)) * frequency,
            phase: random.between(0.0, TAU),
            amplitude: slope / frequency,
        }
    }

    fn height(&self, place: Vec2) -> f32 {
        self.amplitude * (self.frequency.dot(place) + self.phase).sin()
    }
}
