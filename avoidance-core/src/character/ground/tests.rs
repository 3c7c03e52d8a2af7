use glam::{DVec3, Quat, Vec3};

use super::{Footing, Support, Touch};
use crate::character::data::{CharacterConfig, GroundFeature, Surface};
use crate::character::test_scene::*;
use crate::geometry::Cuboid;
use crate::stages::Contact;

/// What the first box is to a character on the floor at `feet`.
fn touch(boxes: &[Cuboid], feet: DVec3) -> Touch {
    among(boxes, CharacterConfig::default(), feet, |context, here| {
        let floor = Surface::new(
            GroundFeature::Face,
            &Contact::new(0, feet.as_vec3(), Vec3::Y),
            Vec3::Y,
        );
        let near = here.contacts.iter().find(|it| it.collider == 1).unwrap();
        context.classify(
            near,
            feet,
            &Footing {
                feet,
                ground: Some(&floor),
            },
        )
    })
}

fn support(boxes: &[Cuboid], feet: DVec3) -> Support<usize> {
    among(boxes, CharacterConfig::default(), feet, |context, here| {
        context.support(here, None)
    })
}

#[test]
fn a_block_is_a_step_up_to_the_limit() {
    for (height, expected) in [
        (0.05, Touch::Floor),
        (0.299, Touch::Rim),
        (0.305, Touch::Wall),
        (2.0, Touch::Wall),
    ] {
        assert_eq!(
            touch(&[block(1.0, height)], against_block(1.0, height)),
            expected,
            "{height}"
        );
    }
}

#[test]
fn a_ledge_under_a_wall_needs_a_fifth_of_the_radius() {
    for (depth, expected) in [(0.06, Touch::Wall), (0.1, Touch::Rim)] {
        let boxes = [block(1.0, 0.25), block(1.0 + depth, 2.0)];
        assert_eq!(touch(&boxes, against_block(1.0, 0.25)), expected, "{depth}");
    }
}

#[test]
fn a_slope_is_a_floor_up_to_the_limit() {
    for (degrees, expected) in [(44.0, Touch::Floor), (46.0, Touch::Wall)] {
        assert_eq!(
            touch(
                &[slope(1.0, degrees as f32, 3.0)],
                against_slope(1.0, degrees)
            ),
            expected
        );
    }
}

#[test]
fn a_steep_ridge_is_a_riser_if_it_ends_within_the_limit() {
    let ridge = |height: f64| {
        touch(
            &[slope(1.0, 50.0, height / 50_f64.to_radians().sin())],
            against_slope(1.0, 50.0),
        )
    };
    assert!(matches!(ridge(0.25), Touch::Riser(top) if (0.25 - CLOSE..=0.302).contains(&top)));
    assert_eq!(ridge(0.35), Touch::Wall);
}

#[test]
fn an_edge_has_the_normal_of_its_tread() {
    let feet = DVec3::new(0.8, 2.0 - RADIUS + (RADIUS * RADIUS - 0.04).sqrt(), 0.0);
    let Support::Firm(1, edge) = support(&[block(1.0, 2.0)], feet) else {
        panic!("no ground")
    };
    assert_eq!(edge.feature, GroundFeature::Edge);
    assert_close(edge.normal.as_dvec3(), DVec3::Y);
    assert_close(edge.point.as_dvec3(), [1.0, 2.0, 0.0]);
}

#[test]
fn one_steep_face_holds_nothing_and_two_form_a_crease() {
    let turned =
        Quat::from_rotation_y(core::f32::consts::PI) * Quat::from_rotation_z(60_f32.to_radians());
    let far_side = Cuboid::new(
        (turned * Vec3::new(0.0, -5.0, 0.0)).as_dvec3(),
        DVec3::splat(5.0),
    )
    .with_rotation(turned);
    // The centre is a radius over cos 60° above the crease.
    let (near_side, feet) = (slope(0.0, 60.0, 3.0), DVec3::Y * RADIUS);
    assert!(matches!(support(&[near_side], feet), Support::Steep(_)));
    assert!(
        matches!(support(&[near_side, far_side], feet), Support::Firm(_, it) if it.feature == GroundFeature::Crease)
    );
    assert!(matches!(support(&[], feet), Support::Nothing));
}

#[test]
fn a_probe_finds_a_face_only_on_its_side_of_an_edge() {
    among(
        &[block(1.0, 1.0)],
        CharacterConfig::default(),
        DVec3::ZERO,
        |context, _| {
            let edge = DVec3::new(1.0, 1.0, 0.0);
            assert_close(
                context.face_beside(edge, DVec3::X).unwrap().as_dvec3(),
                DVec3::Y,
            );
            assert_eq!(context.face_beside(edge, DVec3::NEG_X), None);
            assert!(context.floor_under(DVec3::Y, -0.1).is_some());
            assert!(context.floor_under(DVec3::Y, 0.1).is_none());
        },
    );
}

#[test]
fn a_flat_foot_is_held_until_its_whole_width_has_passed() {
    let config = CharacterConfig {
        flat_foot: true,
        ..CharacterConfig::default()
    };
    let last = Surface::new(
        GroundFeature::Edge,
        &Contact::new(1, Vec3::new(1.0, 2.0, 0.0), Vec3::Y),
        Vec3::Y,
    );
    for (past, holds) in [(0.39, true), (0.41, false)] {
        let feet = DVec3::new(1.0 - past, 2.0, 0.0);
        let edge = among(&[block(1.0, 2.0)], config, feet, |context, _| {
            context.edge_under_flat_foot(feet, &last)
        });
        assert_eq!(edge.is_some(), holds, "{past}");
    }
}
