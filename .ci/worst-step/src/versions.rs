//! The same walk on this checkout and on the release.

use std::cell::RefCell;
use std::hint::black_box;

use current::glam::Vec3;

use crate::scenes::{HEIGHT, RADIUS, Scene, TICK, Walk};

/// Makes all the steps of a walk, and gives its end.
pub type Play = Box<dyn Fn(&Walk) -> Vec3>;

macro_rules! version {
    ($library:ident, $world:ident) => {
        pub fn $world(scene: &Scene) -> $library::World {
            let mut world = $library::World::new();
            for (shape, position, rotation) in scene.colliders.iter().cloned() {
                let collider = $library::Collider::new(shape).with_position(position);
                world.insert(collider.with_rotation(rotation)).unwrap();
            }
            world
        }

        pub fn $library(scene: &Scene) -> Play {
            use $library::{Character, CharacterConfig, Input};
            let world = $world(scene);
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

version!(current, current_world);
version!(released, released_world);

/// The same steps through the controller, which keeps what it has gathered from one to the next.
pub fn controller(scene: &Scene) -> Play {
    use current::{Characters, Controls, Drive, Input, Settings};
    let (world, mut people) = (current_world(scene), Characters::new());
    let id = people.spawn(Settings::default(), Vec3::ZERO).unwrap();
    let people = RefCell::new(people);
    Box::new(move |walk| {
        let people = &mut *people.borrow_mut();
        people[id].teleport(walk.start).unwrap();
        for &velocity in &walk.velocities {
            let drive = Drive::Input(Input::velocity(velocity, TICK));
            people[id].controls = Controls::default().with_drive(drive);
            people.step(&world, TICK).unwrap();
        }
        people[id].position()
    })
}
