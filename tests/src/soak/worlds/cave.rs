//! A bumpy cave: a ring of tunnel whose floor curves up into its walls and its roof.

use std::f32::consts::TAU;

use avoidance_core::glam::{Quat, Vec3, vec3};
use fastrand::Rng;

use super::walls;
use crate::scene::{Collider, Mesh};
use crate::soak::draw::Draw;

/// From the middle of the world to the middle of the tunnel.
const RING: f32 = 4.2;
/// Half the width between the walls, which keep in a walk on the tunnel's outside.
const HALF: f32 = 7.0;
/// The most that the tunnel rises and falls on its way round.
const MAX_SWELL: f32 = 0.6;
/// The largest bump, as a share of a facet's width. Larger ones would fold the inner wall over.
const MAX_BUMP: f32 = 0.25;

pub(super) fn generate(random: &mut Rng) -> Vec<Collider> {
    let (half_width, half_height) = (random.between(1.5, 2.3), random.between(1.4, 1.9));
    let (facet, swell) = (random.between(0.35, 0.7), random.within(MAX_SWELL));
    let bump = facet * random.between(MAX_BUMP / 3.0, MAX_BUMP);
    let sections = (TAU * RING / facet) as u32;
    let sides = (TAU * half_width.max(half_height) / facet) as u32;
    let mut vertices = Vec::new();
    for section in 0..sections {
        let bearing = TAU * section as f32 / sections as f32;
        let middle = vec3(RING, half_height + swell * (2.0 * bearing).sin(), 0.0);
        for side in 0..sides {
            let (sine, cosine) = (TAU * side as f32 / sides as f32).sin_cos();
            let smooth = middle + vec3(half_width * cosine, half_height * sine, 0.0);
            let place = Quat::from_rotation_y(bearing) * smooth + random.vector(-bump, bump);
            vertices.push(in_millimetres(place));
        }
    }
    let rock = Mesh::new(vertices, triangles(sections, sides));
    walls(HALF).chain([Collider::new(rock)]).collect()
}

fn in_millimetres(place: Vec3) -> Vec3 {
    (place * 1000.0).round() / 1000.0
}

/// A grid that closes in both directions, and faces the inside of the tunnel.
fn triangles(sections: u32, sides: u32) -> Vec<[u32; 3]> {
    let at = move |section, side| section % sections * sides + side % sides;
    let cells = (0..sections).flat_map(|section| (0..sides).map(move |side| (section, side)));
    let halves = |(section, side)| {
        let (first, last) = (at(section, side), at(section + 1, side + 1));
        [
            [first, at(section, side + 1), last],
            [first, last, at(section + 1, side)],
        ]
    };
    cells.flat_map(halves).collect()
}
