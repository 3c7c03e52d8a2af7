//! A player and 30 NPCs in a rapier world. The player pushes a crate until a wall stops it.

use avoidance_rapier::glam::{Vec3, vec3};
use avoidance_rapier::rapier3d::prelude::{ColliderBuilder, PhysicsWorld, RigidBodyBuilder};
use avoidance_rapier::{Controls, RapierCharacters, Settings};

fn main() -> Result<(), avoidance_rapier::Error> {
    // A floor whose top is at y = 0, a wall whose face is at x = 5, and a crate 2 long.
    let mut world = PhysicsWorld::new();
    let floor = ColliderBuilder::cuboid(50.0, 0.5, 50.0).translation(vec3(0.0, -0.5, 0.0));
    let wall = ColliderBuilder::cuboid(0.5, 2.0, 20.0).translation(vec3(5.5, 2.0, 0.0));
    world.insert_collider(floor, None);
    world.insert_collider(wall, None);
    let load = RigidBodyBuilder::dynamic().translation(vec3(2.0, 0.5, 0.0));
    let (load, _) = world.insert(load, ColliderBuilder::cuboid(1.0, 0.5, 1.0).mass(20.0));

    // Characters that yield push each other aside.
    let (mut people, person) = (RapierCharacters::new(), Settings::new(0.4, 1.8).yielding());
    let player = people.spawn(&mut world, person, Vec3::ZERO)?;
    for place in 0..30u8 {
        let npc = people.spawn(&mut world, person, vec3(-2.0 - f32::from(place), 0.0, 3.0))?;
        people[npc].controls = Controls::new(vec3(0.5, 0.0, 0.1));
    }

    for _ in 0..240 {
        people[player].controls = Controls::new(Vec3::X * 0.25); // a quarter of the stick
        // Step rapier first: that moves platforms, and brings its tree up to date.
        world.step();
        people.step(&mut world)?;
    }

    println!("the player is at {:.2}", people[player].position());
    println!("the crate is at {:.2}", world.bodies[load].translation());
    assert!(people[player].position().distance(Vec3::X * 2.6) < 0.02);
    Ok(())
}
