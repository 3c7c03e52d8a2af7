//! Bodies that run into a character.

use super::*;

const CENTIMETRE: f32 = 0.01;

/// How deep a ball is in the player.
fn depth_of_ball<A: Arena>(arena: &A, ball: A::Id, radius: f32) -> f32 {
    let center = arena.position(ball) - arena.feet();
    let on_axis = Vec3::Y * center.y.clamp(RADIUS, HEIGHT - RADIUS);
    RADIUS + radius - center.distance(on_axis)
}

pub fn a_light_ball_moves_it_under_a_centimetre<A: Arena>() {
    let throws = [
        (0.11, 0.11, 3.0),
        (0.3, 0.3, 8.0),
        (0.11, 1.2, 20.0),
        (0.11, 1.0, 50.0),
    ];
    for (radius, height, speed) in throws {
        for aside in [0.0, 0.2] {
            let mut arena = on_a_floor::<A>(CharacterMass::default());
            let ball = Body::ball(0.4, radius, [-2.0, height, aside]);
            let ball = arena.add(ball.moving([speed, 0.0, 0.0]));
            let mut was_hit = false;
            for _ in 0..120 {
                was_hit |= (arena.tick(Vec3::ZERO, None).shove).is_some_and(|it| it.0 == ball);
                let depth = depth_of_ball(&arena, ball, radius);
                assert!(depth < CENTIMETRE, "{depth} deep at {speed} m/s");
                assert_near(arena.feet().length(), 0.0, CENTIMETRE);
            }
            assert!(was_hit, "at {speed} m/s");
            assert!(
                aside > 0.0 || arena.position(ball).x < 0.0,
                "it went through"
            );
        }
    }
}

pub fn a_rolling_ball_underfoot_does_not_carry_it<A: Arena>() {
    for radius in [0.03, 0.11] {
        let mut arena = on_a_floor::<A>(CharacterMass::default());
        arena.add(Body::ball(0.4, radius, [5.0, radius, 0.03]).moving([-6.0, 0.0, 0.0]));
        arena.run(Vec3::X * 3.0, 120);
        assert_near(arena.feet().z, 0.0, CENTIMETRE);
        assert_near(arena.feet().x, 6.0, 3.0 * DT);
    }
}

/// Its contact is nearly level with the floor's, so it can pass for the ground.
pub fn a_marble_that_wedges_under_its_foot_does_not_move_it<A: Arena>() {
    let mut arena = on_a_floor::<A>(CharacterMass::default());
    let marble = arena.add(Body::ball(0.4, 0.02, [-2.0, 0.02, 0.0]).moving([6.0, 0.0, 0.0]));
    for _ in 0..120 {
        arena.idle(1);
        assert_near(arena.feet().length(), 0.0, CENTIMETRE);
    }
    assert!(arena.position(marble).x < 0.0, "it went through");
}

pub fn a_ball_bounces_off_by_its_restitution<A: Arena>() {
    let mut arena = on_a_floor::<A>(CharacterMass::default());
    let mut ball = Body::ball(0.4, 0.1, [-2.05, 1.0, 0.0]).floating();
    ball.restitution = 0.8;
    let ball = arena.add(ball.moving([10.0, 0.0, 0.0]));
    let (mut impulse, mut deepest) = (0.0, f32::MIN);
    for _ in 0..20 {
        impulse += arena.tick(Vec3::ZERO, None).shove.map_or(0.0, |it| it.1);
        deepest = deepest.max(depth_of_ball(&arena, ball, 0.1));
    }
    assert_near(deepest, 0.0, 0.002);
    assert_near(arena.velocity(ball).x, -8.0, 0.1);
    assert_near(impulse, 0.4 * 18.0, 0.1);
}

pub fn a_fast_ball_that_misses_flies_on<A: Arena>() {
    let mut arena = on_a_floor::<A>(CharacterMass::default());
    let ball = Body::ball(0.4, 0.1, [-2.3, 1.0, 0.55]).floating();
    let ball = arena.add(ball.moving([40.0, 0.0, 0.0]));
    arena.idle(10);
    assert_near(arena.velocity(ball).distance(Vec3::X * 40.0), 0.0, 1e-3);
}

pub fn a_crate_comes_to_rest_on_its_head<A: Arena>() {
    for (mass, aside) in [(1.0, 0.0), (1.0, 0.01), (500.0, 0.0)] {
        let mut arena = on_a_floor::<A>(CharacterMass::default());
        let load = arena.add(Body::block(mass, [0.6, 0.2, 0.6], [aside, 3.0, 0.0]));
        arena.idle(240);
        assert_near(arena.feet().length(), 0.0, CENTIMETRE);
        assert_near(arena.position(load).y, HEIGHT + 0.1, CENTIMETRE);
        let (collider, impulse) = arena.tick(Vec3::ZERO, None).shove.unwrap();
        assert_eq!(collider, load);
        assert_near(impulse / (mass * GRAVITY * DT), 1.0, 0.1);

        arena.run(Vec3::X * 3.0, 90);
        assert!(arena.position(load).y < 0.5, "it hangs in the air");
    }
}

pub fn nothing_that_falls_on_it_teleports_it<A: Arena>() {
    for mass in [1.0, 50.0, 5000.0] {
        for aside in [0.0, 0.1, 0.3, 0.45, 0.6] {
            let mut arena = on_a_floor::<A>(CharacterMass::default());
            arena.add(Body::block(mass, [0.6; 3], [aside, 5.0, 0.05]));
            let fastest = (2.0 * GRAVITY * 5.0).sqrt();
            for _ in 0..150 {
                let before = arena.feet();
                arena.idle(1);
                let moved = arena.feet().distance(before);
                assert!(moved <= fastest * DT, "{moved} by {mass} kg at {aside}");
            }
            assert!(
                mass > 1.0 || arena.feet().length() < CENTIMETRE,
                "{}",
                arena.feet()
            );
        }
    }
}

pub fn a_shower_of_balls_neither_moves_nor_enters_it<A: Arena>() {
    let mut arena = on_a_floor::<A>(CharacterMass::default());
    for (x, z) in [(1.0, 0.0), (-1.0, 0.0), (0.0, 1.0), (0.0, -1.0)] {
        let size = [2.0 - 1.8 * f32::abs(x), 3.0, 2.0 - 1.8 * f32::abs(z)];
        arena.add(Body::fixed(size, [x, 1.5, z]));
    }
    let balls: Vec<_> = (0..40u8)
        .map(|index| {
            let (sin, cos) = (2.4 * f32::from(index)).sin_cos();
            let place = [0.45 * cos, 2.2 + 0.1 * f32::from(index), 0.45 * sin];
            arena.add(Body::ball(0.4, 0.15, place))
        })
        .collect();
    arena.idle(240);
    assert_near(arena.feet().length(), 0.0, CENTIMETRE);
    for ball in balls {
        assert!(depth_of_ball(&arena, ball, 0.15) < 2.0 * CENTIMETRE);
    }
}

/// A block that floats toward the player along X, with its face 1 m from the axis.
fn ram(mass: f32, speed: f32) -> Body {
    let block = Body::block(mass, [2.0, 1.5, 4.0], [-2.0, 1.0, 0.0]);
    block.floating().upright().moving([speed, 0.0, 0.0])
}

pub fn a_heavy_body_shoves_it_and_shares_its_momentum<A: Arena>() {
    for speed in [1.0, 5.0, 20.0] {
        let mut arena = on_a_floor::<A>(CharacterMass::default());
        let truck = arena.add(ram(2000.0, speed));
        let (mut impulse, mut pressed) = (0.0, 0.0);
        for _ in 0..60 {
            let before = arena.feet();
            if let Some(shove) = arena.tick(Vec3::ZERO, None).shove {
                assert_eq!(shove.0, truck);
                (impulse, pressed) = (impulse + shove.1, pressed + DT);
            }
            assert!(arena.feet().distance(before) <= speed * DT + 0.002);
            assert!(arena.feet().x - arena.position(truck).x > 1.0 + RADIUS - CENTIMETRE);
        }
        // The two go on together, less what the character's footing takes: 10 m/s² of its mass.
        let together = (2000.0 * speed - MASS * 10.0 * pressed) / (2000.0 + MASS);
        assert_near(arena.velocity(truck).x, together, 0.02);
        assert_near(impulse, 2000.0 * (speed - together), 40.0);
        assert_near(
            arena.feet().x - arena.position(truck).x,
            1.0 + RADIUS,
            CENTIMETRE,
        );
    }
}

pub fn a_heavier_character_is_shoved_less<A: Arena>() {
    for mass in [40.0, 200.0] {
        let mut arena = on_a_floor::<A>(CharacterMass::new(mass).unwrap());
        arena.add(ram(100.0, 6.0));
        arena.idle(120);
        let (speed, braking) = (6.0 * 100.0 / (100.0 + mass), 10.0 * mass / (100.0 + mass));
        let expected = speed * speed / (2.0 * braking);
        assert_near(arena.feet().x, expected, 0.15 * expected);
    }
}

pub fn a_wall_behind_it_stops_the_body<A: Arena>() {
    let mut arena = on_a_floor::<A>(CharacterMass::default());
    arena.add(Body::fixed([1.0, 4.0, 10.0], [2.0, 2.0, 0.0]));
    let truck = arena.add(ram(2000.0, 8.0));
    let impulses = (0..60).filter_map(|_| arena.tick(Vec3::ZERO, None).shove);
    assert_near(impulses.map(|it| it.1).sum(), 2000.0 * 8.0, 400.0);
    arena.idle(10);
    assert_near(
        arena.feet().distance(Vec3::X * (1.5 - RADIUS)),
        0.0,
        CENTIMETRE,
    );
    assert!(arena.position(truck).x + 1.0 < 1.5 - 2.0 * RADIUS + CENTIMETRE);
}

pub fn a_light_crate_that_is_driven_into_it_shoves_it<A: Arena>() {
    let mut arena = on_a_floor::<A>(CharacterMass::default());
    let load = arena.add(Body::block(10.0, [1.0; 3], [-1.0, 0.5, 0.0]).upright());
    let mut truck = ram(5000.0, 1.0);
    truck.position.x = -2.6;
    arena.add(truck);
    arena.idle(120);
    assert!(arena.feet().x > 1.0, "{}", arena.feet());
    assert_near(arena.feet().x - arena.position(load).x, 0.5 + RADIUS, 0.05);
}

pub fn a_resting_boulder_is_left_alone<A: Arena>() {
    let push = avoidance_core::Push::new(0.0).unwrap();
    let mut arena = on_a_floor::<A>(CharacterMass::default().with_push(push));
    let boulder = arena.add(Body::ball(1000.0, 2.0, [3.0, 2.0, 0.0]));
    arena.idle(30);
    let start = arena.position(boulder);
    for _ in 0..180 {
        assert_eq!(arena.tick(Vec3::X * 2.0, None).shove, None);
    }
    assert_near(arena.position(boulder).distance(start), 0.0, 0.001);
}
