use crate::rig::*;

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
fn the_drawn_head_goes_on_smoothly_through_a_crouch_jump() {
    let mut rig = Rig::floor();
    let id = rig.person([0.0; 3]);
    let jump = Controls::default()
        .with_jump(true)
        .with_anchor(Anchor::Head);
    let head =
        |rig: &Rig, alpha| rig.people[id].report().smoothed_position(alpha).y + rig.height(id);
    for height in [None, Some(1.0), None] {
        let before = head(&rig, 1.0);
        rig.drive(id, jump.with_height(height), 1);
        assert!((head(&rig, 0.0) - before).abs() < 0.002, "{height:?}");
        rig.drive(id, jump.with_height(height), 6);
    }
}
