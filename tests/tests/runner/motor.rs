//! Scenes and soaks that drive the motor.

use avoidance_conformance::Scene;
use avoidance_conformance::play::play;
use avoidance_conformance::scene::Mode;
use avoidance_conformance::soak::{GeneratedWorld, Options, soak_worlds};

use super::PARRY;

fn on_a_plane(tables: &str) -> Result<Scene, String> {
    let text = format!("mode = \"character\"\n[[collider]]\nshape = \"plane\"\n{tables}");
    Scene::from_toml(&text).map_err(|error| error.to_string())
}

#[test]
fn a_stick_and_a_button_drive_the_scenes_motor_in_any_frame() {
    let tables = "[motor]\nspeed = 4\nacceleration = 8\njump_height = 2\ngravity = 16
        [[input]]\nticks = 1
        [[input]]\nticks = 60\nstick = [0.5, 0, 0]
        [[input]]\nticks = 30\nstick = [0.5, 0, 0]\njump_button = true
        # A quarter of a second up to 2 m/s, and then half a second to the top of the jump.
        [[expect]]\nat = 61\nx = 1.75\n[[expect]]\nx = 2.75\ny = 2";
    for frame in ["", "[frame]\nscale = 100\nrotation = [20, 30, 40]"] {
        let scene = on_a_plane(&format!("{tables}\n{frame}")).unwrap();
        assert_eq!(play(&scene, PARRY).unwrap().failures, []);
        assert_eq!(Scene::from_toml(&scene.to_toml().unwrap()).unwrap(), scene);
    }
}

#[test]
fn the_motors_gravity_and_the_scenes_are_written_apart() {
    let mut scene = on_a_plane("").unwrap();
    assert!(!scene.to_toml().unwrap().contains("motor"));
    std::mem::swap(&mut scene.gravity, &mut scene.motor.gravity);
    assert_eq!(Scene::from_toml(&scene.to_toml().unwrap()).unwrap(), scene);
}

#[test]
fn slips_in_the_motors_keys_are_named() {
    for (tables, cause) in [
        ("[motor]\nsped = 4", "unknown field `sped`"),
        (
            "[[input]]\nticks = 1\njump_button = true",
            "needs a `stick`",
        ),
        (
            "[[input]]\nticks = 1\nstick = [1, 0, 0]\njump = 6",
            "cannot stand beside",
        ),
        ("[[input]]\nticks = 1\nstick = [nan, 0, 0]", "`stick`"),
    ] {
        let error = on_a_plane(tables).unwrap_err();
        assert!(error.contains(cause), "{error}");
    }
    let backward = on_a_plane("[motor]\nspeed = -1\n[[input]]\nticks = 1\nstick = [1, 0, 0]");
    let error = play(&backward.unwrap(), PARRY).unwrap_err().to_string();
    assert!(error.contains("speed"), "{error}");
}

#[test]
fn the_motor_drives_about_half_of_a_soak() {
    let mut settings = Scene::default();
    settings.mode = Mode::Character;
    let (still, moving) = (GeneratedWorld::Gentle, GeneratedWorld::Doors);
    for (world, vary) in [(still, true), (still, false), (moving, true)] {
        let mut options = Options::new(60_000, 5.0, 1);
        (options.vary, options.keep) = (vary, 0);
        let soaked = soak_worlds(&[world], &settings, PARRY, &options, &mut |_| {}).unwrap();
        assert!(
            (15_000..45_000).contains(&soaked.driven),
            "{world}: {}",
            soaked.driven
        );
    }
}
