//! The ground below, what it touches, where it fits, and sweeps.

use avoidance_conformance::Scene;
use avoidance_conformance::oracle::{Oracle, Pill};
use avoidance_conformance::scene::{Collider, Heightfield, Shape};
use avoidance_conformance::soak::GeneratedWorld;
use avoidance_core::glam::Vec3;
use avoidance_core::{CapsuleShape, Config, Mover, Request, Status};

use crate::engines::ENGINES;
use crate::rig::{Rig, assert_at, assert_near, floor, slope, wall};

fn each_engine(colliders: impl IntoIterator<Item = Collider>, test: impl Fn(&mut Rig)) {
    let scene = Scene::of(colliders);
    for &engine in ENGINES {
        test(&mut Rig::new(&scene, engine));
    }
}

/// The distance, the normal and whether it is walkable.
fn below(rig: &mut Rig, feet: [f32; 3], reach: f32) -> Option<(f32, Vec3, bool)> {
    rig.state.teleport(feet.into());
    let found = rig.ask(|world, character, state| character.ground_below(world, state, reach));
    (found.unwrap()).map(|it| (it.distance, it.contact.normal, it.is_walkable))
}

#[test]
fn the_ground_below_has_its_distance_and_its_true_normal() {
    let kerb = Collider::cuboid([2.0, 0.4, 2.0]).at([6.0, 0.0, 0.0]);
    each_engine([floor(), wall(-1.4), kerb], |rig| {
        // It touches the wall all the way down.
        for (feet, expected) in [
            ([0.0, 3.0, 0.0], 3.0),
            ([0.0, 0.0, 0.0], 0.0),
            ([4.76, 1.0, 0.0], 0.88),
        ] {
            let (distance, normal, is_walkable) = below(rig, feet, 5.0).unwrap();
            assert_near(distance, expected, 0.0005);
            assert_at(normal, Vec3::Y, 0.001);
            assert!(is_walkable);
        }
        assert_eq!(below(rig, [0.0, 3.0, 0.0], 2.9), None);
        assert!(below(rig, [0.0; 3], 0.0).is_some());
    });
    each_engine([slope(60.0)], |rig| {
        let (distance, _, is_walkable) = below(rig, [0.0, 3.0, 0.0], 5.0).unwrap();
        assert_near(distance, 3.4 - 0.8, 0.0005);
        assert!(!is_walkable);
    });
}

#[test]
fn it_names_what_it_touches_without_pressing() {
    let fine = Heightfield::new(Vec3::new(2.0, 1.0, 2.0), vec![vec![0.0; 65]; 65]);
    each_engine([Collider::new(fine), wall(0.4), wall(-1.5)], |rig| {
        for (margin, count) in [(0.0, 2), (0.05, 2), (0.3, 3)] {
            let found = rig.ask(|world, character, state| character.touching(world, state, margin));
            let mut found = found.unwrap().to_vec();
            assert!(found.is_sorted_by_key(|it| it.distance));
            assert_eq!(found.len(), count);
            found.sort_by_key(|it| it.collider);
            for (hit, (gap, normal)) in
                found
                    .iter()
                    .zip([(0.0, Vec3::Y), (0.0, -Vec3::X), (0.1, Vec3::X)])
            {
                assert_near(hit.distance, gap, 0.0002);
                assert_at(hit.normal, normal, 0.001);
            }
        }
    });
}

#[test]
fn the_next_tile_is_touched_with_the_normal_of_the_floor() {
    let tile = |x| Collider::cuboid([2.0, 1.0, 2.0]).at([x, -0.5, 0.0]);
    each_engine([tile(-0.9), tile(1.1)], |rig| {
        let found = rig.ask(|world, character, state| character.touching(world, state, 0.05));
        let found: Vec<_> = found
            .unwrap()
            .iter()
            .map(|it| (it.collider, it.normal))
            .collect();
        assert_eq!(found, [(0, Vec3::Y), (1, Vec3::Y)]);
    });
}

fn fit(rig: &mut Rig, wished: [f32; 3], reach: f32) -> Option<Vec3> {
    let ask = rig.ask(|world, it, state| it.nearest_fit(world, state, wished.into(), reach));
    ask.unwrap()
}

#[test]
fn the_nearest_fit_is_found_from_deep_inside_and_from_a_gap_that_is_too_low() {
    let block = Collider::cuboid([8.0, 20.0, 30.0]);
    each_engine([floor(), block], |rig| {
        assert_eq!(
            fit(rig, [9.0, 1.0, 0.0], 1.0),
            Some(Vec3::new(9.0, 1.0, 0.0))
        );
        assert_at(
            fit(rig, [4.2, -0.1, 0.0], 1.0).unwrap(),
            [4.4, 0.0, 0.0],
            0.002,
        );
        assert_at(
            fit(rig, [1.0, 0.0, 2.0], 5.0).unwrap(),
            [4.4, 0.0, 2.0],
            0.002,
        );
        assert_eq!(fit(rig, [1.0, 0.0, 2.0], 3.0), None);
    });
    let beam = Collider::cuboid([4.0, 9.0, 30.0])
        .at([0.0, 5.5, 0.0])
        .turned([0.0, 20.0, 0.0]);
    each_engine([floor(), beam], |rig| {
        let (sin, cos) = 20.0_f32.to_radians().sin_cos();
        let expected = Vec3::X * 0.5 + Vec3::new(cos, 0.0, -sin) * (2.4 - 0.5 * cos);
        assert_at(fit(rig, [0.5, 0.0, 0.0], 5.0).unwrap(), expected, 0.002);
    });
}

#[test]
fn a_sweep_goes_along_and_away_from_what_it_touches_but_not_into_it() {
    let ball = Mover::new(CapsuleShape::sphere(0.1), Config::default()).unwrap();
    each_engine([floor(), wall(5.0)], |rig| {
        let mut sweep = |from: [f32; 3], by: [f32; 3]| {
            rig.ask(|world, _, _| ball.sweep(world, from.into(), by.into()))
                .unwrap()
        };
        let resting = [0.0, 0.1, 0.0];
        let along = sweep(resting, [100.0, 0.0, 0.0]);
        let hit = along.hit.unwrap();
        assert_at(along.position, [4.9, 0.1, 0.0], 0.0005);
        assert_near(hit.distance, 4.9, 0.0005);
        assert_eq!((hit.collider, hit.normal), (1, Vec3::NEG_X));
        let away = sweep(along.position.into(), [-1.0, 1.0, 0.0]);
        assert_eq!((away.hit, away.status), (None, Status::Clear));
        let into = sweep(resting, [1.0, -1.0, 0.0]);
        assert_at(into.position, resting, 0.0005);
        assert_eq!(into.hit.unwrap().normal, Vec3::Y);
        assert_eq!(sweep(resting, [0.0; 3]).hit, None);
        let sunk = sweep([0.0, 0.05, 0.0], [1.0, 0.0, 0.0]);
        assert_at(sunk.position, [1.0, 0.1, 0.0], 0.0005);
        assert_eq!(sunk.status, Status::Recovered);
    });
}

#[test]
fn a_chain_of_sweeps_stops_where_the_oracle_does() {
    let (mut random, mut hits) = (fastrand::Rng::with_seed(1), 0);
    for (seed, &world) in (0..).zip(&GeneratedWorld::ALL[..8]) {
        let mut scene = world.scene(seed);
        scene
            .colliders
            .push(Collider::cuboid([20.0, 1.0, 20.0]).at([0.0, 7.0, 0.0]));
        let (oracle, mut rig) = (Oracle::new(&scene), Rig::new(&scene, ENGINES[0]));
        for shape in [CapsuleShape::sphere(0.05), CapsuleShape::new(0.4, 1.8)] {
            let mover = Mover::new(shape, Config::default()).unwrap();
            let start = rig.ask(|world, _, _| mover.nearest_fit(world, Vec3::Y * 4.0, 3.0));
            let mut from = start.unwrap().unwrap();
            for _ in 0..500 {
                let by = (Vec3::new(random.f32(), random.f32(), random.f32()) - 0.55) * 6.0;
                let swept = rig.ask(|world, _, _| mover.sweep(world, from, by)).unwrap();
                let [start, end] = [from, swept.position].map(|it| Pill::from(&shape.at(it)));
                let thin = start.with_radius(start.radius - 0.001);
                assert_eq!(
                    oracle.cast(&thin, end.center - start.center, |_| true),
                    None
                );
                match swept.hit {
                    Some(_) => assert!(
                        oracle.gap(&end, 1.0) < 0.002,
                        "{world}: from {from} by {by}"
                    ),
                    None => assert_at(swept.position, from + by, 0.001),
                }
                (from, hits) = (swept.position, hits + u32::from(swept.hit.is_some()));
            }
        }
    }
    assert!(hits > 4000, "{hits}");
}

#[test]
fn bad_questions_are_refused() {
    each_engine([Collider::new(Shape::Plane)], |rig| {
        rig.ask(|world, character, state| {
            for bad in [-1.0, f32::NAN, f32::INFINITY, 1e9] {
                assert!(character.ground_below(world, state, bad).is_err());
                assert!(character.touching(world, state, bad).is_err());
                assert!(
                    character
                        .nearest_fit(world, state, Vec3::ZERO, bad)
                        .is_err()
                );
            }
            assert!(
                character
                    .sweep(world, state, Vec3::ZERO, Vec3::NAN)
                    .is_err()
            );
            assert!(character.sweep(world, state, Vec3::MAX, Vec3::X).is_err());
        });
    });
}

#[test]
fn requests_and_shapes_give_back_what_they_were_given() {
    for request in [
        Request::by(Vec3::X, Vec3::Y),
        Request::to(Vec3::X, Vec3::X + Vec3::Y),
    ] {
        let parts = [request.position(), request.displacement(), request.target()];
        assert_eq!(parts, [Vec3::X, Vec3::Y, Vec3::X + Vec3::Y]);
        assert_eq!(request.with_anchor(Vec3::Z).anchor(), Some(Vec3::Z));
    }
    let shape = CapsuleShape::standing(0.5, 2.0).with_axis(Vec3::Z * 3.0);
    assert_eq!((shape.axis(), shape.offset()), (Vec3::Z, Vec3::Y));
}
