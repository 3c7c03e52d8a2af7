//! What a picture holds.

use avoidance_conformance::Scene;
use avoidance_conformance::play::{Played, play};
use avoidance_conformance::scene::{Collider, Input};
use avoidance_tool::picture::{svg, svg_of_walks};

use super::PARRY;

/// A floor, and a wall that the capsule slides along.
fn room() -> Scene {
    let floor = Collider::cuboid([40.0, 1.0, 40.0]).at([0.0, -0.5, 0.0]);
    let mut scene = Scene::of([
        floor,
        Collider::cuboid([0.1, 4.0, 40.0]).at([2.05, 2.0, 0.0]),
    ]);
    scene.inputs.push(Input::new(60, [3.0, 0.0, 3.0]));
    scene
}

#[test]
fn both_views_hold_the_level_the_path_and_the_debug_lines() {
    let scene = room();
    let picture = svg(&scene, &play(&scene, PARRY).unwrap());
    let views: Vec<_> = picture.split("<svg x=").skip(1).collect();
    assert_eq!(views.len(), 2);
    for view in views {
        let view = view.split("</svg>").next().unwrap();
        for class in ["solid", "way", "blocked", "slipped", "capsule"] {
            assert!(view.contains(&format!("class=\"{class}")), "no {class}");
        }
    }
}

#[test]
fn names_stay_text() {
    let mut scene = room();
    scene.about = "Tom & Jerry\u{1}".into();
    scene.colliders[1].name = "<b>\"wall\"</b>".into();
    let picture = svg(&scene, &play(&scene, PARRY).unwrap());
    assert!(picture.contains(">Tom &amp; Jerry <"));
    assert!(picture.contains(">&lt;b&gt;&quot;wall&quot;&lt;/b&gt;<"));
}

#[test]
fn a_scene_that_was_not_played_still_gives_numbers() {
    let picture = svg(&room(), &Played::default());
    assert!(picture.contains("class=\"solid"));
    assert!(!picture.contains("NaN") && !picture.contains("inf"));
}

#[test]
fn a_walk_far_out_on_an_endless_ground_does_not_shrink_the_level() {
    let crates = (0..100_u8).map(|n| Collider::cuboid([0.5; 3]).at([f32::from(n) * 0.2, 0.0, 3.0]));
    let mut scene =
        Scene::of(crates.chain([Collider::cuboid([4000.0, 1.0, 4000.0]).at([0.0, -1.0, 0.0])]));
    scene.inputs.push(Input::new(10, [1.0, 0.0, 0.0]));
    let walks = [0.0, 20.0, 1500.0].map(|x| {
        scene.start.x = x;
        play(&scene, PARRY).unwrap()
    });
    let [near, all] = [&walks[..2], &walks].map(|walks| svg_of_walks(&scene, walks));
    assert!(all.contains("too far out to frame: 1 of 3") && !near.contains("too far out"));
    // The scale bar.
    assert!(near.contains(">1 m<") && all.contains(">1 m<"));
}
