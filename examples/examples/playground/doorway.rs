//! A crowd that yields, and walks back and forth through a door. The player can push through it.

use avian3d::prelude::*;
use avoidance_avian::v0_7::{CharacterController, ControllerInput, Yielding};
use bevy::prelude::*;

use crate::course::wall;
use crate::props::Props;

const ROWS: u8 = 6;
const COLUMNS: u8 = 5;
/// The door's middle, as (x, z). Its wall runs along Z, behind the player's start.
const DOOR: Vec2 = vec2(0.0, 11.0);
/// Between the middles of its posts, which leaves 1.2 m.
const DOOR_WIDTH: f32 = 1.5;
const WALL_LENGTH: f32 = 8.0;
/// How far beyond the door the walkers steer.
const GOAL_DISTANCE: f32 = 9.0;
const SECONDS_A_CROSSING: f32 = 25.0;
const SPEED: f32 = 2.5;

pub fn plugin(app: &mut App) {
    app.add_systems(Startup, spawn)
        .add_systems(FixedUpdate, walk);
}

#[derive(Component)]
struct Walker;

fn spawn(mut props: Props) {
    for side in [Vec2::Y, Vec2::NEG_Y] {
        let [post, end] = [DOOR_WIDTH, WALL_LENGTH].map(|span| DOOR + side * span / 2.0);
        wall(&mut props, "door's wall", post, end);
    }
    for index in 0..ROWS * COLUMNS {
        let (row, column) = (f32::from(index / COLUMNS), f32::from(index % COLUMNS));
        let place = DOOR + vec2(-3.0 - row, column - f32::from(COLUMNS - 1) / 2.0);
        let color = Color::hsl(15.0 + f32::from(index), 0.6, 0.62);
        props
            .person("yielding walker", vec3(place.x, 0.0, place.y), color)
            .insert((Walker, CharacterController::default(), Yielding::default()));
    }
}

fn walk(time: Res<Time>, mut walkers: Query<(&Position, &mut ControllerInput), With<Walker>>) {
    let outward = (time.elapsed_secs() / SECONDS_A_CROSSING) % 2.0 < 1.0;
    let goal = DOOR + if outward { Vec2::X } else { Vec2::NEG_X } * GOAL_DISTANCE;
    for (position, mut input) in &mut walkers {
        let way = (goal - position.xz()).clamp_length_max(1.0);
        input.velocity = vec3(way.x, 0.0, way.y) * SPEED;
    }
}
