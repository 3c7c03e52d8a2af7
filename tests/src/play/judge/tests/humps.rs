//! Low things that have no square tread.

use super::*;
use crate::oracle::Oracle;

/// The outline in x and y, drawn out along z.
fn prism(outline: &[[f32; 2]]) -> Collider {
    let ends = |&[x, y]: &[f32; 2]| [vec3(x, y, -4.0), vec3(x, y, 4.0)];
    let points = outline.iter().flat_map(ends).collect();
    Collider::new(Shape::Hull { points })
}

/// Its sides are 60° steep.
fn ridge(height: f32) -> Collider {
    let half = height / 3.0_f32.sqrt();
    prism(&[[-half, 0.0], [0.0, height], [half, 0.0]])
}

/// What fails when it stops where it first touches these things.
fn stop_at(things: &[Collider]) -> Vec<Clause> {
    const WISH: f32 = 0.005;
    let scene = world(things.to_vec());
    let strike = Oracle::new(&scene).advance(&stance([-2.0, 0.0]).pill, DVec3::X * 4.0);
    let touching = [strike.unwrap().distance as f32 - 2.0, 0.0];
    Puppet::standing(&scene, touching).walk(WISH, touching)
}

#[test]
fn a_ridge_a_cone_or_a_log_within_a_step_is_no_wall() {
    let cone = |height: f32| {
        let radius = height / 2.0;
        Collider::new(Shape::Cone { radius, height }).at(Vec3::Y * radius)
    };
    let log = |thickness: f32| {
        let (radius, height) = (thickness / 2.0, 4.0);
        let upright = Collider::new(Shape::Cylinder { radius, height });
        upright.at(Vec3::Y * radius).turned([90.0, 0.0, 0.0])
    };
    for hump in [ridge, cone, log] {
        assert_eq!(stop_at(&[hump(0.29)]), [Clause::Step]);
        assert_eq!(stop_at(&[hump(0.31)]), []);
    }
}

#[test]
fn a_hump_is_a_wall_if_it_cannot_be_got_over() {
    let ceiling = Collider::cuboid([4.0, 1.0, 4.0]).at([0.0, 2.4, 0.0]);
    let mut forbidden = ridge(0.25);
    forbidden.walkable = false;
    assert_eq!(stop_at(&[ridge(0.25), ceiling]), []);
    assert_eq!(stop_at(&[ridge(0.25), block(0.2, 2.0)]), []);
    assert_eq!(stop_at(&[forbidden]), []);
    // The low end of a bank.
    assert_eq!(stop_at(&[ridge(0.22).turned([15.0, 0.0, 0.0])]), []);
}

#[test]
fn a_bevelled_stair_within_a_step_is_no_wall() {
    let stair = |x: f32, top: f32| {
        prism(&[
            [x, 0.0],
            [x, top - 0.1],
            [x + 0.05, top],
            [4.0, top],
            [4.0, 0.0],
        ])
    };
    assert_eq!(
        stop_at(&[stair(0.0, 0.29), stair(0.25, 0.58)]),
        [Clause::Step]
    );
    assert_eq!(stop_at(&[stair(0.0, 0.31), stair(0.25, 0.62)]), []);
    assert_eq!(stop_at(&[stair(0.0, 0.29), stair(0.1, 0.58)]), []);
}

#[test]
fn a_tread_needs_room_for_a_ball_also_to_its_side() {
    let beside = |z: f32| {
        let post = Collider::cuboid([0.1, 0.32, 0.1]).at([0.11, 0.16, z + 0.05]);
        stop_at(&[block(0.0, 0.2), post])
    };
    assert_eq!(beside(0.03), []);
    assert_eq!(beside(0.12), [Clause::Step]);
}
