//! Four players under bevy_ggrs's sync test, which rolls back on every frame and needs no socket.
//!
//! They ride a turning ferry, crouch under a beam, run into each other, and steer by their output.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::time::Duration;

use avian3d::prelude::*;
use avoidance_avian::v0_7::{
    AvoidancePlugin, AvoidanceSystems, CharacterController, ControllerInput, ControllerOrder,
    ControllerOutput, ControllerState, Yielding,
};
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy_ggrs::prelude::*;
use bevy_ggrs::{LocalInputs, LocalPlayers, RollbackFrameCount};

/// A player's input is its buttons.
type Config = GgrsConfig<u8>;
const FORWARD: u8 = 1;
const JUMP: u8 = 2;
const CROUCH: u8 = 4;

const PLAYERS: usize = 4;
const FRAMES: i32 = 300;
/// Each frame is played again from so many frames back.
const ROLLBACK: usize = 5;
const SPEED: f32 = 3.0;

fn main() {
    let mut app = App::new();
    app.add_plugins((
        MinimalPlugins,
        TransformPlugin,
        GgrsPlugin::<Config>::default(),
    ))
    .add_plugins((
        PhysicsPlugins::new(GgrsSchedule),
        AvoidancePlugin::default(),
    ))
    // All that the plugin needs.
    .rollback_component_with_copy::<ControllerState>()
    // What the game and avian change: the players' facing, and the ferry.
    .rollback_component_with_copy::<Position>()
    .rollback_component_with_copy::<Rotation>()
    .checksum_component::<ControllerState>(checksum)
    .checksum_component::<Rotation>(checksum)
    .add_systems(Startup, spawn)
    .add_systems(ReadInputs, press_buttons)
    .add_systems(
        GgrsSchedule,
        steer
            .after(AvoidanceSystems::Restore)
            .before(PhysicsSystems::First),
    )
    .add_systems(Update, watch)
    .add_observer(|it: On<SyncTestMismatch>| panic!("desync at frames {:?}", it.mismatched_frames))
    .init_resource::<Seen>()
    .insert_resource(Session::SyncTest(session()))
    .insert_resource(TimeUpdateStrategy::ManualDuration(
        Duration::from_secs(1) / 60,
    ))
    .finish();
    while app
        .world()
        .get_resource::<RollbackFrameCount>()
        .is_none_or(|it| it.0 < FRAMES)
    {
        app.update();
    }
    let seen = app.world().resource::<Seen>();
    println!("no desync in {FRAMES} frames, with {seen:?}");
    assert!(
        [seen.rides, seen.jumps, seen.crouches, seen.meetings]
            .iter()
            .all(|&it| it > 0)
    );
}

fn session() -> bevy_ggrs::ggrs::SyncTestSession<Config> {
    let builder = SessionBuilder::new()
        .with_num_players(PLAYERS)
        .expect("the number is valid");
    (builder
        .with_check_distance(ROLLBACK)
        .start_synctest_session())
    .expect("the session is valid")
}

/// The debug text of a float gives its exact bits.
fn checksum<T: std::fmt::Debug>(value: &T) -> u64 {
    let mut hasher = DefaultHasher::new();
    format!("{value:?}").hash(&mut hasher);
    hasher.finish()
}

fn spawn(mut commands: Commands) {
    let slab = |size: Vec3, x, y, z| {
        (
            Collider::cuboid(size.x, size.y, size.z),
            Transform::from_xyz(x, y, z),
        )
    };
    commands.spawn(slab(vec3(80.0, 1.0, 80.0), 0.0, -0.5, 0.0));
    commands.spawn(slab(vec3(2.0, 1.0, 6.0), 0.0, 1.7, 0.0)); // The beam.
    let ferry = (
        RigidBody::Kinematic,
        LinearVelocity(Vec3::X),
        AngularVelocity(Vec3::Y * 0.4),
    );
    commands.spawn((
        Rollback,
        ferry,
        slab(vec3(20.0, 0.5, 20.0), 0.0, 0.25, 20.0),
    ));
    let places = [
        vec3(-3.0, 0.9, 0.0),
        vec3(3.0, 0.9, 0.1),
        vec3(-3.0, 1.4, 20.0),
        vec3(3.0, 1.4, 20.1),
    ];
    for (handle, place) in places.into_iter().enumerate() {
        let facing = Transform::from_translation(place).looking_to(Vec3::X * -place.x, Vec3::Y);
        // Its handle is the same on every peer, which its entity is not.
        let order = ControllerOrder(handle as u64);
        let mut player = commands.spawn((Rollback, CharacterController::default(), order, facing));
        player.insert_if(Yielding::default(), || handle >= 2);
    }
}

/// A game would read its keyboard or gamepad here.
fn press_buttons(
    players: Res<LocalPlayers>,
    frame: Res<RollbackFrameCount>,
    mut commands: Commands,
) {
    let buttons = |handle: usize| match (handle, frame.0) {
        (0 | 1, ..100) => FORWARD | CROUCH,
        (_, frame) if frame % 90 > 70 => FORWARD | JUMP,
        _ => FORWARD,
    };
    commands.insert_resource(LocalInputs::<Config>(
        players.0.iter().map(|&it| (it, buttons(it))).collect(),
    ));
}

/// It reads the output of the tick before, which after a rollback must be the restored one.
fn steer(
    inputs: Res<PlayerInputs<Config>>,
    mut players: Query<(
        &ControllerOrder,
        &ControllerOutput,
        &mut ControllerInput,
        &mut Rotation,
    )>,
    others: Query<(), With<CharacterController>>,
) {
    for (handle, output, mut input, mut facing) in &mut players {
        let is_down = |button: u8| inputs[handle.0 as usize].0 & button != 0;
        let has_met = output
            .contacts()
            .iter()
            .any(|it| others.contains(it.collider));
        let dodge = Quat::from_rotation_y(if has_met { 0.05 } else { 0.0 });
        facing.0 = (dodge * output.turn() * facing.0).normalize();
        input.velocity = facing.0 * Vec3::NEG_Z * SPEED * f32::from(is_down(FORWARD));
        input.jump = (is_down(JUMP) && output.is_grounded()).then_some(5.0);
        input.height = Some(if is_down(CROUCH) { 1.0 } else { 1.8 });
    }
}

/// How often each thing has happened, so that the test is known to have covered it.
#[derive(Resource, Debug, Default)]
struct Seen {
    rides: u32,
    jumps: u32,
    crouches: u32,
    meetings: u32,
}

fn watch(players: Query<(&ControllerOutput, &ControllerState)>, mut seen: ResMut<Seen>) {
    for (output, state) in &players {
        seen.rides += u32::from(output.yaw() != 0.0);
        seen.jumps += u32::from(output.impact_speed() > 4.0);
        seen.crouches += u32::from(state.character().is_some_and(|it| it.height() < 1.8));
        seen.meetings += u32::from(
            output
                .contacts()
                .iter()
                .any(|it| players.contains(it.collider)),
        );
    }
}

#[test]
fn players_stay_in_sync() {
    main();
}
