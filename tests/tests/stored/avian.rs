//! avian's types that take Bevy's vectors are stored as the core's types that they wrap.

use avoidance_avian::v0_7::{
    CapsuleShape, Character, CharacterState, ControllerMemory, ControllerState, Gravity, Input,
};

use crate::{Stored, assert_stored, open, states};

#[track_caller]
fn assert_stored_as_the_cores<Native: Stored + From<Core>, Core: Stored>(name: &str) {
    assert_stored(name, Native::from(open::<Core>(name)));
}

#[test]
fn settings() {
    assert_stored_as_the_cores::<CapsuleShape, avoidance_core::CapsuleShape>("capsule_shape");
    assert_stored_as_the_cores::<Character, avoidance_core::Character>("character");
    assert_stored_as_the_cores::<Gravity, avoidance_core::Gravity>("gravity");
}

#[test]
fn inputs() {
    for kind in ["velocity", "displacement", "gravity", "jump"] {
        for name in [format!("{kind}_input"), format!("{kind}_input_with_up")] {
            assert_stored_as_the_cores::<Input, avoidance_core::Input>(&name);
        }
    }
}

#[test]
fn character_states() {
    for state in states::STATES {
        assert_stored_as_the_cores::<CharacterState, avoidance_core::CharacterState>(state.name);
    }
}

#[test]
fn controller_states() {
    assert_stored("fresh_controller_state", ControllerState::default());
    // It has no getters, but its debug text shows the state inside it.
    let controller: ControllerState = open("controller_state");
    let inside: avoidance_core::CharacterState = open("state_on_an_edge");
    assert!(format!("{controller:?}").contains(&format!("{inside:?}")));
}

#[test]
fn controller_memories() {
    assert_stored("fresh_controller_memory", ControllerMemory::default());
    let memory: ControllerMemory = open("controller_memory");
    assert_eq!(*memory.motor(), open("motor_state"));
    let mass: avoidance_core::MassState = open("mass_state");
    assert!(format!("{memory:?}").contains(&format!("{mass:?}")));
}
