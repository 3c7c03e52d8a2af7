use avoidance_parry::crowd::Rayon;

use crate::rig::*;

/// Where a walker and one that stands 2 m ahead of it are after two seconds at 3 m/s, in a narrow corridor.
fn meeting(walker: Settings, other: Settings) -> [f32; 2] {
    let mut rig = Rig::floor();
    for side in [-0.92, 0.92] {
        rig.add(cuboid([0.0, 1.0, side], [50.0, 1.0, 0.5]));
    }
    let ids = [
        rig.spawn(walker, [0.0; 3]),
        rig.spawn(other, [2.0, 0.0, 0.0]),
    ];
    rig.drive(ids[0], Controls::velocity(Vec3::X * 3.0), 120);
    ids.map(|id| rig.people[id].position().x)
}

#[test]
fn each_pair_blocks_yields_or_passes_by_its_teams() {
    let (red, blue) = (
        Settings::default().with_team(1),
        Settings::default().with_team(2),
    );
    let blocked = [1.2, 2.0];
    // Equal masses share the 4.8 m that are left when they meet.
    let pushed = [3.6, 4.4];
    let cases = [
        (red, blue, blocked),
        (red.yielding(), blue, blocked),
        (red, blue.yielding(), blocked),
        (red.with_yields_to(1), blue.with_yields_to(2), blocked),
        (
            red.yielding(),
            blue.yielding().with_immovable(true),
            blocked,
        ),
        (
            red.yielding().with_immovable(true),
            blue.yielding().with_immovable(true),
            blocked,
        ),
        (red.with_yields_to(2), blue.with_yields_to(1), pushed),
        (
            red.yielding().with_immovable(true),
            blue.yielding().with_mass(9000.0),
            [6.0, 6.8],
        ),
        (red.with_collides_with(1), blue, [6.0, 2.0]),
        (
            red.yielding(),
            blue.yielding().with_collides_with(2),
            [6.0, 2.0],
        ),
    ];
    for (case, (walker, other, expected)) in cases.into_iter().enumerate() {
        let found = meeting(walker, other);
        // A pair that slides off each other's middle by the 2 cm of room ends a little closer.
        let tolerance = if expected == pushed { 0.05 } else { 0.01 };
        assert!(
            (0..2).all(|it| (found[it] - expected[it]).abs() <= tolerance),
            "case {case}: {found:?}"
        );
    }
}

#[test]
fn players_who_ignore_each_other_all_push_the_same_crowd() {
    let mut rig = Rig::floor();
    let player = Settings::default()
        .yielding()
        .with_team(2)
        .with_collides_with(1);
    let pairs = [0.0, 3.0, 6.0, 9.0].map(|z| {
        (
            rig.spawn(player, [0.0, 0.0, z]),
            rig.spawn(Settings::default().yielding(), [2.0, 0.0, z]),
        )
    });
    pairs
        .iter()
        .for_each(|it| rig.people[it.0].controls = Controls::new(Vec3::X));
    let mut has_touched = [false; 4];
    for _ in 0..60 {
        rig.run(1);
        for (touched, (player, other)) in has_touched.iter_mut().zip(pairs) {
            *touched |= rig.people[player].report().touched == [other];
        }
    }
    assert_eq!(has_touched, [true; 4]);
    assert!(pairs.iter().all(|it| rig.people[it.1].position().x > 2.1));
}

#[test]
fn one_stands_on_another_rides_along_and_is_lifted_by_its_jump() {
    for (is_yielding, rider_is_first) in
        [(false, false), (false, true), (true, false), (true, true)]
    {
        let mut rig = Rig::deck(Vec3::Z * 4.0, 0.0);
        let settings = Settings::default()
            .with_yields_to(is_yielding.into())
            .with_can_be_stood_on(true);
        let mut ids = [0.0, 1.85];
        if rider_is_first {
            ids.reverse();
        }
        let mut ids = ids.map(|y| rig.spawn(settings, [0.0, y, 0.0]));
        ids.sort_by(|&a, &b| {
            rig.people[a]
                .position()
                .y
                .total_cmp(&rig.people[b].position().y)
        });
        rig.run(30);
        let offset = |rig: &Rig| rig.people[ids[1]].position() - rig.people[ids[0]].position();
        let start = offset(&rig);
        assert!(rig.people[ids[1]].is_grounded(), "{start}");
        for tick in 0..120 {
            rig.drive(ids[0], Controls::new(Vec3::X).with_jump(tick > 60), 1);
            assert_near(offset(&rig), start, 0.005);
        }
        assert!(rig.people[ids[0]].position().x > 11.0);
    }
}

#[test]
fn a_head_is_no_ground_by_default() {
    let mut rig = Rig::floor();
    let [_, above] = [[0.0; 3], [0.1, 2.0, 0.0]].map(|it| rig.person(it));
    rig.run(180);
    assert!(rig.people[above].position().y < 0.002);
}

#[test]
fn one_member_s_error_stops_no_other() {
    let spoilers: [fn(&mut controller::Controller<ColliderHandle>); 6] = [
        |it| it.controls.stick.x = f32::NAN,
        |it| it.controls.height = Some(0.1),
        |it| it.controls.nudge.y = f32::INFINITY,
        |it| it.settings_mut().mass = -1.0,
        |it| it.settings_mut().scale = f32::NAN,
        |it| it.state_mut().character.set_position(Vec3::NAN),
    ];
    for (settings, spoil) in [Settings::default(), Settings::default().yielding()]
        .into_iter()
        .flat_map(|it| spoilers.map(|spoil| (it, spoil)))
    {
        let mut rig = Rig::floor();
        let [bad, good] = [0.0, 1.0].map(|x| rig.spawn(settings, [x, 0.0, 0.0]));
        spoil(&mut rig.people[bad]);
        rig.people[good].controls = Controls::velocity(Vec3::X * 6.0);
        rig.people.step(&rig.world, DT).unwrap();
        assert_eq!(
            rig.people.errors().map(|it| it.0).collect::<Vec<_>>(),
            [bad]
        );
        assert_near(rig.people[good].position(), [1.1, 0.0, 0.0], 0.001);
    }
}

#[test]
fn a_removed_member_blocks_nobody_and_its_id_names_nobody() {
    let mut rig = Rig::floor();
    let [gone, walker] = [2.0, 0.0].map(|x| rig.person([x, 0.0, 0.0]));
    rig.run(1);
    assert!(rig.people.remove(gone) && !rig.people.remove(gone));
    assert_near(
        rig.drive(walker, Controls::velocity(Vec3::X * 4.0), 60),
        [4.0, 0.0, 0.0],
        0.001,
    );
    let new = rig.person([9.0, 0.0, 0.0]);
    assert!(new.index() == gone.index() && rig.people.get(gone).is_none() && rig.people.len() == 2);
}

fn mixed_crowd() -> (Rig, Vec<MemberId>) {
    let mut rig = Rig::deck(Vec3::new(3.0, 0.5, 0.0), 0.2);
    let plain = Settings::default();
    let kinds = [
        plain,
        plain.yielding(),
        plain,
        plain.yielding().with_team(2).with_yields_to(2),
        plain.with_can_be_stood_on(true),
    ];
    let ids = (0..300).map(|it| {
        rig.spawn(
            kinds[it % 5],
            [
                (it % 20) as f32 * 1.9 - 18.0,
                0.0,
                (it / 20) as f32 * 1.9 - 14.0,
            ],
        )
    });
    let ids = ids.collect();
    (rig, ids)
}

#[test]
fn many_threads_give_the_bits_of_one() {
    let ((mut one, ids), mut random) = (mixed_crowd(), fastrand::Rng::with_seed(2));
    let mut many = one.clone();
    for tick in 0..60 {
        for &id in ids.iter().filter(|_| tick % 20 == 0) {
            one.people[id].controls = random_controls(&mut random);
            many.people[id].controls = one.people[id].controls;
        }
        one.run(1);
        many.move_platforms();
        many.people.step_on(&Rayon, &many.world, DT).unwrap();
        for &id in &ids {
            assert_eq!(
                one.people[id].state(),
                many.people[id].state(),
                "{tick} {id:?}"
            );
        }
    }
}

#[test]
fn a_tick_allocates_nothing_once_its_buffers_have_grown() {
    let (mut rig, ids) = mixed_crowd();
    rig.add(cuboid([0.0; 3], [90.0; 3]).with_sensor(true));
    ids.iter()
        .for_each(|&id| rig.people[id].controls = Controls::new(Vec3::X * 0.1));
    rig.run(20);
    rig.move_platforms();
    assert_eq!(
        allocation_counter::measure(|| rig.people.step(&rig.world, DT).unwrap()).count_total,
        0
    );
}

#[test]
fn one_that_is_held_up_by_a_slower_one_keeps_its_pace() {
    for (leader_first, deck) in [(true, 0.0), (false, 0.0), (true, 8.0), (false, -8.0)] {
        let mut rig = Rig::deck(Vec3::X * deck, 0.0);
        let starts = if leader_first { [2.0, 0.0] } else { [0.0, 2.0] };
        let ids = starts.map(|x| rig.spawn(Settings::default().with_plane(Vec3::Z), [x, 0.0, 0.0]));
        let (leader, follower) = (
            ids[usize::from(!leader_first)],
            ids[usize::from(leader_first)],
        );
        rig.people[leader].controls = Controls::velocity(Vec3::X * 3.0);
        rig.drive(follower, Controls::new(Vec3::X), 60);
        for _ in 0..60 {
            rig.run(1);
            assert_near(
                rig.people[follower].report().velocity,
                [3.0, 0.0, 0.0],
                0.05,
            );
        }
    }
}

#[test]
fn a_newcomer_makes_room_and_the_one_who_stood_there_stays() {
    for stander in [0, 1] {
        let mut rig = Rig::floor();
        let ids = [0, 1].map(|it| rig.person([if it == stander { 0.0 } else { 9.0 }, 0.0, 0.0]));
        rig.run(5);
        rig.people[ids[1 - stander]]
            .teleport(Vec3::X * 0.3)
            .unwrap();
        rig.run(1);
        assert_near(rig.people[ids[stander]].position(), [0.0; 3], 0.002);
        assert_near(
            rig.people[ids[1 - stander]].position(),
            [0.8, 0.0, 0.0],
            0.02,
        );
    }
}

#[test]
fn a_fall_gains_no_speed_on_the_head_that_it_slides_off() {
    for x in [0.02, 0.1, 0.3] {
        let mut rig = Rig::floor();
        rig.person([0.0; 3]);
        let id = rig.person([x, 3.0, 0.0]);
        let impacts = (0..180).map(|_| {
            rig.run(1);
            rig.people[id].report().stepped.impact_speed()
        });
        let (impact, free_fall) = (impacts.fold(0.0, f32::max), f32::sqrt(50.0 * 3.0));
        assert!(impact > 0.0 && impact <= free_fall, "{impact} at {x}");
    }
}
