//! The controller's settings, controls and states.

use avoidance_core::controller::State;
use avoidance_core::glam::{Vec3, vec3};
use avoidance_core::{Anchor, Controls, Mode, Settings};

use crate::{assert_written, open};

fn settings() -> Settings {
    (Settings::new(0.5, 2.0).with_scale(1.5).with_plane(Vec3::Z))
        .with_mask(3)
        .with_team(4)
        .with_collides_with(5)
        .with_yields_to(6)
        .with_immovable(true)
        .with_mass(80.0)
        .with_rounds_state(true)
}

fn controls() -> Controls {
    (Controls::velocity(vec3(1.0, 2.0, 3.0)).with_slide(true))
        .with_mode(Mode::Swim { surface: Some(4.0) })
        .with_nudge(Vec3::X)
        .with_height(1.25)
        .with_anchor(Anchor::Head)
        .with_up(Vec3::Z)
        .with_drop_through(true)
}

fn state() -> State {
    let mut state = State::new(&settings(), Vec3::ZERO);
    (state.character, state.motor, state.bodies) = (
        open("state_on_an_edge"),
        open("motor_state"),
        open("mass_state"),
    );
    state
}

#[test]
fn its_settings() {
    assert_written("settings", settings());
    assert_eq!(
        toml::from_str(&toml::to_string(&settings()).unwrap()),
        Ok(settings())
    );
    assert_eq!(
        toml::from_str("mass = 9"),
        Ok(Settings::default().with_mass(9.0))
    );
}

#[test]
fn its_controls() {
    assert_written("controls_v2", controls());
    assert_eq!(
        toml::from_str(&toml::to_string(&controls()).unwrap()),
        Ok(controls())
    );
}

#[test]
fn its_state() {
    assert_written("whole_state", state());
}

#[test]
fn a_packed_state() {
    assert_written("packed_state", state().pack().to_vec());
    let (read, whole) = (
        State::unpack(&open::<Vec<u8>>("packed_state")).unwrap(),
        state(),
    );
    assert_eq!(read.character.position(), whole.character.position());
    assert_eq!(
        (read.radius, read.scale, read.character.height()),
        (0.75, 1.5, 2.0)
    );
    assert!(read.character.is_grounded() && read.motor.is_knocked_back());
}
