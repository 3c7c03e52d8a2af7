//! Trees, grids, cast sections, cull planes and the focus cache are only optimisations. Each must
//! give the same bits as testing every piece.

use std::cell::Cell;

use avoidance_parry::geometry::{Cuboid, Obstacle, Triangle};
use avoidance_parry::glam::{DVec3, IVec3, Quat, Vec3};
use avoidance_parry::parry3d::math::Pose;
use avoidance_parry::parry3d::shape::{HeightField, SharedShape};
use avoidance_parry::parry3d::utils::Array2;
use avoidance_parry::{Capsule, Collider, Hit, PhysicsQuery, World};

use crate::random::{Query, Random, cast, overlaps, world_of};

fn hills(random: &mut Random, side: usize, scale: Vec3) -> HeightField {
    HeightField::new(
        Array2::new(
            side,
            side,
            (0..side * side).map(|_| random.number()).collect(),
        ),
        scale,
    )
}

/// Triangles of all sizes, with slivers and points among them.
fn triangle_soup(random: &mut Random) -> SharedShape {
    let mut vertices = Vec::new();
    for _ in 0..400 {
        let (a, size) = (
            random.vector() * 6.0,
            random.pick([0.0, 0.01, 0.5, 0.5, 1.0, 1.0, 1.0, 3.0]),
        );
        let (b, c) = (a + random.vector() * size, a + random.vector() * size);
        vertices.extend([a, b, random.pick([c, c, c, a.lerp(b, 0.3)])]);
    }
    vertices[..3].copy_from_slice(
        &[
            [-900.0, -5.0, -700.0],
            [800.0, -4.0, -600.0],
            [0.0, -5.0, 990.0],
        ]
        .map(Vec3::from),
    );
    SharedShape::trimesh(
        vertices,
        (0..400).map(|i| [3 * i, 3 * i + 1, 3 * i + 2]).collect(),
    )
    .unwrap()
}

fn voxel_keys(random: &mut Random) -> Vec<IVec3> {
    let all = (0..24 * 24 * 24).map(|i| IVec3::new(i % 24, i / 24 % 24, i / 576) - 12);
    all.filter(|_| random.0.u32(..30) == 0).collect()
}

/// Compares random queries round `origin` with the best of all `pieces`.
fn agrees_with_every_piece(
    random: &mut Random,
    world: &World,
    origin: Vec3,
    pieces: &[impl Obstacle],
) {
    let mut hits = 0;
    for _ in 0..60 {
        let capsule = random.capsule(origin).translated(random.vector() * 7.0);
        let (direction, distance) = (
            random.direction(),
            random.pick([0.3, 3.0, 30.0, f32::INFINITY]),
        );
        let all = pieces
            .iter()
            .filter_map(|piece| piece.sweep(&capsule, direction, distance, ()));
        let best = all.reduce(|best, hit| if hit.precedes(&best) { hit } else { best });
        let distance_of = |hit: Option<Hit<()>>| hit.map(|hit| hit.distance);
        assert_eq!(
            distance_of(cast(world, &capsule, direction, distance)),
            distance_of(best),
            "{capsule:?}"
        );
        let expected = pieces
            .iter()
            .filter_map(|piece| piece.overlap(&capsule, ()))
            .count();
        assert_eq!(overlaps(world, &capsule).len(), expected, "{capsule:?}");
        hits += usize::from(best.is_some());
    }
    assert!(hits > 3, "{hits} hits");
}

#[test]
fn meshes_and_heightfields_answer_as_all_their_triangles_do() {
    for seed in 0..80 {
        let mut random = Random::new(seed);
        let (origin, rotation) = (
            random.vector() * random.pick([0.0, 5000.0]),
            random.rotation(),
        );
        let mirror = Vec3::from_array([(); 3].map(|()| random.pick([1.0, 1.0, -1.0])));
        let (field, mesh) = (
            hills(&mut random, 21, Vec3::new(12.0, 1.0, 17.0) * mirror),
            triangle_soup(&mut random),
        );
        let surfaces: [(Vec<_>, _); 2] = [
            (field.triangles().collect(), SharedShape::new(field)),
            (mesh.as_trimesh().unwrap().triangles().collect(), mesh),
        ];
        for (triangles, shape) in surfaces {
            let place = |point: Vec3| {
                rotation.as_dquat().normalize() * point.as_dvec3() + origin.as_dvec3()
            };
            let pieces: Vec<_> = triangles
                .iter()
                .map(|it| Triangle::new(place(it.a), place(it.b), place(it.c)))
                .collect();
            let world = world_of([Collider::new(shape)
                .with_position(origin)
                .with_rotation(rotation)]);
            agrees_with_every_piece(&mut random, &world, origin, &pieces);
        }
    }
}

#[test]
fn voxels_compounds_and_the_worlds_tree_answer_as_all_their_boxes_do() {
    let size = Vec3::new(0.5, 0.25, 0.75);
    for seed in 0..20 {
        let mut random = Random::new(seed);
        let (keys, origin) = (voxel_keys(&mut random), (random.vector() * 5000.0).round());
        let centers: Vec<_> = keys
            .iter()
            .map(|key| (key.as_vec3() + 0.5) * size)
            .collect();
        let pieces: Vec<_> = centers
            .iter()
            .map(|&it| Cuboid::new(DVec3::from(it + origin), size / 2.0))
            .collect();
        let block = SharedShape::cuboid(size.x / 2.0, size.y / 2.0, size.z / 2.0);
        let parts = centers
            .iter()
            .map(|&it| (Pose::from_translation(it), block.clone()))
            .collect();
        let placed = |shape, offset| Collider::new(shape).with_position(origin + offset);
        for world in [
            world_of([placed(SharedShape::voxels(size, &keys), Vec3::ZERO)]),
            world_of([placed(SharedShape::compound(parts), Vec3::ZERO)]),
            world_of(centers.iter().map(|&it| placed(block.clone(), it))),
        ] {
            agrees_with_every_piece(&mut random, &world, origin, &pieces);
        }
    }
}

fn clutter(random: &mut Random, origin: Vec3) -> Vec<Collider> {
    let cloud: Vec<_> = Vec3::AXES
        .into_iter()
        .chain([Vec3::splat(-0.5), random.vector()])
        .collect();
    let mut shapes = vec![
        triangle_soup(random),
        SharedShape::new(hills(random, 40, Vec3::new(8.0, 0.2, 8.0))),
        SharedShape::voxels(Vec3::splat(0.5), &voxel_keys(random)),
        SharedShape::polyline((0..30).map(|_| random.vector() * 4.0).collect(), None),
    ];
    for _ in 0..8 {
        shapes.extend([
            SharedShape::ball(0.5),
            SharedShape::cuboid(1.0, 0.25, 0.5),
            SharedShape::capsule_x(0.5, 0.25),
            SharedShape::cylinder(0.5, 0.75),
            SharedShape::round_cone(0.5, 0.5, 0.125),
            SharedShape::round_triangle(Vec3::X, Vec3::Y, Vec3::Z, 0.25),
            SharedShape::convex_hull(&cloud).unwrap(),
        ]);
    }
    let mut place = |shape| {
        Collider::new(shape)
            .with_position(origin + random.vector() * 4.0)
            .with_rotation(random.rotation())
    };
    let floor =
        Collider::new(SharedShape::halfspace(Vec3::Y)).with_position(origin - Vec3::Y * 4.0);
    shapes.into_iter().map(&mut place).chain([floor]).collect()
}

#[test]
fn neither_the_focus_nor_the_order_of_colliders_changes_a_bit() {
    let mut focused = 0;
    for seed in 0..40 {
        let mut random = Random::new(seed);
        let origin = random.vector() * random.pick([0.0, 5000.0]);
        let colliders = clutter(&mut random, origin);
        let (reversed, world) = (
            world_of(colliders.iter().rev().cloned()),
            world_of(colliders),
        );
        for _ in 0..100 {
            let start = random.capsule(origin).translated(random.vector() * 4.0);
            let travel = random.vector() * random.pick([0.0, 0.05, 0.5, 2.0]);
            world.focus(&start, travel, &mut |near| {
                focused += 1;
                for _ in 0..12 {
                    let other = random.capsule(origin).translated(start.offset());
                    let capsule =
                        random.pick([start, start, start.with_radius(start.radius() * 0.9), other]);
                    let capsule = capsule.translated(travel * random.number().abs());
                    let (direction, distance) = (
                        random.direction(),
                        travel.length() * random.pick([0.1, 0.5, 4.0]),
                    );
                    let expected = cast(&reversed, &capsule, direction, distance);
                    assert_eq!(
                        cast(near, &capsule, direction, distance),
                        expected,
                        "seed {seed}"
                    );
                    assert_eq!(
                        overlaps(near, &capsule),
                        overlaps(&reversed, &capsule),
                        "seed {seed}"
                    );
                }
            });
        }
    }
    assert!(focused > 2_000, "{focused} focused");
}

#[test]
fn a_long_cast_looks_at_the_colliders_along_its_path_and_not_in_its_box() {
    const SIDE: i32 = 200;
    let post = SharedShape::cuboid(0.25, 1.0, 0.25);
    let spots = (0..SIDE * SIDE)
        .map(|i| (i % SIDE, i / SIDE))
        .filter(|(x, z)| x != z);
    let place =
        |(x, z)| Collider::new(post.clone()).with_position(IVec3::new(x, 0, z).as_vec3() * 2.0);
    let wall =
        place((SIDE, SIDE)).with_rotation(Quat::from_rotation_y(std::f32::consts::FRAC_PI_4));
    let world = world_of(spots.map(place).chain([wall]));
    let visits = Cell::new(0);
    let count = |_| {
        visits.update(|visits| visits + 1);
        true
    };
    let capsule = Capsule::new(Vec3::ZERO, Vec3::Y * 0.5, 0.4);
    let hit = world
        .capsule_cast(&capsule, Vec3::new(1.0, 0.0, 1.0).normalize(), 1e4, &count)
        .unwrap();
    assert!(
        (hit.distance - (400.0 * 2.0_f32.sqrt() - 0.65)).abs() < 2e-4,
        "{hit:?}"
    );
    assert!(visits.get() < 20 * SIDE, "{} visits", visits.get());
}

#[test]
fn no_query_allocates_on_any_shape_at_any_depth() {
    let mut random = Random::new(1);
    let world = world_of(clutter(&mut random, Vec3::ZERO));
    let mut deep = 0;
    let heap = allocation_counter::measure(|| {
        for _ in 0..1_000 {
            let capsule = random.capsule(Vec3::ZERO).translated(random.vector() * 4.0);
            let (direction, distance) = (random.direction(), random.pick([0.1, 100.0]));
            let mut ask = |query: Query| {
                cast(query, &capsule, direction, distance);
                query.overlap_capsule(&capsule, &mut |overlap| {
                    deep += usize::from(overlap.depth > capsule.radius());
                });
            };
            ask(&world);
            world.focus(&capsule, direction * distance, &mut ask);
        }
    });
    assert_eq!(heap.count_total, 0);
    assert!(deep > 100, "{deep} deep overlaps");
}
