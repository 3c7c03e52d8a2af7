//! A character that stands on dynamic bodies.

use super::*;

/// A deck of 6 by 6 whose top is at y = 0, with a rail whose face is at x = 1.
fn deck(mass: f32) -> Body {
    let deck = Body::block(mass, [6.0, 0.5, 6.0], [0.0, -0.25, 0.0]);
    deck.with_part([0.2, 1.2, 6.0], [1.1, 0.85, 0.0])
        .floating()
        .upright()
}

fn aboard<A: Arena>(body: Body, mass: CharacterMass) -> (A, A::Id) {
    let mut arena = A::new(Vec3::ZERO, mass);
    let deck = arena.add(body);
    arena.idle(3);
    (arena, deck)
}

pub fn it_does_not_stop_a_dynamic_lift<A: Arena>() {
    for (mass, speed) in [(5000.0, 2.0), (5000.0, -2.0), (20.0, 6.0)] {
        let (mut arena, lift) = aboard::<A>(deck(mass), CharacterMass::default());
        arena.set_velocity(lift, Vec3::Y * speed);
        for _ in 0..120 {
            assert!(arena.tick(Vec3::ZERO, None).is_grounded);
            assert_near(arena.feet().y - arena.position(lift).y, 0.25, 0.002);
        }
        assert_near(arena.feet().y, 2.0 * speed, 0.01);
    }
}

pub fn it_neither_stops_nor_drives_a_raft_by_its_rail<A: Arena>() {
    for speed in [-3.0, 0.0, 3.0] {
        let (mut arena, raft) = aboard::<A>(deck(200.0), CharacterMass::default());
        arena.run(Vec3::X * 2.0, 30);
        arena.set_velocity(raft, Vec3::X * speed);
        arena.run(Vec3::X * 2.0, 60);
        arena.idle(60);
        assert_near(arena.position(raft).x, 2.0 * speed, 0.01);
        assert_near(arena.feet().x - arena.position(raft).x, 1.0 - RADIUS, 0.002);
    }
}

pub fn it_keeps_its_place_on_a_damped_raft<A: Arena>() {
    let mut raft = deck(200.0);
    raft.damping = 2.0;
    let (mut arena, raft) = aboard::<A>(raft, CharacterMass::default());
    for _ in 0..600 {
        arena.set_velocity(raft, Vec3::Z * 3.0);
        arena.idle(1);
    }
    assert!(arena.position(raft).z > 28.0);
    assert_near(arena.feet().z, arena.position(raft).z, 0.005);
}

pub fn it_rides_a_truck_beside_the_cargo<A: Arena>() {
    let (mut arena, truck) = aboard::<A>(deck(100_000.0), CharacterMass::default());
    let cargo =
        [-1.0, 1.0].map(|side| arena.add(Body::block(30.0, [1.0; 3], [0.0, 0.5, 0.91 * side])));
    for tick in 0..480u16 {
        arena.set_velocity(truck, Vec3::Z * (f32::from(tick) * 2.0 * DT).min(12.0));
        assert!(arena.tick(Vec3::ZERO, None).is_grounded);
    }
    assert_near(arena.feet().z, arena.position(truck).z, 0.03);
    let ahead = |arena: &A| arena.position(cargo[1]).z - arena.position(truck).z;
    let start = ahead(&arena);
    arena.run(Vec3::Z, 60);
    assert_near(ahead(&arena) - start, 0.9, 0.12);
}

pub fn its_weight_tips_a_see_saw<A: Arena>() {
    for has_weight in [false, true] {
        let mut arena = A::new(
            Vec3::new(2.0, 0.7, 0.0),
            CharacterMass::default().with_weight(has_weight),
        );
        arena.add(Body::fixed([100.0, 1.0, 100.0], [0.0, -0.5, 0.0]));
        let plank = arena.add(Body::block(20.0, [6.0, 0.2, 1.0], [0.0, 0.6, 0.0]));
        arena.hinge(plank);
        for _ in 0..180 {
            assert!(arena.tick(Vec3::ZERO, None).is_grounded);
        }
        // Its lower corner is then on the floor.
        let expected = if has_weight { -0.5 / 3.0 } else { 0.0 };
        assert_near((arena.pose(plank).1 * Vec3::X).y, expected, 0.01);
        assert_near(arena.feet().x, 2.0, 0.1);
    }
}

pub fn its_weight_lowers_a_raft_by_what_it_displaces<A: Arena>() {
    // Water under 2 m², in newtons a metre.
    let (mass, stiffness) = (200.0, 2000.0 * GRAVITY);
    let (mut arena, raft) = aboard::<A>(deck(mass), CharacterMass::default().with_weight(true));
    for _ in 0..300 {
        let (sunk, velocity) = (-0.25 - arena.position(raft).y, arena.velocity(raft));
        let lift = Vec3::Y * stiffness * sunk / mass - 3.0 * velocity;
        arena.set_velocity(raft, velocity + lift * DT);
        arena.idle(1);
    }
    assert_near(-arena.feet().y, MASS / 2000.0, 0.003);
}

pub fn its_weight_leaves_a_light_crate_steady<A: Arena>() {
    for mass in [0.5, 10.0] {
        let mut arena = A::new(
            Vec3::new(0.3, 0.5, 0.1),
            CharacterMass::default().with_weight(true),
        );
        arena.add(Body::fixed([100.0, 1.0, 100.0], [0.0, -0.5, 0.0]));
        arena.add(Body::block(mass, [1.0, 0.5, 1.0], [0.0, 0.25, 0.0]));
        arena.idle(60);
        let feet = arena.feet();
        arena.idle(240);
        assert_near(feet.y, 0.5, 0.01);
        assert_near(arena.feet().distance(feet), 0.0, 0.01);
    }
}
