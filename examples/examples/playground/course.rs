//! The level: a walled yard with one obstacle of each kind. The player starts facing -Z.

use avian3d::prelude::*;
use bevy::prelude::*;

use crate::props::{Props, standing};

const YARD: f32 = 30.0;
/// The height that the stairs, the ramps and the lift all reach.
const DECK: f32 = 2.0;
/// Where the deck's near face stands.
const DECK_FRONT: f32 = -7.0;

const FLOOR: Color = Color::srgb(0.27, 0.31, 0.36);
const STONE: Color = Color::srgb(0.62, 0.65, 0.70);
const WALKABLE: Color = Color::srgb(0.42, 0.66, 0.48);
const TOO_STEEP: Color = Color::srgb(0.62, 0.44, 0.66);
const MACHINE: Color = Color::srgb(0.25, 0.60, 0.70);
const WOOD: Color = Color::srgb(0.76, 0.58, 0.36);
const IRON: Color = Color::srgb(0.16, 0.16, 0.19);

pub fn plugin(app: &mut App) {
    app.add_systems(
        Startup,
        (yard, corners, stairs, ramps, lift, turntable, crates).chain(),
    )
    .add_systems(FixedUpdate, drive_lift);
}

fn fixed(props: &mut Props, name: &'static str, base: Vec3, size: Vec3) {
    props
        .block(name, size, standing(base, size), STONE)
        .insert(RigidBody::Static);
}

/// A wall whose foot runs from `from` to `to`, as (x, z), with a post at each end.
pub fn wall(props: &mut Props, name: &'static str, from: Vec2, to: Vec2) {
    let size = vec3(from.distance(to), 1.2, 0.3);
    let middle = from.midpoint(to);
    let place = standing(vec3(middle.x, 0.0, middle.y), size)
        .with_rotation(Quat::from_rotation_y(-(to - from).to_angle()));
    props
        .block(name, size, place, STONE)
        .insert(RigidBody::Static);
    let post = Cylinder::new(size.z / 2.0, size.y);
    for end in [from, to] {
        props
            .disc(name, post, vec3(end.x, 0.0, end.y), STONE)
            .insert(RigidBody::Static);
    }
}

fn yard(mut props: Props) {
    let size = vec3(YARD, 1.0, YARD);
    props
        .block("floor", size, standing(Vec3::NEG_Y, size), FLOOR)
        .insert(RigidBody::Static);
    let mut corner = Vec2::splat(YARD / 2.0);
    for _ in 0..4 {
        wall(&mut props, "fence", corner, corner.perp());
        corner = corner.perp();
    }
    let deck = vec3(18.0, DECK, 4.0);
    let base = vec3(-1.0, 0.0, DECK_FRONT - deck.z / 2.0);
    fixed(&mut props, "deck", base, deck);
}

/// One wall that folds into an obtuse, a right and a sharp corner.
fn corners(mut props: Props) {
    let feet = [
        vec2(-1.0, 1.5),
        vec2(-4.5, 1.5),
        vec2(-7.0, 4.0),
        vec2(-9.5, 1.5),
        vec2(-13.0, 5.0),
        vec2(-12.0, 0.5),
    ];
    for ends in feet.windows(2) {
        wall(&mut props, "wall", ends[0], ends[1]);
    }
}

fn stairs(mut props: Props) {
    const STEPS: u8 = 10;
    const TREAD: f32 = 0.35;
    for from_top in (0..STEPS).map(f32::from) {
        let size = vec3(3.0, DECK * (1.0 - from_top / f32::from(STEPS)), TREAD);
        let base = vec3(1.0, 0.0, DECK_FRONT + TREAD * (from_top + 0.5));
        fixed(&mut props, "stairs", base, size);
    }
}

fn ramps(mut props: Props) {
    for (name, x, degrees, color) in [
        ("25 degree ramp", -2.5, 25.0_f32, WALKABLE),
        ("40 degree ramp", -5.5, 40.0, WALKABLE),
        ("55 degree ramp", -8.5, 55.0, TOO_STEEP),
    ] {
        let slope = degrees.to_radians();
        // Thick enough to fill the wedge under its face.
        let size = vec3(2.5, DECK * slope.cos(), DECK / slope.sin());
        let tilt = Quat::from_rotation_x(slope);
        let top_edge = vec3(x, DECK, DECK_FRONT);
        let centre = top_edge + tilt * vec3(0.0, -size.y, size.z) / 2.0;
        let place = Transform::from_translation(centre).with_rotation(tilt);
        props
            .block(name, size, place, color)
            .insert(RigidBody::Static);
    }
}

#[derive(Component)]
struct Lift;

fn lift(mut props: Props) {
    let size = vec3(3.0, 0.1, 3.0);
    let place = standing(vec3(5.5, 0.0, DECK_FRONT + size.z / 2.0), size);
    props
        .block("lift", size, place, MACHINE)
        .insert((Lift, RigidBody::Kinematic));
}

/// A platform is moved by its velocity, because that is what carries its riders.
fn drive_lift(time: Res<Time>, mut velocity: Single<&mut LinearVelocity, With<Lift>>) {
    const RADIANS_A_SECOND: f32 = 0.8;
    velocity.y = DECK / 2.0 * RADIANS_A_SECOND * (time.elapsed_secs() * RADIANS_A_SECOND).sin();
}

fn turntable(mut props: Props) {
    let shape = Cylinder::new(2.5, 0.2);
    let turntable = props
        .disc("turntable", shape, vec3(8.0, 0.0, 0.5), MACHINE)
        .insert((RigidBody::Kinematic, AngularVelocity(Vec3::Y * 0.7)))
        // avian turns a body about its centre of mass, which the bar would shift.
        .insert(NoAutoCenterOfMass)
        .id();
    let size = vec3(1.6, 0.8, 0.25);
    let place = standing(vec3(1.5, shape.half_height, 0.0), size);
    props
        .block("turntable's bar", size, place, STONE)
        .insert(ChildOf(turntable));
}

fn crates(mut props: Props) {
    for (name, base, side, mass, color) in [
        ("light crate", vec3(2.5, 0.0, 2.5), 0.9, 15.0, WOOD),
        ("light crate", vec3(3.7, 0.0, 3.2), 0.9, 15.0, WOOD),
        ("heavy crate", vec3(3.5, 0.0, 0.0), 1.2, 900.0, IRON),
    ] {
        let size = Vec3::splat(side);
        props
            .block(name, size, standing(base, size), color)
            .insert((RigidBody::Dynamic, Mass(mass)));
    }
}
