//! Character states. Nothing here depends on how a step moves, which may change.

use avoidance_core::glam::{Vec3, vec3};
use avoidance_core::{Character, CharacterConfig, CharacterState, Gravity};
use avoidance_parry::World;

use crate::{assert_stored, open};

/// What the getters of a stored state give.
pub struct State {
    pub name: &'static str,
    position: Vec3,
    velocity: Vec3,
    up: Vec3,
    height: f32,
    is_grounded: bool,
}

pub const STATES: [State; 4] = [
    // Crouched on a slope.
    State {
        name: "state_on_a_face",
        position: vec3(1.999999, 1.4257593, 2.5000005),
        velocity: vec3(2.0, 0.0, -1.0),
        up: Vec3::Y,
        height: 1.5,
        is_grounded: true,
    },
    // On the rounded edge of a step.
    State {
        name: "state_on_an_edge",
        position: vec3(1.5749995, 1.0691321, 2.8083308),
        velocity: vec3(1.5, 0.0, -0.5),
        up: Vec3::Y,
        height: 2.0,
        is_grounded: true,
    },
    // Between two steep faces.
    State {
        name: "state_in_a_crease",
        position: vec3(3.2812263e-8, 1.8508158, 3.999999),
        velocity: vec3(0.0, 0.0, 1.0),
        up: Vec3::Y,
        height: 2.0,
        is_grounded: true,
    },
    // In a jump, with the velocity of the platform that it left.
    State {
        name: "state_in_the_air",
        position: vec3(1.6166666, 1.4305556, 2.7000003),
        velocity: vec3(1.0, 4.3333325, 0.0),
        up: Vec3::Y,
        height: 2.0,
        is_grounded: false,
    },
];

fn character() -> Character {
    Character::new(0.5, 2.0, CharacterConfig::default()).unwrap()
}

#[test]
fn a_state_that_was_just_spawned() {
    let mut state = character().spawn(vec3(1.0, 2.0, 3.0)).with_up(Vec3::Z);
    state.set_velocity(vec3(4.0, 5.0, 6.0));
    assert_stored("spawned_state", state);
}

#[test]
fn states_from_play_keep_their_values() {
    for stored in STATES {
        let (name, state) = (stored.name, open::<CharacterState>(stored.name));
        assert_eq!(state.position(), stored.position, "{name}");
        assert_eq!(state.velocity(), stored.velocity, "{name}");
        assert_eq!(state.up(), stored.up, "{name}");
        assert_eq!(state.height(), stored.height, "{name}");
        assert_eq!(state.is_grounded(), stored.is_grounded, "{name}");
    }
}

#[test]
fn a_step_accepts_them() {
    for State { name, .. } in STATES {
        let mut state = open::<CharacterState>(name);
        let input = Gravity::new(20.0).input(&state, Vec3::X, None, 1.0 / 60.0);
        (character().step(&World::new(), &mut state, input)).expect(name);
    }
}
