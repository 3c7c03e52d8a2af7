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

pub fn plugin(app: &mut App) {
    app.add_systems(Startup, spawn)
        .add_systems(FixedUpdate, walk);
}

#[derive(Component)]
struct Walker {
    /// The way from the ring's middle to its place on it.
    spoke: Vec3,
    /// Walkers who all set off at once would lock like the stones of an arch.
    seconds_a_crossing: f32,
}

fn spawn(mut props: Props) {
    for index in 0..WALKERS {
        let share = f32::from(index) / f32::from(WALKERS);
        let spoke = Quat::from_rotation_y(share * TAU) * Vec3::X * RING_RADIUS;
        let color = Color::hsl(190.0 + 70.0 * share, 0.5, 0.62);
        let walker = Walker {
            spoke,
            seconds_a_crossing: 3.0 + 2.0 * share,
        };
        props
            .person("walker", MIDDLE + spoke, color)
            .insert((walker, CharacterController::default()));
    }
}

fn walk(time: Res<Time>, mut walkers: Query<(&Walker, &Position, &mut ControllerInput)>) {
    // Heading a little to one side gets two who meet head-on past each other.
    let veer = Quat::from_rotation_y(0.25);
    for (walker, position, mut input) in &mut walkers {
        let outward = (time.elapsed_secs() / walker.seconds_a_crossing) % 2.0 < 1.0;
        let goal = MIDDLE + if outward { -walker.spoke } else { walker.spoke };
        input.velocity = veer * (goal - position.0).with_y(0.0).clamp_length_max(1.0) * SPEED;
    }
}
