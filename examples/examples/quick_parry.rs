//! Walks a character into a wall and along it, in a world that needs no physics engine.

use avoidance_parry::glam::Vec3;
use avoidance_parry::parry3d::shape::SharedShape;
use avoidance_parry::{Characters, Collider, Controls, Settings, World};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    // A floor whose top is at y = 0, and a wall whose face is at x = 2.
    let mut world = World::new();
    let floor = Collider::new(SharedShape::cuboid(20.0, 0.5, 20.0));
    let wall = Collider::new(SharedShape::cuboid(0.5, 2.0, 20.0));
    world.insert(floor.with_position(Vec3::new(0.0, -0.5, 0.0)))?;
    world.insert(wall.with_position(Vec3::new(2.5, 2.0, 0.0)))?;

    let mut people = Characters::new();
    let hero = people.spawn(Settings::new(0.4, 1.8), Vec3::new(0.0, 1.0, 0.0))?;

    for tick in 1..=120 {
        people[hero].controls = Controls::velocity(Vec3::new(3.0, 0.0, 3.0));
        people.step(&world, 1.0 / 60.0)?;
        if people[hero].report().stepped.landed() {
            println!("landed on tick {tick}");
        }
    }

    let feet = people[hero].position();
    println!("slid along the wall to {feet:.2}");
    assert!(feet.distance(Vec3::new(1.6, 0.0, 6.0)) < 0.01);
    Ok(())
}
