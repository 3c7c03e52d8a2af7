//! Walks a character into a wall and along it, in a world that needs no physics engine.

use avoidance_parry::glam::Vec3;
use avoidance_parry::parry3d::shape::SharedShape;
use avoidance_parry::{Character, CharacterConfig, Collider, Gravity, World};

const DT: f32 = 1.0 / 60.0;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    // A floor whose top is at y = 0, and a wall whose face is at x = 2.
    let mut world = World::new();
    let floor = Collider::new(SharedShape::cuboid(20.0, 0.5, 20.0));
    let wall = Collider::new(SharedShape::cuboid(0.5, 2.0, 20.0));
    world.insert(floor.with_position(Vec3::new(0.0, -0.5, 0.0)))?;
    world.insert(wall.with_position(Vec3::new(2.5, 2.0, 0.0)))?;

    let character = Character::new(0.4, 1.8, CharacterConfig::default())?;
    let mut state = character.spawn(Vec3::new(0.0, 1.0, 0.0));
    let (gravity, wish) = (Gravity::new(20.0), Vec3::new(3.0, 0.0, 3.0));

    for tick in 1..=120 {
        let input = gravity.input(&state, wish, None, DT);
        if character.step(&world, &mut state, input)?.landed() {
            println!("landed on tick {tick}");
        }
    }

    println!("slid along the wall to {:.2}", state.position());
    assert!(state.position().distance(Vec3::new(1.6, 0.0, 6.0)) < 0.01);
    Ok(())
}
