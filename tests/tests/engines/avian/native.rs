//! The mover and the character in Bevy's own vectors, from inside systems.

// On avian 0.8 these are the core's own types.
#![allow(clippy::useless_conversion)]

use super::version::avian3d::prelude::{Collider, RigidBody};
use super::version::bevy::ecs::system::RunSystemOnce;
use super::version::bevy::prelude::*;
use super::version::{
    AvianWorld, CapsuleShape, Character, CharacterConfig, CharacterState, Config, Contact, Error,
    Fit, Gravity, Ground, Input, Mover,
};
use super::{Avian, wall};
use crate::stepping::DT;

#[track_caller]
fn assert_near(actual: Vec3, expected: Vec3) {
    assert!(
        actual.abs_diff_eq(expected, 0.002),
        "{actual} is not {expected}"
    );
}

#[test]
fn a_system_slides_a_mover_along_a_wall() {
    let mut game = Avian::default();
    let wall = game.spawn(wall(2.0));
    let slide = move |world: AvianWorld| {
        let lying = CapsuleShape::new(0.4, 1.8).with_axis(Vec3::X);
        let mover = Mover::new(lying, Config::default()).unwrap();
        let wish = Vec3::new(3.0, 0.0, 1.0);
        let moved = mover.move_by(&world.view(), Vec3::ZERO, wish).unwrap();
        assert_near(moved.position(), Vec3::new(1.1, 0.0, 1.0));
        assert_near(moved.clip_velocity(wish), Vec3::Z);
        let contact = Contact::from(moved.contacts().into_iter().next().unwrap());
        assert_eq!((contact.collider, contact.normal), (wall, -Vec3::X));
        assert_eq!(mover.move_to(&world.view(), Vec3::ZERO, wish), Ok(moved));
        let refusal = mover.move_by(&world.view(), Vec3::NAN, wish);
        assert!(matches!(refusal, Err(Error::NotFinite { .. })));
    };
    game.app.world_mut().run_system_once(slide).unwrap();
}

#[test]
fn a_character_lands_crouches_and_is_refused_room() {
    let mut game = Avian::default();
    let slab = |x, y| {
        (
            RigidBody::Static,
            Collider::cuboid(4.0, 1.0, 4.0),
            Transform::from_xyz(x, y, 0.0),
        )
    };
    let (floor, ceiling) = (game.spawn(slab(0.0, -0.5)), game.spawn(slab(3.0, 1.7)));
    let character = Character::new(0.4, 1.8, CharacterConfig::default()).unwrap();
    let mut state = character.spawn(Vec3::Y);
    game.look(|view| {
        let mut ground = Ground::Airborne;
        for _ in 0..30 {
            let input = Gravity::new(20.0).input(&state, Vec3::ZERO, None, DT);
            ground = character
                .step(&view, &mut state, input)
                .unwrap()
                .ground()
                .into();
        }
        assert!(
            matches!(ground, Ground::Walkable(it) if it.collider == floor && it.normal == Vec3::Y)
        );
        assert_eq!(character.resize(&view, &mut state, 1.0), Ok(Fit::Fits));
        _ = character
            .step(&view, &mut state, Input::displacement(Vec3::X * 1.5, DT))
            .unwrap();
        assert_near(state.position(), Vec3::X * 1.5);
        assert_eq!(
            character.resize(&view, &mut state, 1.8),
            Ok(Fit::Blocked(ceiling))
        );
        assert_eq!(
            character.fits(&view, &state, Vec3::ZERO, 1.8),
            Ok(Fit::Fits)
        );
    });
    let saved = toml::to_string(&state).unwrap();
    assert_eq!(toml::from_str::<CharacterState>(&saved), Ok(state));
}
