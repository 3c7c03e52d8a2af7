//! A ring of walkers who all cross its middle, over and over.

use std::f32::consts::TAU;

use avian3d::prelude::*;
use avoidance_avian::v0_7::{CharacterController, ControllerInput};
use bevy::prelude::*;

use crate::props::Props;

const WALKERS: u8 = 9;
const MIDDLE: Vec3 = vec3(-8.0, 0.0, -1.8);
const RING_RADIUS: f32 = 2.2;
const SPEED: f32 = 1.5;
const SECONDS_A_CROSSING: f32 = 5.0;

pub fn plugin(app: &mut App) {
    app.add_systems(Startup, spawn)
        .add_systems(FixedUpdate, walk);
}

/// The way from the ring's middle to this walker's place on it.
#[derive(Component)]
struct Walker(Vec3);

fn spawn(mut props: Props) {
    for index in 0..WALKERS {
        let share = f32::from(index) / f32::from(WALKERS);
        let spoke = Quat::from_rotation_y(share * TAU) * Vec3::X * RING_RADIUS;
        let color = Color::hsl(190.0 + 70.0 * share, 0.5, 0.62);
        props
            .person("walker", MIDDLE + spoke, color)
            .insert((Walker(spoke), CharacterController::default()));
    }
}

fn walk(time: Res<Time>, mut walkers: Query<(&Walker, &Position, &mut ControllerInput)>) {
    // Heading a little to one side keeps the ring from locking like an arch.
    let veer = Quat::from_rotation_y(0.25);
    let outward = (time.elapsed_secs() / SECONDS_A_CROSSING) % 2.0 < 1.0;
    for (Walker(spoke), position, mut input) in &mut walkers {
        let goal = MIDDLE + if outward { -*spoke } else { *spoke };
        input.velocity = veer * (goal - position.0).with_y(0.0).clamp_length_max(1.0) * SPEED;
    }
}
