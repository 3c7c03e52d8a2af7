//! Character states. Nothing here depends on how a step moves, which may change.

use avoidance_core::glam::{Vec3, vec3};
use avoidance_core::{Character, CharacterConfig, CharacterState, Gravity};
use avoidance_parry::World;
use serde_json::{Value, json};

use crate::{assert_stored, assert_written, forms, open};

/// What the getters of a stored state give.
pub struct State {
    pub name: &'static str,
    position: Vec3,
    velocity: Vec3,
    up: Vec3,
    height: f32,
    is_grounded: bool,
}

pub const STATES: [State; 7] = [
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
    // Falling under the ledge guard.
    State {
        name: "state_walked_off",
        position: vec3(1.0, 2.0, 3.0),
        velocity: vec3(1.5, -2.0, 0.0),
        up: Vec3::Y,
        height: 2.0,
        is_grounded: false,
    },
    // On a floor, under a crusher.
    State {
        name: "state_crushed",
        position: vec3(1.0, 2.0, 3.0),
        velocity: vec3(1.5, 0.0, 0.0),
        up: Vec3::Y,
        height: 2.0,
        is_grounded: true,
    },
    // Between crushers.
    State {
        name: "state_crushed_in_the_air",
        position: vec3(1.0, 2.0, 3.0),
        velocity: vec3(1.5, -2.0, 0.0),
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

/// The fields of the state called `name`, in the latest form.
fn migrated(name: &str) -> Value {
    serde_json::to_value(open::<CharacterState>(name)).unwrap()["versioned"]["v2"].take()
}

#[test]
fn what_posed_as_ground_gets_a_field_of_its_own() {
    let fall = migrated("state_walked_off");
    assert_eq!(fall["walked_off"]["point"], json!([0.75, 2.25, 3.0]));
    assert!(fall["crush"].is_null());
    for name in ["state_crushed", "state_crushed_in_the_air"] {
        let state = migrated(name);
        assert!(
            state["crush"].to_string().contains("[0.0,0.0,-1.0]"),
            "{state}"
        );
        assert!(state["walked_off"].is_null());
    }
    // The crusher's direction was in the place of the ground's normal.
    assert_eq!(
        migrated("state_crushed")["ground"]["normal"],
        json!([0.0, 1.0, 0.0])
    );
}

#[test]
fn the_latest_form() {
    for name in ["state_on_an_edge", "state_walked_off", "state_crushed"] {
        assert_written(&format!("{name}_v2"), open::<CharacterState>(name));
    }
}

#[test]
fn a_form_that_is_cut_short_or_from_a_later_release_is_refused() {
    for name in ["state_crushed", "state_crushed_v2"] {
        let (bytes, _) = forms(name);
        assert!(
            (0..bytes.len())
                .all(|end| postcard::from_bytes::<CharacterState>(&bytes[..end]).is_err())
        );
    }
    let later = forms("state_crushed_v2").1.replace("v2", "v99");
    let refusal = serde_json::from_str::<CharacterState>(&later).unwrap_err();
    assert!(refusal.to_string().contains("v99"), "{refusal}");
}
