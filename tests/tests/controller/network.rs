use crate::rig::*;

/// Stairs, ice, a low roof and a turning deck, with people of every size.
fn busy_world(rounds: bool, up: Vec3) -> (Rig, Vec<MemberId>) {
    let mut rig = Rig::deck(Vec3::new(-1.0, 0.05, 0.5), 0.1);
    rig.add_stairs();
    rig.add(cuboid([-4.0, 0.0, 4.0], [1.0, 0.3, 1.0]).with_surface(Response::SOLID.with_grip(0.1)));
    let plain = Settings::default().with_rounds_state(rounds);
    let flat_foot = plain.with_config(
        CharacterConfig::default()
            .with_flat_foot(true)
            .with_max_drop(Some(1.0)),
    );
    let kinds = [plain, plain.yielding(), plain.with_scale(1.1), flat_foot];
    let ids: Vec<_> = (0..8)
        .map(|it| rig.spawn(kinds[it % 4], [0.0, 0.1, it as f32]))
        .collect();
    for &id in &ids {
        let state = &mut rig.people[id].state_mut().character;
        *state = state.with_up(up);
    }
    (rig, ids)
}

fn play(rig: &mut Rig, ids: &[MemberId], tick: u64) {
    let mut random = fastrand::Rng::with_seed(tick / 20);
    for &id in ids {
        rig.people[id].controls = random_controls(&mut random);
        if random.u8(..16) == 0 && tick.is_multiple_of(20) {
            rig.people[id]
                .state_mut()
                .motor
                .knock_back(Vec3::X * 4.0, 0.3);
        }
    }
    rig.run(1);
}

#[test]
fn a_state_on_the_ground_packs_into_48_bytes() {
    for up in [Vec3::Y, Vec3::new(0.1, 1.0, 0.05)] {
        let ((mut rig, ids), mut grounded) = (busy_world(false, up), 0);
        for tick in 0..900 {
            play(&mut rig, &ids, tick);
            for state in ids.iter().map(|&id| rig.people[id].state()) {
                let packed = state.pack();
                let read = State::unpack(&packed).unwrap();
                assert!(
                    !state.character.is_grounded() || packed.len() <= PackedState::MAX_ON_GROUND
                );
                assert_eq!(read.character.position(), state.character.position());
                assert_eq!(read.character.is_grounded(), state.character.is_grounded());
                grounded += usize::from(read.character.is_grounded());
            }
        }
        assert!(grounded > 1000, "{grounded}");
    }
}

#[test]
fn a_replay_from_packed_states_is_exact() {
    for up in [Vec3::Y, Vec3::new(0.1, 1.0, 0.05)] {
        let (mut server, ids) = busy_world(true, up);
        play(&mut server, &ids, 0);
        for tick in 1..900 {
            let (mut client, _) = busy_world(true, Vec3::Y);
            client.world.clone_from(&server.world);
            for &id in &ids {
                let read = State::unpack(&server.people[id].state().pack()).unwrap();
                assert_eq!(&read, server.people[id].state(), "{tick}");
                client.people[id].restore(read).unwrap();
            }
            play(&mut server, &ids, tick);
            play(&mut client, &ids, tick);
            assert!(
                ids.iter()
                    .all(|&id| client.people[id].state() == server.people[id].state()),
                "{tick}"
            );
        }
    }
}

#[test]
fn rounding_keeps_the_ground_the_pace_and_the_jump() {
    let mut rig = Rig::floor();
    rig.add_stairs();
    let [exact, rounded] = [false, true].map(|it| {
        rig.spawn(
            Settings::default()
                .with_rounds_state(it)
                .with_collides_with(0),
            [0.0; 3],
        )
    });
    for tick in 0..360 {
        let stick = Vec3::new(if tick < 200 { 0.3 } else { -0.5 }, 0.0, 0.1);
        rig.people[exact].controls = Controls::new(stick).with_jump((150..170).contains(&tick));
        let end = rig.drive(rounded, rig.people[exact].controls, 1);
        assert_near(end, rig.people[exact].position(), 0.02);
        assert!(
            rig.people[rounded].is_grounded() || (150..195).contains(&tick),
            "{tick}"
        );
    }
}

#[test]
fn damaged_bytes_are_refused_or_give_a_state_that_can_be_stepped() {
    let (mut rig, mut random) = (Rig::floor(), fastrand::Rng::with_seed(3));
    let id = rig.person([0.0; 3]);
    rig.drive(id, Controls::new(Vec3::X), 9);
    let (packed, mut accepted) = (rig.people[id].state().pack(), 0);
    assert!(
        (0..packed.len()).all(|len| State::unpack(&packed[..len]) == Err(Error::BadPackedState))
    );
    assert_eq!(State::unpack(&[0xff; 999]), Err(Error::BadPackedState));
    for _ in 0..3000 {
        let mut bytes = packed.to_vec();
        bytes.resize(random.usize(packed.len()..packed.len() + 9), random.u8(..));
        (0..3).for_each(|_| bytes[random.usize(..packed.len())] = random.u8(..));
        if State::unpack(&bytes)
            .and_then(|it| rig.people[id].restore(it))
            .is_ok()
        {
            accepted += 1;
            rig.people.step(&rig.world, DT).unwrap();
        }
    }
    assert!(accepted > 50, "{accepted}");
}

#[test]
fn one_call_shifts_the_origin_of_everything() {
    let (mut rig, origin) = (Rig::deck(Vec3::X * 4.0, 0.0), Vec3::new(16.0, 0.0, 8.0));
    rig.add(cuboid([20.0, 0.0, 9.0], [30.0; 3]).with_sensor(true));
    let [walker, guard] = [20.0, 22.0].map(|x| rig.person([x, 0.0, 9.0]));
    rig.drive(walker, Controls::new(Vec3::X), 10);
    let mut plain = rig.clone();
    rig.people.shift_origin(&mut rig.world, origin).unwrap();
    let mut near = Vec::new();
    rig.people
        .near(plain.people[guard].position() - origin, 0.1, |it| {
            near.push(it)
        })
        .unwrap();
    assert_eq!(near, [guard]);
    for _ in 0..30 {
        rig.run(1);
        plain.run(1);
        let (shifted, unshifted) = (rig.people[walker].report(), plain.people[walker].report());
        assert_near(
            shifted.smoothed_position(0.5) + origin,
            unshifted.smoothed_position(0.5),
            1e-3,
        );
        assert!(shifted.trigger_events().is_empty());
    }
}
