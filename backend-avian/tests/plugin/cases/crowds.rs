//! Controllers among each other.

use super::prelude::*;

#[test]
fn each_sees_where_the_other_went_in_the_same_step() {
    let (mut game, left) = Game::on_a_floor();
    let right = game.player(Vec3::X * 10.);
    // Each way is clear of where the other stands, and the two ways cross.
    game.input(left).displacement = Vec3::X * 7.;
    game.input(right).displacement = Vec3::X * -7.;
    game.run(1);
    assert_near(game.feet(right) - game.feet(left), [0.8, 0., 0.], REST);
    let touches = |a, b| game.output(a).contacts().iter().any(|c| c.collider == b);
    assert!(touches(left, right) || touches(right, left));
}

#[test]
fn a_ring_that_presses_inward_never_overlaps_or_climbs() {
    let mut game = Game::empty();
    game.floor();
    let ring = [0., 1., 2., 3., 4., 5., 6., 7., 8.].map(|place| {
        let spoke = Quat::from_rotation_y(place * 0.69) * Vec3::X * 3.;
        let walker = game.player(spoke);
        game.input(walker).velocity = -spoke;
        walker
    });
    let mut nearest = f32::INFINITY;
    for _ in 0..2 * RATE {
        game.run(1);
        for (index, &a) in ring.iter().enumerate() {
            assert!(game.feet(a).y.abs() <= REST);
            for &b in &ring[..index] {
                nearest = nearest.min(game.feet(a).distance(game.feet(b)));
            }
        }
    }
    assert!((0.799..=0.8 + REST).contains(&nearest), "{nearest}");
}

#[test]
fn layers_sensors_and_despawns_let_it_through() {
    let (mut game, player) = Game::on_a_floor();
    let [masked, ghost, gone, _solid] = [2., 4., 6., 8.].map(|x| game.player(Vec3::X * x));
    game.entity(player).insert(CollisionLayers::new(2, 1));
    game.entity(masked).insert(CollisionLayers::new(1, 1));
    game.entity(ghost).insert(Sensor);
    game.run(1);
    game.entity(gone).despawn();
    game.walk(player, Vec3::X * 10., RATE);
    assert_near(game.feet(player), [7.2, 0., 0.], REST);
    assert_near(game.feet(ghost), [4., 0., 0.], REST);
}

#[test]
fn two_spawned_on_one_spot_separate() {
    let (mut game, first) = Game::on_a_floor();
    let second = game.player(Vec3::ZERO);
    game.run(RATE);
    let apart = game.feet(first) - game.feet(second);
    assert!(apart.xz().length() >= 0.799, "{apart}");
}

#[test]
fn idle_riders_keep_their_places_in_a_carriage_in_any_order() {
    // Four who stand 2 cm apart, which is far less than the carriage moves in a step.
    let row = [-1.23, -0.41, 0.41, 1.23];
    for yields in [[false; 4], [true; 4], [true, false, false, true]] {
        for direction in [1., -1.] {
            let mut game = Game::empty();
            let carriage = game.spawn((RigidBody::Kinematic, Transform::default()));
            for part in [
                block([-2., -0.2, -1.], [2., 0., 1.]),
                block([-2., 0., -1.], [-1.8, 2.5, 1.]),
                block([1.8, 0., -1.], [2., 2.5, 1.]),
            ] {
                game.spawn((ChildOf(carriage), part));
            }
            let riders = [0, 1, 2, 3].map(|index| {
                let x = row[index] * direction;
                let rider = game.player(Vec3::X * x);
                if yields[index] {
                    game.entity(rider).insert(Yielding::default());
                }
                (rider, x)
            });
            game.run(2);
            game.get_mut::<LinearVelocity>(carriage).x = 10.;
            game.set_steps_a_frame(2.0);
            game.run(RATE);
            assert_near(game.position(carriage), [20., 0., 0.], REST);
            for (rider, x) in riders {
                assert_near(game.feet(rider), [20. + x, 0., 0.], REST);
            }
            assert_eq!(super::log::lines(), [""; 0]);
        }
    }
}
