//! The same walk on this checkout and on the release.

use std::hint::black_box;

use current::glam::Vec3;

use crate::scenes::{HEIGHT, RADIUS, Scene, TICK, Walk};

/// Makes all the steps of a walk, and gives its end.
pub type Play = Box<dyn Fn(&Walk) -> Vec3>;

macro_rules! version {
    ($library:ident) => {
        pub fn $library(scene: &Scene) -> Play {
            use $library::{Character, CharacterConfig, Collider, Input, World};
            let mut world = World::new();
            for (shape, position, rotation) in scene.colliders.iter().cloned() {
                let collider = Collider::new(shape).with_position(position);
                world.insert(collider.with_rotation(rotation)).unwrap();
            }
            let character = Character::new(RADIUS, HEIGHT, CharacterConfig::default()).unwrap();
            let is_stuck = scene.is_stuck;
            Box::new(move |walk| {
                let mut state = character.spawn(walk.start);
                for &velocity in &walk.velocities {
                    let input = Input::velocity(velocity, TICK);
                    let stepped = character.step(&world, &mut state, input);
                    let status = black_box(&stepped).as_ref().unwrap().status();
                    assert!(is_stuck.is_none_or(|it| it == status.is_stuck()));
                }
                state.position()
            })
        }
    };
}

version!(current);
version!(released);
