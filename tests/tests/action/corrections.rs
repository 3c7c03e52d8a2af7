//! A server's corrections, a new origin, and a new radius.

use avoidance_conformance::Scene;
use avoidance_conformance::scene::Collider;
use avoidance_conformance::soak::GeneratedWorld;
use avoidance_core::glam::Vec3;
use avoidance_core::{
    CharacterState, Crowd, CrowdMember, Fit, Gravity, PhysicsQuery, YieldingCrowd,
};

use crate::engines::ENGINES;
use crate::rig::{GRAVITY, Rig, assert_at, floor, slope, wall};

/// Walks at random. On each tick that starts on the ground, it also plays a jump and an idle tick from a
/// state whose position `correct` has rounded to a millimetre. Gives the rollbacks, the lost jumps and
/// the false landings.
fn roll_back(rig: &mut Rig, correct: fn(&mut CharacterState, Vec3)) -> [u32; 3] {
    let (mut random, mut wish, mut counts) = (fastrand::Rng::with_seed(1), Vec3::ZERO, [0; 3]);
    for tick in 0..1500 {
        if tick % 30 == 0 {
            wish = Vec3::new(random.f32() - 0.5, 0.0, random.f32() - 0.5) * 10.0;
        }
        let (exact, mut rounded, dt) = (rig.state, rig.state, rig.dt);
        correct(&mut rounded, (exact.position() * 1000.0).round() / 1000.0);
        rig.tick(|world, character, state| {
            let step = |state: &mut CharacterState, wish, jump| {
                let input = Gravity::new(GRAVITY).input(state, wish, jump, dt);
                character.step(world, state, input).unwrap()
            };
            if exact.is_grounded() {
                let jumps = |mut state| {
                    step(&mut state, wish, Some(6.0));
                    state.velocity().y > 3.0
                };
                let mut idle = rounded;
                let lands = (0..2).any(|_| step(&mut idle, Vec3::ZERO, None).landed());
                counts[0] += 1;
                counts[1] += u32::from(jumps(exact) && !jumps(rounded));
                counts[2] += u32::from(lands);
            }
            step(state, wish, (tick % 97 == 0).then_some(6.0));
        });
    }
    counts
}

#[test]
fn a_rollback_to_a_rounded_position_loses_no_jump_and_makes_no_landing() {
    let mut deck = Collider::cuboid([400.0, 1.0, 400.0]).at([0.0, -0.50037, 0.0]);
    deck.velocity = Vec3::new(0.7, 0.0, 0.3);
    let mut scenes = vec![Scene::of([slope(33.0)]), Scene::of([deck])];
    scenes.extend(
        (0..)
            .zip(&GeneratedWorld::ALL[..8])
            .map(|(seed, it)| it.scene(seed)),
    );
    for (index, scene) in scenes.iter_mut().enumerate() {
        scene.start = Vec3::Y * 5.0;
        for &engine in ENGINES {
            let [rollbacks, lost, landed] =
                roll_back(&mut Rig::new(scene, engine), CharacterState::set_position);
            println!(
                "scene {index} on {}: {rollbacks} rollbacks, {lost} lost, {landed} landed",
                engine.name()
            );
            assert!(rollbacks > 500);
            assert_eq!([lost, landed], [0, 0]);
        }
    }
}

#[test]
fn the_same_rollbacks_by_teleport_do_land() {
    let scene = Scene::of([floor()]);
    let [rollbacks, _, landed] =
        roll_back(&mut Rig::new(&scene, ENGINES[0]), CharacterState::teleport);
    assert_eq!(landed, rollbacks);
}

#[test]
fn a_state_shifted_to_a_new_origin_goes_on_as_before() {
    let origin = Vec3::new(4096.0, 0.0, -2048.0);
    let near = Scene::of([
        floor(),
        Collider::cuboid([4.0, 0.5, 9.0]).at([3.0, 0.0, 0.0]),
        wall(4.0),
    ]);
    let mut far = near.clone();
    far.frame.offset = origin;
    for &engine in ENGINES {
        let (mut old, mut new) = (Rig::new(&far, engine).settled(), Rig::new(&near, engine));
        for _ in 0..90 {
            new.state = old.state;
            new.state.shift_origin(origin);
            assert_eq!(
                new.position().as_dvec3(),
                old.position().as_dvec3() - origin.as_dvec3()
            );
            let [before, after] = [&mut old, &mut new].map(|rig| rig.walk(Vec3::X * 3.0));
            assert!(
                before.ground().is_walkable() && after.ground().is_walkable() && !after.landed()
            );
            // Far out, positions are half a millimetre apart.
            assert_at(new.position(), old.position() - origin, 0.002);
        }
        assert_at(new.position(), [3.6, 0.25, 0.0], 0.001);
    }
}

#[test]
fn both_crowds_are_found_at_the_new_origin() {
    let (scene, origin) = (Scene::of([floor()]), Vec3::new(4096.0, 0.0, -2048.0));
    let mut rig = Rig::new(&scene, ENGINES[0]);
    let (character, feet) = (rig.character, Vec3::new(1.25, 0.0, 0.5));
    let (old, new) = (character.spawn(origin + feet), character.spawn(feet));

    let mut crowd = Crowd::new(2.0).unwrap();
    let member = crowd.insert(character.capsule(&old)).unwrap();
    crowd.shift_origin(origin).unwrap();
    assert_eq!(crowd.get(member), Some(character.capsule(&new)));
    assert!(crowd.shift_origin(Vec3::NAN).is_err());
    rig.ask(|world, _, state| {
        let found = (crowd.over(&world, None)).capsule_cast(
            &character
                .capsule(state)
                .translated(Vec3::new(0.0, 0.1, 0.5)),
            Vec3::X,
            9.0,
            &|_| true,
        );
        assert!((found.unwrap().distance - 0.45).abs() < 1e-4);

        let (mut yielding, mut members) =
            (YieldingCrowd::new(), [CrowdMember::new(character, old)]);
        yielding.step(&mut members, |_, _| world);
        yielding.shift_origin(&mut members, origin).unwrap();
        assert_eq!(members[0].state.position(), feet);
        assert!(members[0].state.is_grounded());
    });
}

#[test]
fn it_grows_wider_where_there_is_room() {
    let scene = Scene::of([floor(), wall(0.4), wall(-1.7)]);
    for &engine in ENGINES {
        let mut rig = Rig::new(&scene, engine).settled();
        rig.ask(|world, character, state| {
            let mut character = *character;
            assert_eq!(character.set_radius(world, state, 0.5), Ok(Fit::Fits));
            assert_at(state.position(), [-0.1, 0.0, 0.0], 0.001);
            assert!(matches!(
                character.set_radius(world, state, 0.6),
                Ok(Fit::Blocked(_))
            ));
            assert_eq!(character.radius(), 0.5);
            assert_eq!(character.set_radius(world, state, 0.2), Ok(Fit::Fits));
            assert!(character.set_radius(world, state, 1.0).is_err());
        });
    }
}
