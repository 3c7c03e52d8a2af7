//! The limit on overlap holds, and members come apart. The rig checks each tick.

use avoidance_core::glam::{Vec3, vec3};
use fastrand::Rng;

use super::rig::{FLOOR, HEIGHT, RADIUS, Rig, SETUPS, room, toward};

#[test]
fn a_stampede_into_a_corner_keeps_the_limit() {
    for setup in SETUPS {
        let mut rig: Rig = Rig::new(setup, &room(12.0, 12.0));
        rig.add_grid(Vec3::ZERO, [10, 10], 1.0);
        // The heaviest are at the back.
        for (who, member) in rig.members.iter_mut().enumerate() {
            member.mass = 10_f32.powi(9 - who as i32 / 10);
        }
        rig.run(2.0, |_, feet| toward(vec3(9.0, 0.0, 7.0), feet, 30.0));
        assert!(rig.deepest() > 0.1, "no pressure: {setup:?}");
        rig.assert_settles(20.0);
    }
}

#[test]
fn members_of_all_sizes_that_dash_and_jump_keep_the_limit() {
    for setup in SETUPS {
        let (mut rig, mut random): (Rig, _) =
            (Rig::new(setup, &room(9.0, 9.0)), Rng::with_seed(setup.2));
        rig.add_sized(vec3(3.0, 0.0, 0.0), 1.2, 3.0).mass = 2000.0;
        for index in 0..40_u8 {
            let feet = vec3(f32::from(index / 8) - 3.9, 0.0, f32::from(index % 8) - 3.5);
            let radius = 0.15 + 0.35 * random.f32();
            let height = 2.0 * radius + 0.1 + random.f32();
            rig.add_sized(feet, radius, height).mass = 10.0 + 200.0 * random.f32();
        }
        for _ in 0..16 {
            let mut any = || vec3(random.f32() - 0.5, 0.0, random.f32() - 0.5) * 4.0;
            let wishes: Vec<_> = (0..41)
                .map(|_| any() * any().length_squared() * 2.0)
                .collect();
            for _ in 0..rig.ticks(0.4) {
                rig.tick(|who, _| wishes[who], |who| (who % 3 == 0).then_some(9.0));
            }
        }
        rig.assert_settles(10.0);
    }
}

#[test]
fn two_that_dash_at_each_other_do_not_pass_through() {
    let mut rig: Rig = Rig::new(SETUPS[1], &room(40.0, 2.0 * RADIUS + 0.1));
    rig.add(Vec3::X * -3.0);
    rig.add(Vec3::X * 3.0);
    rig.run(0.5, |who, _| Vec3::X * [60.0, -60.0][who]);
    assert!(rig.feet(0).x < rig.feet(1).x);
}

#[test]
fn a_thousand_on_one_spot_come_apart() {
    let mut rig: Rig = Rig::new(SETUPS[1], &[FLOOR]);
    (0..1000).for_each(|_| _ = rig.add(Vec3::ZERO));
    rig.assert_settles(40.0);
}

#[test]
fn piles_come_apart_at_walls_and_in_passages() {
    let spots = [
        (room(30.0, 30.0), vec3(0.0, 0.0, 14.6)),
        (room(30.0, 30.0), vec3(14.6, 0.0, 14.6)),
        (room(60.0, 1.5), Vec3::ZERO),
        (room(60.0, 2.5), vec3(29.5, 0.0, 0.0)),
    ];
    for setup in SETUPS {
        for (blocks, spot) in &spots {
            for count in [2, 3, 12, 40] {
                let mut rig: Rig = Rig::new(setup, blocks);
                (0..count).for_each(|_| _ = rig.add(*spot));
                rig.piles_may_deepen = count > 17;
                rig.assert_settles(30.0);
            }
        }
    }
}

#[test]
fn a_scattered_pile_comes_apart() {
    for setup in SETUPS {
        let (mut rig, mut random): (Rig, _) = (Rig::new(setup, &[FLOOR]), Rng::with_seed(setup.2));
        (0..100).for_each(|_| _ = rig.add(vec3(random.f32(), random.f32() / 4.0, random.f32())));
        rig.assert_settles(30.0);
    }
}

#[test]
fn one_that_falls_on_heads_slips_down_between_them() {
    for setup in SETUPS {
        for (rows, speed) in [([1, 1], 0.0), ([2, 2], 0.0), ([5, 5], 0.0), ([7, 7], 3.0)] {
            let mut rig: Rig = Rig::new(setup, &[FLOOR]);
            rig.add(Vec3::Y * 8.0);
            rig.add_grid(Vec3::ZERO, rows, 2.0 * RADIUS);
            let press = |_, feet| toward(Vec3::ZERO, feet, speed);
            let took = rig.run_until(3.0, press, |rig| {
                assert!(rig.all_feet()[1..].iter().all(|feet| feet.y < 0.002));
                rig.members[0].state.is_grounded()
            });
            assert!(took.is_some(), "it hangs at {}: {setup:?}", rig.feet(0));
            rig.assert_settles(5.0);
        }
    }
}

#[test]
fn nobody_is_pushed_through_a_thin_floor_or_wall() {
    let deck = ([20.0, 0.01, 20.0], [0.0, HEIGHT + 0.1, 0.0]);
    let screen = ([0.01, HEIGHT, 20.0], [1.0, HEIGHT / 2.0, 0.0]);
    let mut rig: Rig = Rig::new(SETUPS[1], &[FLOOR, deck, screen]);
    rig.add(Vec3::X * -2.0);
    rig.add(vec3(0.0, HEIGHT + 0.105, 0.05));
    rig.add(Vec3::X * (1.006 + RADIUS));
    let starts = rig.all_feet();
    for _ in 0..60 {
        let wish = |who, _| Vec3::X * if who == 0 { 6.0 } else { 0.0 };
        rig.tick(wish, |who| (who == 0).then_some(9.0));
        assert_eq!(rig.crowd.touched(0).count(), 0);
    }
    assert!(rig.feet(0).x > 0.59);
    assert!((1..3).all(|who| rig.feet(who).distance(starts[who]) < 0.002));
}
