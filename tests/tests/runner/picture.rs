//! What a picture holds.

use avoidance_conformance::picture::svg;
use avoidance_conformance::play::{Played, play};

use super::{PARRY, room};

#[test]
fn both_views_hold_the_level_the_path_and_the_debug_lines() {
    let scene = room("", "");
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
    let mut scene = room("", "");
    scene.about = "Tom & Jerry\u{1}".into();
    scene.colliders[1].name = "<b>\"wall\"</b>".into();
    let picture = svg(&scene, &play(&scene, PARRY).unwrap());
    assert!(picture.contains(">Tom &amp; Jerry <"));
    assert!(picture.contains(">&lt;b&gt;&quot;wall&quot;&lt;/b&gt;<"));
}

#[test]
fn a_scene_that_was_not_played_still_gives_numbers() {
    let picture = svg(&room("", ""), &Played::default());
    assert!(picture.contains("class=\"solid"));
    assert!(!picture.contains("NaN") && !picture.contains("inf"));
}
