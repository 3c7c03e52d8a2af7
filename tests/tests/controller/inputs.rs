use crate::rig::*;

#[test]
fn a_velocity_and_root_motion_go_exactly_as_far_as_asked_and_keep_gravity() {
    for controls in [
        Controls::velocity(Vec3::new(3.0, 9.0, 0.0)),
        Controls::root_motion(Vec3::X * 0.05),
    ] {
        let mut rig = Rig::floor();
        let id = rig.person([0.0, 20.0, 0.0]);
        assert_near(
            rig.drive(id, controls, 60),
            [3.0, 20.0 - 25.0 / 2.0, 0.0],
            0.002,
        );
    }
}

#[test]
fn root_motion_is_spent_by_one_step() {
    let mut rig = Rig::floor();
    let id = rig.person([0.0; 3]);
    rig.drive(id, Controls::root_motion(Vec3::X * 0.1), 1);
    rig.run(10);
    assert_near(rig.people[id].position(), [0.1, 0.0, 0.0], 1e-4);
}

#[test]
fn the_coyote_time_runs_under_root_motion() {
    for (late, jumps) in [(3, true), (12, false)] {
        let mut rig = Rig::empty();
        rig.add(cuboid([0.0, -0.5, 0.0], [1.0, 0.5, 1.0]));
        let (id, walk) = (rig.person([0.0; 3]), Controls::root_motion(Vec3::X * 0.05));
        rig.drive(id, walk, 2);
        while rig.people[id].is_grounded() {
            rig.drive(id, walk, 1);
        }
        rig.drive(id, walk, late);
        rig.drive(id, walk.with_jump(true), 1);
        assert_eq!(rig.people[id].report().jumped, jumps);
    }
}

#[test]
fn a_nudge_moves_it_up_to_a_wall_and_leaves_the_velocity_alone() {
    let mut rig = Rig::floor();
    rig.add(cuboid([0.0, 2.0, 1.5], [50.0, 2.0, 0.5]));
    let id = rig.person([0.0; 3]);
    let (mut plain, run) = (rig.clone(), Controls::new(Vec3::X));
    for tick in 0..90 {
        let controls = run.with_jump((30..60).contains(&tick));
        let end = plain.drive(id, controls, 1);
        let aside = (0.01 * (tick + 1) as f32).min(0.6);
        assert_near(
            rig.drive(id, controls.with_nudge(Vec3::Z * 0.01), 1),
            end + Vec3::Z * aside,
            0.002,
        );
        assert_near(rig.velocity(id), plain.velocity(id), 1e-4);
    }
}

#[test]
fn a_nudge_on_a_deck_carries_nobody_twice() {
    let mut rig = Rig::deck(Vec3::new(10.0, 2.0, 0.0), 0.0);
    let id = rig.person([0.0; 3]);
    assert_near(
        rig.drive(id, Controls::default().with_nudge(Vec3::Z * 0.01), 60),
        [10.0, 2.0, 0.6],
        0.003,
    );
    assert!(rig.people[id].is_grounded());
}

#[test]
fn it_takes_off_hovers_slides_up_a_steep_face_and_falls_again() {
    let mut rig = Rig::floor();
    rig.add(cuboid([12.0, 0.0, 0.0], [4.0, 40.0, 9.0]).with_rotation(Quat::from_rotation_z(-0.5)));
    let (id, fly) = (rig.person([0.0; 3]), |stick| {
        Controls::new(stick).with_mode(Mode::Fly)
    });
    rig.run(2);
    // It takes 8/30 s to reach 8 m/s, and as long to stop.
    rig.drive(id, fly(Vec3::Y), 60);
    assert_near(rig.drive(id, fly(Vec3::ZERO), 60), [0.0, 8.0, 0.0], 0.01);
    let end = rig.drive(id, fly(Vec3::X), 240);
    assert!(end.y > 11.0, "{end}");
    rig.drive(id, fly(Vec3::NEG_X), 240);
    assert!(rig.drive(id, Controls::default(), 180).y < 0.002 && rig.people[id].is_grounded());
}

#[test]
fn a_flight_from_a_deck_comes_to_rest_in_the_world() {
    let mut rig = Rig::deck(Vec3::X * 10.0, 0.0);
    let id = rig.person([0.0; 3]);
    rig.run(5);
    rig.drive(id, Controls::new(Vec3::Y).with_mode(Mode::Fly), 20);
    rig.drive(id, Controls::default().with_mode(Mode::Fly), 60);
    assert_near(rig.people[id].report().world_velocity, Vec3::ZERO, 1e-3);
}

#[test]
fn one_that_is_locked_to_a_plane_stops_at_a_slanted_wall_and_reports_that() {
    for turn in [0.0, 0.7] {
        let (mut rig, turn) = (Rig::floor(), Quat::from_rotation_y(turn));
        let slant = turn * Quat::from_rotation_y(0.5);
        let wall =
            rig.add(cuboid((turn * Vec3::X * 5.0).into(), [0.5, 9.0, 9.0]).with_rotation(slant));
        let id = rig.spawn(Settings::default().with_plane(turn * Vec3::Z), [0.0; 3]);
        let end = rig.drive(id, Controls::new(turn * Vec3::new(1.0, 0.0, 1.0)), 180);
        assert_near(
            turn.inverse() * end,
            [5.0 - 0.9 / 0.5_f32.cos(), 0.0, 0.0],
            0.003,
        );
        let stepped = &rig.people[id].report().stepped;
        assert_eq!(
            stepped.wall().map(|it| it.collider),
            Some(CrowdId::World(wall))
        );
        assert!(
            stepped
                .contacts()
                .iter()
                .all(|it| it.collider != CrowdId::Member(id))
        );
    }
}

#[test]
fn a_locked_one_climbs_stairs_and_jumps() {
    let mut rig = Rig::floor();
    rig.add_stairs();
    let id = rig.spawn(Settings::default().with_plane(Vec3::Z), [0.0; 3]);
    assert_near(
        rig.drive(id, Controls::velocity(Vec3::X * 3.0), 120),
        [6.0, 2.0, 0.0],
        0.06,
    );
    let peak = (0..40)
        .map(|_| rig.drive(id, Controls::default().with_jump(true), 1).y)
        .fold(0.0, f32::max);
    assert!((peak - 3.2).abs() < 0.005, "{peak}");
}

#[test]
fn random_controls_never_take_anyone_into_a_wall() {
    let (mut rig, mut random) = (Rig::floor(), fastrand::Rng::with_seed(1));
    rig.add_stairs();
    rig.add(cuboid([-3.0, 1.7, 0.0], [1.0, 0.5, 20.0]));
    let settings = [
        Settings::default(),
        Settings::default().yielding(),
        Settings::default().with_can_be_stood_on(true),
    ];
    let ids: Vec<_> = (0..9)
        .map(|it| rig.spawn(settings[it % 3], [0.0, 0.0, it as f32]))
        .collect();
    for tick in 0..900 {
        for &id in ids.iter().filter(|_| tick % 15 == 0) {
            rig.people[id].controls = random_controls(&mut random);
        }
        rig.run(1);
        for &id in &ids {
            let capsule = rig.people[id].state().capsule();
            (rig.world).overlap_capsule(&capsule, &mut |it| {
                assert!(it.depth <= 0.001, "{tick}: {it:?}")
            });
        }
    }
}

#[test]
fn a_teleport_makes_no_second_jump_of_a_held_button() {
    let (mut rig, held) = (Rig::floor(), Controls::default().with_jump(true));
    let id = rig.person([0.0; 3]);
    rig.drive(id, held, 60);
    rig.people[id].teleport(Vec3::X).unwrap();
    assert_near(rig.drive(id, held, 15), [1.0, 0.0, 0.0], 0.002);
}

#[test]
fn a_fall_keeps_its_velocity_through_a_flip_of_gravity() {
    for up in [Vec3::NEG_Y, Vec3::X] {
        let mut rig = Rig::empty();
        let id = rig.person([0.0; 3]);
        rig.run(48);
        rig.drive(id, Controls::default().with_up(up), 1);
        let (fall, gain) = (Vec3::NEG_Y * 20.0, -up * 25.0 * DT);
        assert_near(rig.velocity(id), fall + gain, 0.3);
        // The feet have swung round the centre, which is no motion.
        let report = rig.people[id].report();
        assert_near(report.world_velocity, fall + gain / 2.0, 0.3);
        let shown = report.smoothed_position(1.0) - report.smoothed_position(0.0);
        assert_near(shown, fall * DT, 0.01);
    }
}

#[test]
fn a_pause_loses_no_jump_and_no_launch() {
    for is_launch in [false, true] {
        let mut rig = Rig::deck(Vec3::X * 2.0, 0.0);
        let id = rig.person([0.0; 3]);
        rig.run(30);
        rig.people[id].controls.jump = !is_launch;
        if is_launch {
            let speed = f32::sqrt(2.0 * 25.0 * 1.2);
            (rig.people[id].state_mut().character).set_velocity(Vec3::Y * speed);
        }
        for _ in 0..3 {
            rig.people.step(&rig.world, 0.0).unwrap();
        }
        let start = rig.people[id].position();
        rig.run(18);
        // The peak is 0.31 s after the take-off.
        assert_near(rig.people[id].position() - start, [0.6, 1.2, 0.0], 0.01);
    }
}

#[test]
fn a_pad_keeps_its_height_after_a_short_hop_onto_it() {
    let mut rig = Rig::floor();
    let id = rig.person([0.0; 3]);
    rig.run(2);
    let start = rig.drive(id, Controls::default().with_jump(true), 3);
    (rig.people[id].state_mut().character).set_velocity(Vec3::Y * 15.0);
    let peak = rig.drive(id, Controls::default(), 36);
    assert_near(peak - start, [0.0, 15.0 * 15.0 / 50.0, 0.0], 0.01);
}

#[test]
fn a_rider_keeps_the_velocity_of_a_platform_that_is_removed() {
    let mut rig = Rig::deck(Vec3::new(3.0, 2.0, 0.0), 0.0);
    let id = rig.person([0.0; 3]);
    let start = rig.drive(id, Controls::default(), 30);
    let (deck, ..) = rig.platforms.pop().unwrap();
    rig.world.remove(deck).unwrap();
    let end = rig.drive(id, Controls::default(), 30);
    assert_near(end - start, [1.5, 1.0 - 25.0 / 8.0, 0.0], 0.02);
}

#[test]
fn a_fall_keeps_its_velocity_while_gravity_swings_round() {
    let mut rig = Rig::empty();
    let no_drag = Motor::default().with_air_friction(0.0);
    let id = rig.spawn(Settings::default().with_motor(no_drag), [0.0; 3]);
    rig.run(24);
    let mut expected = Vec3::NEG_Y * 10.0;
    for tick in 1..=15 {
        let up = Quat::from_rotation_z(12.0_f32.to_radians() * tick as f32) * Vec3::Y;
        rig.drive(id, Controls::default().with_up(up), 1);
        expected -= up * 25.0 * DT;
    }
    assert_near(rig.velocity(id), expected, 0.05);
}

/// A jump of 1.2 m at 6 m/s comes down onto an edge that is 3 cm within the lip when the foot touches it.
#[test]
fn a_lip_helps_a_jump_that_falls_onto_it() {
    let (over_feet, jump) = (0.17_f32, 60_f32.sqrt());
    let before_edge = (0.4 * 0.4 - (0.4 - over_feet).powi(2)).sqrt();
    for time in (0..40).map(|it| 0.4 + 0.003 * it as f32) {
        let edge = [
            6.0 * time + before_edge,
            jump * time - 12.5 * time * time + over_feet,
        ];
        let (mut rig, mut settings) = (Rig::floor(), Settings::default());
        rig.add(cuboid([edge[0] + 9.0, edge[1] - 2.0, 0.0], [9.0, 2.0, 5.0]));
        settings.config.max_lip = 0.2;
        let hero = rig.spawn(settings, [0.0; 3]);
        rig.run(1);
        let end = rig.drive(hero, Controls::velocity(Vec3::X * 6.0).with_jump(true), 60);
        assert!((end.y - edge[1]).abs() < 0.002, "{time}: {end}");
    }
}

#[test]
fn coyote_time_lasts_its_whole_number_of_ticks() {
    for (dt, ticks) in [
        (1.0 / 30.0, 3),
        (1.0 / 50.0, 5),
        (1.0 / 60.0, 6),
        (1.0 / 120.0, 12),
    ] {
        for late in [ticks, ticks + 1] {
            let mut rig = Rig::empty();
            rig.add(cuboid([-5.0, -2.0, 0.0], [5.0, 2.0, 5.0]));
            let hero = rig.person([-2.0, 0.0, 0.0]);
            rig.people[hero].controls = Controls::new(Vec3::X);
            // The tick that leaves the ground is the first.
            let mut airborne = 0;
            while airborne < late {
                rig.people.step(&rig.world, dt).unwrap();
                airborne += usize::from(!rig.people[hero].is_grounded());
            }
            rig.people[hero].controls.jump = true;
            rig.people.step(&rig.world, dt).unwrap();
            assert_eq!(
                rig.people[hero].report().jumped,
                late == ticks,
                "{dt} {late}"
            );
        }
    }
}
