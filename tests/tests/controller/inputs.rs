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
fn a_swimmer_floats_with_its_head_out_dives_and_leaps() {
    let mut rig = Rig::floor();
    let (id, floating) = (rig.person([0.0; 3]), 4.0 - 0.75 * 1.8);
    let swim = |stick| Controls::new(stick).with_mode(Mode::Swim { surface: Some(4.0) });
    assert_near(
        rig.drive(id, swim(Vec3::ZERO), 480),
        [0.0, floating, 0.0],
        0.01,
    );
    assert_near(rig.drive(id, swim(Vec3::Y), 60), [0.0, floating, 0.0], 0.01);
    let heights = (0..40).map(|_| rig.drive(id, swim(Vec3::ZERO).with_jump(true), 1).y);
    let peak = heights.fold(0.0, f32::max) - 4.0;
    assert!((peak - 1.2).abs() < 0.05, "{peak}");
    assert!(rig.drive(id, swim(Vec3::NEG_Y), 180).y < 0.002);
}

#[test]
fn a_swimmer_leaps_onto_a_bank_above_the_water() {
    let mut rig = Rig::floor();
    rig.add(cuboid([12.0, 2.25, 0.0], [10.0, 2.25, 9.0]));
    let id = rig.person([0.0, 2.65, 0.0]);
    let swim = Controls::new(Vec3::X).with_mode(Mode::Swim { surface: Some(4.0) });
    assert_near(rig.drive(id, swim, 90), [1.6, 2.65, 0.0], 0.01);
    let end = rig.drive(id, swim.with_jump(true), 90);
    assert!(
        (end.y - 4.5).abs() < 0.001 && rig.people[id].is_grounded(),
        "{end}"
    );
}

#[test]
fn a_swimmer_gets_up_a_beach() {
    let mut rig = Rig::floor();
    rig.add(cuboid([10.0, 0.0, 0.0], [20.0, 0.5, 9.0]).with_rotation(Quat::from_rotation_z(0.3)));
    let id = rig.person([0.0, 0.5, 0.0]);
    let end = rig.drive(
        id,
        Controls::new(Vec3::X).with_mode(Mode::Swim { surface: Some(2.0) }),
        480,
    );
    assert!(end.y > 2.0 && rig.people[id].is_grounded(), "{end}");
}

#[test]
fn it_scales_as_a_whole() {
    let walk = |scale: f32| {
        let mut rig = Rig::floor();
        rig.add(cuboid(
            [12.0 * scale, 0.0, 0.0],
            [10.0 * scale, 0.25 * scale, 9.0],
        ));
        rig.add(cuboid(
            [14.0 * scale, 0.0, 0.0],
            [10.0 * scale, 0.7 * scale, 9.0],
        ));
        let id = rig.spawn(Settings::default().with_scale(scale), [0.0; 3]);
        rig.drive(id, Controls::new(Vec3::X).with_height(1.0), 90) / scale
    };
    for scale in [0.02, 0.1, 1.0, 8.0] {
        assert_near(walk(scale), [3.6, 0.25, 0.0], 0.002);
    }
}

#[test]
fn it_grows_only_when_there_is_room() {
    let mut rig = Rig::floor();
    let roof = rig.add(cuboid([0.0, 2.5, 0.0], [3.0, 0.5, 9.0]));
    let id = rig.person([0.0; 3]);
    rig.people[id].settings_mut().scale = 8.0;
    rig.run(10);
    assert_eq!(
        rig.people[id].report().resize_blocker,
        Some(CrowdId::World(roof))
    );
    assert_eq!(rig.height(id), 1.8);
    rig.drive(id, Controls::new(Vec3::X), 120);
    let state = rig.people[id].state();
    assert_eq!(
        (state.scale, state.radius, rig.height(id)),
        (8.0, 3.2, 14.4)
    );
}

#[test]
fn a_size_is_checked_by_the_rules_of_a_new_character() {
    let (world, config) = (World::new(), CharacterConfig::default().with_max_step(1.0));
    let mut character = Character::new(0.4, 1.8, config).unwrap();
    let mut state = character.spawn(Vec3::ZERO);
    assert_eq!(
        character.resize(&world, &mut state, 0.9).err(),
        Character::new(0.4, 0.9, config).err()
    );
    assert_eq!(character.resize(&world, &mut state, 4.0), Ok(Fit::Fits));
    assert_eq!(character.set_radius(&world, &mut state, 1.5), Ok(Fit::Fits));
    assert_eq!(
        character.set_radius(&world, &mut state, 2.5).err(),
        Character::new(2.5, 4.0, config).err()
    );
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
fn it_drops_through_a_one_way_lift_in_either_direction() {
    for speed in [-3.0, 0.0, 3.0] {
        let mut rig = Rig::deck(Vec3::new(4.0, speed, 0.0), 0.0);
        rig.world
            .set_surface(rig.platforms[0].0, Response::ONE_WAY)
            .unwrap();
        let id = rig.person([0.0; 3]);
        rig.run(30);
        rig.drive(id, Controls::default().with_drop_through(true), 1);
        rig.run(29);
        // Half a second of free fall, in the lift's frame.
        assert_near(
            rig.people[id].position(),
            [4.0, speed - 25.0 / 8.0, 0.0],
            0.1,
        );
    }
}

#[test]
fn it_drops_through_a_one_way_mesh_beside_its_seams_too() {
    for rise in [0.0, 0.5] {
        let mut rig = Rig::floor();
        let corners = [(-3.0, -3.0), (3.0, -3.0), (3.0, 3.0), (-3.0, 3.0)]
            .map(|(x, z)| Vec3::new(x, 4.0 + rise * x, z));
        let quad = SharedShape::trimesh(corners.into(), vec![[0, 2, 1], [0, 3, 2]]).unwrap();
        rig.add(Collider::new(quad).with_surface(Response::ONE_WAY));
        let ghost = Settings::default().with_collides_with(0);
        let ids: Vec<_> = (-20..=20)
            .map(|it| rig.spawn(ghost, [0.04 * it as f32, 4.6, 0.0]))
            .collect();
        rig.run(30);
        for &id in &ids {
            assert!(rig.people[id].is_grounded() && rig.people[id].position().y > 3.0);
            rig.people[id].controls = Controls::default().with_drop_through(true);
        }
        rig.run(60);
        for &id in &ids {
            let feet = rig.people[id].position();
            assert_near(feet, feet.with_y(0.0), 0.001);
        }
    }
}

/// Where one ends that stands on one-way ground at `feet`, drops, and walks on along X at `speed`.
fn drop_from(mut rig: Rig, feet: [f32; 3], speed: f32) -> Vec3 {
    let (id, walk) = (rig.person(feet), Controls::velocity(Vec3::X * speed));
    rig.run(30);
    assert!(rig.people[id].is_grounded() && rig.people[id].position().y > 1.0);
    rig.drive(id, walk.with_drop_through(true), 1);
    rig.drive(id, walk, 59)
}

#[test]
fn it_drops_through_a_row_of_one_way_tiles() {
    let mut rig = Rig::floor();
    for tile in -4..16 {
        let center = [0.5 * tile as f32, 1.95, 0.0];
        rig.add(cuboid(center, [0.25, 0.05, 2.0]).with_surface(Response::ONE_WAY));
    }
    for speed in [0.0, 2.0, 6.0] {
        for x in (0..10).map(|it| 0.05 * it as f32) {
            let end = drop_from(rig.clone(), [x, 2.0, 0.0], speed);
            assert_near(end, [x + speed, 0.0, 0.0], 0.002);
        }
    }
}

/// A one-way mesh that is 4 m high at x = 0, and rises by `bend` times the square of x.
fn bridge(bend: f32) -> Collider {
    let corners = (-20..=20)
        .map(|it| 0.5 * it as f32)
        .flat_map(|x| [-2.0, 2.0].map(|z| Vec3::new(x, 4.0 + bend * x * x, z)));
    let triangles = (0..80).map(|it| [it, it + 1, it + 2]);
    let mesh = SharedShape::trimesh(corners.collect(), triangles.collect()).unwrap();
    Collider::new(mesh).with_surface(Response::ONE_WAY)
}

#[test]
fn it_drops_through_a_one_way_bridge_that_sags_or_arches() {
    for (bend, speed) in [(0.02, 0.0), (0.02, 6.0), (-0.02, 0.0), (-0.02, 3.0)] {
        let mut rig = Rig::floor();
        rig.add(bridge(bend));
        for x in (-10..10).map(|it| 0.13 * it as f32) {
            let end = drop_from(rig.clone(), [x, 4.2, 0.0], speed);
            assert_near(end, [x + speed, 0.0, 0.0], 0.002);
        }
    }
}

#[test]
fn a_slide_uphill_stays_on_a_one_way_mesh() {
    let mut rig = Rig::floor();
    let height = |x: f32, z: f32| 3.0 + 0.7 * ((0.9 * x).sin() + (0.7 * z + 1.0).sin());
    let corners = (0..625)
        .map(|it| ((it / 25 - 12) as f32, (it % 25 - 12) as f32))
        .map(|(x, z)| Vec3::new(x, height(x, z), z));
    let triangles = (0..600)
        .filter(|it| it % 25 < 24)
        .flat_map(|it| [[it, it + 1, it + 25], [it + 1, it + 26, it + 25]]);
    let hills = SharedShape::trimesh(corners.collect(), triangles.collect()).unwrap();
    rig.add(Collider::new(hills).with_surface(Response::ONE_WAY));
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..200 {
        let mut rig = rig.clone();
        let [x, z, u, w] = [(); 4].map(|()| 6.0 * random.f32() - 3.0);
        let id = rig.person([x, height(x, z) + 0.6, z]);
        rig.run(20);
        rig.drive(id, Controls::new(Vec3::new(u, 0.0, w)), 12);
        for _ in 0..60 {
            rig.drive(id, Controls::default().with_slide(true), 1);
            let capsule = rig.people[id].state().capsule();
            (rig.world).overlap_capsule(&capsule, &mut |it| {
                assert!(it.depth <= 0.001, "{x}, {z}: {it:?}")
            });
        }
    }
}

#[test]
fn it_drops_through_a_one_way_mesh_with_another_at_its_knees() {
    let mut rig = Rig::floor();
    rig.add(bridge(0.0));
    rig.add(bridge(0.0).with_position(Vec3::Y * 0.5));
    for x in (0..10).map(|it| 0.05 * it as f32) {
        assert_near(
            drop_from(rig.clone(), [x, 4.0, 0.0], 0.0),
            [x, 0.0, 0.0],
            0.002,
        );
    }
}

#[test]
fn a_drop_through_a_plain_floor_does_nothing() {
    let mut rig = Rig::floor();
    rig.add(cuboid([0.0, -0.05, 0.0], [1.0, 0.05, 1.0]).with_surface(Response::ONE_WAY));
    let id = rig.person([0.0; 3]);
    rig.run(2);
    assert_near(
        rig.drive(id, Controls::default().with_drop_through(true), 1),
        Vec3::ZERO,
        0.001,
    );
    assert_eq!(rig.people[id].report().stepped.status(), Status::Clear);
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
fn a_scale_is_taken_whole_or_not_at_all() {
    let roof = cuboid([0.0, 3.0, 0.0], [9.0, 0.5, 9.0]);
    let walls = [-1.1, 1.1].map(|z| cuboid([0.0, 4.0, z], [9.0, 4.0, 0.5]));
    for colliders in [vec![roof], walls.to_vec()] {
        let mut rig = Rig::floor();
        colliders.into_iter().for_each(|it| _ = rig.add(it));
        let id = rig.person([0.0; 3]);
        rig.drive(id, Controls::default().with_height(1.0), 2);
        rig.people[id].settings_mut().scale = 2.0;
        rig.drive(id, Controls::default(), 5);
        let state = rig.people[id].state();
        assert_eq!((state.scale, state.radius, rig.height(id)), (1.0, 0.4, 1.8));
        assert!(rig.people[id].report().resize_blocker.is_some());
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
fn a_wader_keeps_its_ground_down_a_beach() {
    for degrees in [5.0_f32, 15.0, 30.0] {
        let (mut rig, turn) = (Rig::empty(), Quat::from_rotation_z(-degrees.to_radians()));
        rig.add(cuboid((turn * Vec3::NEG_Y).into(), [50.0, 1.0, 9.0]).with_rotation(turn));
        let id = rig.person([0.0, 0.1, 0.0]);
        rig.run(20);
        let wade = Controls::new(Vec3::X).with_mode(Mode::Swim { surface: Some(0.0) });
        while rig.drive(id, wade, 1).y > -1.3 {
            assert!(rig.people[id].is_grounded(), "{degrees}°");
        }
        assert!((rig.drive(id, wade, 120).y + 0.75 * 1.8).abs() < 0.01);
    }
}

#[test]
fn a_jump_peaks_as_high_above_shallow_water_as_above_deep() {
    for water in [0.0, 0.5, 0.9, 1.0, 1.3] {
        let mut rig = Rig::floor();
        let (id, mode) = (
            rig.person([0.0; 3]),
            Mode::Swim {
                surface: Some(water),
            },
        );
        let wade = Controls::default().with_mode(mode);
        rig.drive(id, wade, 5);
        let heights = (0..40).map(|_| rig.drive(id, wade.with_jump(true), 1).y);
        let peak = heights.fold(0.0, f32::max) - water;
        assert!((peak - 1.2).abs() < 0.02, "{peak} over {water}");
    }
}

#[test]
fn water_stops_a_high_dive_within_a_diving_pool() {
    let mut rig = Rig::empty();
    let id = rig.person([0.0, 10.0, 0.0]);
    let swim = Controls::default().with_mode(Mode::Swim { surface: Some(0.0) });
    let lowest = (0..180)
        .map(|_| rig.drive(id, swim, 1).y)
        .fold(0.0, f32::min);
    // A pool under a tower of 10 m is 5 m deep.
    assert!((-5.0..-1.8).contains(&lowest), "{lowest}");
}
