//! No setting excuses more than it must.

use super::*;

fn flat_footed(things: impl IntoIterator<Item = Collider>) -> Scene {
    let mut scene = world(things);
    scene.flat_foot = true;
    scene
}

#[test]
fn a_flat_foot_over_an_edge_owes_its_way_given_headroom() {
    let stop = |things: &[Collider], wish| {
        let scene = flat_footed([block(-4.0, 1.0)].into_iter().chain(things.to_vec()));
        Puppet::standing(&scene, [0.3, 1.0]).walk(wish, [0.3, 1.0])
    };
    let beam = Collider::cuboid([0.2, 1.0, 4.0]).at([-0.1, 3.17, 0.0]);
    assert_eq!([stop(&[], STRIDE), stop(&[], -0.3)], [[Clause::Share]; 2]);
    assert_eq!(stop(&[beam], -0.03), []);
}

#[test]
fn a_flat_foot_stays_level_until_its_width_has_passed() {
    let mut scene = flat_footed([block(-4.0, 1.0)]);
    let sink =
        |scene: &Scene| Puppet::standing(scene, [0.0, 1.0]).walk(0.15, on_edge([0.0, 1.0], 0.15));
    let fall = |x| Puppet::standing(&scene, [x - STRIDE, 1.0]).fly(STRIDE, [x, 1.0]);
    assert_eq!(fall(0.35), [Clause::LeftGround]);
    assert_eq!(fall(0.41), []);
    assert_eq!(sink(&scene), [Clause::Step]);
    scene.flat_foot = false;
    assert_eq!(sink(&scene), []);
}

#[test]
fn a_flat_foot_snaps_to_the_next_tread_of_steep_stairs() {
    let fall = |rise: f32| {
        let scene = flat_footed([block(-4.0, 2.0), block(-3.8, 2.0 - rise)]);
        Puppet::standing(&scene, [0.39, 2.0]).fly(STRIDE, [0.44, 2.0])
    };
    assert_eq!(fall(0.25), [Clause::LeftGround]);
    assert_eq!(fall(0.31), []);
}

#[test]
fn max_drop_excuses_no_stop_short_of_its_limit_or_on_the_way_back() {
    let mut scene = world([block(-4.0, 2.0)]);
    scene.max_drop = Some(0.5);
    let stop = |x, wish| {
        let place = on_edge([0.0, 2.0], x);
        Puppet::standing(&scene, place).walk(wish, place)
    };
    assert_eq!([stop(0.1, -STRIDE), stop(0.01, 0.02)], [[Clause::Share]; 2]);
    assert_eq!(stop(0.1, STRIDE), []);
}

#[test]
fn max_drop_excuses_no_snag_on_a_level_way_over_a_floor() {
    // A rail has no tread, so only the level way leads off it.
    let rail = Collider::cuboid([0.02, 0.4, 4.0]).at([-0.01, 0.2, 0.0]);
    let snags = |max_drop| {
        let (mut scene, place) = (world([rail.clone()]), on_edge([0.0, 0.4], 0.27));
        scene.max_drop = Some(max_drop);
        let mut puppet = Puppet::standing(&scene, place);
        (0..4).any(|_| puppet.walk(STRIDE, place) == [Clause::Stalled])
    };
    assert!(snags(0.5) && !snags(0.3));
}

#[test]
fn a_constant_ground_speed_is_owed_across_a_bend() {
    let mut scene = slope(10.0);
    scene.colliders.push(Collider::new(Shape::Plane));
    scene.constant_ground_speed = true;
    let walk = |x| Puppet::standing(&scene, [-0.1, 0.0]).walk(0.2, on_slope(10.0, x));
    assert_eq!(walk(0.097), []);
    assert_eq!(walk(0.08), [Clause::Share]);
}

#[test]
fn a_constant_ground_speed_is_not_passed_along_a_slope() {
    let mut scene = slope(30.0);
    scene.constant_ground_speed = true;
    let walk = |x| Puppet::standing(&scene, on_slope(30.0, 0.0)).walk(0.1, on_slope(30.0, x));
    assert_eq!(walk(0.0866), []);
    assert_eq!(walk(0.1), [Clause::Speed]);
}

#[test]
fn a_creep_is_judged_over_several_ticks() {
    const WISH: f32 = 0.00018;
    let scene = world([]);
    let is_slow = |share: f32| {
        let mut puppet = Puppet::standing(&scene, [0.0, 0.0]);
        (1..60).any(|tick| puppet.walk(WISH, [tick as f32 * WISH * share, 0.0]) == [Clause::Share])
    };
    assert!(is_slow(0.9) && !is_slow(1.0));
}
