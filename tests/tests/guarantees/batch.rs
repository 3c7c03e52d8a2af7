//! A batch on rayon gives the bits of the serial loop, on each backend's own world.

use avoidance_conformance::backend::build;
use avoidance_conformance::backends::{Parry, Rapier};
use avoidance_conformance::scene::Mode;
use avoidance_conformance::{Scene, suite};
use avoidance_core::glam::{Vec3, vec3};
use avoidance_core::{
    CapsuleShape, Character, CharacterConfig, Config, Gravity, Mover, PhysicsQuery, Request,
};

fn clutter() -> Scene {
    suite::random_world(Mode::Free, 0, &[])
}

/// Starts all over the room, many of them inside something, each with a velocity.
fn throng() -> Vec<(Vec3, Vec3)> {
    let mut random = fastrand::Rng::with_seed(1);
    let mut spot = || vec3(random.f32() - 0.5, random.f32() / 3.0, random.f32() - 0.5) * 10.0;
    (0..500).map(|_| (spot(), -spot())).collect()
}

fn gives_the_serial_bits(world: &(impl PhysicsQuery<ColliderId: Send> + Sync)) {
    let (throng, dt) = (throng(), 0.05);
    let mover = Mover::new(CapsuleShape::standing(0.4, 1.8), Config::default()).unwrap();
    let request = |&(start, velocity): &(Vec3, Vec3)| Request::by(start, velocity * dt);
    let mut requests: Vec<_> = throng.iter().map(request).collect();
    requests[7] = Request::by(Vec3::NAN, Vec3::X);
    let serial = requests
        .iter()
        .map(|&it| mover.move_with(world, it, &mut ()));
    let serial = format!("{:?}", serial.collect::<Vec<_>>());
    assert!(serial == format!("{:?}", mover.move_batch(world, &requests)));

    let character = Character::new(0.4, 1.8, CharacterConfig::default()).unwrap();
    let mut states: Vec<_> = throng.iter().map(|it| character.spawn(it.0)).collect();
    for tick in 0..4 {
        let input = |(state, &(_, wish))| Gravity::new(20.0).input(state, wish, None, dt);
        let inputs: Vec<_> = states.iter().zip(&throng).map(input).collect();
        let mut twins = states.clone();
        let serial = (twins.iter_mut().zip(&inputs))
            .map(|(state, &input)| character.step(world, state, input))
            .collect::<Vec<_>>();
        let batch = character.step_batch(world, &mut states, &inputs).unwrap();
        assert!(
            format!("{serial:?}{twins:?}") == format!("{batch:?}{states:?}"),
            "tick {tick}"
        );
    }
}

#[test]
fn parry() {
    gives_the_serial_bits(&build::<Parry>(&clutter()).unwrap().world().view());
}

#[test]
fn rapier() {
    let backend = build::<Rapier>(&clutter()).unwrap();
    gives_the_serial_bits(&avoidance_rapier::View::new(backend.world()));
}

#[cfg(feature = "avian")]
#[test]
fn avian() {
    use avoidance_avian::v0_7::AvianWorld;
    use avoidance_avian::v0_7::bevy::ecs::system::SystemState;
    use avoidance_conformance::backends::Avian;

    let mut backend = build::<Avian>(&clutter()).unwrap();
    let world = backend.world_mut();
    let mut access = SystemState::<AvianWorld>::new(world);
    gives_the_serial_bits(&access.get(world).unwrap().view());
}
