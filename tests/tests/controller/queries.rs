use crate::rig::*;

/// Two triangles at y = 0, of which the first is at x < z.
fn square() -> Collider {
    let corners =
        [[-9.0, -9.0], [9.0, -9.0], [9.0, 9.0], [-9.0, 9.0]].map(|[x, z]| Vec3::new(x, 0.0, z));
    Collider::new(SharedShape::trimesh(corners.to_vec(), vec![[0, 3, 2], [0, 2, 1]]).unwrap())
}

#[test]
fn a_ray_gives_its_triangle_and_never_slips_through_a_seam() {
    let mut rig = Rig::empty();
    let floor = rig.add(square());
    for (x, piece) in [(-1.0, Some(0)), (1.0, Some(1)), (0.0, None)] {
        let (target, way) = (Vec3::X * x, Vec3::new(3.0, -4.0, 0.0));
        let hit = rig
            .world
            .ray(Ray::new(target - way, way, f32::INFINITY))
            .unwrap()
            .unwrap();
        assert_near(hit.point, target, 1e-5);
        assert!(
            (hit.distance - 5.0).abs() < 1e-5 && hit.normal == Vec3::Y && hit.collider == floor
        );
        assert!(piece.is_none_or(|it| hit.piece == Piece::Triangle(it)));
        assert_eq!(rig.world.ray(Ray::new(target - way, way, 4.99)), Ok(None));
    }
}

#[test]
fn a_ray_hits_characters_and_triggers_as_it_is_told() {
    let mut rig = Rig::floor();
    let coin = rig.add(cuboid([2.0, 1.0, 0.0], [0.5; 3]).with_sensor(true));
    let wall = rig.add(cuboid([9.0, 1.0, 0.0], [0.5; 3]));
    let [shooter, target] = [(0.0, 1), (5.0, 2)]
        .map(|(x, team)| rig.spawn(Settings::default().with_team(team), [x, 0.0, 0.0]));
    let ray = Ray::new(Vec3::Y, Vec3::X, 50.0).with_shooter(shooter);
    let cases = [
        (ray, CrowdId::Member(target), 4.6),
        (ray.with_triggers(true), CrowdId::World(coin), 1.5),
        (ray.with_teams(1), CrowdId::World(wall), 8.5),
        (
            Ray::new(Vec3::Y, Vec3::X, 50.0),
            CrowdId::Member(shooter),
            0.0,
        ),
    ];
    for (ray, collider, distance) in cases {
        let hit = rig.people.ray(&rig.world, ray).unwrap().unwrap();
        assert!(
            hit.collider == collider && (hit.distance - distance).abs() < 1e-4,
            "{hit:?}"
        );
    }
    let bad = [
        Ray::new(Vec3::NAN, Vec3::X, 1.0),
        Ray::new(Vec3::Y, Vec3::ZERO, 1.0),
        Ray::new(Vec3::Y, Vec3::X, f32::NAN),
        Ray::new(Vec3::Y, Vec3::X, -1.0),
    ];
    assert!(
        bad.iter()
            .all(|&it| rig.people.ray(&rig.world, it).is_err())
    );
}

#[test]
fn surfaces_hold_for_standing_up_queries_and_rays() {
    let mut rig = Rig::floor();
    rig.add(cuboid([0.0, 1.3, 0.0], [5.0, 0.1, 5.0]).with_surface(Response::ONE_WAY));
    rig.add(cuboid([0.0, 3.0, 0.0], [5.0, 0.5, 5.0]).with_surface(Response::IGNORED));
    rig.add(cuboid([0.0, 6.0, 0.0], [5.0, 0.5, 5.0]));
    let id = rig.person([0.0; 3]);
    rig.drive(id, Controls::default().with_height(1.0), 5);
    rig.drive(id, Controls::default(), 1);
    assert_eq!(rig.height(id), 1.8);
    let queries = rig.people.queries(&rig.world, id).unwrap();
    assert_eq!(queries.fits(Vec3::ZERO, 4.0), Ok(Fit::Fits));
    assert_near(
        queries.sweep(Vec3::ZERO, Vec3::Y * 9.0).unwrap().position,
        [0.0, 3.7, 0.0],
        0.002,
    );
    let height = |y: f32, way| {
        rig.world
            .ray(Ray::new(Vec3::Y * y, way, 9.0))
            .unwrap()
            .unwrap()
            .point
    };
    assert_near(height(0.5, Vec3::Y), [0.0, 5.5, 0.0], 1e-4);
    assert_near(height(5.0, Vec3::NEG_Y), [0.0, 1.4, 0.0], 1e-4);
}

#[test]
fn one_triangle_of_a_mesh_can_be_a_conveyor() {
    let mut rig = Rig::empty();
    rig.add(
        square().with_surface(Surface::by_piece(|piece| match piece {
            Piece::Triangle(0) => Response::SOLID.with_surface_velocity(Vec3::Z),
            _ => Response::SOLID,
        })),
    );
    let [on, off] = [-3.0, 3.0].map(|x| rig.person([x, 0.0, 0.0]));
    rig.run(60);
    assert_near(rig.people[on].position(), [-3.0, 0.0, 1.0], 0.02);
    assert_near(rig.people[off].position(), [3.0, 0.0, 0.0], 0.001);
    let ground = rig.people[off].report().stepped.ground().contact().unwrap();
    assert_eq!(rig.people.piece_at(&rig.world, &ground), Piece::Triangle(1));
}

#[test]
fn a_ray_from_the_feet_hits_the_floor_only_if_it_points_down() {
    let slab = cuboid([0.0, -0.5, 0.0], [9.0, 0.5, 9.0]);
    for (floor, y) in [slab, square()]
        .into_iter()
        .flat_map(|it| [-2e-4, -1e-8, 0.0, 1e-4].map(|y| (it.clone(), y)))
    {
        let mut rig = Rig::empty();
        rig.add(floor);
        rig.add(cuboid([3.5, 0.0, 0.0], [0.5, 9.0, 9.0]));
        let cast = |way| {
            Ray::new(Vec3::new(0.3, y, 0.1), way, 9.0)
                .cast(&rig.world)
                .unwrap()
        };
        assert_eq!(cast(Vec3::Y), None);
        assert_near(cast(Vec3::X).unwrap().point, [3.0, 0.0, 0.1], 0.001);
        let down = cast(Vec3::NEG_Y).unwrap();
        assert_near(down.normal, Vec3::Y, 0.001);
        assert!(down.distance < 0.001);
    }
}
