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
