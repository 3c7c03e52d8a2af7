//! The keyboard's capsule.

use avian3d::prelude::*;
use avoidance_avian::v0_7::{
    Anchor, CharacterController, ControllerInput, ControllerMode, ControllerMotor,
    ControllerSensors, ControllerState, Motor, Slip, Yielding,
};
use bevy::prelude::*;

use crate::camera::Orbit;
use crate::props::{PERSON_HEIGHT, Props};

const START: Vec3 = vec3(0.0, 0.0, 5.0);
const WALK_SPEED: f32 = 5.0;
const RUN_SPEED: f32 = 9.0;
const CROUCHED_HEIGHT: f32 = 1.0;
/// Ten times a walker's, so that it pushes through the crowd at the door.
const MASS: f32 = 700.0;
/// Below this height it has fallen out of the yard.
const ABYSS: f32 = -15.0;

pub fn plugin(app: &mut App) {
    app.add_systems(Startup, spawn)
        .add_systems(Update, (steer, switch_mover, restart, match_mesh));
}

#[derive(Component)]
pub struct Player;

fn spawn(mut props: Props) {
    props
        .person("player", START, Color::srgb(0.95, 0.95, 0.92))
        .insert((Player, CharacterController::default(), Yielding::new(MASS)))
        .insert((
            ControllerMotor::new(Motor::default().with_air_jumps(1)),
            ControllerSensors::default(),
        ));
}

fn steer(
    keys: Res<ButtonInput<KeyCode>>,
    orbit: Single<&Orbit>,
    player: Single<(&mut ControllerMotor, &mut ControllerInput), With<Player>>,
) {
    use KeyCode::*;
    let (mut motor, mut input) = player.into_inner();
    let held = |any: &[KeyCode]| f32::from(keys.any_pressed(any.iter().copied()));
    let way = vec3(
        held(&[KeyD, ArrowRight]) - held(&[KeyA, ArrowLeft]),
        held(&[Space]) - held(&[KeyX]),
        held(&[KeyS, ArrowDown]) - held(&[KeyW, ArrowUp]),
    );
    let speed = WALK_SPEED.lerp(RUN_SPEED, held(&[ShiftLeft, ShiftRight]));
    let level = orbit.heading * way.with_y(0.0).normalize_or_zero();
    (motor.stick, motor.settings.speed) = (level, speed);
    motor.slide = keys.pressed(KeyZ);
    motor.hold_jump(keys.pressed(Space));
    // The free mover has no motor, and flies by this.
    input.velocity = level.with_y(way.y) * speed;
    input.height = Some(PERSON_HEIGHT.lerp(CROUCHED_HEIGHT, held(&[KeyX])));
    input.anchor = Anchor::Head;
}

fn switch_mover(
    keys: Res<ButtonInput<KeyCode>>,
    mut controller: Single<&mut CharacterController, With<Player>>,
) {
    // The choice of slip belongs to the free mover.
    if keys.just_pressed(KeyCode::KeyC) {
        **controller = CharacterController::free().with_slip(match controller.slip {
            Slip::Classic => Slip::Default,
            _ => Slip::Classic,
        });
    }
    if keys.just_pressed(KeyCode::KeyF) {
        **controller = match controller.mode {
            ControllerMode::Free => CharacterController::default(),
            _ => CharacterController::free(),
        };
    }
}

fn restart(
    keys: Res<ButtonInput<KeyCode>>,
    player: Single<(&mut Transform, &mut ControllerState), With<Player>>,
) {
    let (mut transform, mut state) = player.into_inner();
    if keys.just_pressed(KeyCode::KeyR) || transform.translation.y < ABYSS {
        transform.translation = START + Vec3::Y * PERSON_HEIGHT / 2.0;
        *state = ControllerState::default();
    }
}

type ResizedPlayer = (With<Player>, Changed<Collider>);

/// Crouching resizes the collider, and the mesh follows it.
fn match_mesh(
    player: Single<(&Collider, &Mesh3d), ResizedPlayer>,
    mut meshes: ResMut<Assets<Mesh>>,
) {
    let (collider, handle) = *player;
    if let Some(capsule) = collider.shape().as_capsule()
        && let Some(mut mesh) = meshes.get_mut(handle)
    {
        *mesh = Mesh::from(Capsule3d::new(capsule.radius, capsule.height()))
            .translated_by(capsule.center());
    }
}
