//! What a character keeps of its surroundings from tick to tick never changes a move.

use avoidance_rapier::controller::Controller;
use avoidance_rapier::glam::{Vec3, vec3};
use avoidance_rapier::rapier3d::prelude::*;
use avoidance_rapier::{Character, Drive, Gravity, Member, RapierStepper, Settings, View};
use fastrand::Rng;

use super::copy;
use crate::meeting::{DT, HEIGHT, RADIUS};

fn offset(rng: &mut Rng, reach: f32) -> Vec3 {
    vec3(rng.f32() - 0.5, 0.2 * rng.f32(), rng.f32() - 0.5) * 2.0 * reach
}

/// Uneven ground of `cells` by `cells` half metres.
fn ground(rng: &mut Rng, cells: u32) -> SharedShape {
    let side = cells + 1;
    let corner = |index: u32| {
        let [x, z] = [index % side, index / side].map(|it| (it as f32 - cells as f32 / 2.0) / 2.0);
        vec3(x, 0.1 * rng.f32(), z)
    };
    let corners = (0..side * side).map(corner).collect();
    let firsts = (0..side * cells).filter(|it| it % side < cells);
    let triangles = firsts.flat_map(|a| [[a, a + side, a + 1], [a + 1, a + side, a + side + 1]]);
    SharedShape::trimesh(corners, triangles.collect()).unwrap()
}

fn prop(rng: &mut Rng) -> SharedShape {
    let [x, y, z] = [(); 3].map(|()| 0.1 + 0.5 * rng.f32());
    match rng.u8(..4) {
        0 => SharedShape::cuboid(x, y, z),
        1 => SharedShape::ball(x),
        2 => SharedShape::cylinder(y, x),
        _ => ground(rng, 4),
    }
}

/// Makes one random edit near `feet`, and gives whether that moved a collider.
fn edit(
    world: &mut PhysicsWorld,
    props: &mut Vec<ColliderHandle>,
    feet: Vec3,
    rng: &mut Rng,
) -> bool {
    let kind = if props.is_empty() { 0 } else { rng.u8(..8) };
    if kind <= 1 {
        let collider = ColliderBuilder::new(prop(rng)).translation(feet + offset(rng, 1.5));
        props.push(world.insert_collider(collider, None));
        return false;
    }
    let index = rng.usize(..props.len());
    let collider = &mut world.colliders[props[index]];
    match kind {
        2 => _ = world.remove_collider(props.swap_remove(index)),
        3 => collider.set_translation(collider.translation() + offset(rng, 0.2)),
        4 => collider.set_shape(prop(rng)),
        5 => collider.set_enabled(!collider.is_enabled()),
        6 => collider.set_sensor(!collider.is_sensor()),
        _ => _ = (collider.shape_mut().as_cuboid_mut()).map(|it| it.half_extents.y += 0.1),
    }
    kind == 3
}

#[test]
fn it_moves_as_one_that_looks_afresh_among_random_edits() {
    let (settings, mut blocked) = (Settings::new(RADIUS, HEIGHT), 0);
    let character = Character::new(RADIUS, HEIGHT, settings.config).unwrap();
    for seed in 0..12 {
        let (mut rng, mut world, mut props) =
            (Rng::with_seed(seed), PhysicsWorld::new(), Vec::new());
        let floor = world.insert_collider(ColliderBuilder::new(ground(&mut rng, 40)), None);
        let own = RigidBodyBuilder::kinematic_position_based().translation(Vec3::Y * 1.1);
        let (own, capsule) = world.insert(own, ColliderBuilder::capsule_y(0.5, RADIUS));
        let mut stepper = RapierStepper::default();
        let (mut kept, mut body) = stepper.attach(&mut world, capsule, settings).unwrap();
        let mut wish = Vec3::ZERO;
        for tick in 0..400 {
            // It stands for long enough to come to rest, and then walks back past the middle.
            if tick % 40 == 0 {
                wish = (offset(&mut rng, 2.0) - kept.position()).with_y(0.0)
                    * f32::from(tick % 80 == 0);
            }
            let has_moved =
                rng.u8(..6) == 0 && edit(&mut world, &mut props, kept.position(), &mut rng);
            if tick % 150 == 70 {
                world.colliders[floor].set_shape(ground(&mut rng, 40));
            }
            world.step();
            let mut bare = kept.state().character;
            let input = Gravity::new(20.0).input(&bare, wish, None, DT);
            character
                .step(&View::new(&world).excluding_owner(own), &mut bare, input)
                .unwrap();

            let mut fresh = Controller::new(settings, Vec3::ZERO).unwrap();
            fresh.restore(*kept.state()).unwrap();
            (kept.controls.drive, fresh.controls.drive) =
                (Drive::Input(input), Drive::Input(input));
            let member = Member {
                controller: &mut fresh,
                body: &mut body.clone(),
            };
            (RapierStepper::default().step(&mut copy(&world), &mut [member], DT)).unwrap();
            let member = Member {
                controller: &mut kept,
                body: &mut body,
            };
            stepper.step(&mut world, &mut [member], DT).unwrap();

            let place = format!("seed {seed}, tick {tick}");
            assert_eq!(kept.state(), fresh.state(), "{place}");
            assert_eq!(kept.report().stepped, fresh.report().stepped, "{place}");
            // A view knows no motion by pose.
            assert!(has_moved || kept.state().character == bare, "{place}");
            let is_prop =
                |it: &avoidance_rapier::Contact<_>| Option::from(it.collider) != Some(floor);
            blocked += usize::from(kept.report().stepped.contacts().iter().any(is_prop));
        }
    }
    assert!(
        blocked > 200,
        "the props were in its way on only {blocked} ticks"
    );
}
