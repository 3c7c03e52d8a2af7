//! What the soak of action games adds to a walk: slides, launches, crouch jumps, ticks with no snap,
//! conveyors and unwalkable surfaces.

use avoidance_core::glam::Vec3;
use fastrand::Rng;

use super::draw::Draw;
use super::driver::{JUMP_SPEED, heading, ticks_in};
use crate::scene::{Input, ResizeFrom, Scene};

/// The fastest launch, as a multiple of the soak's speed.
const MAX_LAUNCH: f32 = 3.0;

/// In half of the worlds, makes some colliders conveyors of up to `speed`, and some unwalkable.
pub(super) fn add_surfaces(level: &mut Scene, speed: f32, random: &mut Rng) {
    if random.bool() {
        return;
    }
    for index in 0..level.colliders.len() {
        let velocity = heading(level, random.yaw() / 360.0) * speed * random.between(0.1, 1.0);
        match random.u8(..8) {
            0 | 1 => level.colliders[index].surface_velocity = velocity,
            2 => level.colliders[index].walkable = false,
            _ => {}
        }
    }
}

/// The stretch `walk`, or most often one with an action in its place.
pub(super) fn stretch(level: &Scene, walk: Input, speed: f32, random: &mut Rng) -> Input {
    let ahead = heading(level, random.yaw() / 360.0) * speed * random.between(0.0, MAX_LAUNCH);
    let rise = level.up.normalize() * JUMP_SPEED * level.length_unit * random.within(1.0);
    let slide = Input {
        slide: true,
        ..Input::new(ticks_in(level, random.between(0.0, 2.0)), Vec3::ZERO)
    };
    let mut input = match random.u8(..12) {
        0..=4 => slide,
        _ => walk,
    };
    match (random.u8(..6), input.slide) {
        (0 | 1, true) => input.launch = Some(ahead),
        (2, _) => input.launch = Some(ahead + rise),
        (3, true) => input.jump = walk.jump,
        (3 | 4, false) => input.snap = Some(false),
        (5, _) => {
            let crouched = (0.55 * level.height).max(2.0 * level.radius);
            input.height = Some(if random.bool() {
                crouched
            } else {
                level.height
            });
            let anchors = [ResizeFrom::Feet, ResizeFrom::Center, ResizeFrom::Head];
            input.resize_from = random.choice(anchors);
        }
        _ => {}
    }
    input
}
