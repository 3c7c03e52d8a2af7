//! The player's status and ground, and the keys, as text.

use avoidance_avian::Status;
use avoidance_avian::v0_7::{
    CharacterController, Contact, ControllerMode, ControllerOutput, Ground, Slip,
};
use bevy::prelude::*;

use crate::player::Player;

const KEYS: &str = "WASD   move, Shift to run\n\
                    Space  jump, twice, or rise\n\
                    Z      slide\n\
                    X      crouch or sink\n\
                    F      walk or fly\n\
                    C      default or classic slip\n\
                    Q E R  turn the camera, restart";

pub fn plugin(app: &mut App) {
    app.add_systems(Startup, spawn).add_systems(Update, update);
}

#[derive(Component)]
struct Readout;

fn spawn(mut commands: Commands) {
    commands.spawn((Readout, panel("", px(12), auto())));
    commands.spawn(panel(KEYS, auto(), px(12)));
}

/// Text in one of the lower corners.
fn panel(text: &str, left: Val, right: Val) -> impl Bundle {
    let corner = Node {
        position_type: PositionType::Absolute,
        left,
        right,
        bottom: px(12),
        padding: px(10).all(),
        ..default()
    };
    (
        Text::new(text),
        TextFont::from_font_size(17.0),
        BackgroundColor(Color::BLACK.with_alpha(0.75)),
        corner,
    )
}

fn update(
    player: Single<(&CharacterController, &ControllerOutput, &Transform), With<Player>>,
    names: Query<NameOrEntity>,
    mut text: Single<&mut Text, With<Readout>>,
) {
    let (controller, output, transform) = *player;
    let name = |entity| names.get(entity).map_or(String::new(), |n| n.to_string());
    let surface = |contact: Contact| {
        let slope = contact.normal.angle_between(Vec3::Y).to_degrees();
        format!("{} ({slope:.0} deg)", name(contact.collider))
    };
    let mover = match (controller.mode, controller.slip) {
        (ControllerMode::Character, _) => "character",
        (_, Slip::Classic) => "free, classic slip",
        _ => "free, default slip",
    };
    let status = match output.status() {
        Status::Stuck { collider, .. } => format!("stuck in {}", name(collider)),
        other => format!("{other:?}").to_lowercase(),
    };
    let ground = match output.ground() {
        Ground::Walkable(contact) => format!("walkable: {}", surface(contact)),
        Ground::TooSteep(contact) => format!("too steep: {}", surface(contact)),
        _ => "airborne".into(),
    };
    let mut touching: Vec<_> = output.contacts().iter().map(|c| name(c.collider)).collect();
    touching.dedup();
    let Vec3 { x, y, z } = transform.translation;
    text.0 = format!(
        "mover     {mover}\n\
         status    {status}\n\
         ground    {ground}\n\
         touching  {}\n\
         speed     {:.2} m/s\n\
         position  {x:.2} {y:.2} {z:.2}",
        touching.join(", "),
        output.true_velocity().length(),
    );
}
