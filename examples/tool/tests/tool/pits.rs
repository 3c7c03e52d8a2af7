//! Places that a player can enter and not leave, or fall out from. The default jump is 0.9 high.

use avoidance_conformance::Scene;
use avoidance_conformance::scene::Collider;
use avoidance_core::glam::{Vec3, vec3};
use avoidance_tool::pits::{Fall, PitOptions, Pits, find_pits};

use super::PARRY;

/// The width of the search's cells, and so how well it knows a place.
const CELL: f32 = 0.56;

fn block(min: [f32; 3], max: [f32; 3]) -> Collider {
    let (min, max) = (Vec3::from(min), Vec3::from(max));
    Collider::cuboid(max - min).at(min.midpoint(max))
}

/// A floor of 12 by 12 at height 0, with a square hole in its middle.
fn holed(width: f32, depth: f32) -> Scene {
    let (half, base) = (width / 2.0, -depth - 1.0);
    Scene::of([
        block([-6.0, base, -6.0], [-half, 0.0, 6.0]),
        block([half, base, -6.0], [6.0, 0.0, 6.0]),
        block([-half, base, -6.0], [half, 0.0, -half]),
        block([-half, base, half], [half, 0.0, 6.0]),
        block([-half, base, -half], [half, -depth, half]),
    ])
}

fn search(scene: &Scene, adjust: impl FnOnce(&mut PitOptions)) -> Pits {
    let mut options = PitOptions::new(5.0);
    adjust(&mut options);
    find_pits(scene, PARRY, &options).unwrap()
}

fn count(scene: &Scene, adjust: impl FnOnce(&mut PitOptions)) -> usize {
    let found = search(scene, adjust);
    assert!(found.is_complete);
    found.pits.len()
}

#[test]
fn a_hole_deeper_than_a_jump_is_a_pit_with_its_place_and_its_entry() {
    for width in [0.9, 3.0] {
        let found = search(&holed(width, 2.0), |_| {});
        let [pit] = &found.pits[..] else {
            panic!("{width} wide: {found:?}");
        };
        let is_within = |it: &Vec3| it.with_y(0.0).abs().max_element() < width / 2.0;
        assert!(pit.floor.iter().all(is_within));
        assert!(is_within(&pit.position) && (pit.position.y + 2.0).abs() < 0.01);
        assert!(pit.entry.y > -0.4 && pit.area < 1.5 * width * width);
        assert!((100.0..200.0).contains(&found.area), "{}", found.area);
    }
}

#[test]
fn a_hole_that_is_too_narrow_to_enter_is_none() {
    assert_eq!(count(&holed(0.7, 2.0), |_| {}), 0);
}

#[test]
fn the_jump_and_the_step_decide() {
    let mut shallow = holed(3.0, 0.7);
    assert_eq!(count(&shallow, |_| {}), 0);
    assert_eq!(count(&shallow, |it| it.jump = Some(0.0)), 1);
    shallow.max_step = 0.75;
    assert_eq!(count(&shallow, |it| it.jump = Some(0.0)), 0);
}

#[test]
fn one_small_crate_is_a_way_out_at_any_angle() {
    for degrees in [0.0, 20.0, 45.0] {
        let mut scene = holed(4.0, 1.6);
        scene
            .colliders
            .push(block([1.5, -1.6, 0.0], [2.0, -0.8, 0.5]));
        let turn = avoidance_core::glam::Quat::from_rotation_y(f32::to_radians(degrees));
        for collider in &mut scene.colliders {
            (collider.position, collider.rotation) = (turn * collider.position, Vec3::Y * degrees);
        }
        assert_eq!(count(&scene, |_| {}), 0, "turned by {degrees}");
    }
}

#[test]
fn a_trench_of_steep_faces_is_a_pit() {
    let mut scene = holed(3.0, 6.0);
    for side in [-1.0, 1.0] {
        let face = Collider::cuboid([0.1, 6.0, 3.0]).turned([0.0, 0.0, -20.0 * side]);
        scene.colliders.push(face.at([side, -3.0, 0.0]));
    }
    assert_eq!(count(&scene, |_| {}), 1);
}

#[test]
fn the_floor_below_a_tower_is_a_pit_only_to_a_player_who_starts_on_top() {
    let mut scene = holed(8.0, 9.0);
    scene
        .colliders
        .push(block([-1.0, -9.0, -1.0], [1.0, -6.0, 1.0]));
    assert_eq!(count(&scene, |it| it.start = Some(vec3(3.0, -9.0, 3.0))), 0);
    assert_eq!(count(&scene, |it| it.start = Some(vec3(0.0, -6.0, 0.0))), 1);
}

#[test]
fn a_search_that_is_cut_short_says_so_and_invents_no_pit() {
    for ticks in [1, 300, 3_000] {
        let found = search(&holed(3.0, 0.7), |it| it.ticks = ticks);
        assert!(!found.is_complete && found.pits.is_empty());
    }
}

/// The floor of [`holed`] with nothing in its hole, within walls that no jump clears.
fn walled(hole: f32) -> Scene {
    let mut scene = holed(hole, 0.0);
    scene.colliders.pop();
    for side in [-6.0, 5.0] {
        scene
            .colliders
            .push(block([side, 0.0, -6.0], [side + 1.0, 3.0, 6.0]));
        scene
            .colliders
            .push(block([-6.0, 0.0, side], [6.0, 3.0, side + 1.0]));
    }
    scene
}

fn falls_in_reach(scene: &Scene) -> Vec<Fall> {
    let falls = search(scene, |_| {}).falls.into_iter();
    falls.filter(|it| !it.is_out_of_reach).collect()
}

#[test]
fn a_missing_tile_is_one_fall_at_the_hole() {
    for width in [1.0, 2.0, 3.0] {
        let falls = falls_in_reach(&walled(width));
        let [fall] = &falls[..] else {
            panic!("{width} wide: {falls:?}");
        };
        assert!(fall.position.length() < CELL, "{width} wide: {fall:?}");
        assert!(
            (fall.span - width).abs() < 2.0 * CELL,
            "{width} wide: {fall:?}"
        );
    }
}

#[test]
fn a_sealed_room_has_falls_only_from_its_wall_tops() {
    let room = walled(0.5);
    let falls = search(&room, |_| {}).falls;
    assert!(
        !falls.is_empty()
            && falls
                .iter()
                .all(|it| it.is_out_of_reach && it.position.y > 2.5)
    );
    assert_eq!(
        search(&room, |it| it.start = Some(vec3(3.0, 0.0, 3.0))).falls,
        []
    );
    let from_the_top = search(&room, |it| it.start = Some(vec3(5.5, 3.0, 0.0))).falls;
    assert!(!from_the_top.is_empty() && from_the_top.iter().all(|it| !it.is_out_of_reach));
}

#[test]
fn a_hole_comes_before_the_open_edge_round_it_and_a_pit_is_no_fall() {
    let mut scene = holed(2.0, 2.0);
    let spans = |scene: &Scene| -> Vec<_> {
        falls_in_reach(scene)
            .iter()
            .map(|it| (it.span / 2.0).round() * 2.0)
            .collect()
    };
    assert_eq!(spans(&scene), [12.0]);
    scene.colliders.pop();
    assert_eq!(spans(&scene), [2.0, 12.0]);
}

#[test]
fn a_jump_from_afar_belongs_to_the_edge_that_it_crosses() {
    let scene = Scene::of([
        block([-4.0, -1.0, -4.0], [4.0, 0.0, 4.0]),
        block([-1.5, 0.0, -1.5], [1.5, 0.8, 1.5]),
    ]);
    let falls = falls_in_reach(&scene);
    assert_eq!(falls.len(), 1);
    assert!(
        falls[0]
            .edge
            .iter()
            .all(|it| it.abs().max_element() > 3.8 && it.y.abs() < 0.2)
    );
}

#[test]
fn the_number_of_threads_changes_no_place() {
    let on = |count| {
        search(&holed(3.0, 0.7), |it| {
            it.threads = std::num::NonZero::new(count)
        })
    };
    let alone = on(1);
    assert!(alone.is_complete && alone.area > 1.0);
    assert_eq!(alone, on(3));
}
