//! What a character keeps from tick to tick changes no answer, whatever happens to the world.

use std::cell::Cell;

use avoidance_parry::controller::Viewer;
use avoidance_parry::glam::{Quat, Vec3};
use avoidance_parry::parry3d::shape::{HeightField, SharedShape};
use avoidance_parry::parry3d::utils::Array2;
use avoidance_parry::*;

use crate::random::{Random, cast, overlaps, world_of};

const DT: f32 = 1.0 / 60.0;

/// Rough ground that is 6 m wide, as a heightfield or a mesh, in cells from 1.5 m down to 6 cm.
fn ground(random: &mut Random) -> SharedShape {
    let side = random.pick([5, 5, 12, 12, 40, 100]);
    let heights = (0..side * side).map(|_| random.number() / side as f32);
    let heights = Array2::new(side, side, heights.collect());
    let field = HeightField::new(heights, Vec3::new(6.0, 1.0, 6.0));
    match random.0.bool() {
        true => SharedShape::new(field),
        false => {
            let (vertices, triangles) = field.to_trimesh();
            SharedShape::trimesh(vertices, triangles).unwrap()
        }
    }
}

/// Inserts, removes, moves or changes one collider near `middle`. The first one stays.
fn edit(world: &mut World, middle: Vec3, random: &mut Random) {
    let handles: Vec<_> = world.iter().map(|it| it.0).collect();
    let (any, other) = (
        handles[random.0.usize(..handles.len())],
        handles[handles.len() - 1],
    );
    let (place, turn) = (
        middle + random.vector() * Vec3::new(3.0, 0.5, 3.0),
        random.rotation(),
    );
    let belt = Response::SOLID.with_surface_velocity(random.pick([Vec3::ZERO, Vec3::X]));
    let belt = belt.with_grip(random.pick([1.0, 0.9]));
    let nudged = world.get(any).unwrap().position() + random.vector() * 0.02;
    let insert = |world: &mut World, shape| {
        let collider = Collider::new(shape).with_position(place);
        world.insert(collider.with_rotation(turn)).map(drop)
    };
    match random.0.u8(..11) {
        0 => insert(world, ground(random)),
        1 => insert(world, SharedShape::cuboid(0.4, 0.3, 0.5)),
        2 => insert(world, world.get(any).unwrap().shape().clone()),
        3 if handles.len() > 1 => world.remove(other).map(drop),
        4 if handles.len() > 1 => world.set_pose(other, place, turn),
        5 => world.set_shape(any, ground(random)),
        6 => world.set_surface(any, belt),
        7 => world.set_velocity(any, random.pick([Vec3::ZERO, Vec3::Z]), Vec3::ZERO),
        8 => world.set_layers(other, random.pick([0, 1, 1])),
        9 => (world.remove(any)).and_then(|it| world.insert(it).map(drop)),
        _ => world.set_position(any, nudged),
    }
    .unwrap();
}

#[test]
fn queries_on_a_patch_answer_as_fresh_ones_under_random_edits() {
    let mut found = 0;
    for seed in 0..24 {
        let (random, patch) = (&mut Random::new(seed), &mut Patch::default());
        let middle = random.pick([Vec3::ZERO, Vec3::new(4000.0, -300.0, 900.0)]);
        let mut world = world_of([Collider::new(ground(random)).with_position(middle)]);
        let (mut at, mut travel) = (middle + Vec3::Y * 0.88, Vec3::ZERO);
        let half = random.pick([Vec3::Y * 0.5, Vec3::Y * 0.5, Vec3::new(0.3, 0.4, 0.1)]);
        for tick in 0..120 {
            if random.0.u8(..6) == 0 {
                edit(&mut world, middle, random);
            }
            if tick % 15 == 0 {
                let goal = middle + random.vector() * Vec3::new(2.5, 0.2, 2.5) + Vec3::Y * 0.8;
                travel = (goal - at) / 15.0;
            }
            let walker = Capsule::new(at, half, 0.42);
            world.focus_with(patch, &walker, travel, &mut |near| {
                for _ in 0..4 {
                    let probe = random
                        .capsule(at)
                        .translated(random.vector() - Vec3::Y * 0.3);
                    let own = walker.with_radius(0.41).translated(travel * random.0.f32());
                    let capsule = random.pick([own, probe]);
                    let fresh = overlaps(&world, &capsule);
                    assert_eq!(overlaps(near, &capsule), fresh, "{seed} {tick}");
                    found += fresh.len();
                    let (way, length) = (random.direction(), random.pick([0.05, 0.4, 3.0]));
                    let fresh = cast(&world, &capsule, way, length);
                    assert_eq!(cast(near, &capsule, way, length), fresh, "{seed} {tick}");
                }
            });
            at += travel;
        }
    }
    assert!(found > 10_000, "{found}");
}

/// The two may have different surfaces, so the winner must be the same after a rollback.
#[test]
fn a_tie_between_colliders_does_not_depend_on_what_was_kept() {
    let corners = vec![
        Vec3::X * 9.0,
        Vec3::new(-9.0, 0.0, 9.0),
        Vec3::new(-9.0, 0.0, -9.0),
    ];
    let mesh = Collider::new(SharedShape::trimesh(corners, vec![[0, 1, 2]]).unwrap());
    let slab = Collider::new(SharedShape::cuboid(9.0, 1.0, 9.0)).with_position(Vec3::NEG_Y);
    for world in [[mesh.clone(), slab.clone()], [slab, mesh]].map(world_of) {
        let walker = Capsule::new(Vec3::Y, Vec3::Y * 0.5, 0.5);
        let probe = Capsule::new(Vec3::new(1.25, 0.25, 0.0), Vec3::ZERO, 0.125);
        let ground = |patch: &mut Patch, travel| {
            let mut hit = None;
            world.focus_with(patch, &walker, travel, &mut |near| {
                hit = near.capsule_cast(&probe, Vec3::NEG_Y, 0.25, &|_| true);
            });
            hit.unwrap()
        };
        // Only the patch of one that has been walking reaches as far as the probe.
        let (warm, cold) = (&mut Patch::default(), &mut Patch::default());
        ground(warm, Vec3::X * 0.1);
        assert_eq!(ground(warm, Vec3::ZERO), ground(cold, Vec3::ZERO));
    }
}

#[test]
fn a_mesh_that_is_edited_in_place_is_seen_as_changed() {
    let corners = vec![Vec3::X * 9.0, Vec3::new(-9.0, 0.0, 9.0), Vec3::NEG_Z * 9.0];
    let mut world = world_of([SharedShape::trimesh(corners, vec![[0, 1, 2]]).unwrap()]);
    let (patch, ball) = (
        &mut Patch::default(),
        Capsule::new(Vec3::Y * 0.25, Vec3::ZERO, 0.5),
    );
    let mut depth = |world: &World| {
        let mut depth = None;
        world.focus_with(patch, &ball, Vec3::ZERO, &mut |near| {
            depth = Some(overlaps(near, &ball)[0].depth);
        });
        depth
    };
    assert_eq!(depth(&world), Some(0.25));
    let handle = world.iter().next().unwrap().0;
    let mut shape = world.remove(handle).unwrap().shape().clone();
    let lift = parry3d::math::Pose::from_translation(Vec3::Y * 0.125);
    (shape.make_mut().as_trimesh_mut().unwrap()).transform_vertices(&lift);
    world.insert(shape).unwrap();
    assert_eq!(depth(&world), Some(0.375));
}

/// A clone has kept nothing, as after a rollback to a save.
#[test]
fn characters_step_as_their_clones_do_under_random_edits() {
    let mut still = 0;
    for seed in 0..16 {
        let random = &mut Random::new(seed);
        let (mut world, mut people) = (world_of([ground(random)]), Characters::new());
        let mut spawn = |x| {
            people
                .spawn(Settings::default(), Vec3::new(x, 0.3, 0.0))
                .unwrap()
        };
        let ids = [-1.0, 0.0, 1.0].map(&mut spawn);
        for tick in 0..300 {
            if random.0.u8(..20) == 0 {
                edit(&mut world, Vec3::ZERO, random);
            }
            let one = &mut people[random.pick(ids)];
            match random.0.u8(..80) {
                0 | 1 => one.controls = Controls::new(random.vector()),
                2..8 => one.controls = Controls::default(),
                8 => one.settings_mut().config.max_slope = random.pick([0.05, 0.8]),
                9 => one.settings_mut().radius = random.pick([0.3, 0.4]),
                10 if seed % 4 == 3 && tick > 100 => {
                    let tomb = Collider::new(SharedShape::cuboid(1.2, 3.0, 1.2));
                    world.insert(tomb.with_position(one.position())).unwrap();
                }
                _ if one.report().stepped.status().is_stuck() => {
                    one.controls = Controls::new(random.vector()).with_jump(random.0.bool());
                }
                _ if one.position().length() > 4.0 => one.teleport(Vec3::Y * 0.5).unwrap(),
                _ => {}
            }
            let mut fresh = people.clone();
            people.step(&world, DT).unwrap();
            fresh.step(&world, DT).unwrap();
            for id in ids {
                let (kept, fresh) = (&people[id], &fresh[id]);
                assert_eq!(kept.state(), fresh.state(), "{seed} {tick}");
                assert_eq!(
                    kept.report().stepped,
                    fresh.report().stepped,
                    "{seed} {tick}"
                );
                assert_eq!(kept.report().ledge, fresh.report().ledge, "{seed} {tick}");
                still += usize::from(kept.report().velocity == Vec3::ZERO);
            }
        }
    }
    assert!(still > 4000, "{still}");
}

/// A host that counts the steps which look at its world.
struct Counted(World, Cell<usize>);

impl Host for Counted {
    type Id = ColliderHandle;

    fn solids(&self, _: Viewer) -> impl PhysicsQuery<ColliderId = ColliderHandle> {
        self
    }
}

impl PhysicsQuery for Counted {
    type ColliderId = ColliderHandle;

    fn capsule_cast(
        &self,
        capsule: &Capsule,
        direction: Vec3,
        distance: f32,
        accept: &dyn Fn(ColliderHandle) -> bool,
    ) -> Option<Hit<ColliderHandle>> {
        self.1.update(|it| it + 1);
        self.0.capsule_cast(capsule, direction, distance, accept)
    }

    fn overlap_capsule(&self, capsule: &Capsule, visit: &mut dyn FnMut(Overlap<ColliderHandle>)) {
        self.1.update(|it| it + 1);
        self.0.overlap_capsule(capsule, visit);
    }

    fn moving_colliders(&self, capsule: &Capsule, visit: &mut dyn FnMut(ColliderHandle)) {
        self.0.moving_colliders(capsule, visit);
    }

    fn is_unchanged(
        &self,
        patch: &mut Patch,
        bounds: (Vec3, Vec3),
        visit: &mut dyn FnMut(ColliderHandle),
    ) -> bool {
        self.0.is_unchanged(patch, bounds, visit)
    }
}

#[test]
fn the_idle_and_the_stuck_ask_nothing_until_something_near_changes() {
    let block = |x: f32, y: f32| {
        Collider::new(SharedShape::cuboid(3.0, 3.0, 3.0)).with_position(Vec3::new(x, y, 0.0))
    };
    let mut host = Counted(World::new(), Cell::new(0));
    let [floor, tomb, far] =
        [block(0.0, -3.0), block(20.0, 0.0), block(40.0, 0.0)].map(|it| host.0.insert(it).unwrap());
    let mut people = Characters::new();
    let ids = [0.0, 20.0].map(|x| people.spawn(Settings::default(), Vec3::X * x).unwrap());
    (0..10).for_each(|_| people.step(&host, DT).unwrap());
    assert!(people[ids[0]].is_grounded() && people[ids[1]].report().stepped.status().is_stuck());

    assert!(host.1.take() > 0);
    (host.0.set_pose(far, Vec3::X * 41.0, Quat::IDENTITY)).unwrap();
    for tick in 0..10 {
        let turned = Quat::from_rotation_y(tick as f32) * Vec3::X;
        people[ids[1]].controls = Controls::new(turned).with_jump(tick % 2 == 0);
        people.step(&host, DT).unwrap();
    }
    assert_eq!(host.1.get(), 0);
    people[ids[1]].controls = Controls::default();

    [floor, tomb]
        .into_iter()
        .for_each(|it| _ = host.0.remove(it));
    people.step(&host, DT).unwrap();
    assert!(ids.iter().all(|&id| people[id].position().y < 0.0));
}

#[test]
fn one_that_rests_on_a_ledge_sees_the_drop_being_filled() {
    let block = |x: f32, top: f32| {
        Collider::new(SharedShape::cuboid(1.0, 1.0, 1.0)).with_position(Vec3::new(
            x,
            top - 1.0,
            0.0,
        ))
    };
    let (mut world, mut people) = (world_of([block(-1.0, 0.0)]), Characters::new());
    let id = people.spawn(Settings::default(), Vec3::X * 0.1).unwrap();
    (0..30).for_each(|_| people.step(&world, DT).unwrap());
    assert!(people[id].report().ledge.is_some());
    world.insert(block(1.0, -0.25)).unwrap();
    people.step(&world, DT).unwrap();
    assert_eq!(people[id].report().ledge, None);
}
