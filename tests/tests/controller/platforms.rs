use crate::rig::*;

#[test]
fn a_ladder_and_a_mantle_work_on_a_steady_vehicle_as_on_a_parked_one() {
    let mantle = [Vec3::Y * 0.16, Vec3::X * 0.08].map(Controls::root_motion);
    let ladder = [Controls::velocity(Vec3::new(1.0, 2.4, 0.0)); 2];
    for velocity in [
        Vec3::ZERO,
        Vec3::X * 8.0,
        Vec3::Z * 2.0,
        Vec3::Y * 2.0,
        Vec3::Y * -2.0,
    ] {
        for (moves, expected) in [(mantle, [0.8, 1.6, 0.0]), (ladder, [0.0, 0.8, 0.0])] {
            let mut rig = Rig::deck(velocity, 0.0);
            let ledge = rig.add(cuboid([2.4, 0.75, 0.0], [2.0, 0.75, 2.0]));
            let hero = rig.person([0.0; 3]);
            rig.people.step(&rig.world, DT).unwrap();
            rig.platforms.push((ledge, velocity, 0.0));
            rig.run(10);
            let [_, end] = moves.map(|it| rig.drive(hero, it.with_mode(Mode::Fly), 10));
            assert_near(end - velocity * 30.0 * DT, expected, 0.002);
        }
    }
}

#[test]
fn a_drone_that_has_left_a_deck_hovers_in_the_world() {
    let mut rig = Rig::deck(Vec3::new(8.0, -3.0, 0.0), 0.0);
    let hero = rig.person([0.0; 3]);
    rig.run(10);
    let fly = |velocity| Controls::velocity(velocity).with_mode(Mode::Fly);
    let top = rig.drive(hero, fly(Vec3::Y * 5.0), 10);
    assert_near(rig.drive(hero, fly(Vec3::ZERO), 30), top, 1e-4);
}

#[test]
fn a_replay_of_one_tick_crosses_no_trigger_that_rides_along() {
    let mut rig = Rig::deck(Vec3::Y * -3.0, 0.0);
    let plate = rig.add(cuboid([0.0, 0.02, 0.0], [1.0, 0.02, 1.0]).with_sensor(true));
    rig.platforms.push((plate, Vec3::Y * -3.0, 0.0));
    let hero = rig.person([0.0; 3]);
    rig.run(10);
    let (world, state) = (rig.world.clone(), *rig.people[hero].state());
    rig.run(1);
    rig.world = world;
    rig.people[hero].restore(state).unwrap();
    rig.run(1);
    assert_eq!(rig.people[hero].report().trigger_events(), []);
}

#[test]
fn a_trigger_that_has_stopped_is_entered_once() {
    let mut rig = Rig::deck(Vec3::Y * 3.0, 0.0);
    let plate = rig.add(cuboid([0.0, 0.02, 0.0], [1.0, 0.02, 1.0]).with_sensor(true));
    rig.platforms.push((plate, Vec3::Y * 3.0, 0.0));
    let (hero, mut crossings) = (rig.person([0.0; 3]), Vec::new());
    for tick in 0..60 {
        if tick == 30 {
            rig.platforms.clear();
        }
        rig.run(1);
        let events = rig.people[hero].report().trigger_events();
        crossings.extend(events.iter().map(|it| it.crossing));
    }
    assert_eq!(crossings, [Crossing::Entered]);
}

#[test]
fn it_stands_up_into_a_trigger_on_the_tick_after_a_restore() {
    let mut rig = Rig::floor();
    let hero = rig.person([0.0; 3]);
    rig.drive(hero, Controls::default().with_height(1.0), 2);
    rig.add(cuboid([0.0, 1.6, 0.0], [1.0, 0.1, 1.0]).with_sensor(true));
    let state = *rig.people[hero].state();
    rig.people[hero].restore(state).unwrap();
    rig.drive(hero, Controls::default(), 1);
    let events = rig.people[hero].report().trigger_events();
    assert!(matches!(events, [it] if it.crossing == Crossing::Entered));
}

/// The wall moves each by at most four times its own way, and each of those the next by four times that.
#[test]
fn a_slow_wall_shoves_a_row_of_blockers_and_throws_none() {
    let (mut random, speed) = (fastrand::Rng::with_seed(1), 0.5);
    for _ in 0..30 {
        let mut rig = Rig::floor();
        let wall = rig.add(cuboid([-0.5, 1.11, 0.0], [0.05, 1.1, 5.0]));
        rig.platforms.push((wall, Vec3::X * speed, 0.0));
        let row = [0.0, 0.85, 1.7].map(|x| rig.person([x, 0.0, random.f32() * 1.2]));
        for tick in 0..360 {
            rig.run(1);
            for id in row {
                let moved = rig.people[id].report().world_velocity.length();
                assert!(moved <= 16.0 * speed, "{moved} m/s on tick {tick}");
            }
        }
        rig.platforms.clear();
        rig.run(3);
        for (index, id) in row.into_iter().enumerate() {
            let (feet, next) = (
                rig.people[id].position(),
                rig.people[row[(index + 1) % 3]].position(),
            );
            assert!(
                feet.x >= 2.95 - 0.002 && feet.distance(next) >= 0.8 - 0.002,
                "{feet} {next}"
            );
        }
    }
}
