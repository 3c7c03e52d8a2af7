//! Walks a character through a rapier world, and pushes a crate until a wall stops it.

use avoidance_rapier::glam::Vec3;
use avoidance_rapier::rapier3d::prelude::{ColliderBuilder, PhysicsWorld, RigidBodyBuilder};
use avoidance_rapier::{Character, CharacterConfig, Gravity, RapierCharacter};

fn main() -> Result<(), avoidance_rapier::Error> {
    // A floor whose top is at y = 0, a wall whose face is at x = 5, and a crate 2 long.
    let mut world = PhysicsWorld::new();
    let floor = ColliderBuilder::cuboid(20.0, 0.5, 20.0).translation(Vec3::new(0.0, -0.5, 0.0));
    let wall = ColliderBuilder::cuboid(0.5, 2.0, 20.0).translation(Vec3::new(5.5, 2.0, 0.0));
    world.insert_collider(floor, None);
    world.insert_collider(wall, None);
    let (load, _) = world.insert(
        RigidBodyBuilder::dynamic().translation(Vec3::new(2.0, 0.5, 0.0)),
        ColliderBuilder::cuboid(1.0, 0.5, 1.0).mass(20.0),
    );

    let character = Character::new(0.4, 1.8, CharacterConfig::default())?;
    let mut player = RapierCharacter::insert(&mut world, character, Vec3::ZERO)?;
    let gravity = Gravity::new(20.0);
    let (wish, dt) = (Vec3::new(1.5, 0.0, 0.0), world.integration_parameters.dt);

    for _ in 0..180 {
        // Step first: that moves platforms, and brings rapier's tree up to date.
        world.step();
        let input = gravity.input(player.state(), wish, None, dt);
        player.step(&mut world, input)?;
    }

    println!("the character is at {:.2}", player.state().position());
    println!("the crate is at {:.2}", world.bodies[load].translation());
    assert!(player.state().position().distance(Vec3::new(2.6, 0.0, 0.0)) < 0.02);
    Ok(())
}
