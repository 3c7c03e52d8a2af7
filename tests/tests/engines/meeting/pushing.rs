//! A character that walks into bodies.

use avoidance_core::Push;

use super::*;

/// Too high to step on, and too long to tip over. Its near face is at x = 1.
fn add_crate<A: Arena>(arena: &mut A, mass: f32) -> A::Id {
    arena.add(Body::block(mass, [2.0, 1.0, 2.0], [2.0, 0.5, 0.0]))
}

pub fn no_push_moves_nothing_whatever_colliders_it_has<A: Arena>() {
    for (mass, force) in [(10_000.0, 0.0), (10_000.0, 500.0), (1.0, 0.0)] {
        let mut arena =
            on_a_floor::<A>(CharacterMass::default().with_push(Push::new(force).unwrap()));
        arena.add_margin_and_limb();
        let load = add_crate(&mut arena, mass);
        arena.run(Vec3::X * 3.0, 300);
        assert_near(arena.position(load).x, 2.0, 0.005);
        assert_near(arena.feet().x, 1.0 - RADIUS, 0.007);
    }
}

pub fn the_limit_decides_what_moves<A: Arena>() {
    let mut arena = on_a_floor::<A>(CharacterMass::default());
    let load = add_crate(&mut arena, 80.0);
    arena.run(Vec3::X * 4.0, 9 + 60);
    let expected = (500.0 / 80.0 - 0.5 * GRAVITY) / 2.0;
    assert_near(arena.position(load).x - 2.0, expected, 0.15 * expected);
}

/// Speeds up from the velocity that came back, toward 3 m/s. Gives the last of those.
fn accelerate<A: Arena>(arena: &mut A, acceleration: f32, ticks: u32) -> f32 {
    (0..ticks).fold(0.0, |speed, _| {
        let wish = Vec3::X * f32::min(speed + acceleration * DT, 3.0);
        arena.tick(wish, None).velocity.x
    })
}

pub fn the_velocity_keeps_the_pace_of_a_crate<A: Arena>() {
    for (mass, acceleration) in [(40.0, 20.0), (40.0, 8.0), (1.0, 20.0)] {
        let mut arena = on_a_floor::<A>(CharacterMass::default());
        let load = add_crate(&mut arena, mass);
        let speed = accelerate(&mut arena, acceleration, 180);
        // Of the 9 m at full speed, 0.6 lead to the crate. The rest goes to getting up to speed.
        let moved = arena.position(load).x - 2.0;
        assert!((6.5..8.4).contains(&moved), "{mass} kg moved {moved}");
        assert_near(speed, 3.0, 0.1);
    }
}

pub fn a_jammed_crate_gives_no_pace<A: Arena>() {
    let mut arena = on_a_floor::<A>(CharacterMass::default());
    add_crate(&mut arena, 2.0);
    arena.add(Body::fixed([1.0, 4.0, 10.0], [4.0, 2.0, 0.0]));
    let speed = accelerate(&mut arena, 20.0, 120);
    assert_near(arena.feet().x, 1.5 - RADIUS, 0.02);
    assert_near(speed, 0.0, 0.2);
}

pub fn a_jump_throws_off_a_light_crate<A: Arena>() {
    let mut arena = on_a_floor::<A>(CharacterMass::default());
    arena.add(Body::block(1.0, [0.6, 0.2, 0.6], [0.0, 2.0, 0.0]));
    arena.idle(60);
    arena.tick(Vec3::ZERO, Some(4.0));
    let heights = (0..40).map(|_| {
        arena.idle(1);
        arena.feet().y
    });
    let expected = 4.0 * 4.0 / (2.0 * GRAVITY);
    assert_near(heights.fold(0.0, f32::max), expected, 0.15 * expected);
}

pub fn a_crate_that_is_pushed_into_a_wall_comes_to_rest_outside_it<A: Arena>() {
    for start in (0..10).map(|it| 2.0 + 0.01 * it as f32) {
        let mut arena = on_a_floor::<A>(CharacterMass::default());
        arena.add(Body::fixed([1.0, 4.0, 10.0], [5.0, 2.0, 0.0]));
        let load = arena.add(Body::block(10.0, [1.0; 3], [start, 0.5, 0.0]));
        arena.run(Vec3::X * 6.0, 120);
        arena.idle(30);
        assert_eq!(arena.tick(Vec3::ZERO, None).shove, None);
        assert_near(arena.feet().x, 3.5 - RADIUS, 0.01);
        assert_near(arena.velocity(load).length(), 0.0, 0.02);
    }
}

pub fn its_own_push_is_no_shove<A: Arena>() {
    let mut arena = on_a_floor::<A>(CharacterMass::default());
    arena.add(Body::block(150.0, [1.0; 3], [1.5, 0.5, 0.0]));
    let shoves = (0..240).filter_map(|_| arena.tick(Vec3::X * 3.0, None).shove);
    assert_near(shoves.map(|it| it.1).sum(), 0.0, 0.1);
}

pub fn a_box_that_it_kicks_under_its_foot_gives_it_no_speed<A: Arena>() {
    for size in (31..42).map(|it| 0.01 * it as f32) {
        let mut arena = on_a_floor::<A>(CharacterMass::default());
        arena.add(Body::block(8.0, [size; 3], [1.5, size / 2.0, 0.0]));
        for _ in 0..120 {
            let before = arena.feet();
            arena.run(Vec3::X * 6.0, 1);
            let speed = (arena.feet().x - before.x) / DT;
            assert!(speed < 6.5, "{speed} m/s over {size}");
        }
    }
}
