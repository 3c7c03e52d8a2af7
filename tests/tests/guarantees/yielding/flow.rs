//! Crowds get where they steer.

use avoidance_conformance::Backend;
use avoidance_conformance::backends::Parry;
use avoidance_core::glam::{Vec3, vec3};

use super::rig::{FLOOR, RADIUS, Rig, SETUPS, Setup, room, toward};

/// 200 steer straight at a point `beyond` a door of 1.2 m, in a wall of `thickness`.
pub fn pass_the_door<B: Backend>(setup: Setup, beyond: Vec3, thickness: f32) {
    let jamb = |side: f32| ([thickness, 4.0, 40.0], [0.0, 2.0, side * 20.6]);
    let mut rig = Rig::<B>::new(setup, &[FLOOR, jamb(1.0), jamb(-1.0)]);
    rig.add_grid(Vec3::X * -7.0, [10, 20], 1.0);
    // Odd seeds mix masses from 20 to 200.
    let mut random = fastrand::Rng::with_seed(setup.2);
    for member in rig.members.iter_mut().filter(|_| setup.2 % 2 == 1) {
        member.mass = 20.0 + 180.0 * random.f32();
    }
    let is_through = |feet: &&Vec3| feet.x > thickness / 2.0;
    let through = |rig: &Rig<B>| rig.all_feet().iter().filter(is_through).count();
    let seek = |_, feet| toward(beyond, feet, 3.0);
    let took = rig.run_until(120.0, seek, |rig| through(rig) == 200);
    assert!(took.is_some(), "only {} passed: {setup:?}", through(&rig));
    rig.assert_settles(10.0);
}

#[test]
fn two_streams_pass_each_other_in_a_corridor() {
    for setup in SETUPS {
        for (rows, spacing) in [([10, 5], 0.8), ([25, 2], 1.5)] {
            streams(setup, rows, spacing);
        }
    }
}

fn streams(setup: Setup, rows: [u16; 2], spacing: f32) {
    let mut rig: Rig = Rig::new(setup, &room(110.0, 4.0));
    let back = 1.0 + f32::from(rows[0]) * spacing / 2.0;
    rig.add_grid(Vec3::X * -back, rows, spacing);
    rig.add_grid(Vec3::X * back, rows, spacing);
    let way = |who, _| Vec3::X * if who < 50 { 3.0 } else { -3.0 };
    let took = rig.run_until(40.0, way, |rig| {
        let last = (0..50).map(|who| rig.feet(who).x).fold(f32::MAX, f32::min);
        (50..100).all(|who| rig.feet(who).x < last)
    });
    assert!(took.is_some(), "they jammed: {setup:?}, {rows:?}");
}

#[test]
fn a_heavy_member_crosses_idle_ones_at_half_its_speed() {
    for setup in SETUPS {
        for (rows, spacing) in [([10, 5], 0.8), ([5, 10], 0.9)] {
            heavy(setup, rows, spacing);
        }
    }
}

fn heavy(setup: Setup, rows: [u16; 2], spacing: f32) {
    let mut rig: Rig = Rig::new(setup, &[FLOOR]);
    let edge = f32::from(rows[0]) * spacing / 2.0 + RADIUS;
    rig.add(Vec3::X * -edge).mass = 700.0;
    rig.add_grid(Vec3::ZERO, rows, spacing);
    let wish = |who, _| Vec3::X * if who == 0 { 3.0 } else { 0.0 };
    let took = rig.run_until(2.0 * edge / 1.5, wish, |rig| rig.feet(0).x > edge);
    assert!(took.is_some(), "it got to {}: {setup:?}", rig.feet(0));
    rig.assert_settles(5.0);
}

#[test]
fn two_that_meet_share_the_push_by_mass() {
    for (mass, share) in [(70.0, 0.5), (210.0, 0.75), (7.0, 1.0 / 11.0)] {
        // The passage keeps them in line.
        let mut rig: Rig = Rig::new(SETUPS[0], &room(20.0, 2.0 * RADIUS + 0.002));
        rig.add(Vec3::ZERO).mass = mass;
        rig.add(Vec3::X * 2.0 * RADIUS);
        rig.run(1.0, |who, _| Vec3::X * if who == 0 { 2.0 } else { 0.0 });
        let walked = rig.feet(0).x;
        assert!((walked - 2.0 * share).abs() < 0.02, "{mass} kg: {walked}");
        assert_eq!(rig.crowd.touched(0).collect::<Vec<_>>(), [1]);
        assert_eq!(rig.crowd.touched(1).collect::<Vec<_>>(), [0]);
    }
}

#[test]
fn an_idle_giant_is_not_moved_through_those_between() {
    let mut rig: Rig = Rig::new(SETUPS[0], &room(20.0, 2.0 * RADIUS + 0.002));
    rig.add_grid(Vec3::ZERO, [4, 1], 2.0 * RADIUS);
    rig.members[3].mass = 70_000.0;
    let start = rig.feet(3);
    rig.run(2.0, |who, _| Vec3::X * if who == 0 { 3.0 } else { 0.0 });
    // By mass it gets a thousandth of the 6 m.
    assert!(rig.feet(3).distance(start) < 0.02, "{}", rig.feet(3));
}

#[test]
fn a_column_that_marches_in_touch_keeps_its_speed() {
    let mut rig: Rig = Rig::new(SETUPS[1], &[FLOOR]);
    rig.add_grid(Vec3::ZERO, [6, 3], 2.0 * RADIUS);
    let starts = rig.all_feet();
    rig.run(1.0, |_, _| Vec3::X * 9.0);
    for (start, end) in starts.into_iter().zip(rig.all_feet()) {
        assert!(end.distance(start + Vec3::X * 9.0) < 0.01, "{start}, {end}");
    }
}

#[test]
fn a_slow_walker_shoves_nobody_faster_than_it_walks() {
    for setup in SETUPS {
        let mut rig: Rig = Rig::new(setup, &[FLOOR]);
        rig.add(vec3(-2.5, 0.0, 0.1)).mass = 7000.0;
        rig.add_grid(Vec3::ZERO, [5, 5], 2.0 * RADIUS);
        let wish = |who, _| Vec3::X * if who == 0 { 0.5 } else { 0.0 };
        let thrown = rig.run_until(6.0, wish, |rig| rig.longest_move * setup.0 > 0.51);
        assert_eq!(thrown, None, "{setup:?}");
        assert!(rig.feet(0).x > 0.0, "{setup:?}");
    }
}

#[test]
fn a_crowd_climbs_stairs() {
    let mut blocks = room(30.0, 3.0);
    let stair = |step: f32| {
        (
            [15.0, 0.18, 3.0],
            [7.5 + 0.28 * step, 0.09 + 0.18 * step, 0.0],
        )
    };
    blocks.extend((0..8_u8).map(|step| stair(step.into())));
    let mut rig: Rig = Rig::new(SETUPS[0], &blocks);
    rig.add_grid(Vec3::X * -5.0, [10, 3], 0.9);
    let seek = |_, feet| toward(Vec3::X * 10.0, feet, 3.0);
    let is_up = |rig: &Rig| rig.all_feet().iter().all(|feet| feet.y > 1.43);
    assert!(rig.run_until(8.0, seek, is_up).is_some());
}

#[test]
fn a_crowd_on_a_train_moves_as_on_still_ground() {
    let [still, fast] = [0.0, 100.0].map(|speed| {
        let mut rig = Rig::<Parry>::new(SETUPS[0], &room(8.0, 3.0));
        rig.add(vec3(2.0, 0.0, 0.2)).mass = 700.0;
        rig.add_grid(Vec3::X * -1.0, [4, 3], 0.85);
        rig.run(0.1, |_, _| Vec3::ZERO);
        rig.velocity = Vec3::X * speed;
        rig.run(1.5, |who, _| Vec3::X * if who == 0 { -3.0 } else { 0.0 });
        rig.all_feet()
    });
    assert!(still[0].x < -1.0, "{}", still[0]);
    for (still, fast) in still.into_iter().zip(fast) {
        // Each push on the way magnifies the rounding of positions 150 m out.
        assert!(still.distance(fast) < 0.02, "{still} and {fast}");
    }
}
