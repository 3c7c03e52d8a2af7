//! avian's types that take Bevy's vectors are stored as the core's types that they wrap.

use avoidance_avian::v0_7::bevy::math::Vec3;
use avoidance_avian::v0_7::{
    Anchor, CapsuleShape, Character, CharacterController, CharacterState, ControllerInput,
    ControllerMass, ControllerMode, ControllerMotor, ControllerOrder, ControllerState,
    ControllerSurface, Gravity, Input, Motor, StoredMemory, Yielding,
};

use crate::{Stored, assert_stored, assert_written, open, states};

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
    assert_written("fresh_controller_state_2", ControllerState::default());
    let state: ControllerState = open("controller_state");
    assert_eq!(state.character(), Some(open("state_on_an_edge")));
    assert_eq!(
        state.position(),
        Some(Vec3::new(1.5749995, 2.069132, 2.8083308))
    );
}

#[test]
fn controller_memories() {
    let fresh: StoredMemory = open("fresh_controller_memory");
    assert_eq!(
        ControllerState::default().with_memory(fresh),
        ControllerState::default()
    );
    let state = open::<ControllerState>("controller_state").with_memory(open("controller_memory"));
    assert_eq!(state.motor(), open("motor_state"));
    // These have no getters, but the debug text shows them.
    let mass: avoidance_core::MassState = open("mass_state");
    for part in [
        &format!("{mass:?}"),
        "radius: 0.375",
        "grip: 0.125",
        "StuckIn",
    ] {
        assert!(format!("{state:?}").contains(part), "{part}");
    }
    assert_written("controller_state_2", state);
}

#[test]
fn components_that_peers_share() {
    let controller = CharacterController::default().with_mode(ControllerMode::Swim);
    assert_written("character_controller", controller.with_max_drop(Some(2.0)));
    let mut input = ControllerInput::new(Vec3::X);
    (input.jump, input.anchor) = (Some(5.0), Anchor::Head);
    assert_written("controller_input", input);
    let mut motor = ControllerMotor::new(Motor::default().with_air_jumps(2));
    motor.knock_back(Vec3::Z, 0.5);
    assert_written("controller_motor", motor);
    assert_written(
        "controller_mass",
        ControllerMass::new(90.0).with_weight(true),
    );
    assert_written("controller_order", ControllerOrder(7));
    assert_written(
        "controller_surface",
        ControllerSurface::default().with_grip(0.25),
    );
    assert_written("yielding", Yielding::new(700.0).with_layers(6));
}

/// Bevy's scenes name each component by its path, and leave out the fields that reflection ignores.
#[test]
fn components_in_saved_scenes() {
    use avoidance_avian::v0_7::bevy::prelude::{App, AppTypeRegistry, ReflectFromReflect};
    use avoidance_avian::v0_7::bevy::reflect::serde::{ReflectDeserializer, ReflectSerializer};
    use serde::de::DeserializeSeed;

    let mut app = App::new();
    app.add_plugins(avoidance_avian::v0_7::AvoidancePlugin::default());
    let registry = app.world().resource::<AppTypeRegistry>().read();
    for (path, fields) in [
        ("active::ControllerOrder", "7"),
        (
            "controller::CharacterController",
            r#"{"mode":"Free","gravity":9.0}"#,
        ),
        (
            "input::ControllerInput",
            r#"{"velocity":[1.0,0.0,0.0],"no_snap":true}"#,
        ),
        ("mass::ControllerMass", r#"{"mass":90.0,"weight":true}"#),
        ("memory::ControllerMemory", "{}"),
        (
            "motor::ControllerMotor",
            r#"{"stick":[1.0,0.0,0.0],"is_jump_down":true}"#,
        ),
        (
            "output::ControllerOutput",
            r#"{"ground":"Airborne","step_height":0.25}"#,
        ),
        ("output::ControllerState", "{}"),
        ("sensors::ControllerSensors", "{}"),
        ("surface::ControllerSurface", r#"{"grip":0.25}"#),
        ("yielding::Yielding", r#"{"mass":700.0}"#),
    ] {
        let path = format!("avoidance_avian::v0_7::versioned::plugin::{path}");
        let text = format!(r#"{{"{path}":{fields}}}"#);
        let json = &mut serde_json::Deserializer::from_str(&text);
        let read = ReflectDeserializer::new(&registry)
            .deserialize(json)
            .expect(&path);
        let builder = registry
            .get_with_type_path(&path)
            .unwrap()
            .data::<ReflectFromReflect>();
        let whole = builder.unwrap().from_reflect(&*read).expect(&path);
        let saved = serde_json::to_value(ReflectSerializer::new(
            whole.as_partial_reflect(),
            &registry,
        ));
        let (saved, fields) = (&saved.expect(&path)[&path], fields.parse().unwrap());
        match fields {
            serde_json::Value::Object(all) => {
                assert!(all.iter().all(|(name, it)| saved[name] == *it), "{saved}")
            }
            plain => assert_eq!(*saved, plain),
        }
    }
}
