//! On dense shapes, queries skip most pieces. That must spare work, and change no answer.

use std::cell::Cell;
use std::f32::consts::FRAC_PI_2;

use avoidance_parry::glam::{IVec3, Quat, Vec3};
use avoidance_parry::parry3d::shape::{HeightField, SharedShape};
use avoidance_parry::parry3d::utils::Array2;
use avoidance_parry::{
    Capsule, Character, CharacterConfig, Collider, ColliderHandle, Hit, Input, Overlap,
    PhysicsQuery, Status, World,
};

use crate::random::{Random, overlaps, world_of};

/// A floor of 2.4 m in cells of 3 cm, with bumps up to `height`: as a mesh, a heightfield and voxels.
fn floors(random: &mut Random, height: f32) -> [SharedShape; 3] {
    const SIDE: usize = 81;
    let heights = (0..SIDE * SIDE).map(|_| height * random.number().abs());
    let field = HeightField::new(
        Array2::new(SIDE, SIDE, heights.collect()),
        Vec3::new(2.4, 1.0, 2.4),
    );
    let (vertices, triangles) = field.to_trimesh();
    let keys: Vec<_> = (0..80 * 80)
        .map(|i| IVec3::new(i % 80 - 40, -1, i / 80 - 40))
        .collect();
    [
        SharedShape::trimesh(vertices, triangles).unwrap(),
        SharedShape::new(field),
        SharedShape::voxels(Vec3::splat(0.03), &keys),
    ]
}

/// The depths of the `count` deepest overlaps, and how many overlaps the search reported.
fn deepest(world: &World, capsule: &Capsule, count: usize) -> (Vec<f32>, usize) {
    let (mut depths, mut reported) = (Vec::new(), 0);
    world.deepest_overlaps(capsule, &|_| true, &mut |overlap| {
        reported += 1;
        depths.insert(
            depths.partition_point(|&it| it > overlap.depth),
            overlap.depth,
        );
        depths.truncate(count);
        depths.get(count - 1).copied().unwrap_or(0.0)
    });
    (depths, reported)
}

#[test]
fn a_search_for_the_deepest_finds_them_among_few() {
    let mut totals = [(0, 0); 3];
    for seed in 0..12 {
        let mut random = Random::new(seed);
        let origin = random.vector() * random.pick([0.0, 5000.0]);
        let rotation = random.rotation();
        for (shape, total) in floors(&mut random, 0.01).into_iter().zip(&mut totals) {
            let world = world_of([Collider::new(shape)
                .with_position(origin)
                .with_rotation(rotation)]);
            for _ in 0..20 {
                let capsule = random
                    .capsule(origin)
                    .translated(rotation * random.vector() * 0.8);
                let all = overlaps(&world, &capsule);
                let expected: Vec<_> = all.iter().take(5).map(|it| it.depth).collect();
                let (found, reported) = deepest(&world, &capsule, 5);
                assert_eq!(found, expected, "seed {seed}: {capsule:?}");
                *total = (total.0 + reported, total.1 + all.len());
            }
        }
    }
    for (reported, all) in totals {
        assert!(all > 5_000 && reported < all / 2, "{reported} of {all}");
    }
}

/// A world that has only the two required methods, and counts their calls.
struct Plain<'a>(&'a World, Cell<usize>);

impl PhysicsQuery for Plain<'_> {
    type ColliderId = ColliderHandle;

    fn capsule_cast(
        &self,
        capsule: &Capsule,
        direction: Vec3,
        distance: f32,
        accept: &dyn Fn(ColliderHandle) -> bool,
    ) -> Option<Hit<ColliderHandle>> {
        self.1.update(|calls| calls + 1);
        self.0.capsule_cast(capsule, direction, distance, accept)
    }

    fn overlap_capsule(&self, capsule: &Capsule, visit: &mut dyn FnMut(Overlap<ColliderHandle>)) {
        self.1.update(|calls| calls + 1);
        overlaps_in_reverse(self.0, capsule).for_each(visit);
    }
}

fn overlaps_in_reverse(
    world: &World,
    capsule: &Capsule,
) -> impl Iterator<Item = Overlap<ColliderHandle>> {
    let mut all = Vec::new();
    world.overlap_capsule(capsule, &mut |overlap| all.push(overlap));
    all.into_iter().rev()
}

fn character() -> Character {
    Character::new(0.4, 1.8, CharacterConfig::default()).unwrap()
}

#[test]
fn a_walk_on_dense_shapes_is_the_same_with_nothing_skipped() {
    let character = character();
    for seed in 0..6 {
        let mut random = Random::new(seed);
        let height = random.pick([0.0, 0.01]);
        for shape in floors(&mut random, height) {
            let wall = Collider::new(shape.clone()).with_rotation(Quat::from_rotation_z(FRAC_PI_2));
            let world = world_of([
                Collider::new(shape),
                wall.with_position(Vec3::new(0.5, 1.0, 0.0)),
            ]);
            // Some starts are sunk in the floor or in the wall.
            let start = character.spawn(random.vector() * Vec3::new(0.2, 0.1, 0.2));
            let (mut fast, mut plain) = (start, start);
            let velocity = Vec3::new(2.0, -2.0, random.number());
            for _ in 0..20 {
                let input = Input::velocity(velocity, 1.0 / 60.0);
                let stepped = character.step(&world, &mut fast, input).unwrap();
                let expected = character.step(&Plain(&world, Cell::new(0)), &mut plain, input);
                assert_eq!((fast, stepped), (plain, expected.unwrap()), "seed {seed}");
            }
            assert!(
                fast.is_grounded() && (0.05..0.15).contains(&fast.position().x),
                "{fast:?}"
            );
        }
    }
}

#[test]
fn a_recovery_that_is_too_deep_for_any_way_out_ends_at_once() {
    let mut world = World::new();
    let collider = world
        .insert(Collider::new(SharedShape::cylinder(3.0, 3.0)))
        .unwrap();
    let (character, counted) = (character(), Plain(&world, Cell::new(0)));
    let input = Input::velocity(Vec3::X, 1.0 / 60.0);
    let stepped = character.step(&counted, &mut character.spawn(Vec3::NEG_Y), input);
    let against = None;
    assert_eq!(
        stepped.unwrap().status(),
        Status::Stuck { collider, against }
    );
    assert!(counted.1.get() <= 5, "{} queries", counted.1.get());
}
