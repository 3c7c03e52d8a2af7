//! However wild an accepted input or a platform's motion is, the next step accepts the state.

use avoidance_core::glam::Vec3;
use avoidance_core::{Character, CharacterConfig, CharacterState, Gravity, Input};
use avoidance_parry::parry3d::shape::SharedShape;
use avoidance_parry::{Collider, World};

const DT: f32 = 1.0 / 60.0;
const SIZES: [f32; 8] = [0.0, 1e-38, 1e-9, 1e-5, 1.0, 1e4, 1e20, 1e38];

fn fall(state: &CharacterState) -> Input {
    Gravity::new(20.0).input(state, Vec3::X, None, DT)
}

/// Stands a character on a floor that then reports this motion, and gives it the input.
/// Says whether that was accepted.
fn try_then_go_on(linear: Vec3, angular: Vec3, input: impl Fn(&CharacterState) -> Input) -> bool {
    let mut config = CharacterConfig::default();
    config.inherit_platform_velocity = true;
    let character = Character::new(0.4, 1.8, config).unwrap();
    let mut world = World::new();
    let floor = Collider::new(SharedShape::cuboid(50.0, 1.0, 50.0)).with_position(Vec3::NEG_Y);
    let floor = world.insert(floor).unwrap();
    let mut state = character.spawn(Vec3::X * 2.0);
    let settle = fall(&state);
    character.step(&world, &mut state, settle).unwrap();

    world.set_velocity(floor, linear, angular).unwrap();
    let (before, input) = (state, input(&state));
    let is_accepted = character.step(&world, &mut state, input).is_ok();
    assert!(is_accepted || state == before);
    for _ in 0..3 {
        // A game that owns gravity hands the velocity back.
        let (mut copy, own) = (state, Input::velocity(state.velocity(), DT));
        let next = fall(&state);
        for result in [
            character.step(&world, &mut copy, own),
            character.step(&world, &mut state, next),
        ] {
            assert!(
                result.is_ok(),
                "{result:?} after {input:?}, {linear}, {angular}"
            );
        }
    }
    is_accepted
}

#[test]
fn a_displacement_in_no_time_is_accepted() {
    let dash = |_: &CharacterState| Input::displacement(Vec3::ONE, 1e-9);
    assert!(try_then_go_on(Vec3::ZERO, Vec3::ZERO, dash));
}

#[test]
fn no_input_leaves_a_state_that_is_refused() {
    for (size, dt) in SIZES
        .into_iter()
        .flat_map(|size| SIZES.map(|dt| (size, dt)))
    {
        let vector = Vec3::new(size, size, 0.0);
        let still = Vec3::ZERO;
        try_then_go_on(still, still, |_| Input::displacement(vector, dt));
        try_then_go_on(still, still, |_| Input::velocity(vector, dt));
        try_then_go_on(still, still, |state| {
            Gravity::new(size).input(state, vector, Some(size), dt)
        });
    }
}

#[test]
fn no_platform_leaves_a_state_that_is_refused() {
    let jump = |state: &CharacterState| Gravity::new(20.0).input(state, Vec3::X, Some(5.0), DT);
    for size in SIZES {
        for axis in Vec3::AXES {
            assert!(try_then_go_on(Vec3::ZERO, axis * size, jump));
            assert!(try_then_go_on(axis * size, Vec3::ZERO, jump));
        }
    }
}
