use crate::rig::*;

#[test]
fn it_drops_through_a_one_way_lift_in_either_direction() {
    for speed in [-3.0, 0.0, 3.0] {
        let mut rig = Rig::deck(Vec3::new(4.0, speed, 0.0), 0.0);
        rig.world
            .set_surface(rig.platforms[0].0, Response::ONE_WAY)
            .unwrap();
        let id = rig.person([0.0; 3]);
        rig.run(30);
        rig.drive(id, Controls::default().with_drop_through(true), 1);
        rig.run(29);
        // Half a second of free fall, in the lift's frame.
        assert_near(
            rig.people[id].position(),
            [4.0, speed - 25.0 / 8.0, 0.0],
            0.1,
        );
    }
}

#[test]
fn it_drops_through_a_one_way_mesh_beside_its_seams_too() {
    for rise in [0.0, 0.5] {
        let mut rig = Rig::floor();
        let corners = [(-3.0, -3.0), (3.0, -3.0), (3.0, 3.0), (-3.0, 3.0)]
            .map(|(x, z)| Vec3::new(x, 4.0 + rise * x, z));
        let quad = SharedShape::trimesh(corners.into(), vec![[0, 2, 1], [0, 3, 2]]).unwrap();
        rig.add(Collider::new(quad).with_surface(Response::ONE_WAY));
        let ghost = Settings::default().with_collides_with(0);
        let ids: Vec<_> = (-20..=20)
            .map(|it| rig.spawn(ghost, [0.04 * it as f32, 4.6, 0.0]))
            .collect();
        rig.run(30);
        for &id in &ids {
            assert!(rig.people[id].is_grounded() && rig.people[id].position().y > 3.0);
            rig.people[id].controls = Controls::default().with_drop_through(true);
        }
        rig.run(60);
        for &id in &ids {
            let feet = rig.people[id].position();
            assert_near(feet, feet.with_y(0.0), 0.001);
        }
    }
}

/// Where one ends that stands on one-way ground at `feet`, drops, and walks on along X at `speed`.
fn drop_from(mut rig: Rig, feet: [f32; 3], speed: f32) -> Vec3 {
    let (id, walk) = (rig.person(feet), Controls::velocity(Vec3::X * speed));
    rig.run(30);
    assert!(rig.people[id].is_grounded() && rig.people[id].position().y > 1.0);
    rig.drive(id, walk.with_drop_through(true), 1);
    rig.drive(id, walk, 59)
}

#[test]
fn it_drops_through_a_row_of_one_way_tiles() {
    let mut rig = Rig::floor();
    for tile in -4..16 {
        let center = [0.5 * tile as f32, 1.95, 0.0];
        rig.add(cuboid(center, [0.25, 0.05, 2.0]).with_surface(Response::ONE_WAY));
    }
    for speed in [0.0, 2.0, 6.0] {
        for x in (0..10).map(|it| 0.05 * it as f32) {
            let end = drop_from(rig.clone(), [x, 2.0, 0.0], speed);
            assert_near(end, [x + speed, 0.0, 0.0], 0.002);
        }
    }
}

/// A one-way mesh that is 4 m high at x = 0, and rises by `bend` times the square of x.
fn bridge(bend: f32) -> Collider {
    let corners = (-20..=20)
        .map(|it| 0.5 * it as f32)
        .flat_map(|x| [-2.0, 2.0].map(|z| Vec3::new(x, 4.0 + bend * x * x, z)));
    let triangles = (0..80).map(|it| [it, it + 1, it + 2]);
    let mesh = SharedShape::trimesh(corners.collect(), triangles.collect()).unwrap();
    Collider::new(mesh).with_surface(Response::ONE_WAY)
}

#[test]
fn it_drops_through_a_one_way_bridge_that_sags_or_arches() {
    for (bend, speed) in [(0.02, 0.0), (0.02, 6.0), (-0.02, 0.0), (-0.02, 3.0)] {
        let mut rig = Rig::floor();
        rig.add(bridge(bend));
        for x in (-10..10).map(|it| 0.13 * it as f32) {
            let end = drop_from(rig.clone(), [x, 4.2, 0.0], speed);
            assert_near(end, [x + speed, 0.0, 0.0], 0.002);
        }
    }
}

#[test]
fn a_slide_uphill_stays_on_a_one_way_mesh() {
    let mut rig = Rig::floor();
    let height = |x: f32, z: f32| 3.0 + 0.7 * ((0.9 * x).sin() + (0.7 * z + 1.0).sin());
    let corners = (0..625)
        .map(|it| ((it / 25 - 12) as f32, (it % 25 - 12) as f32))
        .map(|(x, z)| Vec3::new(x, height(x, z), z));
    let triangles = (0..600)
        .filter(|it| it % 25 < 24)
        .flat_map(|it| [[it, it + 1, it + 25], [it + 1, it + 26, it + 25]]);
    let hills = SharedShape::trimesh(corners.collect(), triangles.collect()).unwrap();
    rig.add(Collider::new(hills).with_surface(Response::ONE_WAY));
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..200 {
        let mut rig = rig.clone();
        let [x, z, u, w] = [(); 4].map(|()| 6.0 * random.f32() - 3.0);
        let id = rig.person([x, height(x, z) + 0.6, z]);
        rig.run(20);
        rig.drive(id, Controls::new(Vec3::new(u, 0.0, w)), 12);
        for _ in 0..60 {
            rig.drive(id, Controls::default().with_slide(true), 1);
            let capsule = rig.people[id].state().capsule();
            (rig.world).overlap_capsule(&capsule, &mut |it| {
                assert!(it.depth <= 0.001, "{x}, {z}: {it:?}")
            });
        }
    }
}

#[test]
fn it_drops_through_a_one_way_mesh_with_another_at_its_knees() {
    let mut rig = Rig::floor();
    rig.add(bridge(0.0));
    rig.add(bridge(0.0).with_position(Vec3::Y * 0.5));
    for x in (0..10).map(|it| 0.05 * it as f32) {
        assert_near(
            drop_from(rig.clone(), [x, 4.0, 0.0], 0.0),
            [x, 0.0, 0.0],
            0.002,
        );
    }
}

#[test]
fn a_drop_through_a_plain_floor_does_nothing() {
    let mut rig = Rig::floor();
    rig.add(cuboid([0.0, -0.05, 0.0], [1.0, 0.05, 1.0]).with_surface(Response::ONE_WAY));
    let id = rig.person([0.0; 3]);
    rig.run(2);
    assert_near(
        rig.drive(id, Controls::default().with_drop_through(true), 1),
        Vec3::ZERO,
        0.001,
    );
    assert_eq!(rig.people[id].report().stepped.status(), Status::Clear);
}

#[test]
fn a_drop_reports_that_it_left_the_ground() {
    for settings in [Settings::default(), Settings::default().yielding()] {
        let mut rig = Rig::empty();
        rig.add(bridge(0.0));
        let id = rig.spawn(settings, [0.2, 4.0, 0.0]);
        rig.run(2);
        rig.drive(id, Controls::default().with_drop_through(true), 1);
        assert!(rig.people[id].report().stepped.left_ground());
    }
}
