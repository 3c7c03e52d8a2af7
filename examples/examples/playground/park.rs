//! The parts of an action game: a half pipe, a conveyor, ice, and a trigger that throws the player.

use std::f32::consts::FRAC_PI_2;

use avian3d::prelude::*;
use avoidance_avian::v0_7::{
    ControllerCrossedSensor, ControllerInput, ControllerOutput, ControllerSurface, Crossing,
};
use bevy::prelude::*;

use crate::props::{Props, standing};

/// The middle of the half pipe's floor. It is open toward the yard, and swings along Z.
const PIPE: Vec3 = vec3(12.6, 0.0, -9.5);
const PIPE_RADIUS: f32 = 3.5;
const PIPE_FACES: u8 = 12;
/// Enough for a height of about 4 m.
const SPRING_SPEED: f32 = 14.0;

const CONCRETE: Color = Color::srgb(0.80, 0.76, 0.68);
const RUBBER: Color = Color::srgb(0.85, 0.55, 0.15);
const ICE: Color = Color::srgb(0.72, 0.90, 0.98);
const SPRING: Color = Color::srgb(0.90, 0.25, 0.35);

pub fn plugin(app: &mut App) {
    app.add_systems(Startup, (half_pipe, surfaces, spring).chain())
        .add_observer(throw);
}

fn half_pipe(mut props: Props) {
    let bend = FRAC_PI_2 / f32::from(PIPE_FACES);
    let size = vec3(4.0, 0.2, 2.0 * PIPE_RADIUS * (bend / 2.0).sin());
    // From the curve's axis to the middle of a block, whose top is a chord of the curve.
    let arm = Vec3::NEG_Y * (PIPE_RADIUS * (bend / 2.0).cos() + size.y / 2.0);
    for side in [-1.0, 1.0] {
        let axis = PIPE + vec3(0.0, PIPE_RADIUS, side);
        for face in (0..PIPE_FACES).map(f32::from) {
            let tilt = Quat::from_rotation_x(-side * bend * (face + 0.5));
            let place = Transform::from_translation(axis + tilt * arm).with_rotation(tilt);
            props
                .block("half pipe", size, place, CONCRETE)
                .insert(RigidBody::Static);
        }
    }
}

fn surfaces(mut props: Props) {
    let plain = ControllerSurface::default();
    let (belt, ice) = (
        plain.with_velocity(Vec3::NEG_Z * 4.0),
        plain.with_grip(0.08),
    );
    for (name, base, size, color, surface) in [
        (
            "conveyor",
            vec3(12.6, 0.0, 1.0),
            vec3(2.0, 0.1, 8.0),
            RUBBER,
            belt,
        ),
        (
            "ice",
            vec3(-12.8, 0.0, -7.0),
            vec3(4.0, 0.02, 12.0),
            ICE,
            ice,
        ),
    ] {
        props
            .block(name, size, standing(base, size), color)
            .insert((RigidBody::Static, surface));
    }
}

#[derive(Component)]
struct Spring;

fn spring(mut props: Props) {
    props
        .disc(
            "spring",
            Cylinder::new(0.7, 0.1),
            vec3(6.5, 0.0, 5.0),
            SPRING,
        )
        .insert((Spring, RigidBody::Static, Sensor));
}

fn throw(
    crossed: On<ControllerCrossedSensor>,
    springs: Query<(), With<Spring>>,
    mut controllers: Query<(&mut ControllerInput, &ControllerOutput)>,
) {
    if crossed.crossing == Crossing::Entered
        && springs.contains(crossed.sensor)
        && let Ok((mut input, output)) = controllers.get_mut(crossed.entity)
    {
        input.launch = Some(output.velocity().with_y(SPRING_SPEED));
    }
}
