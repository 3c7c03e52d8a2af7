use avoidance_core::geometry::{
    Axis, Capsule, Cuboid, Cylinder, HalfSpace, Hull, Obstacle, Placed, Sphere, Triangle,
};
use avoidance_core::glam::{DVec3, Quat, Vec3, vec3};

fn standing_at(feet: Vec3) -> Capsule {
    Capsule::new(feet, Vec3::Y * 0.5, 0.4).translated(Vec3::Y * 0.9)
}

fn floor_triangle(x: f32) -> Triangle {
    Triangle::new(Vec3::NEG_Z, Vec3::Z, Vec3::X * x)
}

#[test]
fn the_face_under_a_capsule_beats_its_neighbours_edge() {
    let tile = |x: f32| Cuboid::new(vec3(x, -0.5, 0.0), Vec3::splat(0.5));
    for step in -400..=400_i32 {
        let x = step.signum() as f32 * 1e-2 * 0.95_f32.powi(step.abs());
        for height in [1e-5, 0.01, 2.0, 900.0] {
            let capsule = standing_at(vec3(x, height, 0.1));
            let on_tiles = [-0.5, 0.5].map(|x| tile(x).sweep(&capsule, Vec3::NEG_Y, 1e3, ()));
            let on_mesh =
                [-1.0, 1.0].map(|x| floor_triangle(x).sweep(&capsule, Vec3::NEG_Y, 1e3, ()));
            for [left, right] in [on_tiles, on_mesh].map(|hits| hits.map(Option::unwrap)) {
                let winner = if left.precedes(&right) { left } else { right };
                assert_eq!(winner.normal, Vec3::Y, "{x} from the seam, {height} up");
            }
        }
    }
}

#[test]
fn an_axis_through_a_seam_leaves_both_triangles_by_their_faces() {
    for x in [-1.0, 1.0] {
        let overlap = floor_triangle(x)
            .overlap(&standing_at(Vec3::Y * -0.6), ())
            .unwrap();
        assert_eq!(overlap.normal, Vec3::Y);
        assert!((overlap.depth - 0.6).abs() < 1e-6);
    }
}

#[test]
fn a_centre_in_a_triangles_plane_leaves_upward_in_either_winding() {
    let capsule = Capsule::new(Vec3::ZERO, Vec3::Y * 0.5, 0.4).with_radius(0.5);
    let [a, b, c] = [vec3(-1.0, 0.0, -1.0), vec3(1.0, 0.0, -1.0), Vec3::Z];
    for triangle in [Triangle::new(a, b, c), Triangle::new(a, c, b)] {
        let overlap = triangle.overlap(&capsule, ()).unwrap();
        assert_eq!((overlap.depth, overlap.normal), (1.0, Vec3::Y));
    }
}

#[test]
fn capsules_on_one_spot_part_at_right_angles_to_their_axis() {
    for half in [Vec3::X, Vec3::Y, Vec3::Z, vec3(0.3, -0.4, 0.2), Vec3::ZERO] {
        let capsule = Capsule::new(vec3(5000.0, 3.0, -7.1), half, 0.4);
        let overlap = capsule.overlap(&capsule, ()).unwrap();
        assert_eq!(overlap.depth, 0.8);
        assert!(overlap.normal.is_normalized() && overlap.normal.dot(half).abs() < 1e-7);
    }
}

#[test]
fn capsules_side_by_side_push_level() {
    for rise in [0.0, 0.1, -0.37, 0.999] {
        let other = standing_at(vec3(100.3, 7.0 + rise, 0.4));
        let overlap = other
            .overlap(&standing_at(vec3(100.0, 7.0, 0.0)), ())
            .unwrap();
        assert_eq!(overlap.normal.y.to_bits(), 0);
        assert!((overlap.depth - 0.3).abs() < 1e-5);
    }
}

#[test]
fn a_millimetre_sphere_hits_another_ten_kilometres_off() {
    let probe = Capsule::new(Vec3::ZERO, Vec3::ZERO, 0.001);
    let cast = |aside: f32| {
        Sphere::new(vec3(10_000.0, aside, 0.0), 0.001).sweep(&probe, Vec3::X, f32::INFINITY, ())
    };
    let hit = cast(0.0012).unwrap();
    assert!(
        hit.normal.abs_diff_eq(vec3(-0.8, -0.6, 0.0), 1e-4),
        "{hit:?}"
    );
    assert_eq!(cast(0.00201), None);
}

#[test]
fn a_cast_from_an_overlap_hits_at_once_and_one_from_a_touch_only_inward() {
    let floor = HalfSpace::new(Vec3::ZERO, Vec3::Y);
    let cast = |height: f32, direction| {
        let ball = Capsule::new(Vec3::Y * height, Vec3::ZERO, 0.5);
        floor
            .sweep(&ball, direction, 1.0, ())
            .map(|hit| hit.distance)
    };
    let directions = [Vec3::Y, Vec3::X, Vec3::NEG_Y];
    assert_eq!(directions.map(|it| cast(0.25, it)), [Some(0.0); 3]);
    assert_eq!(directions.map(|it| cast(0.5, it)), [None, None, Some(0.0)]);
}

#[test]
fn numbers_that_are_not_finite_hit_nothing() {
    let capsule = standing_at(Vec3::Y);
    let broken = Triangle::new(Vec3::NAN, Vec3::NAN, Vec3::INFINITY);
    assert_eq!(broken.overlap(&capsule, ()), None);
    assert_eq!(broken.sweep(&capsule, Vec3::NEG_Y, 5.0, ()), None);
    assert_eq!(
        floor_triangle(1.0).sweep(&capsule, Vec3::NAN, 5.0, ()),
        None
    );
}

#[test]
fn a_cast_that_grazes_a_face_and_runs_off_its_end_misses() {
    let tile = Cuboid::new(DVec3::new(0.0, -1.0 - 1e-8, 0.0), DVec3::ONE);
    let capsule = Capsule::new(Vec3::Y, Vec3::Y * 0.5, 0.5);
    // It would come down on the tile's plane after 10 m.
    let direction = Vec3::new(1.0, -1e-9, 0.0);
    assert_eq!(tile.sweep(&capsule, direction, 100.0, ()), None);
}

#[test]
fn a_turned_hull_of_a_boxs_corners_measures_as_that_box() {
    let (center, half) = (vec3(3.0, -1.0, 2.0), vec3(1.5, 0.5, 1.0));
    let sign = |corner: u8, bit: u8| if corner & bit == 0 { -1.0 } else { 1.0 };
    let corners = [0, 1, 2, 3, 4, 5, 6, 7].map(|c| vec3(sign(c, 1), sign(c, 2), sign(c, 4)) * half);
    let quarter_turn = Quat::from_rotation_y(90_f32.to_radians());
    let hull = Placed::new(Hull::new(&corners), center, quarter_turn);
    let block = Cuboid::new(center, vec3(half.z, half.y, half.x));
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..500 {
        let offset = Vec3::from_array([(); 3].map(|()| 4.0 * random.f32() - 2.0));
        let axis = Axis::from(&Capsule::new(center + offset, vec3(0.1, 0.3, 0.2), 0.4));
        let (found, exact) = (hull.separation(&axis), block.separation(&axis));
        assert!((found.distance - exact.distance).abs() < 1e-5, "{offset}");
    }
}

#[test]
fn a_cone_is_met_on_its_side() {
    // Its side is the line x + y = 1, and the ball's centre comes down x = 0.75.
    let ball = Capsule::new(vec3(0.75, 5.0, 0.0), Vec3::ZERO, 0.5);
    let hit = Cylinder::tapered(1.0, 2.0, 0.0).sweep(&ball, Vec3::NEG_Y, 9.0, ());
    let hit = hit.unwrap();
    assert!((hit.distance - (4.75 - 0.5 * 2_f32.sqrt())).abs() < 1e-5);
    assert!(
        hit.normal
            .abs_diff_eq(vec3(1.0, 1.0, 0.0).normalize(), 1e-6)
    );
}
