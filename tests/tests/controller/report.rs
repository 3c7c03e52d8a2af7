use crate::rig::*;

#[test]
fn the_velocity_is_zero_in_a_jam_on_a_deck() {
    let mut rig = Rig::deck(Vec3::X * 5.0, 0.0);
    let pusher = rig.spawn(Settings::default().yielding(), [0.0; 3]);
    for z in [-0.45, 0.45] {
        rig.spawn(
            Settings::default().yielding().with_immovable(true),
            [2.0, 0.0, z],
        );
    }
    rig.drive(pusher, Controls::new(Vec3::X * 0.5), 180);
    assert_near(rig.people[pusher].report().velocity, Vec3::ZERO, 0.05);
    assert_near(
        rig.people[pusher].report().world_velocity,
        Vec3::X * 5.0,
        0.05,
    );
}

#[test]
fn the_velocity_of_a_jump_is_relative_to_its_lift() {
    let mut rig = Rig::deck(Vec3::new(5.0, 2.0, 0.0), 0.0);
    let id = rig.person([0.0; 3]);
    rig.run(5);
    for tick in 0..20 {
        rig.drive(id, Controls::default().with_jump(true), 1);
        let rise = 60_f32.sqrt() - 25.0 * DT * (tick as f32 + 0.5);
        assert_near(rig.people[id].report().velocity, Vec3::Y * rise, 0.01);
    }
}

#[test]
fn the_yaw_adds_up_to_the_turn_of_a_turntable() {
    for turn in [-1.0, 2.0] {
        let mut rig = Rig::deck(Vec3::ZERO, turn);
        let id = rig.person([3.0, 0.0, 0.0]);
        rig.run(2);
        let yaws = (0..60).map(|_| (rig.run(1), rig.people[id].report().yaw).1);
        assert!((yaws.sum::<f32>() - turn).abs() < 1e-3);
    }
}

#[test]
fn it_names_the_wall_beside_it_without_pressing_and_no_stair() {
    let mut rig = Rig::floor();
    rig.add_stairs();
    let wall = rig.add(cuboid([-2.5, 2.0, 0.0], [0.5, 2.0, 9.0]));
    let id = rig.person([0.0; 3]);
    rig.drive(id, Controls::new(Vec3::NEG_X), 60);
    for controls in [
        Controls::default(),
        Controls::new(Vec3::Z),
        Controls::default().with_jump(true),
    ] {
        rig.drive(id, controls, 10);
        let found = rig.people[id].report().stepped.wall().unwrap();
        assert_eq!(
            (found.collider, found.normal),
            (CrowdId::World(wall), Vec3::X)
        );
    }
    rig.drive(id, Controls::velocity(Vec3::X), 60);
    for _ in 0..300 {
        rig.drive(id, Controls::velocity(Vec3::X), 1);
        assert_eq!(rig.people[id].report().stepped.wall(), None);
    }
}

#[test]
fn it_names_a_ledge_and_no_stair() {
    let mut rig = Rig::floor();
    rig.add_stairs();
    let id = rig.person([5.0, 2.0, 0.0]);
    for _ in 0..300 {
        rig.drive(id, Controls::velocity(Vec3::NEG_X), 1);
        assert_eq!(rig.people[id].report().ledge, None);
    }
    rig.people[id].teleport(Vec3::new(8.0, 2.0, 19.2)).unwrap();
    rig.drive(id, Controls::velocity(Vec3::Z), 60);
    rig.drive(id, Controls::velocity(Vec3::ZERO), 5);
    let ledge = rig.people[id].report().ledge.unwrap();
    assert_near(ledge.point, [8.0, 2.0, 20.0], 0.002);
    assert_near(ledge.outward * ledge.overhang, [0.0, 0.0, 0.2], 0.002);
}

#[test]
fn the_smoothed_position_climbs_stairs_as_a_ramp_and_has_no_gaps() {
    let mut rig = Rig::floor();
    rig.add_stairs();
    let (id, mut last, mut rises) = (rig.person([0.0; 3]), Vec3::ZERO, Vec::new());
    for _ in 0..240 {
        rig.drive(id, Controls::velocity(Vec3::X * 1.5), 1);
        let report = rig.people[id].report();
        assert_near(report.smoothed_position(0.0), last, 1e-5);
        if (2.0..3.2).contains(&last.x) {
            rises.push((report.smoothed_position(1.0).y - last.y) / DT);
        }
        last = report.smoothed_position(1.0);
    }
    // The stairs rise at 1 m/s, and the round foot at between 0 and 2.6.
    assert!(rises.iter().all(|it| (0.5..1.5).contains(it)), "{rises:?}");
    assert_near(last, [6.0, 2.0, 0.0], 0.06);
    assert_eq!(last, rig.people[id].position());
}

#[test]
fn a_teleport_leaves_a_trigger_and_a_restore_crosses_none() {
    let mut rig = Rig::floor();
    let zone = rig.add(cuboid([0.0; 3], [1.0; 3]).with_sensor(true));
    let id = rig.person([0.0; 3]);
    let crossings = |rig: &mut Rig| {
        rig.run(1);
        let report = rig.people[id].report();
        (
            report
                .trigger_events()
                .iter()
                .map(|it| it.crossing)
                .collect::<Vec<_>>(),
            report.triggers().to_vec(),
        )
    };
    assert_eq!(crossings(&mut rig), (vec![Crossing::Entered], vec![zone]));
    let inside = *rig.people[id].state();
    rig.people[id].teleport(Vec3::X * 9.0).unwrap();
    assert_eq!(crossings(&mut rig), (vec![Crossing::Left], vec![]));
    assert_eq!(rig.people[id].report().smoothed_position(0.0).x, 9.0);
    rig.people[id].restore(inside).unwrap();
    assert_eq!(crossings(&mut rig), (vec![], vec![zone]));
    // The second time, it is not in the trigger when it is restored.
    for _ in 0..2 {
        rig.people[id].restore(inside).unwrap();
        rig.people[id].teleport(Vec3::X * 9.0).unwrap();
        assert_eq!(crossings(&mut rig), (vec![Crossing::Left], vec![]));
    }
    rig.people[id].restore(inside).unwrap();
    rig.run(1);
    rig.world.remove(zone).unwrap();
    assert_eq!(crossings(&mut rig), (vec![Crossing::Left], vec![]));
}

#[test]
fn the_smoothed_position_is_a_ramp_at_a_run_too() {
    for speed in [6.0, 8.0] {
        let mut rig = Rig::floor();
        rig.add_stairs();
        let id = rig.person([0.0; 3]);
        while rig.people[id].position().x < 3.2 {
            let x = rig.drive(id, Controls::velocity(Vec3::X * speed), 1).x;
            let [from, to] = [0.0, 1.0].map(|it| rig.people[id].report().smoothed_position(it));
            let gradient = (to.y - from.y) / (speed * DT);
            assert!(
                x < 2.0 || (gradient / (0.2 / 0.3) - 1.0).abs() < 0.2,
                "{gradient} at {x}"
            );
        }
    }
}

#[test]
fn a_ledge_is_named_on_every_tick_along_it_and_on_the_way_back_up() {
    for velocity in [Vec3::Z, Vec3::Z * 3.0, Vec3::X * -0.1] {
        let mut rig = Rig::floor();
        rig.add(cuboid([-5.0, 1.0, 0.0], [5.0, 1.0, 5.0]));
        let id = rig.person([-1.0, 2.0, 0.0]);
        rig.drive(id, Controls::velocity(Vec3::X * 1.15), 60);
        for _ in 0..60 {
            let x = rig.drive(id, Controls::velocity(velocity), 1).x;
            let overhang = rig.people[id].report().ledge.unwrap().overhang;
            assert!((overhang - x).abs() < 0.002, "{overhang} at {x}");
        }
    }
}
